/* Writing a context's scores as a log. */

#include "engine/context.h"
#include "report/report.h"

static VmafReport report_of(const VmafContext *vmaf)
{
    const double elapsed = vmaf->last_time - vmaf->first_time;
    return (VmafReport){
        .table = &vmaf->table,
        .submitted = &vmaf->submitted,
        .subsample = vmaf->config.n_subsample,
        .width = vmaf->plan.format.w,
        .height = vmaf->plan.format.h,
        .fps = elapsed > 0 ? (double)vmaf->submitted.n_values / elapsed : 0,
        .precision = vmaf->precision,
        .version = vmaf_version(),
    };
}

/* To `stream`, or if that is NULL to `path`. */
static int write_log(VmafContext *vmaf, const char *path, FILE *stream, enum VmafOutputFormat fmt)
{
    int err = vmaf_collect_all(vmaf, true);
    if (err)
        return err;
    const VmafReport report = report_of(vmaf);
    const VmafRange range = vmaf_trace_stage(VMAF_STAGE_WRITE, VMAF_NO_FRAME);
    err = stream ? vmaf_report_to_stream(&report, fmt, stream)
                 : vmaf_report_to_path(&report, fmt, path);
    vmaf_range_end(range);
    return err;
}

int vmaf_write_output(VmafContext *vmaf, const char *output_path, enum VmafOutputFormat fmt)
{
    if (vmaf_enter(vmaf, output_path))
        return -EINVAL;
    return vmaf_leave(vmaf, write_log(vmaf, output_path, NULL, fmt));
}

int vmaf_write_output_stream(VmafContext *vmaf, FILE *stream, enum VmafOutputFormat fmt)
{
    if (vmaf_enter(vmaf, stream))
        return -EINVAL;
    return vmaf_leave(vmaf, write_log(vmaf, NULL, stream, fmt));
}

int vmaf_set_output_precision(VmafContext *vmaf, int precision)
{
    if (vmaf_enter(vmaf, true))
        return -EINVAL;
    if (precision < VMAF_PRECISION_MAX || precision > VMAF_PRECISION_LIMIT)
        return vmaf_leave(vmaf, vmaf_fail(-EINVAL, "the precision must be 0 to %d decimals, not %d",
                                          VMAF_PRECISION_LIMIT, precision));
    vmaf->precision = precision;
    return vmaf_leave(vmaf, 0);
}

int vmaf_score_name_at(VmafContext *vmaf, unsigned position, const char **name,
                       const char **logged_name)
{
    if (vmaf_enter(vmaf, name && logged_name))
        return -EINVAL;
    const int err = vmaf_collect_all(vmaf, true);
    for (unsigned i = 0; i < vmaf->table.n_series && !err; i++) {
        const VmafSeries *series = vmaf->table.series[i];
        if (series->n_values && !position--) {
            *name = series->name;
            *logged_name = series->logged_name;
            return vmaf_leave(vmaf, 0);
        }
    }
    vmaf_leave(vmaf, err);
    return err ? err : -ENOENT;
}
