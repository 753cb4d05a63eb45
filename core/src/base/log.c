#include "base/log.h"

#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"

static _Thread_local char last_error[VMAF_MESSAGE_SIZE];
static _Thread_local enum VmafLogLevel thread_level = VMAF_LOG_LEVEL_INFO;

static bool continues_character(char byte)
{
    return (byte & 0xc0) == 0x80;
}

/* A line that is too long loses its middle, since the cause often follows a quoted path. */
static void print_to_fit(char line[VMAF_MESSAGE_SIZE], const char *format, va_list arguments)
{
    static const char gap[] = "...";
    char *whole;
    va_list again;
    va_copy(again, arguments);
    if (vsnprintf(line, VMAF_MESSAGE_SIZE, format, arguments) >= VMAF_MESSAGE_SIZE &&
        vasprintf(&whole, format, again) >= 0) {
        const size_t kept = (VMAF_MESSAGE_SIZE - sizeof(gap)) / 2;
        size_t head = kept;
        const char *tail = whole + strlen(whole) - kept;
        while (head > kept - 3 && continues_character(whole[head]))
            head--;
        for (int i = 0; i < 3 && continues_character(*tail); i++)
            tail++;
        snprintf(line + head, VMAF_MESSAGE_SIZE - head, "%s%s", gap, tail);
        free(whole);
    }
    va_end(again);
}

/* Messages quote users' text, which must neither break the line nor drive a terminal. */
void vmaf_format_line(char line[VMAF_MESSAGE_SIZE], const char *format, va_list arguments)
{
    const locale_t previous = vmaf_c_locale_enter();
    print_to_fit(line, format, arguments);
    vmaf_c_locale_leave(previous);
    for (unsigned char *c = (unsigned char *)line; *c; c++) {
        if (c[0] == 0xc2 && c[1] >= 0x80 && c[1] < 0xa0) /* the C1 controls, in UTF-8 */
            c[0] = c[1] = '?';
        else if (*c < 0x20 || *c == 0x7f)
            *c = '?';
    }
}

void vmaf_set_error(const char *format, ...)
{
    char line[VMAF_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vmaf_format_line(line, format, arguments);
    va_end(arguments);
    memcpy(last_error, line, strlen(line) + 1);
}

const char *vmaf_last_error(void)
{
    return last_error;
}

void vmaf_log(const VmafLog *log, enum VmafLogLevel level, const char *format, ...)
{
    static const char *const labels[] = {"", "ERROR", "WARNING", "INFO", "DEBUG"};
    if (level > (log ? log->level : thread_level))
        return;

    char line[VMAF_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vmaf_format_line(line, format, arguments);
    va_end(arguments);
    if (log && log->handler)
        log->handler(log->user, level, line);
    else
        fprintf(stderr, "libvmaf %s %s\n", labels[level], line);
}

int vmaf_log_result(const VmafLog *log, int err)
{
    if (err)
        vmaf_log(log, VMAF_LOG_LEVEL_ERROR, "%s", last_error);
    return err;
}

void vmaf_log_set_thread_level(enum VmafLogLevel level)
{
    thread_level = level;
}
