#include "clip.h"

#include <cuda.h>
#include <dlfcn.h>
#include <stdlib.h>

/* The library has loaded the driver by the time this is used. cuda.h renames some functions. */
#define TEXT(name) #name
#define DRIVER(name) ((__typeof__(name) *)dlsym(dlopen("libcuda.so.1", RTLD_NOW), TEXT(name)))

static unsigned noise(unsigned x, unsigned y)
{
    const unsigned mixed = x * 0x9e3779b1U ^ y * 0x85ebca6bU;
    return (mixed ^ mixed >> 15) * 0xc2b2ae35U >> 16;
}

/* In 16 bits: patches, texture and grain. The distorted picture has half the grain, in steps. */
static unsigned sample(unsigned x, unsigned y, bool distorted)
{
    const unsigned smooth = 8192 + noise(x / 61, y / 47) / 2 + noise(x / 5, y / 3) / 8;
    const unsigned grain = noise(x, y) / 16;
    return distorted ? (smooth + grain / 2 + 1792) / 1536 * 1536 : smooth + grain;
}

static void paint(const VmafPicture *pic, unsigned frame, bool distorted)
{
    for (unsigned p = 0; p < 3; p++) {
        for (unsigned y = 0; y < pic->h[p]; y++) {
            void *row = (uint8_t *)pic->data[p] + y * pic->stride[p];
            for (unsigned x = 0; x < pic->w[p]; x++) {
                const unsigned value =
                    sample(x + 2 * frame + 1000 * p, y + frame, distorted) >> (16 - pic->bpc);
                if (pic->bpc > 8)
                    ((uint16_t *)row)[x] = value;
                else
                    ((uint8_t *)row)[x] = value;
            }
        }
    }
}

static CUDA_MEMCPY2D copy_of(const VmafPicture *pic, unsigned p, const void *to, size_t pitch)
{
    return (CUDA_MEMCPY2D){
        .dstMemoryType = CU_MEMORYTYPE_DEVICE,
        .dstDevice = (uintptr_t)to,
        .dstPitch = pitch,
        .WidthInBytes = (size_t)pic->w[p] << (pic->bpc > 8),
        .Height = pic->h[p],
    };
}

static CUresult upload(VmafCudaFrame *frame, const VmafPicture *pic, unsigned n_planes)
{
    CUresult result = CUDA_SUCCESS;
    for (unsigned p = 0; p < n_planes && !result; p++) {
        CUdeviceptr plane = 0;
        size_t pitch = 0;
        result = DRIVER(cuMemAllocPitch)(&plane, &pitch, pic->stride[p], pic->h[p], 16);
        frame->data[p] = (void *)(uintptr_t)plane;
        frame->pitch[p] = (ptrdiff_t)pitch;
        CUDA_MEMCPY2D copy = copy_of(pic, p, frame->data[p], pitch);
        copy.srcMemoryType = CU_MEMORYTYPE_HOST;
        copy.srcHost = pic->data[p];
        copy.srcPitch = pic->stride[p];
        if (!result)
            result = DRIVER(cuMemcpy2D)(&copy);
    }
    return result;
}

/* Cb and Cr alternate in one plane, and deep samples fill the high bits of their words. */
static CUresult upload_decoded(VmafCudaFrame *frame, const VmafPicture *pic)
{
    const bool deep = pic->bpc > 8;
    VmafPicture packed = *pic;
    packed.w[1] *= 2;
    packed.stride[1] *= 2;
    const size_t luma_size = packed.stride[0] * packed.h[0];
    uint8_t *block = malloc(luma_size + packed.stride[1] * packed.h[1]);
    if (!block)
        return CUDA_ERROR_OUT_OF_MEMORY;
    packed.data[0] = block;
    packed.data[1] = block + luma_size;
    for (unsigned p = 0; p < 3; p++) {
        for (unsigned y = 0; y < pic->h[p]; y++) {
            const void *from = (const uint8_t *)pic->data[p] + y * pic->stride[p];
            void *to = (uint8_t *)packed.data[p > 0] + y * packed.stride[p > 0];
            for (size_t x = 0; x < pic->w[p]; x++) {
                const size_t place = p ? 2 * x + p - 1 : x;
                if (deep)
                    ((uint16_t *)to)[place] = ((const uint16_t *)from)[x] << (16 - pic->bpc);
                else
                    ((uint8_t *)to)[place] = ((const uint8_t *)from)[x];
            }
        }
    }
    frame->layout = deep ? VMAF_CUDA_LAYOUT_P010 : VMAF_CUDA_LAYOUT_NV12;
    const CUresult result = upload(frame, &packed, 2);
    free(block);
    return result;
}

