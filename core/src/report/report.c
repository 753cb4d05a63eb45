#include "report/report.h"

#include <string.h>

#include "base/c_locale.h"
#include "base/log.h"
#include "report/destination.h"
#include "report/layouts.h"

static int unknown_format(enum VmafOutputFormat format)
{
    return vmaf_fail(-EINVAL, "unknown output format %d", (int)format);
}

/* Returns a negative errno, and leaves the message to the caller. */
static int print_log(const VmafReport *report, const VmafLayout *layout, FILE *stream)
{
    VmafSheet sheet;
    int err = vmaf_sheet_init(&sheet, report, layout->escape, layout->reserved);
    if (!err) {
        const locale_t locale = vmaf_c_locale_enter();
        errno = 0;
        layout->print(stream, &sheet);
        if (fflush(stream) || ferror(stream))
            err = errno ? -errno : -EIO;
        vmaf_c_locale_leave(locale);
    }
    vmaf_sheet_clear(&sheet);
    return err;
}

int vmaf_report_to_stream(const VmafReport *report, enum VmafOutputFormat format, FILE *stream)
{
    const VmafLayout *layout = vmaf_layout(format);
    if (!layout)
        return unknown_format(format);

    const int err = print_log(report, layout, stream);
    return err ? vmaf_fail(err, "cannot write the log: %s", strerror(-err)) : 0;
}

int vmaf_report_to_path(const VmafReport *report, enum VmafOutputFormat format, const char *path)
{
    const VmafLayout *layout = vmaf_layout(format);
    if (!layout)
        return unknown_format(format);

    VmafDestination destination;
    int err = vmaf_destination_open(&destination, path);
    if (err)
        return vmaf_fail(vmaf_open_error(-err), "cannot create the log %s: %s", path,
                         strerror(-err));

    err = vmaf_destination_close(&destination, print_log(report, layout, destination.stream));
    return err ? vmaf_fail(err, "cannot write the log %s: %s", path, strerror(-err)) : 0;
}
