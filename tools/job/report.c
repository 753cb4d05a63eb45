#include "job/report.h"

#include <stddef.h>

static int not_built(VmafMessages *messages)
{
    return vmaf_messages_fail(messages, -ENOSYS, "the HTML report is not implemented yet");
}

int vmaf_job_report_register(VmafContext *vmaf, VmafMessages *messages)
{
    (void)vmaf;
    return not_built(messages);
}

unsigned vmaf_job_report_pairs_held(const VmafInputNeeds *needs)
{
    return needs->pictures;
}

int vmaf_job_report_open(VmafJobReport **report, const VmafJobReportConfig *config,
                         VmafMessages *messages)
{
    (void)config;
    *report = NULL;
    return not_built(messages);
}

int vmaf_job_report_observe(VmafJobReport *report, unsigned encode, const VmafPicture *ref,
                            const VmafPicture *dist, unsigned index)
{
    (void)report, (void)encode, (void)ref, (void)dist, (void)index;
    return -ENOSYS;
}

int vmaf_job_report_write(VmafJobReport *report, const json_t *summary, const char *path)
{
    (void)report, (void)summary, (void)path;
    return -ENOSYS;
}

void vmaf_job_report_close(VmafJobReport *report)
{
    (void)report;
}
