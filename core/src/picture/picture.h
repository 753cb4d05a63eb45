/* Picture geometry, sample access, and ownership of the samples. */

#ifndef VMAF_PICTURE_PICTURE_H
#define VMAF_PICTURE_PICTURE_H

#include <stdatomic.h>

#include "base/common.h"
#include "libvmaf/frames.h"

typedef enum VmafMemory {
    VMAF_MEMORY_HOST,
    VMAF_MEMORY_PINNED,        /* host memory that a GPU can copy by itself */
    VMAF_MEMORY_DEVICE,        /* on a GPU, filled by the library */
    VMAF_MEMORY_DEVICE_SHARED, /* on a GPU, filled by the caller */
} VmafMemory;

/* The owner of a picture's samples embeds this as its first member. */
struct VmafRef {
    atomic_uint count;
    void (*release)(VmafRef *ref); /* called when the count reaches 0 */
    VmafMemory memory;
    unsigned missing_planes; /* bit p is set when plane p is known not to have been filled */
};

enum {
    VMAF_PLANES_LUMA = 1,
    VMAF_PLANES_CHROMA = 6,
    VMAF_PLANES_ALL = 7,
};

int vmaf_format_check(const VmafPictureFormat *format);
bool vmaf_format_equal(const VmafPictureFormat *a, const VmafPictureFormat *b);

/* Such as "1920x1080 4:2:0 10-bit". */
typedef struct VmafFormatText {
    char text[48];
} VmafFormatText;
VmafFormatText vmaf_format_text(const VmafPictureFormat *format);

/* 0 for the chroma of 4:0:0. */
unsigned vmaf_plane_width(const VmafPictureFormat *format, unsigned plane);
unsigned vmaf_plane_height(const VmafPictureFormat *format, unsigned plane);

VmafPictureFormat vmaf_picture_format(const VmafPicture *pic);

/* Refuses a picture whose members do not describe the planes whose bits are set. */
int vmaf_picture_check(const VmafPicture *pic, unsigned planes);

/* Zeroes *pic and sets its format, sizes and standard strides. Returns the bytes of all planes. */
size_t vmaf_picture_layout(VmafPicture *pic, const VmafPictureFormat *format);

/* Points the planes of a laid-out picture into one block. */
void vmaf_picture_place(VmafPicture *pic, void *block);

/* Allocates a zeroed picture behind a zeroed owner of `owner_size` bytes, as one block that the
 * owner's `release` hook, which the caller sets, frees with free(). */
int vmaf_picture_create(VmafPicture *pic, const VmafPictureFormat *format, size_t owner_size);

/* vmaf_picture_alloc() for a valid format, without logging. */
int vmaf_picture_new(VmafPicture *pic, const VmafPictureFormat *format);

/* vmaf_picture_ref() and vmaf_picture_unref() for a struct that may be zeroed. */
void vmaf_picture_share(VmafPicture *dst, const VmafPicture *src);
void vmaf_picture_drop(VmafPicture *pic);

VMAF_INLINE bool vmaf_picture_on_device(const VmafPicture *pic)
{
    return pic->ref->memory >= VMAF_MEMORY_DEVICE;
}

VMAF_INLINE size_t vmaf_sample_size(unsigned bpc)
{
    return bpc > 8 ? 2 : 1;
}

VMAF_INLINE const void *vmaf_picture_row(const VmafPicture *pic, unsigned plane, int y)
{
    return (const uint8_t *)pic->data[plane] + y * pic->stride[plane];
}

/* Sample x of a row, for reference code. */
VMAF_INLINE int vmaf_sample(const void *row, int x, unsigned bpc)
{
    return bpc > 8 ? ((const uint16_t *)row)[x] : ((const uint8_t *)row)[x];
}

#endif