/* Leaves the primary context current; the library's reference keeps it alive. */
static int upload_all(Clip *clip, VmafMessages *messages)
{
    CUdevice device;
    CUcontext context;
    CUresult result = DRIVER(cuDeviceGet)(&device, 0);
    if (!result && !(result = DRIVER(cuDevicePrimaryCtxRetain)(&context, device))) {
        result = DRIVER(cuCtxSetCurrent)(context);
        DRIVER(cuDevicePrimaryCtxRelease)(device);
    }
    for (unsigned n = 0; n < clip->n_frames; n++) {
        for (unsigned i = 0; i < CLIP_INPUTS && !result; i++) {
            clip->frames[n][i].format = clip->format;
            result = clip->memory == CLIP_DECODER
                         ? upload_decoded(&clip->frames[n][i], &clip->pictures[n][i])
                         : upload(&clip->frames[n][i], &clip->pictures[n][i], 3);
        }
    }
    return result ? vmaf_messages_fail(messages, -EIO, "CUDA error %d in an upload", (int)result)
                  : 0;
}

int clip_open(Clip *clip, VmafContext *vmaf, VmafMessages *messages)
{
    const VmafPictureFormat *f = &clip->format;
    const bool pinned = clip->memory == CLIP_PINNED;
    const VmafCudaPictureConfiguration pool = {
        {f->w, f->h, f->bpc, f->pix_fmt},
        pinned ? VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST_PINNED
               : VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE};
    int err = pinned || clip->memory == CLIP_PREALLOCATED
                  ? vmaf_cuda_preallocate_pictures(vmaf, pool)
                  : 0;
    for (unsigned n = 0; n < clip->n_frames; n++) {
        for (unsigned i = 0; i < CLIP_INPUTS && !err; i++) {
            VmafPicture *pic = &clip->pictures[n][i];
            err = pinned ? vmaf_cuda_fetch_preallocated_picture(vmaf, pic)
                         : vmaf_picture_alloc(pic, f->pix_fmt, f->bpc, f->w, f->h);
            if (!err)
                paint(pic, n, i == CLIP_DIST);
        }
    }
    if (err)
        return vmaf_messages_relay(messages, err);
    return pinned || clip->memory == CLIP_PAGEABLE ? 0 : upload_all(clip, messages);
}

static void drop_pair(VmafPicture *pair)
{
    for (unsigned i = 0; i < CLIP_INPUTS; i++) {
        if (pair[i].ref)
            vmaf_picture_unref(&pair[i]);
    }
}

static int fetch_and_fill(VmafContext *vmaf, const VmafCudaFrame *frame, VmafPicture *pic)
{
    int err = vmaf_cuda_fetch_preallocated_picture(vmaf, pic);
    for (unsigned p = 0; p < 3 && !err; p++) {
        CUDA_MEMCPY2D copy = copy_of(pic, p, pic->data[p], pic->stride[p]);
        copy.srcMemoryType = CU_MEMORYTYPE_DEVICE;
        copy.srcDevice = (uintptr_t)frame->data[p];
        copy.srcPitch = frame->pitch[p];
        err = DRIVER(cuMemcpy2D)(&copy) ? -EIO : 0;
    }
    return err;
}

static int take(const Clip *clip, VmafContext *vmaf, unsigned n, unsigned input, VmafPicture *pic)
{
    switch (clip->memory) {
    case CLIP_DEVICE:
    case CLIP_DECODER:
        return vmaf_cuda_import_picture(vmaf, &clip->frames[n][input], pic);
    case CLIP_PREALLOCATED:
        return fetch_and_fill(vmaf, &clip->frames[n][input], pic);
    default:
        return vmaf_picture_ref(pic, &clip->pictures[n][input]);
    }
}

int clip_submit(const Clip *clip, VmafContext *vmaf, unsigned index)
{
    const unsigned n = index % clip->n_frames;
    VmafPicture pair[CLIP_INPUTS] = {0};
    int err = 0;
    for (unsigned i = 0; i < CLIP_INPUTS && !err; i++)
        err = take(clip, vmaf, n, i, &pair[i]);
    if (!err)
        err = vmaf_read_pictures(vmaf, &pair[CLIP_REF], &pair[CLIP_DIST], index);
    drop_pair(pair);
    return err;
}

static void free_planes(const VmafCudaFrame *frame)
{
    for (unsigned p = 0; p < 3 && frame->data[p]; p++)
        DRIVER(cuMemFree)((uintptr_t)frame->data[p]);
}

void clip_close(Clip *clip)
{
    for (unsigned n = 0; n < clip->n_frames; n++) {
        drop_pair(clip->pictures[n]);
        for (unsigned i = 0; i < CLIP_INPUTS; i++)
            free_planes(&clip->frames[n][i]);
    }
}
