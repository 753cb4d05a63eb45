#include "media/source.h"

#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/uio.h>
#include <unistd.h>

enum {
    ROWS_PER_CALL = 512,
    STALL_MS = 100,
    PIPE_SIZE = 1 << 20, /* the most that Linux grants by default */
};

int vmaf_source_open(VmafSource *source, const char *path, VmafMessages *messages)
{
    const bool is_stdin = !strcmp(path, "-");
    const char *name = is_stdin ? "standard input" : path;
    const int fd =
        is_stdin ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0) : open(path, O_RDONLY | O_CLOEXEC);
    if (fd < 0)
        return vmaf_messages_fail_errno(messages, "could not open file", name);

    *source = (VmafSource){.name = name, .messages = messages, .fd = fd, .is_stdin = is_stdin};
    if (fstat(fd, &source->status))
        return vmaf_messages_fail_errno(messages, "could not open file", name);
    const off_t start = S_ISREG(source->status.st_mode) ? lseek(fd, 0, SEEK_CUR) : -1;
    source->seekable = start >= 0;
    source->size = source->seekable ? source->status.st_size : 0;
    source->position = MAX(start, 0);
#ifdef F_SETPIPE_SZ
    /* Fewer wake-ups for each frame. A refusal costs only speed. */
    if (S_ISFIFO(source->status.st_mode))
        (void)fcntl(fd, F_SETPIPE_SZ, PIPE_SIZE);
#endif
    return 0;
}

void vmaf_source_close(VmafSource *source)
{
    if (source->name)
        close(source->fd);
    for (int i = 0; i < 2 && source->interruptible; i++)
        close(source->interrupt[i]);
    free(source->ahead);
    *source = (VmafSource){0};
}

int vmaf_source_hand_over(VmafSource *source, VmafSource *heir, VmafMessages *messages)
{
    const int fd = fcntl(source->fd, F_DUPFD_CLOEXEC, 0);
    if (fd < 0)
        return vmaf_messages_fail_errno(source->messages, "could not open file", source->name);
    *heir = *source;
    heir->fd = fd;
    heir->messages = messages;
    source->ahead = NULL;
    source->ahead_start = source->ahead_end = 0;
    if (!heir->seekable && pipe2(heir->interrupt, O_CLOEXEC))
        return vmaf_messages_fail_errno(source->messages, "could not open file", source->name);
    heir->interruptible = !heir->seekable;
    return 0;
}

VmafSource vmaf_source_fork(const VmafSource *source, VmafMessages *messages)
{
    return (VmafSource){
        .name = source->name,
        .messages = messages,
        .fd = source->fd,
        .status = source->status,
        .seekable = true,
        .size = source->size,
        .position = source->position,
    };
}

void vmaf_source_interrupt(VmafSource *source)
{
    while (source->interruptible && write(source->interrupt[1], "", 1) < 0 && errno == EINTR)
        ;
}

/* Returns false if the wait was interrupted. */
static bool await_input(const VmafSource *source)
{
    if (source->seekable || !(source->interruptible || source->stop))
        return true;
    struct pollfd waits[] = {{source->fd, POLLIN}, {source->interrupt[0], POLLIN}};
    for (;;) {
        const int n_ready = poll(waits, 1 + source->interruptible, source->stop ? STALL_MS : -1);
        if (n_ready > 0 || (n_ready < 0 && errno != EINTR))
            return !waits[1].revents;
        if (!n_ready && source->stop && atomic_load(source->stop))
            return false;
    }
}

int vmaf_source_fail_lost(const VmafSource *source)
{
    return vmaf_messages_fail(source->messages, -EIO,
                              "%s was cut short or became unreadable while it was being scored",
                              source->name);
}

/* A file may grow while it is read. One that shrinks must not pass for a shorter clip. */
static int update_size(VmafSource *source)
{
    struct stat now;
    if (!source->seekable)
        return 0;
    if (fstat(source->fd, &now) || (uint64_t)now.st_size < source->size)
        return vmaf_source_fail_lost(source);
    source->size = now.st_size;
    return 0;
}

/* Reads at least one byte, and returns how many. */
static ssize_t read_some(VmafSource *source, const struct iovec *parts, unsigned n_parts)
{
    if (!await_input(source))
        return vmaf_messages_fail(source->messages, -ECANCELED, "%s was closed", source->name);
    const uint64_t offset = source->position + source->ahead_end - source->ahead_start;
    ssize_t size;
    do
        size = source->seekable ? preadv(source->fd, parts, (int)n_parts, (off_t)offset)
                                : readv(source->fd, parts, (int)n_parts);
    while (size < 0 && errno == EINTR);
    if (size < 0)
        return vmaf_messages_fail_errno(source->messages, "could not read file", source->name);
    if (size)
        return size;
    const int err = update_size(source);
    return err ? err : -ENODATA;
}

