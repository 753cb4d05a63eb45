/* An encode's scores over time, and their distributions, as the page reads them. */

#ifndef VMAF_JOB_REPORT_SERIES_H
#define VMAF_JOB_REPORT_SERIES_H

#include "job/report.h"

/* Sets "ranking", the name of the metric that ranks the frames, and "columns" in `object`. The
 * page's room for scores is shared among `n_encodes`. */
int vmaf_series_describe(json_t *object, const VmafJobReportEncode *encode, unsigned n_encodes,
                         VmafMessages *messages);

/* Times in whole milliseconds, or null if one is unknown. NULL when memory runs out. */
json_t *vmaf_series_times(const double *seconds, size_t count);

#endif
