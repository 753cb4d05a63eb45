/* Values of a whole clip, such as APSNR. An addition to the libvmaf 3 interface. */

#ifndef LIBVMAF_AGGREGATES_H
#define LIBVMAF_AGGREGATES_H

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Gives aggregate `position` of the log, counting from 0. Those of extractors exist after the
 * flush. *name lives as long as the context. Past the last: -ENOENT, with no message. */
VMAF_API int vmaf_aggregate_at(VmafContext *vmaf, unsigned position, const char **name,
                               double *value);

/* Adds one that was computed elsewhere, as vmaf_import_feature_score() adds a frame's value. A name
 * that the context already has gives -EINVAL. */
VMAF_API int vmaf_import_aggregate(VmafContext *vmaf, const char *name, double value);

#ifdef __cplusplus
}
#endif

#endif
