#include "feature/plane/plane_cuda.h"

#include <string.h>

#include "base/log.h"
#include "feature/cuda_extractor.h"

static size_t pitch_of(int w)
{
    return vmaf_round_up(w * sizeof(float), VMAF_CUDA_ALIGNMENT);
}

PlaneStore vmaf_plane_reserve(VmafCudaNeeds *needs, int w, int h)
{
    return (PlaneStore){vmaf_cuda_reserve(needs, pitch_of(w) * h), w, h};
}

VmafCudaPlane vmaf_plane_stored(const VmafCudaJob *job, PlaneStore store)
{
    return (VmafCudaPlane){store.w ? (uint8_t *)job->scratch + store.offset : NULL,
                           (int)pitch_of(store.w), store.w, store.h};
}

/* An axis is packed as its indices and then its weights, which take this many bytes each. */
static size_t table_size(const Resampler *resampler, const ResampleAxis *axis)
{
    return sizeof(float) * resampler->taps * axis->stride;
}

/* Where resamplers[i] starts. */
static size_t packed_offset(const Resampler *resamplers, unsigned i)
{
    size_t offset = 0;
    for (const Resampler *r = resamplers; r < resamplers + i; r++)
        offset += 2 * (table_size(r, &r->x) + table_size(r, &r->y));
    return offset;
}

static Resampler packed_in(uint8_t *tables, const Resampler *resamplers, unsigned i)
{
    Resampler packed = resamplers[i];
    if (!packed.taps)
        return packed;
    const size_t across = table_size(&packed, &packed.x), down = table_size(&packed, &packed.y);
    tables += packed_offset(resamplers, i);
    packed.x.index = (int32_t *)tables;
    packed.x.weight = (float *)(tables + across);
    packed.y.index = (int32_t *)(tables + 2 * across);
    packed.y.weight = (float *)(tables + 2 * across + down);
    return packed;
}

static void copy_axis(ResampleAxis to, const Resampler *resampler, const ResampleAxis *from)
{
    memcpy(to.index, from->index, table_size(resampler, from));
    memcpy(to.weight, from->weight, table_size(resampler, from));
}

int vmaf_plane_pack_resamplers(const Resampler *resamplers, unsigned n, void **tables,
                               VmafCudaNeeds *needs)
{
    needs->constants_size = packed_offset(resamplers, n);
    needs->constants = *tables = vmaf_aligned_alloc(needs->constants_size);
    if (!*tables)
        return vmaf_fail_memory();
    for (unsigned i = 0; i < n; i++) {
        const Resampler *from = &resamplers[i], to = packed_in(*tables, resamplers, i);
        if (from->taps) {
            copy_axis(to.x, from, &from->x);
            copy_axis(to.y, from, &from->y);
        }
    }
    return 0;
}

Resampler vmaf_plane_device_resampler(const VmafCudaJob *job, const Resampler *resamplers,
                                      unsigned i)
{
    return packed_in((uint8_t *)job->constants, resamplers, i);
}

void vmaf_plane_cuda_resample(VmafCudaJob *job, unsigned kernel, const Resampler *resampler,
                              PlaneSource *sources, const PlaneStore *stores, unsigned n)
{
    if (!resampler->taps)
        return;
    PlaneResampleArgs args = {.resampler = vmaf_plane_device_resampler(job, resampler, 0)};
    for (unsigned i = 0; i < n; i++) {
        args.sources[i] = sources[i];
        args.outputs[i] = vmaf_plane_stored(job, stores[i]);
        sources[i] = (PlaneSource){args.outputs[i]};
    }
    const VmafCudaSize block = {32, PLANE_RESAMPLE_WARPS};
    const VmafCudaSize grid = {vmaf_divide_up(resampler->x.n, block.x),
                               vmaf_divide_up(resampler->y.n, block.y), n};
    vmaf_cuda_launch(job, kernel, grid, block, &args);
}
