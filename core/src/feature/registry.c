#include "feature/registry.h"

#include <string.h>

#include "feature/extractor_list.h"

#define DECLARE(name) extern const VmafExtractor vmaf_##name##_extractor;
#define ADDRESS(name) &vmaf_##name##_extractor,

VMAF_EXTRACTORS(DECLARE)
static const VmafExtractor *const extractors[] = {VMAF_EXTRACTORS(ADDRESS) NULL};

const VmafExtractor *vmaf_extractor_at(unsigned position)
{
    return position < VMAF_COUNT(extractors) ? extractors[position] : NULL;
}

const VmafExtractor *vmaf_extractor_named(const char *name)
{
    for (const VmafExtractor *const *extractor = extractors; *extractor; extractor++) {
        const size_t length = strlen((*extractor)->name);
        if (!strncmp((*extractor)->name, name, length) &&
            (!name[length] || !strcmp(name + length, "_cuda")))
            return *extractor;
    }
    return NULL;
}

const VmafExtractor *vmaf_extractor_supplying(const char *feature, const VmafOutput **output)
{
    const unsigned unlisted = VMAF_OUTPUT_UNLISTED | VMAF_OUTPUT_HIDDEN | VMAF_OUTPUT_AGGREGATE;
    for (const VmafExtractor *const *extractor = extractors; *extractor; extractor++) {
        for (const VmafOutput *row = (*extractor)->outputs; row->name; row++) {
            if ((row->flags & unlisted) || strcmp(row->name, feature) != 0)
                continue;
            if (output)
                *output = row;
            return *extractor;
        }
    }
    return NULL;
}

const char *vmaf_logged_name(const char *name)
{
    const VmafOutput *output;
    return vmaf_extractor_supplying(name, &output) && output->alias ? output->alias : name;
}
