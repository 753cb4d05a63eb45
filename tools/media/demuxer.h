/* One kind of input. To add one, write its file and list it in reader.c. */

#ifndef VMAF_MEDIA_DEMUXER_H
#define VMAF_MEDIA_DEMUXER_H

#include "media/reader.h"

struct VmafDemuxer {
    /* Whether the source is of this kind: 1, 0 or a negative errno. It may only peek. */
    int (*probe)(VmafSource *source, const VmafReaderConfig *config);

    /* Sets the reader's format, length and state. */
    int (*open)(VmafReader *reader, const VmafReaderConfig *config);

    /* As vmaf_reader_read(). A frame that is cut short gives -ENODATA, with no message. */
    int (*read)(VmafReader *reader, VmafPicture *pic, unsigned planes);

    /* Frees the state, which is NULL if `open` failed before making it. */
    void (*close)(void *state);
};

extern const VmafDemuxer vmaf_demuxer_y4m;
extern const VmafDemuxer vmaf_demuxer_raw;

#endif
