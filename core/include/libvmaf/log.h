/* Errors and messages. An addition to the libvmaf 3 interface. */

#ifndef LIBVMAF_LOG_H
#define LIBVMAF_LOG_H

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Why the calling thread's most recent failed call failed: one line, without a newline, that names
 * the file, value or option at fault. Never NULL; valid until the thread's next library call. */
VMAF_API const char *vmaf_last_error(void);

/* Receives one line without a newline, on the thread that called the library. It must not call the
 * library on the same context. */
typedef void (*VmafLogHandler)(void *user, enum VmafLogLevel level, const char *message);

/* Sends the context's messages up to `level` to `handler`; a NULL handler means stderr.
 *
 * Calls that take no context, such as model loading, print their errors to stderr unless the
 * calling thread's latest vmaf_init() asked for VMAF_LOG_LEVEL_NONE. */
VMAF_API int vmaf_set_log_handler(VmafContext *vmaf, enum VmafLogLevel level,
                                  VmafLogHandler handler, void *user);

#ifdef __cplusplus
}
#endif

#endif
