#include "rig.h"

#include <string.h>

VmafContext *rig_reference(unsigned n_frames)
{
    VmafContext *vmaf = fixture_open((VmafConfiguration){0}, RIG_MOTION);
    assert_ok(rig_feed(vmaf, RIG_ALLOCATED, n_frames));
    return vmaf;
}

static int preallocate(VmafContext *vmaf, RigSource source)
{
    static const enum VmafCudaPicturePreallocationMethod methods[RIG_SOURCES] = {
        [RIG_HOST] = VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST,
        [RIG_PINNED] = VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_HOST_PINNED,
        [RIG_DEVICE] = VMAF_CUDA_PICTURE_PREALLOCATION_METHOD_DEVICE,
    };
    const VmafPictureFormat *f = &FIXTURE_CLIP.format;
    if (source == RIG_POOLED)
        return vmaf_preallocate_pictures(
            vmaf, (VmafPictureConfiguration){{f->w, f->h, f->bpc, f->pix_fmt}, 2});
    return vmaf_cuda_preallocate_pictures(
        vmaf, (VmafCudaPictureConfiguration){{f->w, f->h, f->bpc, f->pix_fmt}, methods[source]});
}

void rig_copy_luma(const VmafPicture *to, const VmafPicture *from, CUdeviceptr decoded)
{
    assert_cuda(cuMemcpyHtoD(decoded, from->data[0], from->stride[0] * from->h[0]));
    assert_cuda(cuMemcpy2D(&(CUDA_MEMCPY2D){
        .srcMemoryType = CU_MEMORYTYPE_DEVICE,
        .srcDevice = decoded,
        .srcPitch = from->stride[0],
        .dstMemoryType = CU_MEMORYTYPE_DEVICE,
        .dstDevice = (uintptr_t)to->data[0],
        .dstPitch = to->stride[0],
        .WidthInBytes = to->w[0] * vmaf_sample_size(to->bpc),
        .Height = to->h[0],
    }));
}

static int make(VmafContext *vmaf, RigSource source, TestFormula formula, unsigned frame,
                CUdeviceptr decoded, VmafPicture *pic)
{
    VmafPicture content = test_picture(&FIXTURE_CLIP.format, formula, frame);
    const int err = source == RIG_ALLOCATED ? vmaf_picture_ref(pic, &content)
                    : source == RIG_POOLED  ? vmaf_fetch_preallocated_picture(vmaf, pic)
                                            : vmaf_cuda_fetch_preallocated_picture(vmaf, pic);
    if (!err && source == RIG_DEVICE)
        rig_copy_luma(pic, &content, decoded);
    else if (!err && source != RIG_ALLOCATED)
        memcpy(pic->data[0], content.data[0], content.stride[0] * content.h[0]);
    vmaf_picture_drop(&content);
    return err;
}

int rig_feed(VmafContext *vmaf, RigSource source, unsigned n_frames)
{
    CUdeviceptr decoded = 0;
    if (source == RIG_DEVICE)
        assert_cuda(cuMemAlloc(&decoded, 1 << 16));
    int err = preallocate(vmaf, source);
    for (unsigned frame = 0; frame < n_frames && !err; frame++) {
        VmafPicture ref = {0}, dist = {0};
        if (!(err = make(vmaf, source, FIXTURE_CLIP.ref, frame, decoded, &ref)) &&
            !(err = make(vmaf, source, FIXTURE_CLIP.dist, frame, decoded, &dist)))
            err = vmaf_read_pictures(vmaf, &ref, &dist, frame);
        vmaf_picture_drop(&ref);
        vmaf_picture_drop(&dist);
    }
    if (!err)
        err = vmaf_read_pictures(vmaf, NULL, NULL, 0);
    if (decoded)
        assert_cuda(cuMemFree(decoded));
    return err;
}

const char *rig_passes(VmafContext *vmaf)
{
    static char text[256];
    VmafPassInfo info;
    text[0] = '\0';
    for (unsigned i = 0; !vmaf_pass_info(vmaf, i, &info); i++)
        snprintf(text + strlen(text), sizeof(text) - strlen(text), "%s%s", i ? " " : "", info.name);
    return text;
}
