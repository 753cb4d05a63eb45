/* Differences between what the inputs say of themselves, which make scores doubtful. */

#ifndef VMAF_JOB_TAGS_H
#define VMAF_JOB_TAGS_H

#include "job/inputs.h"
#include "job/metrics.h"

/* Of YUV samples: an untagged stream is taken as limited, and so is what RGB becomes. */
bool vmaf_tags_full_range(const VmafStreamFacts *facts);

const char *vmaf_tags_matrix_name(unsigned matrix);

/* Warns of each difference from the reference that converting or aligning will not put right. */
void vmaf_tags_compare(const VmafInputs *inputs, bool converting, bool aligning);

/* Warns of HDR inputs, if one of the models is for SDR. */
void vmaf_tags_check_hdr(const VmafInputs *inputs, const VmafMetrics *metrics);

#endif
