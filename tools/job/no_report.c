/* In a build without the report, registration refuses, so that the rest is never reached. */

#include "job/report.h"

int vmaf_job_report_register(VmafContext *vmaf, VmafMessages *messages)
{
    (void)vmaf;
    return vmaf_messages_fail(messages, -ENOSYS, "a report needs libjpeg, which this build lacks");
}

int vmaf_job_report_open(VmafJobReport **report, const VmafJobReportConfig *config,
                         VmafMessages *messages)
{
    (void)config;
    *report = NULL;
    return vmaf_job_report_register(NULL, messages);
}

int vmaf_job_report_observe(VmafJobReport *report, unsigned encode, const VmafPicture *ref,
                            const VmafPicture *dist, unsigned index)
{
    (void)report, (void)encode, (void)ref, (void)dist, (void)index;
    return -ENOSYS;
}

int vmaf_job_report_write(VmafJobReport *report, const json_t *summary, const double *times,
                          const char *path)
{
    (void)report, (void)summary, (void)times, (void)path;
    return -ENOSYS;
}

void vmaf_job_report_close(VmafJobReport *report)
{
    (void)report;
}
