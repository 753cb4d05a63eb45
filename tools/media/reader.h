/* The frames of a video file, whatever its kind. Content, not the file's name, decides the kind. */

#ifndef VMAF_MEDIA_READER_H
#define VMAF_MEDIA_READER_H

#include "media/conversion.h"
#include "media/source.h"

typedef struct VmafDemuxer VmafDemuxer;

typedef struct VmafReaderConfig {
    VmafPictureFormat raw; /* describes a file that does not describe itself; zeros for none */
    bool no_film_grain;    /* decode without the grain that the stream asks to be added */
    unsigned n_threads;    /* for decoding or reading; 0 is as 1 */
} VmafReaderConfig;

typedef struct VmafReader {
    VmafSource *source;
    VmafStreamFacts facts;
    VmafPictureFormat format; /* of the frames it gives: that of the facts, or of the conversion */
    uint64_t n_frames;        /* an estimate of the file's length; 0 when there is none */
    uint64_t index;           /* of the next frame in the file */
    /* When the frame last read or discarded is shown, in seconds after the first: by its timestamp,
     * or else by the frame rate. NAN with neither. */
    double time;
    /* The compressed video that the frames so far needed, with any later frame that they refer to;
     * all of it once a read has returned 0. Always 0 for Y4M and raw YUV. */
    uint64_t coded_bytes;
    /* The first frame that was stored in another format than frame 0, or 0, and that format. */
    uint64_t changed_at;
    VmafPictureFormat changed_to;
    uint64_t range_changed_at; /* likewise, between limited and full range */
    /* The caller sets this if it will call vmaf_mapping_check() once it has used the frames. */
    bool may_map;
    const VmafDemuxer *demuxer;
    void *state; /* the demuxer's */
} VmafReader;

/* Identifies the source and reads its header, or decodes its first frame. Interlacing is warned of
 * here. The source must outlive the reader, neither may move, and errors go to the source's
 * messages, on the calling thread. Close the reader after a failure too. */
int vmaf_reader_open(VmafReader *reader, VmafSource *source, const VmafReaderConfig *config);

/* Brings every frame to the conversion's format, which becomes the reader's. Call it at most once,
 * before the first read. A frame that needs no change passes untouched and without libswscale, so
 * call it whenever conversion is allowed: without it, RGB and a change of format in mid-stream are
 * errors that suggest --convert. Returns 1 if the first frame needs a change, 0 if not, or a
 * negative errno. */
int vmaf_reader_convert(VmafReader *reader, const VmafConversion *conversion);

/* Reads the next frame into the planes of `pic` whose bits are set in `planes`; the others are
 * unspecified. `pic` has the reader's format, but may be deeper: samples are then shifted left.
 * To save a copy, the reader may drop the reference in `pic` and put one to its own frame there,
 * which is read-only and may outlive the reader. A zeroed `pic` always gets such a frame. A NULL
 * `pic` discards the frame. Returns 1, 0 at the end, or a negative errno. */
int vmaf_reader_read(VmafReader *reader, VmafPicture *pic, unsigned planes);

/* Accepts a zeroed reader. */
void vmaf_reader_close(VmafReader *reader);

/* Such as "1920x1080 4:2:0 10-bit". */
typedef struct VmafFormatName {
    char text[48];
} VmafFormatName;
VmafFormatName vmaf_format_name(const VmafPictureFormat *format);

#endif
