/* The record of a finished job, in the format that doc/inputs.md describes. */

#ifndef VMAF_JOB_SUMMARY_H
#define VMAF_JOB_SUMMARY_H

#include "job/job.h"

/* The encodes must have been judged. Returns NULL when out of memory. */
json_t *vmaf_summary_make(const VmafJob *job);

int vmaf_summary_write(json_t *summary, const char *path, VmafMessages *messages);

#endif
