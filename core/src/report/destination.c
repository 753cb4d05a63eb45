#include "report/destination.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/common.h"

#define MAX_LINKS 40 /* as in Linux */

/* The length of the path up to and including its last slash. */
static size_t folder_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* The descriptor N if `path` is another spelling of /dev/fd/N, or else -1. */
static int named_descriptor(const char *path)
{
    const int fd = (int)strtol(path + folder_length(path), NULL, 10);
    char canonical[sizeof("/dev/fd/-2147483648")];
    snprintf(canonical, sizeof(canonical), "/dev/fd/%d", fd);

    struct stat a, b;
    const bool same =
        !lstat(path, &a) && !lstat(canonical, &b) && a.st_dev == b.st_dev && a.st_ino == b.st_ino;
    return same ? fd : -1;
}

/* Unlike realpath(), this follows a link whose file does not exist yet, and stops at /dev/fd. */
static int follow_links(const char *path, char target[PATH_MAX])
{
    if (snprintf(target, PATH_MAX, "%s", path) >= PATH_MAX)
        return -ENAMETOOLONG;

    for (int i = 0; i < MAX_LINKS; i++) {
        char link[PATH_MAX];
        const ssize_t length = readlink(target, link, sizeof(link));
        if (length <= 0 || named_descriptor(target) >= 0)
            return 0;

        const size_t kept = link[0] == '/' ? 0 : folder_length(target);
        if (kept + (size_t)length >= PATH_MAX)
            return -ENAMETOOLONG;
        memcpy(target + kept, link, (size_t)length);
        target[kept + (size_t)length] = '\0';
    }
    return -ELOOP;
}

/* Beside the target, since renaming is atomic only within a file system. mkstemp() would not give a
 * new log the permissions that the umask asks for. */
static int create_temporary(VmafDestination *destination, mode_t mode)
{
    for (unsigned attempt = 0;; attempt++) {
        if (snprintf(destination->temporary, PATH_MAX, "%.*s.vmaf-%ld-%u.tmp",
                     (int)folder_length(destination->target), destination->target, (long)getpid(),
                     attempt) >= PATH_MAX)
            return -ENAMETOOLONG;

        const int fd = open(destination->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (fd >= 0 || errno != EEXIST)
            return fd >= 0 ? fd : -errno;
    }
}

static int create_replacement(VmafDestination *destination, const struct stat *old)
{
    /* Renaming alone would also replace a read-only file. */
    if (faccessat(AT_FDCWD, destination->target, W_OK, AT_EACCESS))
        return -errno;

    const int fd = create_temporary(destination, S_IRUSR | S_IWUSR);
    if (fd < 0)
        return fd;

    /* Only root can give a file away, and some file systems have neither owners nor modes. */
    if (fchown(fd, old->st_uid, old->st_gid))
        (void)!fchown(fd, (uid_t)-1, old->st_gid);
    (void)fchmod(fd, old->st_mode & 0777);
    return fd;
}

/* A descriptor, or a negative errno. */
static int open_descriptor(VmafDestination *destination, const char *path)
{
    const int err = follow_links(path, destination->target);
    if (err)
        return err;

    int fd = named_descriptor(destination->target);
    struct stat status;
    if (fd >= 0) {
        /* Opening it anew would lose the position and the append mode of a redirection. */
        if (fd == STDOUT_FILENO)
            fflush(stdout);
        fd = fcntl(fd, F_DUPFD_CLOEXEC, 0);
    } else if (stat(path, &status)) {
        return errno == ENOENT && *path ? create_temporary(destination, 0666) : -errno;
    } else if (S_ISREG(status.st_mode)) {
        return create_replacement(destination, &status);
    } else {
        fd = open(path, O_WRONLY | O_NOCTTY | O_CLOEXEC);
    }
    return fd >= 0 ? fd : -errno;
}

int vmaf_destination_open(VmafDestination *destination, const char *path)
{
    destination->temporary[0] = '\0';
    const int fd = open_descriptor(destination, path);
    if (fd < 0)
        return fd;

    destination->stream = fdopen(fd, "w");
    if (destination->stream)
        return 0;
    const int err = -errno;
    close(fd);
    return vmaf_destination_close(destination, err);
}

int vmaf_destination_close(VmafDestination *destination, int err)
{
    if (destination->stream && fclose(destination->stream) && !err)
        err = -errno;
    if (!destination->temporary[0])
        return err;

    if (!err && rename(destination->temporary, destination->target))
        err = -errno;
    if (err)
        unlink(destination->temporary);
    return err;
}

int vmaf_destination_check(const char *path)
{
    struct stat status;
    if (!stat(path, &status) && !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode))
        return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) ? -errno : 0;

    /* A real trial, since permissions say nothing of /proc or network shares. */
    VmafDestination destination;
    const int err = vmaf_destination_open(&destination, path);
    if (!err)
        vmaf_destination_close(&destination, -ECANCELED);
    return err;
}
