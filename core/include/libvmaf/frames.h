/* More ways to hand frames to a context. An addition to the libvmaf 3 interface. */

#ifndef LIBVMAF_FRAMES_H
#define LIBVMAF_FRAMES_H

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

#define VMAF_MAX_DIMENSION 16384

typedef struct VmafPictureFormat {
    enum VmafPixelFormat pix_fmt;
    unsigned bpc;
    unsigned w, h; /* of luma */
} VmafPictureFormat;

/* What the registered extractors need from their caller. */
typedef struct VmafInputNeeds {
    unsigned ref_planes, dist_planes;     /* bit p is set when plane p is read */
    unsigned frames_before, frames_after; /* neighbours that a frame's scores depend on */
    unsigned pictures;                    /* a `pic_cnt` that keeps every worker busy */
} VmafInputNeeds;

/* Ends registration and fixes the format, as the first picture otherwise does, so that a size an
 * extractor refuses is known before any frame is read. `needs` may be NULL. May be repeated with
 * the same format. */
VMAF_API int vmaf_prepare(VmafContext *vmaf, const VmafPictureFormat *format,
                          VmafInputNeeds *needs);

/* vmaf_read_pictures() for a frame that is only context: its neighbours' temporal features see it,
 * but it gets no scores and counts in no aggregate. A range of frames submitted between its
 * `frames_before` and `frames_after` neighbours scores exactly as it does within the whole clip. */
VMAF_API int vmaf_read_context_pictures(VmafContext *vmaf, VmafPicture *ref, VmafPicture *dist,
                                        unsigned index);

/* Makes *dst another reference to the samples of *src. Thread-safe. */
VMAF_API int vmaf_picture_ref(VmafPicture *dst, const VmafPicture *src);

/* Makes a picture of the caller's memory, without a copy. Rows need only the alignment of a sample,
 * and nothing outside them is read. The memory must stay unchanged until `release` (which may be
 * NULL) is called, from any thread, when the last reference is dropped. On failure it is not
 * called. */
VMAF_API int vmaf_picture_wrap(VmafPicture *pic, const VmafPictureFormat *format,
                               void *const data[3], const ptrdiff_t stride[3],
                               void (*release)(void *user), void *user);

#ifdef __cplusplus
}
#endif

#endif
