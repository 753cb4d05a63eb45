/* The extractors' half of libvmaf/catalog.h. */

#include "libvmaf/catalog.h"

#include "base/log.h"
#include "feature/registry.h"

int vmaf_extractor_info(unsigned position, VmafExtractorInfo *info)
{
    if (!info)
        return vmaf_fail_null();
    const VmafExtractor *extractor = vmaf_extractor_at(position);
    if (!extractor)
        return -ENOENT;
    *info = (VmafExtractorInfo){extractor->name, extractor->help};
    return 0;
}

int vmaf_extractor_option_info(const char *extractor, unsigned position, VmafOptionInfo *info)
{
    if (!extractor || !info)
        return vmaf_fail_null();
    const VmafExtractor *found = vmaf_extractor_named(extractor);
    if (!found)
        return vmaf_fail(-EINVAL, "there is no feature extractor named \"%s\"", extractor);
    for (const VmafOption *option = found->options; option && option->name; option++) {
        if (position--)
            continue;
        *info = (VmafOptionInfo){option->name, option->alias, option->help, option->default_value};
        vmaf_option_describe(option, info->values, sizeof(info->values));
        return 0;
    }
    return -ENOENT;
}
