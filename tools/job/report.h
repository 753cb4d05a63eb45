/* The one-file HTML report. It watches the pairs go by, since a pipe cannot be read twice, and
 * keeps references to the few that it will show.
 *
 * Calls that return int give 0, or a negative errno with the cause in the messages. */

#ifndef VMAF_JOB_REPORT_H
#define VMAF_JOB_REPORT_H

#include <jansson.h>

#include "libvmaf/frames.h"
#include "media/facts.h"
#include "media/messages.h"

typedef struct VmafJobReport VmafJobReport;

typedef struct VmafJobReportEncode {
    VmafContext *vmaf; /* prepared, for `format` */
    VmafModel *model;  /* ranks the frames; NULL when nothing is predicted */
    VmafPictureFormat format;
} VmafJobReportEncode;

typedef struct VmafJobReportConfig {
    const VmafJobReportEncode *encodes; /* in the order of the summary's results */
    unsigned n_encodes;
    VmafStreamFacts reference; /* for its rate, range and matrix */
    unsigned n_threads;        /* for drawing the pictures at the end; 0 for the caller's alone */
    uint64_t cpumask;
} VmafJobReportConfig;

/* Registers `worst_block`, which the report needs, on an encode's context. Call it after the
 * recipe's features and before vmaf_prepare(). */
int vmaf_job_report_register(VmafContext *vmaf, VmafMessages *messages);

/* Copies `config` and its list. The contexts, models and `messages` must outlive the report. */
int vmaf_job_report_open(VmafJobReport **report, const VmafJobReportConfig *config,
                         VmafMessages *messages);

/* Call it just before submitting a pair that will be scored (not a context frame, nor one that
 * subsampling skips), with ascending indices. It takes references of its own, so the pictures must
 * not come from a pool of fixed size. Every plane must have been read, and be in host memory. */
int vmaf_job_report_observe(VmafJobReport *report, unsigned encode, const VmafPicture *ref,
                            const VmafPicture *dist, unsigned index);

/* Call it once, after the contexts are flushed and the models predicted; also after an
 * interruption. `summary` is the object that --summary writes. `times` has the seconds of every
 * frame up to the last one observed. A regular file is replaced whole or not at all. */
int vmaf_job_report_write(VmafJobReport *report, const json_t *summary, const double *times,
                          const char *path);

/* Drops the pictures. Accepts NULL. */
void vmaf_job_report_close(VmafJobReport *report);

#endif
