/* A finished job's summary, as a person reads it. */

#ifndef VMAF_CLI_RESULTS_H
#define VMAF_CLI_RESULTS_H

#include "job/job.h"

/* One encode's main metrics, and everything that was done to score it. */
void print_table(FILE *stream, const VmafJob *job, unsigned encode);

/* In place of the table: what --align and --sample found and, `with_scores`, what else a reader of
 * the scores has to know. */
void print_notes(FILE *stream, const VmafJob *job, unsigned encode, bool with_scores);

/* A line for each reason why the job did not pass. */
void print_failures(FILE *stream, const VmafJob *job);

#endif
