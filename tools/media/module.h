/* The decoding libraries are linked by two modules, which are loaded when a file needs them and
 * then stay. Merely loading libav costs more than scoring a short clip. libdav1d is kept out of the
 * program as well, where its symbols would override those of the version that libavcodec links.
 *
 * A module has its own copies of the source and message code, and uses nothing of its loader. */

#ifndef VMAF_MEDIA_MODULE_H
#define VMAF_MEDIA_MODULE_H

#include "media/decoder.h"

/* Raise these with any change to the structs that cross, also the source's and the messages'. */
#define VMAF_LIBAV_SYMBOL vmaf_libav_1 /* a VmafLibav */
#define VMAF_DAV1D_SYMBOL vmaf_dav1d_1 /* a VmafDecoder */
#define VMAF_MODULE_EXPORT __attribute__((visibility("default")))

/* What to say of a file whose content matches nothing; its argument is the file's name. */
#define VMAF_UNKNOWN_KIND                                                                     \
    "%s is not Y4M or any other known format; if it is raw YUV, give its --width, --height, " \
    "--pixel_format and --bitdepth"

typedef struct VmafScale VmafScale;

typedef struct VmafLibav {
    VmafDecoder decoder;

    /* Whether a file that starts with these bytes is surely of a format that it reads. */
    bool (*recognises)(const uint8_t *start, size_t size);

    /* Replaces the planes of a frame, which is not mono. *scale starts as NULL. Returns 0 or a
     * negative errno, with no message. */
    int (*convert)(VmafScale **scale, VmafFrame *frame, const VmafConversion *conversion);

    /* Accepts NULL. */
    void (*free_scale)(VmafScale *scale);
} VmafLibav;

/* NULL comes with a message that says why the source cannot be converted. */
const VmafLibav *vmaf_module_load_to_convert(const VmafSource *source);

#endif
