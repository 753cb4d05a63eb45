/* How the readers and the job report, since they never print. */

#ifndef VMAF_MEDIA_MESSAGES_H
#define VMAF_MEDIA_MESSAGES_H

#include <errno.h>

#include "libvmaf/log.h"

#define VMAF_TOOLS_PRINTF(string, first) __attribute__((format(printf, string, first)))
#define VMAF_TOOLS_COUNT(array) (sizeof(array) / sizeof((array)[0]))

enum {
    VMAF_LINE_SIZE = 2048
};

/* Lines have no final newline. They quote users' text as it is, control characters included. */
typedef struct VmafMessages {
    char error[VMAF_LINE_SIZE];                 /* the cause of the latest failure */
    void (*warn)(void *user, const char *line); /* NULL drops warnings */
    void *user;
} VmafMessages;

/* `messages->error` may be among the arguments. */
void vmaf_messages_set_error(VmafMessages *messages, const char *format, ...)
    VMAF_TOOLS_PRINTF(2, 3);

/* Records the cause and yields `err`, a negative errno. */
#define vmaf_messages_fail(messages, err, ...) \
    (vmaf_messages_set_error(messages, __VA_ARGS__), (err))
#define vmaf_messages_fail_memory(messages) vmaf_messages_fail(messages, -ENOMEM, "out of memory")

/* Records "`action`: `path`: " and the text of errno, and returns -errno. */
int vmaf_messages_fail_errno(VmafMessages *messages, const char *action, const char *path);

/* Returns `err`, the result of a libvmaf call, and records the library's cause if it failed. */
static inline int vmaf_messages_relay(VmafMessages *messages, int err)
{
    return err ? vmaf_messages_fail(messages, err, "%s", vmaf_last_error()) : 0;
}

void vmaf_messages_warn(const VmafMessages *messages, const char *format, ...)
    VMAF_TOOLS_PRINTF(2, 3);

#endif
