/* One kind of input. To add one, write its file and list it in reader.c. */

#ifndef VMAF_MEDIA_DEMUXER_H
#define VMAF_MEDIA_DEMUXER_H

#include "media/reader.h"

struct VmafDemuxer {
    /* Whether the source is of this kind: 1, 0 or a negative errno. It may only peek. */
    int (*probe)(VmafSource *source, const VmafReaderConfig *config);

    /* Sets the reader's format, length and state. */
    int (*open)(VmafReader *reader, const VmafReaderConfig *config);

    /* As vmaf_reader_read(). Unless this is a feed's, `pic` is never zeroed, the time is left to
     * the caller, and a frame that is cut short gives -ENODATA, with no message. */
    int (*read)(VmafReader *reader, VmafPicture *pic, unsigned planes);

    /* Frees the state, which is NULL if `open` failed before making it. */
    void (*close)(void *state);
};

extern const VmafDemuxer vmaf_demuxer_y4m;
extern const VmafDemuxer vmaf_demuxer_raw;
extern const VmafDemuxer vmaf_demuxer_av1;
extern const VmafDemuxer vmaf_demuxer_libav;

/* Whether the source starts as a common container does. It only peeks, and needs no library. */
bool vmaf_has_signature(VmafSource *source);

#endif
