/* A job that opens no file, since its frames come from Python. It shares the command's set-up of
 * backends, recipes and contexts. Nothing here needs the GIL. Calls return 0, or a negative errno
 * with the cause in `job->messages`. */

#ifndef VMAF_PYTHON_BARE_JOB_H
#define VMAF_PYTHON_BARE_JOB_H

#include "job/job.h"

/* End it with vmaf_job_close(), after a failure too. */
int bare_job_open(VmafJob *job, const VmafJobConfig *config, VmafMessages *listener);

int bare_job_prepare(VmafJob *job, const VmafPictureFormat *format, VmafInputNeeds *needs);

/* May be repeated. */
int bare_job_flush(VmafJob *job);

/* Adds the models' scores of one frame to the first encode, without waiting for later frames. */
int bare_job_predict_frame(VmafJob *job, unsigned index);

#endif
