/* The loop over a job's frames. */

#ifndef VMAF_JOB_RUN_H
#define VMAF_JOB_RUN_H

#include "job/job.h"

/* vmaf_job_run(), with the cause of a failure in the job's own messages. */
int vmaf_run_frames(VmafJob *job);

#endif
