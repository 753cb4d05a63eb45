/* What a job measures: models and features, in the syntax of --model and --feature. */

#ifndef VMAF_JOB_RECIPE_H
#define VMAF_JOB_RECIPE_H

#include <stdbool.h>
#include <stdint.h>

#include "media/messages.h"

enum {
    VMAF_RECIPE_MAX = 32
};

typedef struct VmafRecipeOption {
    const char *extractor, *key, *value;
} VmafRecipeOption;

/* One model or one feature. */
typedef struct VmafRecipeEntry {
    char *text;       /* holds the strings */
    const char *name; /* a feature's extractor, or a model's name in logs */
    const char *version, *path;
    uint64_t flags; /* enum VmafModelFlags */
    unsigned n_options;
    VmafRecipeOption *options;
} VmafRecipeEntry;

/* All zeros is the empty recipe. */
typedef struct VmafRecipe {
    unsigned n_models, n_features;
    VmafRecipeEntry models[VMAF_RECIPE_MAX], features[VMAF_RECIPE_MAX];
    bool mixed_depths; /* the inputs may differ in depth, and are scored at the greater */
} VmafRecipe;

/* These check syntax only, and copy the text. */
int vmaf_recipe_add_model(VmafRecipe *recipe, const char *text, VmafMessages *messages);
int vmaf_recipe_add_feature(VmafRecipe *recipe, const char *text, VmafMessages *messages);

/* Appends one version of the common test conditions "aom_ctc" or "nflx_ctc". */
int vmaf_recipe_add_preset(VmafRecipe *recipe, const char *family, const char *version,
                           VmafMessages *messages);

/* Moves the last feature into the place of the first one with the same extractor. */
void vmaf_recipe_supersede_feature(VmafRecipe *recipe);

/* Whether a model or a feature gives the extractor this option. */
bool vmaf_recipe_entry_sets(const VmafRecipeEntry *entry, const char *extractor, const char *key);

void vmaf_recipe_clear(VmafRecipe *recipe);

#endif
