/* What the engine needs of a model. */

#ifndef VMAF_MODEL_MODEL_H
#define VMAF_MODEL_MODEL_H

#include "base/common.h"
#include "libvmaf/model.h"

#define VMAF_MODEL_MAX_FEATURES 64

typedef struct VmafModelFeature {
    char *name; /* the raw name of an extractor's output */
    VmafFeatureDictionary *options;
} VmafModelFeature;

/* Normalisation, regression, transform and clipping. */
typedef struct VmafPredictor VmafPredictor;

struct VmafModel {
    uint64_t id; /* not 0, and different for every model loaded in the process */
    char *name;
    unsigned n_features;
    VmafModelFeature *features;
    VmafPredictor *predictor;
};

struct VmafModelCollection {
    char *name; /* that of its main model */
    unsigned n_members;
    VmafModel **members;
};

/* The score before transform and clipping, from one value per feature. */
double vmaf_model_raw_score(const VmafModel *model, const double *features);

/* Transforms and clips a raw score. */
double vmaf_model_final_score(const VmafModel *model, double raw);

/* Bootstrap statistics from each member's raw score. Sorts `raw` in place. */
VmafModelCollectionScore vmaf_model_bootstrap(const VmafModelCollection *collection, double *raw);

#endif
