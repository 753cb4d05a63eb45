/* The common test conditions of the Alliance for Open Media and of Netflix. */

#include <stdio.h>
#include <string.h>

#include "job/recipe.h"

typedef enum Action {
    MODEL,
    FEATURE,
    SUPERSEDE,
    MIX_DEPTHS
} Action;

typedef struct Step {
    unsigned since; /* the first major version that has it */
    Action action;
    const char *text;
} Step;

typedef struct Family {
    const char *name;
    unsigned latest; /* the versions are v1.0, v2.0 and so on up to this */
    const Step *steps;
} Family;

static const Step aom_steps[] = {
    {1, MODEL, "version=vmaf_v0.6.1:name=vmaf"},
    {1, MODEL, "version=vmaf_v0.6.1neg:name=vmaf_neg"},
    {1, FEATURE, "psnr=reduced_hbd_peak=true:enable_apsnr=true:min_sse=0.5"},
    {1, FEATURE, "ciede"},
    {1, FEATURE, "float_ssim=enable_db=true:clip_db=true"},
    {1, FEATURE, "float_ms_ssim=enable_db=true:clip_db=true"},
    {1, FEATURE, "psnr_hvs"},
    {3, FEATURE, "cambi"},
    {6, MIX_DEPTHS},
    {7, SUPERSEDE, "float_ssim=scale=1:enable_db=true:clip_db=true"},
    {0},
};

static const Step nflx_steps[] = {
    {1, MODEL, "version=vmaf_4k_v0.6.1:name=vmaf"},
    {1, MODEL, "version=vmaf_4k_v0.6.1neg:name=vmaf_neg"},
    {1, FEATURE, "psnr=enable_chroma=true:enable_apsnr=true"},
    {1, FEATURE, "float_ssim=enable_db=true:clip_db=true"},
    {1, FEATURE, "cambi"},
    {0},
};

static const Family families[] = {{"aom_ctc", 7, aom_steps}, {"nflx_ctc", 1, nflx_steps}};

static int take_step(VmafRecipe *recipe, const Step *step, VmafMessages *messages)
{
    if (step->action == MIX_DEPTHS) {
        recipe->mixed_depths = true;
        return 0;
    }
    if (step->action == MODEL)
        return vmaf_recipe_add_model(recipe, step->text, messages);
    const int err = vmaf_recipe_add_feature(recipe, step->text, messages);
    if (!err && step->action == SUPERSEDE)
        vmaf_recipe_supersede_feature(recipe);
    return err;
}

static int add_version(VmafRecipe *recipe, const Family *family, const char *version,
                       VmafMessages *messages)
{
    for (unsigned major = 1; major <= family->latest; major++) {
        char name[16];
        snprintf(name, sizeof(name), "v%u.0", major);
        if (strcmp(version, name) != 0)
            continue;
        int err = 0;
        for (const Step *step = family->steps; !err && step->since && step->since <= major; step++)
            err = take_step(recipe, step, messages);
        return err;
    }
    return vmaf_messages_fail(messages, -EINVAL, "%s has no version \"%s\"; the latest is v%u.0",
                              family->name, version, family->latest);
}

int vmaf_recipe_add_preset(VmafRecipe *recipe, const char *family, const char *version,
                           VmafMessages *messages)
{
    for (size_t i = 0; i < VMAF_TOOLS_COUNT(families); i++) {
        if (!strcmp(family, families[i].name))
            return add_version(recipe, &families[i], version, messages);
    }
    return vmaf_messages_fail(messages, -EINVAL, "unknown preset \"%s\"", family);
}
