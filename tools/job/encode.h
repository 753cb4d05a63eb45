/* One distorted input of a job, with its own context and results. */

#ifndef VMAF_JOB_ENCODE_H
#define VMAF_JOB_ENCODE_H

#include "job/gates.h"
#include "job/inputs.h"
#include "job/metrics.h"
#include "job/selection.h"
#include "media/align.h"

/* Callers may read it, and query `vmaf` for scores. Frames that were not selected leave gaps, so
 * use libvmaf/statistics.h rather than the pooling calls. */
typedef struct VmafEncode {
    const VmafInput *input;
    VmafContext *vmaf; /* a fall-back to the CPU in vmaf_job_run() replaces it */
    VmafMetrics metrics;
    unsigned n_scored;
    unsigned first_scored, last_scored;
    bool differs;          /* from the reference, in a sample that was scored */
    bool flushed;          /* it takes no more frames */
    bool judged;           /* its gates have been tried, so their metrics exist */
    VmafOrderCheck *order; /* NULL when the job aligns */

    /* Set by vmaf_job_finish(). */
    VmafScoreColumn *columns; /* of the log; NULL if no frame was scored */
    json_t *verdicts;         /* of the gates */
    bool passed;              /* every gate */
} VmafEncode;

/* Takes every pair that is submitted, and warns once if the frames seem out of step. */
void vmaf_encode_check_order(VmafEncode *encode, const VmafPicture *ref, const VmafPicture *dist,
                             const VmafSelection *selection);

/* Takes every pair that is scored. */
void vmaf_encode_count(VmafEncode *encode, const VmafPicture *ref, const VmafPicture *dist,
                       unsigned index);

/* Sets the results from the frames so far, which may be none. */
int vmaf_encode_judge(VmafEncode *encode, bool predict, const VmafGates *gates,
                      VmafMessages *messages);

/* Leaves only `input`. */
void vmaf_encode_clear(VmafEncode *encode);

#endif
