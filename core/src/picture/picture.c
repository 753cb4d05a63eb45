#include "picture/picture.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"

enum {
    ROW_MULTIPLE = 32 /* samples */
};

int vmaf_format_check(const VmafPictureFormat *format)
{
    if (format->pix_fmt < VMAF_PIX_FMT_YUV420P || format->pix_fmt > VMAF_PIX_FMT_YUV400P)
        return vmaf_fail(-EINVAL, "unknown pixel format %d", (int)format->pix_fmt);
    if (format->bpc < 8 || format->bpc > 16)
        return vmaf_fail(-EINVAL, "the bit depth must be 8 to 16, not %u", format->bpc);
    if (!format->w || !format->h || format->w > VMAF_MAX_DIMENSION ||
        format->h > VMAF_MAX_DIMENSION)
        return vmaf_fail(-EINVAL, "width and height must be 1 to %d, not %ux%u", VMAF_MAX_DIMENSION,
                         format->w, format->h);
    return 0;
}

bool vmaf_format_equal(const VmafPictureFormat *a, const VmafPictureFormat *b)
{
    return a->pix_fmt == b->pix_fmt && a->bpc == b->bpc && a->w == b->w && a->h == b->h;
}

VmafFormatText vmaf_format_text(const VmafPictureFormat *format)
{
    static const char *const layouts[] = {"unknown", "4:2:0", "4:2:2", "4:4:4", "4:0:0"};
    const unsigned layout = (unsigned)format->pix_fmt < VMAF_COUNT(layouts) ? format->pix_fmt : 0;
    VmafFormatText out;
    snprintf(out.text, sizeof(out.text), "%ux%u %s %u-bit", format->w, format->h, layouts[layout],
             format->bpc);
    return out;
}

unsigned vmaf_plane_width(const VmafPictureFormat *format, unsigned plane)
{
    if (!plane || format->pix_fmt == VMAF_PIX_FMT_YUV444P)
        return format->w;
    return format->pix_fmt == VMAF_PIX_FMT_YUV400P ? 0 : format->w / 2;
}

unsigned vmaf_plane_height(const VmafPictureFormat *format, unsigned plane)
{
    if (plane && format->pix_fmt == VMAF_PIX_FMT_YUV400P)
        return 0;
    return plane && format->pix_fmt == VMAF_PIX_FMT_YUV420P ? format->h / 2 : format->h;
}

VmafPictureFormat vmaf_picture_format(const VmafPicture *pic)
{
    return (VmafPictureFormat){pic->pix_fmt, pic->bpc, pic->w[0], pic->h[0]};
}

size_t vmaf_picture_layout(VmafPicture *pic, const VmafPictureFormat *format)
{
    *pic = (VmafPicture){.pix_fmt = format->pix_fmt, .bpc = format->bpc};
    size_t size = 0;
    for (unsigned p = 0; p < 3; p++) {
        pic->w[p] = vmaf_plane_width(format, p);
        pic->h[p] = vmaf_plane_height(format, p);
        pic->stride[p] =
            (ptrdiff_t)(vmaf_round_up(pic->w[p], ROW_MULTIPLE) * vmaf_sample_size(format->bpc));
        size += (size_t)pic->stride[p] * pic->h[p];
    }
    return size;
}

void vmaf_picture_place(VmafPicture *pic, void *block)
{
    uint8_t *next = block;
    for (unsigned p = 0; p < (pic->pix_fmt == VMAF_PIX_FMT_YUV400P ? 1 : 3); p++) {
        pic->data[p] = next;
        next += pic->stride[p] * pic->h[p];
    }
}

/* calloc rather than an aligned allocation and memset: pages that nobody touches stay unmapped. */
int vmaf_picture_create(VmafPicture *pic, const VmafPictureFormat *format, size_t owner_size)
{
    const size_t size = vmaf_picture_layout(pic, format);
    uint8_t *block = calloc(1, owner_size + VMAF_ALIGNMENT + size);
    if (!block)
        return vmaf_fail(-ENOMEM, "out of memory for a %s picture", vmaf_format_text(format).text);
    const uintptr_t start = (uintptr_t)block;
    vmaf_picture_place(pic, block + (vmaf_round_up(start + owner_size, VMAF_ALIGNMENT) - start));
    pic->ref = (VmafRef *)block;
    atomic_init(&pic->ref->count, 1);
    return 0;
}

static void release_allocated(VmafRef *ref)
{
    free(ref);
}

int vmaf_picture_new(VmafPicture *pic, const VmafPictureFormat *format)
{
    const int err = vmaf_picture_create(pic, format, sizeof(VmafRef));
    if (!err)
        pic->ref->release = release_allocated;
    return err;
}

