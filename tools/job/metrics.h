/* Carries out a recipe on a context: loads and registers what it names, and pools the models. */

#ifndef VMAF_JOB_METRICS_H
#define VMAF_JOB_METRICS_H

#include "job/recipe.h"
#include "libvmaf/frames.h"

typedef struct VmafJobModel {
    const char *name;  /* in logs */
    const char *label; /* the version or path that it came from */
    const VmafRecipeEntry *entry;
    VmafPictureFormat cambi; /* what CAMBI was told of the encode; a 0 was not passed on */
    VmafModel *model;
    VmafModelCollection *collection; /* NULL for a single model */
    double mean;                     /* this and the next are set by vmaf_metrics_predict() */
    VmafModelCollectionScore statistics;
} VmafJobModel;

typedef struct VmafMetrics {
    /* Set both before registration if the encode was converted. Where they differ, the models that
     * read CAMBI are told the encode's own size and depth. */
    VmafPictureFormat coded, scored;
    unsigned n_models;
    VmafJobModel models[VMAF_RECIPE_MAX];
} VmafMetrics;

/* Unlike the library, this refuses unknown extractors and option keys in every place. With
 * `need_model`, a recipe that has none gets the default. The recipe must outlive `metrics`, which
 * starts zeroed and is cleared after a failure too. */
int vmaf_metrics_register(VmafMetrics *metrics, VmafContext *vmaf, const VmafRecipe *recipe,
                          bool need_model, VmafMessages *messages);

/* Adds the models' scores to the context's log, and takes their means, over the frames that have
 * their features by now. There must be one. */
int vmaf_metrics_predict(VmafMetrics *metrics, VmafContext *vmaf, VmafMessages *messages);

void vmaf_metrics_clear(VmafMetrics *metrics);

#endif
