/* libFuzzer's entry to the target that VMAF_FUZZ_TARGET names; `tools/dev fuzz` runs it. */

#include <string.h>

#include "fuzz.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const FuzzTarget *target;
    if (!target) {
        const char *name = getenv("VMAF_FUZZ_TARGET");
        for (target = fuzz_targets; name && target->name && strcmp(target->name, name);)
            target++;
        fuzz_require(name && target->name);
    }
    target->run(data, VMAF_MIN(size, FUZZ_MAX_SIZE));
    return 0;
}
