/* Measures a stretch of a stream between two events, for the profile.
 * The device's context is current in every call. */

#ifndef VMAF_CUDA_TIMER_H
#define VMAF_CUDA_TIMER_H

#include "base/trace.h"
#include "cuda/driver.h"

typedef struct VmafCudaTimer {
    VmafActivity *activity;
    CUevent start, stop;
    bool pending; /* stopped, and not yet read */
} VmafCudaTimer;

/* `timer` starts zeroed, and needs closing even after a failure. */
int vmaf_cuda_timer_open(VmafCudaTimer *timer, VmafActivity *activity);
void vmaf_cuda_timer_close(VmafCudaTimer *timer);

/* Both do nothing for a NULL timer. */
int vmaf_cuda_timer_start(VmafCudaTimer *timer, CUstream stream);
int vmaf_cuda_timer_stop(VmafCudaTimer *timer, CUstream stream);

/* Adds a pending stretch, which the stream has got past, to the profile. */
int vmaf_cuda_timer_read(VmafCudaTimer *timer);

#endif
