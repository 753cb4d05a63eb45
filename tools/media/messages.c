#include "media/messages.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void vmaf_messages_set_error(VmafMessages *messages, const char *format, ...)
{
    char line[VMAF_LINE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof(line), format, args);
    va_end(args);
    memcpy(messages->error, line, strlen(line) + 1);
}

int vmaf_messages_fail_errno(VmafMessages *messages, const char *action, const char *path)
{
    const int cause = errno;
    return vmaf_messages_fail(messages, -cause, "%s: %s: %s", action, path, strerror(cause));
}

void vmaf_messages_warn(const VmafMessages *messages, const char *format, ...)
{
    char line[VMAF_LINE_SIZE];
    va_list args;
    va_start(args, format);
    vsnprintf(line, sizeof(line), format, args);
    va_end(args);
    if (messages->warn)
        messages->warn(messages->user, line);
}
