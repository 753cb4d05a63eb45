#include "feature/feature_extractor.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "picture/picture.h"

int vmaf_pass_open(VmafPass *pass)
{
    const VmafExtractor *extractor = pass->extractor;
    pass->activity = vmaf_trace_extractor(extractor->name, "extract/cpu");
    pass->needs = (VmafNeeds){.ref_planes = VMAF_PLANES_LUMA, .dist_planes = VMAF_PLANES_LUMA};
    for (unsigned v = 0; v < VMAF_MAX_VARIANTS; v++)
        pass->needs.outputs[v] = UINT32_MAX;

    if (!(pass->state = vmaf_aligned_alloc(extractor->state_size)))
        return vmaf_fail_memory();
    memset(pass->state, 0, extractor->state_size);
    const int err = extractor->init(pass->state, &pass->setup, &pass->needs);
    if (err) {
        vmaf_pass_close(pass);
        return vmaf_fail(err, "%s: %s", extractor->name, vmaf_last_error());
    }
    return 0;
}

void vmaf_pass_close(VmafPass *pass)
{
    if (pass->state && pass->extractor->close)
        pass->extractor->close(pass->state);
    free(pass->state);
    pass->state = NULL;
}

int vmaf_pass_measure(const VmafPass *pass, const VmafFrame *frame, void *scratch, void *sums)
{
    const VmafRange range = vmaf_range_begin(pass->activity, frame->index);
    memset(sums, 0, pass->needs.sums_size * pass->setup.n_dist);
    const int err = pass->extractor->measure(pass->state, frame, scratch, sums);
    vmaf_range_end(range);
    if (err)
        return vmaf_fail(err, "%s, frame %u: %s", pass->extractor->name, frame->index,
                         vmaf_last_error());
    return 0;
}

int vmaf_require_size(const VmafPictureFormat *format, unsigned min_w, unsigned min_h)
{
    if (format->w >= min_w && format->h >= min_h)
        return 0;
    return vmaf_fail(-EINVAL, "a picture of %ux%u is too small; the minimum is %ux%u", format->w,
                     format->h, min_w, min_h);
}
