/* The command's answers: a job's scores, and what the library offers. */

#ifndef VMAF_CLI_LISTINGS_H
#define VMAF_CLI_LISTINGS_H

#include "job/job.h"

/* The mean of each model of a finished job, then the statistics of each collection. */
void print_model_scores(FILE *stream, const VmafJob *job, const VmafEncode *encode);

/* The mean of every other column of the log. */
void print_feature_scores(FILE *stream, const VmafJob *job, const VmafEncode *encode);

/* The values of the whole clip, such as APSNR. */
void print_aggregates(FILE *stream, const VmafJob *job, const VmafEncode *encode);

bool is_model_name(const VmafMetrics *metrics, const char *name);

void print_features(FILE *stream);
void print_models(FILE *stream);

#endif
