/* One distorted input of a job, with its own context and results. */

#ifndef VMAF_JOB_ENCODE_H
#define VMAF_JOB_ENCODE_H

#include "job/backend.h"
#include "job/metrics.h"

/* Callers may read these members, and query `vmaf` for scores. Frames that were not selected leave
 * gaps, so use libvmaf/statistics.h rather than the pooling calls. */
typedef struct VmafEncode {
    VmafContext *vmaf; /* a fall-back to the CPU in vmaf_job_run() replaces it */
    VmafMetrics metrics;
    unsigned n_scored;
} VmafEncode;

#endif
