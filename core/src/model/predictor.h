/* The numbers of a model, as parse.c fills them in and predict.c applies them. */

#ifndef VMAF_MODEL_PREDICTOR_H
#define VMAF_MODEL_PREDICTOR_H

#include "model/model.h"
#include "model/svm.h"

#define VMAF_MODEL_MAX_KNOTS 10

typedef enum VmafModelType {
    VMAF_MODEL_PLAIN,
    VMAF_MODEL_BOOTSTRAP,
    VMAF_MODEL_RESIDUE_BOOTSTRAP,
} VmafModelType;

/* From a feature's or the score's own unit to the regression's. */
typedef struct VmafRescale {
    double slope, intercept;
} VmafRescale;

/* Where the chroma feature is 0, gain * (1 - the detail feature) stands in for it. */
typedef struct VmafChromaCorrection {
    double gain; /* 0 for no correction */
    unsigned chroma, detail;
} VmafChromaCorrection;

typedef struct VmafKnot {
    double x, y;
} VmafKnot;

typedef struct VmafTransform {
    bool enabled;
    bool has_polynomial;
    double p[3]; /* constant, linear and square coefficients */
    unsigned n_knots;
    VmafKnot knots[VMAF_MODEL_MAX_KNOTS];
    bool never_above_raw, never_below_raw;
} VmafTransform;

struct VmafPredictor {
    VmafModelType type;
    VmafRescale score, features[VMAF_MODEL_MAX_FEATURES];
    VmafChromaCorrection correction;
    VmafSvm svm;
    VmafTransform transform;
    double low, high; /* infinite when scores are not clipped */
};

#endif