int vmaf_source_peek(VmafSource *source, size_t size, const uint8_t **bytes)
{
    const size_t end = source->ahead_start + size;
    if (end > source->ahead_end) {
        uint8_t *grown = realloc(source->ahead, end);
        if (!grown)
            return vmaf_messages_fail_memory(source->messages);
        source->ahead = grown;
    }
    while (source->ahead_end < end) {
        const struct iovec part = {source->ahead + source->ahead_end, end - source->ahead_end};
        const ssize_t got = read_some(source, &part, 1);
        if (got < 0)
            return (int)got;
        source->ahead_end += got;
    }
    *bytes = source->ahead + source->ahead_start;
    return 0;
}

/* Consumes up to `size` peeked bytes, copying them unless `to` is NULL, and returns how many. */
static size_t take_peeked(VmafSource *source, void *to, uint64_t size)
{
    const size_t taken = MIN(size, source->ahead_end - source->ahead_start);
    if (to)
        memcpy(to, source->ahead + source->ahead_start, taken);
    source->ahead_start += taken;
    if (source->ahead_start == source->ahead_end) {
        free(source->ahead);
        source->ahead = NULL;
        source->ahead_start = source->ahead_end = 0;
    }
    return taken;
}

static ssize_t consume_some(VmafSource *source, const struct iovec *parts, unsigned n_parts)
{
    const ssize_t got = source->ahead_start < source->ahead_end
                            ? (ssize_t)take_peeked(source, parts->iov_base, parts->iov_len)
                            : read_some(source, parts, n_parts);
    source->position += MAX(got, 0);
    return got;
}

ssize_t vmaf_source_read_some(VmafSource *source, void *bytes, size_t size)
{
    return consume_some(source, &(struct iovec){bytes, size}, 1);
}

int vmaf_source_seek(VmafSource *source, uint64_t position)
{
    if (position > INT64_MAX)
        return vmaf_messages_fail(source->messages, -EINVAL, "%s points outside itself",
                                  source->name);
    take_peeked(source, NULL, UINT64_MAX);
    source->position = position;
    return 0;
}

static int fill_parts(VmafSource *source, struct iovec *parts, unsigned n_parts)
{
    while (n_parts) {
        ssize_t got = consume_some(source, parts, n_parts);
        if (got < 0)
            return (int)got;
        for (; n_parts && (size_t)got >= parts->iov_len; parts++, n_parts--)
            got -= (ssize_t)parts->iov_len;
        if (n_parts)
            *parts = (struct iovec){(uint8_t *)parts->iov_base + got, parts->iov_len - got};
    }
    return 0;
}

int vmaf_source_read_rows(VmafSource *source, uint8_t *rows, ptrdiff_t stride, size_t row_size,
                          unsigned n_rows)
{
    if (stride == (ptrdiff_t)row_size)
        return fill_parts(source, &(struct iovec){rows, row_size * n_rows}, 1);

    int err = 0;
    for (unsigned y = 0; y < n_rows && !err; y += ROWS_PER_CALL) {
        struct iovec parts[ROWS_PER_CALL];
        const unsigned n_parts = MIN(n_rows - y, ROWS_PER_CALL);
        for (unsigned i = 0; i < n_parts; i++)
            parts[i] = (struct iovec){rows + (y + i) * stride, row_size};
        err = fill_parts(source, parts, n_parts);
    }
    return err;
}

int vmaf_source_skip(VmafSource *source, uint64_t size)
{
    const uint64_t unread = size - take_peeked(source, NULL, size);
    if (unread && size > vmaf_source_remaining(source)) {
        const int err = update_size(source);
        if (err || size > vmaf_source_remaining(source))
            return err ? err : -ENODATA;
    }
    source->position += size;
    return 0;
}

uint64_t vmaf_source_remaining(const VmafSource *source)
{
    return source->size - MIN(source->size, source->position);
}

bool vmaf_source_was_rewritten(const VmafSource *source)
{
    const struct stat *then = &source->status;
    struct stat now;
    return source->seekable && !fstat(source->fd, &now) && now.st_size <= then->st_size &&
           (now.st_mtim.tv_sec != then->st_mtim.tv_sec ||
            now.st_mtim.tv_nsec != then->st_mtim.tv_nsec);
}

bool vmaf_source_is(const VmafSource *source, const struct stat *status)
{
    return source->status.st_dev == status->st_dev && source->status.st_ino == status->st_ino;
}
