#include "feature/cuda_extractor.h"

#include <string.h>

#include "base/log.h"
#include "feature/extractor_list.h"

#define DECLARE(name) extern const VmafCudaExtractor vmaf_##name##_cuda_extractor;
#define ADDRESS(name) &vmaf_##name##_cuda_extractor,

VMAF_CUDA_EXTRACTORS(DECLARE)
static const VmafCudaExtractor *const twins[] = {VMAF_CUDA_EXTRACTORS(ADDRESS) NULL};

const VmafCudaExtractor *vmaf_cuda_twin(const VmafExtractor *extractor)
{
    const VmafCudaExtractor *const *twin = twins;
    while (*twin && (*twin)->cpu != extractor)
        twin++;
    return *twin;
}

void vmaf_cuda_launch(VmafCudaJob *job, unsigned kernel, VmafCudaSize grid, VmafCudaSize block,
                      const void *args)
{
    if (!job->err)
        job->err = VMAF_CU(cuLaunchKernel, job->functions[kernel], grid.x, VMAF_MAX(grid.y, 1),
                           VMAF_MAX(grid.z, 1), block.x, VMAF_MAX(block.y, 1), VMAF_MAX(block.z, 1),
                           0, job->stream, (void *[]){(void *)args}, NULL);
}

void vmaf_cuda_zero(VmafCudaJob *job, void *start, size_t size)
{
    if (!job->err)
        job->err = VMAF_CU(cuMemsetD8Async, vmaf_cuda_address(start), 0, size, job->stream);
}

size_t vmaf_cuda_reserve(VmafCudaNeeds *needs, size_t size)
{
    const size_t offset = vmaf_round_up(needs->scratch_size, VMAF_CUDA_ALIGNMENT);
    needs->scratch_size = offset + size;
    return offset;
}

static int upload_constants(VmafCudaPass *cuda, CUstream stream)
{
    int err = VMAF_CU(cuMemAlloc, &cuda->constants, cuda->needs.constants_size);
    if (!err)
        err = VMAF_CU(cuMemcpyHtoDAsync, cuda->constants, cuda->needs.constants,
                      cuda->needs.constants_size, stream);
    return err ? err : VMAF_CU(cuStreamSynchronize, stream);
}

int vmaf_cuda_pass_open(VmafCudaPass *cuda, const VmafPass *pass, VmafCudaState *device,
                        CUstream stream)
{
    const VmafCudaExtractor *twin = vmaf_cuda_twin(pass->extractor);
    *cuda = (VmafCudaPass){
        twin, pass, vmaf_aligned_alloc(twin->state_size), {.results_size = pass->needs.sums_size}};
    if (!cuda->state)
        return vmaf_fail_memory();
    memset(cuda->state, 0, twin->state_size);
    cuda->activity = vmaf_trace_extractor(twin->name, "extract/cuda");

    int err = twin->init ? twin->init(cuda->state, pass, &cuda->needs) : 0;
    if (!err && cuda->needs.constants_size)
        err = upload_constants(cuda, stream);
    for (unsigned k = 0; twin->kernels[k].name && !err; k++)
        err = vmaf_cuda_function(device, &twin->kernels[k], &cuda->functions[k]);
    return err ? vmaf_fail(err, "%s: %s", twin->name, vmaf_last_error()) : 0;
}

void vmaf_cuda_pass_close(VmafCudaPass *cuda)
{
    if (cuda->constants)
        vmaf_cu.cuMemFree(cuda->constants);
    if (cuda->state && cuda->twin->close)
        cuda->twin->close(cuda->state);
    free(cuda->state);
    *cuda = (VmafCudaPass){0};
}

int vmaf_cuda_pass_enqueue(const VmafCudaPass *cuda, VmafCudaJob job, unsigned index)
{
    job.pass = cuda->pass;
    job.constants = vmaf_cuda_pointer(cuda->constants);
    job.functions = cuda->functions;
    const VmafRange range = vmaf_range_begin(cuda->activity, index);
    cuda->twin->enqueue(cuda->state, &job);
    vmaf_range_end(range);
    return job.err
               ? vmaf_fail(job.err, "%s, frame %u: %s", cuda->twin->name, index, vmaf_last_error())
               : 0;
}

void vmaf_cuda_pass_finish(const VmafCudaPass *cuda, void *results, void *sums)
{
    const size_t size = cuda->pass->needs.sums_size;
    if (cuda->twin->finish)
        cuda->twin->finish(cuda->state, cuda->pass, results, memset(sums, 0, size));
    else
        memcpy(sums, results, size);
}
