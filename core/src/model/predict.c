/* From features to scores. The order of every operation decides the last digits: keep it. */

#include <math.h>
#include <stdlib.h>

#include "model/predictor.h"

static double rescale(VmafRescale line, double value)
{
    return line.slope * value + line.intercept;
}

static double unscale(VmafRescale line, double value)
{
    return (value - line.intercept) / line.slope;
}

static void correct_chroma(const VmafPredictor *predictor, double *inputs)
{
    const VmafChromaCorrection *correction = &predictor->correction;
    const unsigned c = correction->chroma, d = correction->detail;
    if (correction->gain == 0 || unscale(predictor->features[c], inputs[c]) != 0)
        return;

    const double detail = unscale(predictor->features[d], inputs[d]);
    inputs[c] = rescale(predictor->features[c], -correction->gain * detail + correction->gain);
}

double vmaf_model_raw_score(const VmafModel *model, const double *features)
{
    const VmafPredictor *predictor = model->predictor;
    double inputs[VMAF_MODEL_MAX_FEATURES];
    for (unsigned i = 0; i < model->n_features; i++)
        inputs[i] = rescale(predictor->features[i], features[i]);
    correct_chroma(predictor, inputs);
    return unscale(predictor->score, vmaf_svm_predict(&predictor->svm, inputs));
}

/* The first and last segments extend outwards. */
static double follow_knots(const VmafTransform *transform, double x)
{
    unsigned i = transform->n_knots - 2;
    while (i > 0 && transform->knots[i].x > x)
        i--;

    const VmafKnot left = transform->knots[i], right = transform->knots[i + 1];
    const double slope = (right.y - left.y) / (right.x - left.x);
    return slope * x + (left.y - left.x * slope);
}

static double transform_score(const VmafTransform *transform, double raw)
{
    double score = raw;
    if (transform->has_polynomial)
        score = (transform->p[0] + transform->p[1] * raw) + (transform->p[2] * raw) * raw;
    if (transform->n_knots)
        score = follow_knots(transform, score);
    if ((transform->never_above_raw && score > raw) || (transform->never_below_raw && score < raw))
        return raw;
    return score;
}

double vmaf_model_final_score(const VmafModel *model, double raw)
{
    const VmafPredictor *predictor = model->predictor;
    const VmafTransform *transform = &predictor->transform;
    const double score = transform->enabled ? transform_score(transform, raw) : raw;

    /* Unlike fmin() and fmax(), these comparisons let NaN through. */
    if (score < predictor->low)
        return predictor->low;
    return score > predictor->high ? predictor->high : score;
}

/* NaN sorts last, so that the order is total. */
static int compare_scores(const void *left, const void *right)
{
    const double a = *(const double *)left, b = *(const double *)right;
    if (isnan(a) || isnan(b))
        return !isnan(b) - !isnan(a);
    return (a > b) - (a < b);
}

static double percentile(const double *sorted, unsigned count, double percent)
{
    const double position = percent * (count - 1) / 100;
    const unsigned below = (unsigned)floor(position), above = (unsigned)ceil(position);
    if (below == above)
        return sorted[below];
    return sorted[below] * (above - position) + sorted[above] * (position - below);
}

VmafModelCollectionScore vmaf_model_bootstrap(const VmafModelCollection *collection, double *raw)
{
    const VmafModel *first = collection->members[0];
    const unsigned count = collection->n_members;

    double sum = 0, squares = 0;
    for (unsigned i = 0; i < count; i++)
        sum += raw[i];
    const double mean = sum / count;
    for (unsigned i = 0; i < count; i++)
        squares += (raw[i] - mean) * (raw[i] - mean);

    /* The deviation goes through the transform and the clip by their slope at the mean. */
    const double step = 0.01;
    const double rise =
        vmaf_model_final_score(first, mean + step) - vmaf_model_final_score(first, mean - step);

    qsort(raw, count, sizeof(*raw), compare_scores);
    return (VmafModelCollectionScore){
        .type = VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP,
        .bootstrap.bagging_score = vmaf_model_final_score(first, mean),
        .bootstrap.stddev = sqrt(squares / count) * (rise / (2 * step)),
        .bootstrap.ci.p95.lo = vmaf_model_final_score(first, percentile(raw, count, 2.5)),
        .bootstrap.ci.p95.hi = vmaf_model_final_score(first, percentile(raw, count, 97.5)),
    };
}
