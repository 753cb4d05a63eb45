/* What a log shows of the score table, whatever its format: which columns, which frames, and the
 * pooled values. */

#ifndef VMAF_REPORT_SHEET_H
#define VMAF_REPORT_SHEET_H

#include "report/escape.h"
#include "report/report.h"
#include "score/pooling.h"

typedef struct VmafColumn {
    const VmafSeries *series;
    char *label; /* the logged name, escaped, and numbered if an earlier column has it too */
    VmafPooling pooling; /* empty when the series lacks one of the pooled frames */
} VmafColumn;

typedef struct VmafSheet {
    const VmafReport *report;
    VmafColumn *columns; /* the series that have values */
    unsigned n_columns;
} VmafSheet;

/* No column is labelled `reserved`, which may be NULL. Clear the sheet even after a failure. */
int vmaf_sheet_init(VmafSheet *sheet, const VmafReport *report, VmafEscape escape,
                    const char *reserved);
void vmaf_sheet_clear(VmafSheet *sheet);

/* Steps through the frames of the log: start with *cursor at 0, and stop on false. */
bool vmaf_sheet_next_frame(const VmafSheet *sheet, uint64_t *cursor, unsigned *index);

#endif
