/* Limits on pooled scores, in the syntax of --fail-below and --fail-above. */

#ifndef VMAF_JOB_GATES_H
#define VMAF_JOB_GATES_H

#include <stdbool.h>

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

#endif
