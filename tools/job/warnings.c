#include "job/warnings.h"

#include <stdlib.h>
#include <string.h>

static void record(void *user, const char *line)
{
    VmafWarnings *warnings = user;
    bool heard = false;
    VmafWarning **end = &warnings->first;
    for (; *end; end = &(*end)->next) {
        if (strcmp((*end)->line, line) != 0)
            continue;
        if (!(*end)->input || (*end)->input == warnings->input)
            return;
        heard = true;
    }
    if (!heard)
        vmaf_messages_warn(warnings->listener, "%s", line);

    const size_t size = strlen(line) + 1;
    if (!(*end = malloc(sizeof(**end) + size))) {
        warnings->incomplete = true;
        return;
    }
    **end = (VmafWarning){.input = warnings->input};
    memcpy((*end)->line, line, size);
}

void vmaf_warnings_init(VmafWarnings *warnings, const VmafMessages *listener)
{
    *warnings = (VmafWarnings){{.warn = record, .user = warnings}, listener};
}

void vmaf_warnings_clear(VmafWarnings *warnings)
{
    while (warnings->first) {
        VmafWarning *next = warnings->first->next;
        free(warnings->first);
        warnings->first = next;
    }
}
