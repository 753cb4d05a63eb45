/* The bytes of a file, a pipe or standard input, read without a buffer in between. It never takes
 * more than was asked for, so one producer can feed several pipes in turn.
 *
 * Calls return 0 or a negative errno. Running out of bytes is -ENODATA, and the caller, who knows
 * what was cut short, words the message. If the file has shrunk since it was opened, it is -EIO. */

#ifndef VMAF_MEDIA_SOURCE_H
#define VMAF_MEDIA_SOURCE_H

#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <sys/stat.h>

#include "media/messages.h"

typedef struct VmafSource {
    const char *name; /* for messages; NULL while the source is not open */
    VmafMessages *messages;
    int fd;
    struct stat status; /* when it was opened */
    bool is_stdin, seekable;
    uint64_t size;     /* of a seekable source, when last looked at; 0 for any other */
    uint64_t position; /* of the next byte to be consumed */
    uint8_t *ahead;    /* peeked bytes; those from `ahead_start` to `ahead_end` are unconsumed */
    size_t ahead_start, ahead_end;
    const atomic_bool *stop; /* may be NULL; once it is set, a stalled pipe gives -ECANCELED */
    bool interruptible;
    int interrupt[2]; /* a pipe that ends the wait for input */
} VmafSource;

/* The path "-" is standard input. Reads nothing. `path` and `messages` must outlive the source. */
int vmaf_source_open(VmafSource *source, const char *path, VmafMessages *messages);

/* Accepts a zeroed source. */
void vmaf_source_close(VmafSource *source);

/* Moves the reading to `heir`, for another thread: only the name and status of `source` stay
 * useful. Close both, also after a failure, which is reported through `source`. */
int vmaf_source_hand_over(VmafSource *source, VmafSource *heir, VmafMessages *messages);

/* A second position in a seekable source, for any thread. It must not peek, or be closed. */
VmafSource vmaf_source_fork(const VmafSource *source, VmafMessages *messages);

/* Makes an heir's wait for a pipe, now or later, fail with -ECANCELED. Thread-safe. */
void vmaf_source_interrupt(VmafSource *source);

/* Shows the next `size` bytes without consuming them. *bytes is valid until the next call. */
int vmaf_source_peek(VmafSource *source, size_t size, const uint8_t **bytes);

/* Reads `n_rows` rows of `row_size` bytes to places `stride` bytes apart. */
int vmaf_source_read_rows(VmafSource *source, uint8_t *rows, ptrdiff_t stride, size_t row_size,
                          unsigned n_rows);

/* Reads from 1 to `size` bytes, and returns how many. */
ssize_t vmaf_source_read_some(VmafSource *source, void *bytes, size_t size);

/* Only for a seekable source. The position may lie beyond the end. */
int vmaf_source_seek(VmafSource *source, uint64_t position);

/* Consumes `size` bytes. Unless the source is seekable, they must have been peeked. */
int vmaf_source_skip(VmafSource *source, uint64_t size);

/* The bytes that a seekable source has left; 0 for any other. */
uint64_t vmaf_source_remaining(const VmafSource *source);

/* Reports that the file has lost bytes since it was opened. */
int vmaf_source_fail_lost(const VmafSource *source);

/* Whether the file has been modified since it was opened, without having grown. */
bool vmaf_source_was_rewritten(const VmafSource *source);

/* Whether `status` describes the file or pipe that the source reads. */
bool vmaf_source_is(const VmafSource *source, const struct stat *status);

#endif
