/* The frames of a video file, whatever its kind. Content, not the file's name, decides the kind. */

#ifndef VMAF_MEDIA_READER_H
#define VMAF_MEDIA_READER_H

#include "libvmaf/frames.h"
#include "media/source.h"

typedef struct VmafDemuxer VmafDemuxer;

typedef struct VmafReaderConfig {
    VmafPictureFormat raw; /* describes a file that does not describe itself; zeros for none */
} VmafReaderConfig;

typedef struct VmafReader {
    VmafSource *source;
    VmafPictureFormat format;
    uint64_t n_frames; /* an estimate of the file's length; 0 when there is none */
    uint64_t index;    /* of the next frame in the file */
    const VmafDemuxer *demuxer;
    void *state; /* the demuxer's */
} VmafReader;

/* Identifies the source and reads its header. The source must outlive the reader, and errors go to
 * its messages. Close the reader after a failure too. */
int vmaf_reader_open(VmafReader *reader, VmafSource *source, const VmafReaderConfig *config);

/* Reads the next frame into the planes of `pic` whose bits are set in `planes`, and leaves the
 * others untouched. `pic` has the reader's format, but may be deeper: samples are then shifted
 * left. A NULL `pic` discards the frame. Returns 1, 0 at the end, or a negative errno. */
int vmaf_reader_read(VmafReader *reader, VmafPicture *pic, unsigned planes);

/* Accepts a zeroed reader. */
void vmaf_reader_close(VmafReader *reader);

/* Such as "1920x1080 4:2:0 10-bit". */
typedef struct VmafFormatName {
    char text[48];
} VmafFormatName;
VmafFormatName vmaf_format_name(const VmafPictureFormat *format);

#endif
