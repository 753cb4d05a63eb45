/* The arguments of --model and --feature, one on each line, from parsing to started extractors. */

#include <string.h>

#include "fuzz.h"
#include "job/metrics.h"
#include "libvmaf/frames.h"

static bool start(const VmafRecipe *recipe, VmafMessages *messages)
{
    VmafContext *vmaf;
    VmafMetrics metrics = {0};
    const VmafPictureFormat format = {VMAF_PIX_FMT_YUV420P, 10, 224, 176};
    fuzz_require(!vmaf_init(&vmaf, (VmafConfiguration){0}));
    int err = vmaf_metrics_register(&metrics, vmaf, recipe, false, messages);
    if (!err)
        err = vmaf_messages_relay(messages, vmaf_prepare(vmaf, &format, NULL));
    fuzz_require(!err || (err == -EINVAL && messages->error[0]));
    vmaf_metrics_clear(&metrics);
    vmaf_close(vmaf);
    return !err;
}

bool fuzz_recipe(const uint8_t *data, size_t size)
{
    char *text = fuzz_text(data, size), *rest;
    const bool names_files = strstr(text, "path="); /* which are neither read nor written here */
    VmafRecipe recipe = {0};
    VmafMessages messages = {0};
    int err = 0;
    for (char *line = strtok_r(text, "\n", &rest); line && !err;
         line = strtok_r(NULL, "\n", &rest)) {
        err = line[0] == 'm' ? vmaf_recipe_add_model(&recipe, line + 1, &messages)
                             : vmaf_recipe_add_feature(&recipe, line + 1, &messages);
    }
    fuzz_require(!err || (err == -EINVAL && messages.error[0]));
    const bool accepted = !err && (names_files || start(&recipe, &messages));
    vmaf_recipe_clear(&recipe);
    free(text);
    return accepted;
}
