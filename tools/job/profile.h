/* What the library's profile says about a job that ran while it was on. */

#ifndef VMAF_JOB_PROFILE_H
#define VMAF_JOB_PROFILE_H

#include "job/job.h"
#include "libvmaf/trace.h"

/* Whether the entry is in `category`, or in one below it. */
bool vmaf_profile_entry_is(const VmafProfileEntry *entry, const char *category);

/* Says in a line what limits the job: "input", "too few threads" or "compute", and the evidence. */
void vmaf_job_limit(const VmafJob *job, char line[VMAF_LINE_SIZE]);

#endif
