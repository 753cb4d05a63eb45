/* The table of --profile. */

#ifndef VMAF_CLI_PROFILE_H
#define VMAF_CLI_PROFILE_H

#include "job/job.h"

void print_profile(FILE *stream, const VmafJob *job);

#endif
