/* The parts of the libav module. */

#ifndef VMAF_MEDIA_LIBAV_INTERNAL_H
#define VMAF_MEDIA_LIBAV_INTERNAL_H

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/pixdesc.h>
#include <stdatomic.h>

#include "media/module.h"

/* log.c: libav prints nothing, but some damage is reported only to its log. */

typedef struct VmafWatch {
    char latest[256]; /* the latest error logged on the listening thread, or empty */
    /* Matroska's demuxer skips what it cannot parse. This is where it first did, or 0. */
    const AVFormatContext *demuxer;
    int64_t damaged_byte;
    _Atomic int64_t damaged_packet; /* the first that the decoder patched up, or INT64_MAX */
    struct VmafWatch *next;
} VmafWatch;

void vmaf_log_silence(void);
void vmaf_watch_start(VmafWatch *watch);
void vmaf_watch_stop(VmafWatch *watch);

/* Sends the calling thread's errors to `watch`, or nowhere if it is NULL. */
void vmaf_watch_listen(VmafWatch *watch);

/* Call it before each packet is sent, counting from 1. The decoder's `opaque` must be the watch. */
void vmaf_watch_number_packet(AVCodecContext *decoder, AVPacket *packet, int64_t number);

/* The number of the packet that the frame began in; 0 or less if the decoder has lost it. */
int64_t vmaf_watch_packet_number(const AVFrame *frame);

bool vmaf_watch_is_damaged(const VmafWatch *watch, const AVFrame *frame);

/* container.c: the packets of a source's video stream. */

typedef struct VmafContainer {
    VmafSource *source;
    VmafWatch *watch;
    uint64_t start; /* the source's position at the file's first byte */
    int read_error; /* of the source, which has its message */
    AVIOContext *io;
    AVFormatContext *demuxer;
    AVStream *stream;
    bool unsure;         /* the format is a guess */
    bool started;        /* a packet has been given out */
    bool ended;          /* the rest of the file is not video */
    unsigned suspense;   /* packets within which a key frame must excuse a break in the stream */
    const char *warning; /* for the caller to take */
} VmafContainer;

bool vmaf_container_recognises(const uint8_t *start, size_t size);

/* Close it after a failure too. */
int vmaf_container_open(VmafContainer *container, VmafSource *source, VmafWatch *watch);

/* Results are those of a decoder's `next`. */
int vmaf_container_read(VmafContainer *container, AVPacket *packet);

/* Whether timestamps and the frame rate come from the file, and are not libavformat's defaults. */
bool vmaf_container_has_clock(const VmafContainer *container);

/* The stream's side data of this type, if it has at least `size` bytes. */
const void *vmaf_container_side_data(const VmafContainer *container, enum AVPacketSideDataType type,
                                     size_t size);

void vmaf_container_close(VmafContainer *container);

/* decode.c */

int vmaf_decode_open(void **state, VmafSource *source, const VmafReaderConfig *config,
                     uint64_t *n_frames);
int vmaf_decode_next(void *state, VmafFrame *frame);
void vmaf_decode_close(void *state);

/* shape.c: from a frame as it is coded to the frame as it is shown. */

/* Crops the frame, turns it upright and makes YUV planar, which may replace *frame, and describes
 * the result's format in `shown`. Returns 0 or an AVERROR: ERANGE for a crop of everything, and
 * EDOM for an oblique rotation. */
int vmaf_shape(const VmafContainer *container, VmafScale **scale, AVFrame **frame,
               VmafFrame *shown);

/* scale.c. Results are 0 or an AVERROR. */

/* Such as yuv420p10, for `layout` "yuv420p"; AV_PIX_FMT_NONE if libav has none of that depth. */
enum AVPixelFormat vmaf_planar_format(const char *layout, unsigned bpc);
const char *vmaf_yuv_layout(enum VmafPixelFormat pix_fmt);

/* Replaces *frame with one in another format, of the same size and range. */
int vmaf_scale_repack(VmafScale **scale, AVFrame **frame, enum AVPixelFormat format);

int vmaf_scale_convert(VmafScale **scale, VmafFrame *frame, const VmafConversion *conversion);
void vmaf_scale_free(VmafScale *scale);

/* Gives `frame` the planes of `planes`, and the duty to free it. */
void vmaf_frame_adopt(VmafFrame *frame, AVFrame *planes);

#endif
