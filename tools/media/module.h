/* The module that links libavformat, libavcodec and libswscale. Merely loading those costs more
 * than scoring a short clip, so it is loaded only for a file that needs it, and then stays. */

#ifndef VMAF_MEDIA_MODULE_H
#define VMAF_MEDIA_MODULE_H

#include "media/decoder.h"

/* Raise it with any change to the structs that cross: these, the source's and the messages'. */
#define VMAF_LIBAV_SYMBOL vmaf_libav_1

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

/* Fails with a message that says why the source cannot be converted. */
int vmaf_module_load_to_convert(const VmafLibav **libav, const VmafSource *source);

#endif