int vmaf_picture_alloc(VmafPicture *pic, enum VmafPixelFormat pix_fmt, unsigned bpc, unsigned w,
                       unsigned h)
{
    const VmafPictureFormat format = {pix_fmt, bpc, w, h};
    if (pic)
        *pic = (VmafPicture){0};
    const int err = pic ? vmaf_format_check(&format) : vmaf_fail_null();
    return vmaf_log_result(NULL, err ? err : vmaf_picture_new(pic, &format));
}

typedef struct Wrapper {
    VmafRef ref;
    void (*release)(void *user);
    void *user;
} Wrapper;

static void release_wrapper(VmafRef *ref)
{
    Wrapper *wrapper = (Wrapper *)ref;
    if (wrapper->release)
        wrapper->release(wrapper->user);
    free(wrapper);
}

int vmaf_picture_check(const VmafPicture *pic, unsigned planes)
{
    const VmafPictureFormat format = vmaf_picture_format(pic);
    const ptrdiff_t sample = (ptrdiff_t)vmaf_sample_size(pic->bpc);
    const ptrdiff_t longest = PTRDIFF_MAX / VMAF_MAX_DIMENSION;
    for (unsigned p = 0; p < 3; p++) {
        const unsigned w = vmaf_plane_width(&format, p), h = vmaf_plane_height(&format, p);
        const ptrdiff_t stride = pic->stride[p];
        if (!(planes >> p & 1) || !w || !h)
            continue;
        if (pic->w[p] != w || pic->h[p] != h)
            return vmaf_fail(-EINVAL, "plane %u is %ux%u, but must be %ux%u", p, pic->w[p],
                             pic->h[p], w, h);
        if (!pic->data[p] || ((uintptr_t)pic->data[p] | (uintptr_t)stride) % sample ||
            stride < -longest || stride > longest || labs(stride) < (ptrdiff_t)w * sample)
            return vmaf_fail(
                -EINVAL,
                "plane %u is missing or misaligned, or its stride of %td does not fit a row", p,
                stride);
    }
    return 0;
}

static int wrap(VmafPicture *pic, const VmafPictureFormat *format, void *const data[3],
                const ptrdiff_t stride[3], Wrapper owner)
{
    int err = vmaf_format_check(format);
    if (err)
        return err;
    vmaf_picture_layout(pic, format);
    for (unsigned p = 0; p < 3 && pic->w[p] && pic->h[p]; p++) {
        pic->data[p] = data[p];
        pic->stride[p] = stride[p];
    }
    if ((err = vmaf_picture_check(pic, VMAF_PLANES_ALL)))
        return err;

    Wrapper *wrapper = malloc(sizeof(*wrapper));
    if (!wrapper)
        return vmaf_fail_memory();
    *wrapper = owner;
    pic->ref = &wrapper->ref;
    return 0;
}

/* *pic is written last, since `data` and `stride` may be its own members. */
int vmaf_picture_wrap(VmafPicture *pic, const VmafPictureFormat *format, void *const data[3],
                      const ptrdiff_t stride[3], void (*release)(void *user), void *user)
{
    VmafPicture made = {0};
    const Wrapper owner = {{1, release_wrapper}, release, user};
    const int err = pic && format && data && stride ? wrap(&made, format, data, stride, owner)
                                                    : vmaf_fail_null();
    if (pic)
        *pic = made;
    return vmaf_log_result(NULL, err);
}

void vmaf_picture_share(VmafPicture *dst, const VmafPicture *src)
{
    if (src->ref)
        atomic_fetch_add_explicit(&src->ref->count, 1, memory_order_relaxed);
    *dst = *src;
}

void vmaf_picture_drop(VmafPicture *pic)
{
    VmafRef *ref = pic->ref;
    memset(pic, 0, sizeof(*pic));
    if (ref && atomic_fetch_sub_explicit(&ref->count, 1, memory_order_acq_rel) == 1)
        ref->release(ref);
}

int vmaf_picture_ref(VmafPicture *dst, const VmafPicture *src)
{
    if (!dst || !src || !src->ref)
        return vmaf_log_result(NULL, vmaf_fail_null());
    vmaf_picture_share(dst, src);
    return 0;
}

/* Silent, since libaom drops every picture again after the library has taken it. */
int vmaf_picture_unref(VmafPicture *pic)
{
    if (!pic || !pic->ref)
        return vmaf_fail(-EINVAL, "the picture holds no reference");
    vmaf_picture_drop(pic);
    return 0;
}
