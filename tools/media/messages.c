#include "media/messages.h"

#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* As in the library, a line that is too long loses its middle and keeps its cause. */
static void print_to_fit(char line[VMAF_LINE_SIZE], const char *format, va_list args)
{
    static const char gap[] = "...";
    char *whole;
    va_list again;
    va_copy(again, args);
    if (vsnprintf(line, VMAF_LINE_SIZE, format, args) >= VMAF_LINE_SIZE &&
        vasprintf(&whole, format, again) >= 0) {
        const size_t kept = (VMAF_LINE_SIZE - sizeof(gap)) / 2;
        size_t head = kept;
        const char *tail = whole + strlen(whole) - kept;
        while (head > kept - 3 && continues_character(whole[head]))
            head--;
        for (int i = 0; i < 3 && continues_character(*tail); i++)
            tail++;
        snprintf(line + head, VMAF_LINE_SIZE - head, "%s%s", gap, tail);
        free(whole);
    }
    va_end(again);
}

void vmaf_messages_set_error(VmafMessages *messages, const char *format, ...)
{
    char line[VMAF_LINE_SIZE];
    va_list args;
    va_start(args, format);
    print_to_fit(line, format, args);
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
    print_to_fit(line, format, args);
    va_end(args);
    if (messages->warn)
        messages->warn(messages->user, line);
}
