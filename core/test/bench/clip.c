#include "clip.h"

#include <cuda.h>
#include <dlfcn.h>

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

static CUresult upload(VmafCudaFrame *frame, const VmafPicture *pic)
{
    CUresult result = CUDA_SUCCESS;
    for (unsigned p = 0; p < 3 && !result; p++) {
        const size_t size = pic->stride[p] * pic->h[p];
        CUdeviceptr plane = 0;
        if (!(result = DRIVER(cuMemAlloc)(&plane, size)))
            result = DRIVER(cuMemcpyHtoD)(plane, pic->data[p], size);
        frame->data[p] = (void *)(uintptr_t)plane;
        frame->pitch[p] = pic->stride[p];
    }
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
            result = upload(&clip->frames[n][i], &clip->pictures[n][i]);
        }
    }
    return result ? vmaf_messages_fail(messages, -EIO, "CUDA error %d in an upload", (int)result)
                  : 0;
}

int clip_open(Clip *clip, VmafContext *vmaf, VmafMessages *messages)
{
    const VmafPictureFormat *f = &clip->format;
    const VmafCudaPictureConfiguration pool = {{f->w, f->h, f->bpc, f->pix_fmt},
                                               VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST_PINNED};
    const bool pinned = clip->memory == CLIP_PINNED;
    int err = pinned ? vmaf_cuda_preallocate_pictures(vmaf, pool) : 0;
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
    return clip->memory == CLIP_DEVICE ? upload_all(clip, messages) : 0;
}

static void drop_pair(VmafPicture *pair)
{
    for (unsigned i = 0; i < CLIP_INPUTS; i++) {
        if (pair[i].ref)
            vmaf_picture_unref(&pair[i]);
    }
}

int clip_submit(const Clip *clip, VmafContext *vmaf, unsigned index)
{
    const unsigned n = index % clip->n_frames;
    VmafPicture pair[CLIP_INPUTS] = {0};
    int err = 0;
    for (unsigned i = 0; i < CLIP_INPUTS && !err; i++)
        err = clip->memory == CLIP_DEVICE
                  ? vmaf_cuda_import_picture(vmaf, &clip->frames[n][i], &pair[i])
                  : vmaf_picture_ref(&pair[i], &clip->pictures[n][i]);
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
