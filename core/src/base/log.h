/* Errors and messages. Code that fails records why with vmaf_fail(); the public function that it
 * was called from passes the result through vmaf_log_result(), so each failure is printed once. */

#ifndef VMAF_BASE_LOG_H
#define VMAF_BASE_LOG_H

#include <errno.h>
#include <stdarg.h>

#include "base/common.h"
#include "libvmaf/log.h"

#define VMAF_MESSAGE_SIZE 1024

typedef struct VmafLog {
    enum VmafLogLevel level;
    VmafLogHandler handler; /* NULL for stderr */
    void *user;
} VmafLog;

void vmaf_format_line(char line[VMAF_MESSAGE_SIZE], const char *format, va_list arguments)
    VMAF_PRINTF(2, 0);

/* Sets the thread's last error; vmaf_last_error() may be among the arguments. */
void vmaf_set_error(const char *format, ...) VMAF_PRINTF(1, 2);

/* Records the cause and yields `err`, a negative errno. */
#define vmaf_fail(err, ...) (vmaf_set_error(__VA_ARGS__), (err))
#define vmaf_fail_memory() vmaf_fail(-ENOMEM, "out of memory")
#define vmaf_fail_null() vmaf_fail(-EINVAL, "%s: a required argument is NULL", __func__)

/* The result for a file that cannot be opened: -EINVAL, as in libvmaf, unless memory ran out. */
static inline __attribute__((unused)) int vmaf_open_error(int number)
{
    return number == ENOMEM ? -ENOMEM : -EINVAL;
}

/* Logs the last error if `err` is one, and returns `err`. A NULL `log` is for calls that have no
 * context, and follows vmaf_log_set_thread_level(). */
int vmaf_log_result(const VmafLog *log, int err);

void vmaf_log(const VmafLog *log, enum VmafLogLevel level, const char *format, ...)
    VMAF_PRINTF(3, 4);

void vmaf_log_set_thread_level(enum VmafLogLevel level);

#endif
