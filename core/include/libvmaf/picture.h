/* Reference-counted planar pictures. */

#ifndef LIBVMAF_PICTURE_H
#define LIBVMAF_PICTURE_H

#include <stddef.h>

#include "api.h"

#ifdef __cplusplus
extern "C" {
#endif

enum VmafPixelFormat {
    VMAF_PIX_FMT_UNKNOWN,
    VMAF_PIX_FMT_YUV420P,
    VMAF_PIX_FMT_YUV422P,
    VMAF_PIX_FMT_YUV444P,
    VMAF_PIX_FMT_YUV400P,
};

typedef struct VmafRef VmafRef;

/* Planes are Y, Cb, Cr. Subsampled chroma sizes are rounded down; 4:0:0 has sizes of 0 and NULL
 * pointers. A sample is a byte at depth 8, otherwise a native uint16_t below 2^bpc. */
typedef struct VmafPicture {
    enum VmafPixelFormat pix_fmt;
    unsigned bpc;
    unsigned w[3], h[3];
    ptrdiff_t stride[3]; /* in bytes */
    void *data[3];
    VmafRef *ref; /* the library's */
    void *priv;   /* the library's */
} VmafPicture;

/* Allocates a picture filled with zeros, with rows aligned to 32 bytes. `bpc` is 8 to 16 and a side
 * is 1 to 16384. The caller owns one reference. Returns 0, -EINVAL or -ENOMEM. Thread-safe. */
VMAF_API int vmaf_picture_alloc(VmafPicture *pic, enum VmafPixelFormat pix_fmt, unsigned bpc,
                                unsigned w, unsigned h);

/* Drops one reference and zeroes the struct. A zeroed struct gives -EINVAL and is left alone.
 * Thread-safe, and valid after the context that the picture came from is closed. */
VMAF_API int vmaf_picture_unref(VmafPicture *pic);

#ifdef __cplusplus
}
#endif

#endif
