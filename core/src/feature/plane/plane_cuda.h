/* The floating-point twins' planes on the device, and the launch of plane.cu. Valid as C and as
 * CUDA C++. plane.cuh has the device code that their kernels share. */

#ifndef VMAF_FEATURE_PLANE_PLANE_CUDA_H
#define VMAF_FEATURE_PLANE_PLANE_CUDA_H

#include "cuda/plane.h"
#include "feature/plane/resampler.h"

struct VmafCudaJob;
struct VmafCudaNeeds;

/* What kernels read as floats, like a PlaneInput: a picture's plane centred on zero, the difference
 * of two, or a plane of floats. */
typedef struct PlaneSource {
    VmafCudaPlane plane;
    unsigned bpc;        /* 0 for floats */
    VmafCudaPlane minus; /* `data` is NULL unless it is a difference */
} PlaneSource;

/* A plane of floats in the scratch. A zeroed one has no samples. */
typedef struct PlaneStore {
    size_t offset;
    int w, h;
} PlaneStore;

/* For a twin's `init`. */
PlaneStore vmaf_plane_reserve(struct VmafCudaNeeds *needs, int w, int h);

/* Its rows are aligned and padded like a picture's. `data` is NULL when it has no samples. */
VmafCudaPlane vmaf_plane_stored(const struct VmafCudaJob *job, PlaneStore store);

/* For a twin's `init`: makes the tables of `n` resamplers its constants. Its `close` frees
 * `*tables`. */
int vmaf_plane_pack_resamplers(const Resampler *resamplers, unsigned n, void **tables,
                               struct VmafCudaNeeds *needs);

/* resamplers[i], pointing at the device's copy of those tables. */
Resampler vmaf_plane_device_resampler(const struct VmafCudaJob *job, const Resampler *resamplers,
                                      unsigned i);

/* A block that filters has a thread for each column that it reads. Each then takes a run of outputs
 * in one row; there are none in the margins, which cover the radius in whole vector loads. */
enum {
    PLANE_TILE_THREADS = 128,
    PLANE_RUN = 8,
    PLANE_RUN_ROWS = PLANE_RUN, /* that the block's threads cover at once */
};

VMAF_INLINE int plane_tile_margin(int n_taps)
{
    return (n_taps / 2 + 3) / 4 * 4;
}

VMAF_INLINE int plane_tile_columns(int n_taps)
{
    return PLANE_TILE_THREADS - 2 * plane_tile_margin(n_taps);
}

/* A block that resamples is a warp across, with an output for each thread. */
enum {
    PLANE_RESAMPLE_WARPS = 8,
    PLANE_MAX_RESAMPLED = 4,
};

/* Grid z is the plane. */
typedef struct PlaneResampleArgs {
    PlaneSource sources[PLANE_MAX_RESAMPLED];
    VmafCudaPlane outputs[PLANE_MAX_RESAMPLED];
    Resampler resampler;
} PlaneResampleArgs;

/* Queues the resizing of `n` <= PLANE_MAX_RESAMPLED sources into `stores`, and makes those the
 * sources. `resampler` is the only one that was packed; without taps, nothing happens. The twin's
 * kernel number `kernel` is {vmaf_plane_fatbin, "plane_resample"}. */
void vmaf_plane_cuda_resample(struct VmafCudaJob *job, unsigned kernel, const Resampler *resampler,
                              PlaneSource *sources, const PlaneStore *stores, unsigned n);

#endif
