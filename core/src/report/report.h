/* The four logs. */

#ifndef VMAF_REPORT_REPORT_H
#define VMAF_REPORT_REPORT_H

#include "libvmaf/output.h"
#include "score/table.h"

typedef struct VmafReport {
    const VmafScoreTable *table;
    /* Has a value at each index that was submitted for scoring. Pooled values cover those indices
     * or, when there are none, the frames of the log. */
    const VmafSeries *submitted;
    unsigned subsample; /* at least 1; other indices are neither logged nor pooled */
    unsigned width, height;
    double fps;
    int precision; /* as for vmaf_set_output_precision() */
    const char *version;
} VmafReport;

/* Both check `format` before they write anything, and report write errors. */
int vmaf_report_to_stream(const VmafReport *report, enum VmafOutputFormat format, FILE *stream);
int vmaf_report_to_path(const VmafReport *report, enum VmafOutputFormat format, const char *path);

#endif
