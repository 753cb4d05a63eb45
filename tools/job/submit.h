/* Hands a reference frame and all its encodes' frames to the library at once. */

#ifndef VMAF_JOB_SUBMIT_H
#define VMAF_JOB_SUBMIT_H

#include "job/job.h"

/* The workers to ask of each context, for about `total` in all. */
unsigned vmaf_submit_threads(const VmafJob *job, unsigned total);

/* Fixes the format of the registered contexts, and lets them share their work. */
int vmaf_submit_prepare(VmafJob *job);

/* Takes the pictures of `job->pairs` as frame `index`, to be scored or only as context. */
int vmaf_submit_frame(VmafJob *job, unsigned index, bool scored);

#endif
