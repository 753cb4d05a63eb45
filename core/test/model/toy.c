#include "model/toy.h"

#include <stdlib.h>
#include <string.h>

void toy_write(const char *path, const char *json)
{
    char *text = strdup(json);
    assert_non_null(text);
    for (char *quote = strchr(text, '\''); quote; quote = strchr(quote + 1, '\''))
        *quote = '"';
    sandbox_write(path, text);
    free(text);
}

VmafModel *toy_load(const char *json, uint64_t flags)
{
    toy_write(TOY_PATH, json);
    VmafModel *model;
    if (vmaf_model_load_from_path(&model, &(VmafModelConfig){.flags = flags}, TOY_PATH))
        fail_msg("%s", vmaf_last_error());
    return model;
}

double toy_score(const char *json, uint64_t flags, double x, double y)
{
    VmafModel *model = toy_load(json, flags);
    const double raw = vmaf_model_raw_score(model, (double[]){x, y});
    const double score = vmaf_model_final_score(model, raw);
    vmaf_model_destroy(model);
    return score;
}
