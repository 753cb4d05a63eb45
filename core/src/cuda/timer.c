#include "cuda/timer.h"

int vmaf_cuda_timer_open(VmafCudaTimer *timer, VmafActivity *activity)
{
    timer->activity = activity;
    const int err = VMAF_CU(cuEventCreate, &timer->start, CU_EVENT_DEFAULT);
    return err ? err : VMAF_CU(cuEventCreate, &timer->stop, CU_EVENT_DEFAULT);
}

void vmaf_cuda_timer_close(VmafCudaTimer *timer)
{
    if (timer->start)
        vmaf_cu.cuEventDestroy(timer->start);
    if (timer->stop)
        vmaf_cu.cuEventDestroy(timer->stop);
}

int vmaf_cuda_timer_start(VmafCudaTimer *timer, CUstream stream)
{
    return timer ? VMAF_CU(cuEventRecord, timer->start, stream) : 0;
}

int vmaf_cuda_timer_stop(VmafCudaTimer *timer, CUstream stream)
{
    if (!timer)
        return 0;
    timer->pending = true;
    return VMAF_CU(cuEventRecord, timer->stop, stream);
}

int vmaf_cuda_timer_read(VmafCudaTimer *timer)
{
    if (!timer->pending)
        return 0;
    timer->pending = false;
    float milliseconds;
    const int err = VMAF_CU(cuEventElapsedTime, &milliseconds, timer->start, timer->stop);
    if (!err)
        vmaf_profile_add(timer->activity, (uint64_t)(VMAF_MAX(milliseconds, 0) * 1e6));
    return err;
}
