/* Runs a CUDA twin on pictures that were uploaded beforehand, so that timings show the kernels
 * alone. */

#include "base/log.h"
#include "checker.h"
#include "feature/cuda_extractor.h"

typedef struct CheckerDevice {
    VmafCudaPass pass;
    CheckerClip clip;
    CUdeviceptr scratch, results;
    void *host_results;
} CheckerDevice;

/* Opened once and left current, since a real GPU takes long to start. */
static VmafCudaState *gpu;

static int open_gpu(void)
{
    if (gpu)
        return 0;
    const int err = vmaf_cuda_device_open(&gpu, NULL, 0);
    return err ? err : vmaf_cuda_push(vmaf_cuda_device_retain(gpu));
}

/* The padding, and the planes that the pass did not ask for, are left as garbage. */
static int upload(VmafPicture *to, const VmafPicture *from, unsigned planes,
                  VmafGpuPool *const pools[2])
{
    int err = vmaf_gpu_pool_fetch(pools[0], vmaf_gpu_sync_stream, NULL, to);
    for (unsigned p = 0; p < 3 && !err; p++) {
        if (to->w[p] && to->h[p])
            err = VMAF_CU(cuMemsetD8Async, vmaf_cuda_address(to->data[p]), 0xee,
                          to->stride[p] * to->h[p], NULL);
    }
    return err ? err : vmaf_cuda_upload(to, from, planes, pools[1], NULL);
}

static int upload_clip(CheckerClip *to, const CheckerClip *from, const VmafNeeds *needs)
{
    VmafGpuPool *pools[2] = {NULL};
    int err = vmaf_gpu_pool_create(&pools[0], gpu,
                                   &(VmafGpuPoolConfig){from->format, VMAF_MEMORY_DEVICE});
    if (!err)
        err = vmaf_gpu_pool_create(&pools[1], gpu,
                                   &(VmafGpuPoolConfig){from->format, VMAF_MEMORY_PINNED});
    to->n_dist = from->n_dist;
    for (unsigned i = 0; i <= from->n_dist; i++) {
        for (unsigned k = 0; k <= (i ? needs->dist_history : needs->ref_history) && !err; k++)
            err = upload(&to->pictures[i][k], &from->pictures[i][k],
                         i ? needs->dist_planes : needs->ref_planes, pools);
    }
    vmaf_gpu_pool_close(pools[0]);
    vmaf_gpu_pool_close(pools[1]);
    return err;
}

int checker_device_open(CheckerTrial *trial, const CheckerClip *clip)
{
    const VmafCudaExtractor *twin = vmaf_cuda_twin(trial->pass.extractor);
    if (!twin)
        return vmaf_fail(-ENOTSUP, "the extractor has no CUDA twin");
    const char *limitation =
        twin->limitation ? twin->limitation(trial->pass.setup.options[0]) : NULL;
    if (limitation)
        return vmaf_fail(CHECKER_LEFT_TO_CPU, "%s cannot %s", twin->name, limitation);
    int err = open_gpu();
    if (err)
        return err;
    CheckerDevice *d = trial->device = calloc(1, sizeof(*d));
    if ((err = vmaf_cuda_pass_open(&d->pass, &trial->pass, gpu, NULL)) ||
        (err = VMAF_CU(cuMemAlloc, &d->scratch, VMAF_MAX(d->pass.needs.scratch_size, 1))) ||
        (err = VMAF_CU(cuMemAlloc, &d->results, d->pass.needs.results_size)) ||
        (err = VMAF_CU(cuMemHostAlloc, &d->host_results, d->pass.needs.results_size, 0)))
        return err;
    return upload_clip(&d->clip, clip, &trial->pass.needs);
}

int checker_device_run(CheckerTrial *trial, const CheckerClip *clip)
{
    const CheckerDevice *d = trial->device;
    const VmafNeeds *needs = &trial->pass.needs;
    const size_t size = d->pass.needs.results_size;
    for (unsigned i = 0; i < clip->n_dist; i++) {
        const VmafCudaJob job = {
            .ref = checker_window(d->clip.pictures[0], needs->ref_history),
            .dist = checker_window(d->clip.pictures[1 + i], needs->dist_history),
            .scratch = vmaf_cuda_pointer(d->scratch),
            .results = vmaf_cuda_pointer(d->results),
        };
        int err = VMAF_CU(cuMemsetD8Async, d->results, 0, size, NULL);
        if (err || (err = vmaf_cuda_pass_enqueue(&d->pass, job, VMAF_MAX_HISTORY)) ||
            (err = VMAF_CU(cuMemcpyDtoHAsync, d->host_results, d->results, size, NULL)) ||
            (err = VMAF_CU(cuStreamSynchronize, NULL)))
            return err;
        vmaf_cuda_pass_finish(&d->pass, d->host_results, trial->sums + i * needs->sums_size);
    }
    return 0;
}

void checker_device_close(CheckerTrial *trial)
{
    CheckerDevice *d = trial->device;
    if (!d)
        return;
    checker_release(&d->clip);
    if (d->scratch)
        vmaf_cu.cuMemFree(d->scratch);
    if (d->results)
        vmaf_cu.cuMemFree(d->results);
    if (d->host_results)
        vmaf_cu.cuMemFreeHost(d->host_results);
    vmaf_cuda_pass_close(&d->pass);
    free(d);
}
