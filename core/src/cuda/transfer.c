#include "cuda/transfer.h"

#include <string.h>

#include "base/log.h"
#include "cuda/unpack.h"

VMAF_CUDA_FATBIN(unpack);

static bool has_plane(const VmafPicture *pic, unsigned planes, unsigned p)
{
    return (planes >> p & 1) && pic->w[p] && pic->h[p];
}

static size_t row_bytes(const VmafPicture *pic, unsigned p)
{
    return pic->w[p] * vmaf_sample_size(pic->bpc);
}

static int copy_planes(const VmafPicture *to, const VmafPicture *from, unsigned planes,
                       CUstream stream)
{
    const bool up = from->ref->memory == VMAF_MEMORY_PINNED;
    int err = 0;
    for (unsigned p = 0; p < 3 && !err; p++) {
        const CUDA_MEMCPY2D copy = {
            .srcMemoryType = up ? CU_MEMORYTYPE_HOST : CU_MEMORYTYPE_DEVICE,
            .srcHost = from->data[p],
            .srcDevice = vmaf_cuda_address(from->data[p]),
            .srcPitch = from->stride[p],
            .dstMemoryType = up ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST,
            .dstHost = to->data[p],
            .dstDevice = vmaf_cuda_address(to->data[p]),
            .dstPitch = to->stride[p],
            .WidthInBytes = row_bytes(to, p),
            .Height = to->h[p],
        };
        if (has_plane(to, planes, p))
            err = VMAF_CU(cuMemcpy2DAsync, &copy, stream);
    }
    if (!err)
        err = vmaf_gpu_picture_used(from, stream);
    return err;
}

static int finish_filling(const VmafPicture *pic, CUstream stream)
{
    const int err = VMAF_CU(cuEventRecord, vmaf_gpu_picture(pic)->ready, stream);
    return err ? err : vmaf_gpu_picture_used(pic, stream);
}

static int stage(VmafPicture *staged, const VmafPicture *host, unsigned planes,
                 VmafGpuPool *staging)
{
    const int err = vmaf_gpu_pool_fetch(staging, vmaf_gpu_sync_host, NULL, staged);
    for (unsigned p = 0; p < 3 && !err; p++) {
        for (int y = 0; y < (int)host->h[p] && has_plane(host, planes, p); y++)
            memcpy((uint8_t *)staged->data[p] + y * staged->stride[p], vmaf_picture_row(host, p, y),
                   row_bytes(host, p));
    }
    return err;
}

int vmaf_cuda_upload(const VmafPicture *device, const VmafPicture *host, unsigned planes,
                     VmafGpuPool *staging, CUstream stream)
{
    /* An event can only be recorded in its own context. */
    const VmafGpuPicture *pinned = vmaf_gpu_picture(host);
    const bool direct = pinned && pinned->context == vmaf_gpu_picture(device)->context;
    VmafPicture staged = {0};
    int err = direct ? 0 : stage(&staged, host, planes, staging);
    if (!err)
        err = copy_planes(device, direct ? host : &staged, planes, stream);
    vmaf_picture_drop(&staged);
    return err ? err : finish_filling(device, stream);
}

int vmaf_cuda_download(const VmafPicture *pinned, const VmafPicture *device, unsigned planes,
                       CUstream stream)
{
    int err = VMAF_CU(cuStreamWaitEvent, stream, vmaf_gpu_picture(device)->ready, 0);
    if (!err)
        err = copy_planes(pinned, device, planes, stream);
    if (!err)
        err = vmaf_gpu_picture_used(pinned, stream);
    return err ? err : vmaf_gpu_sync_host(vmaf_gpu_picture(pinned), NULL);
}

/* Where plane `p` is found in the frame; without the target. */
static UnpackArgs source_of(const VmafCudaFrame *frame, unsigned p)
{
    const bool alternating = p && frame->layout >= VMAF_CUDA_LAYOUT_NV12;
    const bool high =
        frame->layout == VMAF_CUDA_LAYOUT_PLANAR_HIGH || frame->layout == VMAF_CUDA_LAYOUT_P010;
    const unsigned stored = alternating ? 1 : p;
    const int sample_size = (int)vmaf_sample_size(frame->format.bpc);
    const uint8_t *data = frame->data[stored];
    return (UnpackArgs){
        .source = data && alternating && p == 2 ? data + sample_size : data,
        .source_pitch = frame->pitch[stored],
        .sample_size = sample_size,
        .step = alternating ? 2 : 1,
        .shift = high ? 8 * sample_size - (int)frame->format.bpc : 0,
    };
}

int vmaf_cuda_check_frame(const VmafCudaFrame *frame, unsigned planes)
{
    const bool words = frame->format.bpc > 8;
    if ((unsigned)frame->layout > VMAF_CUDA_LAYOUT_P010 ||
        frame->layout == (words ? VMAF_CUDA_LAYOUT_NV12 : VMAF_CUDA_LAYOUT_P010))
        return vmaf_fail(-EINVAL, "layout %d cannot hold %u-bit samples", (int)frame->layout,
                         frame->format.bpc);
    VmafPicture shape;
    vmaf_picture_layout(&shape, &frame->format);
    for (unsigned p = 0; p < 3; p++) {
        const UnpackArgs s = source_of(frame, p);
        if (has_plane(&shape, planes, p) &&
            (!s.source || ((uintptr_t)s.source | (uintptr_t)s.source_pitch) % s.sample_size ||
             s.source_pitch < (ptrdiff_t)row_bytes(&shape, p) * s.step))
            return vmaf_fail(-EINVAL,
                             "plane %u of the device frame is missing or misaligned, or its pitch "
                             "of %td is less than a row",
                             p, s.source_pitch);
    }
    return 0;
}

/* A kernel even for plain planes: a device-to-device copy may refuse a pitch that the driver did
 * not choose. */
int vmaf_cuda_copy_frame(VmafCudaState *device, const VmafPicture *pic, const VmafCudaFrame *frame,
                         unsigned planes)
{
    CUfunction unpack;
    int err =
        vmaf_cuda_function(device, &(VmafCudaKernel){vmaf_unpack_fatbin, "unpack_plane"}, &unpack);
    for (unsigned p = 0; p < 3 && !err; p++) {
        UnpackArgs args = source_of(frame, p);
        args.target = vmaf_cuda_plane(pic, p);
        const unsigned columns = vmaf_divide_up(row_bytes(pic, p), (size_t)4 * UNPACK_THREADS),
                       rows = vmaf_divide_up(pic->h[p], UNPACK_ROWS);
        if (has_plane(pic, planes, p))
            err = VMAF_CU(cuLaunchKernel, unpack, columns, rows, 1, UNPACK_THREADS, 1, 1, 0,
                          frame->stream, (void *[]){&args}, NULL);
    }
    return err ? err : finish_filling(pic, frame->stream);
}
