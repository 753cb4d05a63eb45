/* Limits on pooled scores, in the syntax of --fail-below and --fail-above. */

#ifndef VMAF_JOB_GATES_H
#define VMAF_JOB_GATES_H

#include <jansson.h>
#include <stdbool.h>

#include "libvmaf/statistics.h"
#include "media/messages.h"

enum {
    VMAF_GATES_MAX = 32
};

typedef struct VmafGate {
    const char *text; /* METRIC.STATISTIC=LIMIT */
    bool is_ceiling;  /* a score above the limit fails; otherwise, one below it */
} VmafGate;

/* All zeros lets everything pass. */
typedef struct VmafGates {
    unsigned count;
    VmafGate at[VMAF_GATES_MAX];
    bool strict; /* a warning is a failure too */
} VmafGates;

/* Checks syntax only. The text must outlive the gates. */
int vmaf_gates_add(VmafGates *gates, const char *text, bool is_ceiling, VmafMessages *messages);

/* Sets *verdicts to the summary's list for an encode with these columns, and clears *passed if a
 * gate fails. A metric that names no column, or several, gives -ENOENT. */
int vmaf_gates_apply(const VmafGates *gates, const VmafScoreColumn *columns, json_t **verdicts,
                     bool *passed, VmafMessages *messages);

#endif
