/* Sets up a context for each encode, all on one backend. */

#ifndef VMAF_JOB_CONTEXTS_H
#define VMAF_JOB_CONTEXTS_H

#include "job/job.h"

/* Chooses the backend and registers the recipe. */
int vmaf_contexts_open(VmafJob *job);

/* Fixes the format, and gives the inputs their pool and planes. `needs` covers all encodes. If the
 * GPU fails at that, the contexts are replaced by ones on the CPU. */
int vmaf_contexts_prepare(VmafJob *job, VmafInputNeeds *needs);

#endif
