/* Remembers a job's warnings, and which input each is about, as it passes them on. */

#ifndef VMAF_JOB_WARNINGS_H
#define VMAF_JOB_WARNINGS_H

#include <stdbool.h>

#include "media/messages.h"

typedef struct VmafWarning {
    struct VmafWarning *next;
    unsigned input;
    char line[];
} VmafWarning;

typedef struct VmafWarnings {
    VmafMessages messages; /* what the job's parts report to */
    const VmafMessages *listener;
    unsigned input; /* what new warnings are about; 0, the reference, concerns every encode */
    VmafWarning *first;
    bool incomplete; /* memory ran out */
} VmafWarnings;

/* `listener` hears each distinct line once. `warnings` must not move. */
void vmaf_warnings_init(VmafWarnings *warnings, const VmafMessages *listener);

/* Warns about one input. */
#define vmaf_warn_about(warnings, about, ...)                                             \
    ((warnings)->input = (about), vmaf_messages_warn(&(warnings)->messages, __VA_ARGS__), \
     (void)((warnings)->input = 0))

void vmaf_warnings_clear(VmafWarnings *warnings);

#endif
