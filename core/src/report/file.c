/* A caller's own files, written as safely as logs. */

#include <string.h>

#include "base/c_locale.h"
#include "base/log.h"
#include "libvmaf/output.h"
#include "report/destination.h"

static int fail_on(int err, const char *action, const char *path)
{
    return vmaf_fail(err, "%s: %s: %s", action, path, strerror(-err));
}

int vmaf_check_writable(const char *path)
{
    if (!path)
        return vmaf_fail_null();
    const int err = vmaf_destination_check(path);
    return err ? fail_on(err, "could not open file", path) : 0;
}

int vmaf_write_file(const char *path, int (*print)(FILE *stream, void *user), void *user)
{
    if (!path || !print)
        return vmaf_fail_null();
    VmafDestination destination;
    int err = vmaf_destination_open(&destination, path);
    if (err)
        return fail_on(err, "could not open file", path);

    const locale_t locale = vmaf_c_locale_enter();
    errno = 0;
    err = print(destination.stream, user);
    if (!err && (fflush(destination.stream) || ferror(destination.stream)))
        err = errno ? -errno : -EIO;
    vmaf_c_locale_leave(locale);
    err = vmaf_destination_close(&destination, err);
    return err ? fail_on(err, "could not write file", path) : 0;
}
