/* Reading scores: lookup, prediction on first request, and pooling. */

#include "engine/query.h"

#include "feature/registry.h"
#include "model/model.h"
#include "score/pooling.h"

/* The frames of a query. One frame is read whether or not subsampling selects it. */
typedef struct Range {
    uint64_t first, last, step;
    enum VmafPoolingMethod method;
} Range;

/* A model and the series of its features, which are looked up once for a query. */
typedef struct Binding {
    const VmafModel *model;
    VmafSeries *inputs[VMAF_MODEL_MAX_FEATURES];
} Binding;

static Range one_frame(unsigned index)
{
    return (Range){index, index, 1, VMAF_POOL_METHOD_MIN};
}

static int pooled_range(const VmafContext *vmaf, enum VmafPoolingMethod method, unsigned low,
                        unsigned high, Range *range)
{
    const uint64_t step = vmaf->config.n_subsample;
    *range = (Range){(low + step - 1) / step * step, high, step, method};
    if (method <= VMAF_POOL_METHOD_UNKNOWN || method >= VMAF_POOL_METHOD_NB)
        return vmaf_fail(-EINVAL, "unknown pooling method %d", (int)method);
    if (range->first > range->last)
        return vmaf_fail(-EINVAL, "there are no frames to pool from %u to %u", low, high);
    return 0;
}

/* Waits for frames in flight only as long as the value is missing. */
static int read_value(VmafContext *vmaf, const VmafSeries *series, unsigned index, double *value)
{
    while (!vmaf_series_get(series, index, value)) {
        const int collected = vmaf_collect_next(vmaf, true);
        if (collected < 0)
            return collected;
        if (!collected)
            return vmaf_fail(-EINVAL, "\"%s\" has no value for frame %u", series->name, index);
    }
    return 0;
}

static int find_series(const VmafContext *vmaf, const char *name, VmafSeries **series)
{
    *series = vmaf_table_find(&vmaf->table, name);
    return *series ? 0 : vmaf_fail(-EINVAL, "there are no values of \"%s\"", name);
}

static int query_feature(VmafContext *vmaf, const char *name, const Range *range, double *score)
{
    VmafSeries *series;
    VmafPooling pooling = {0};
    int err = find_series(vmaf, name, &series);
    for (uint64_t i = range->first; i <= range->last && !err; i += range->step) {
        double value;
        if (!(err = read_value(vmaf, series, (unsigned)i, &value)))
            vmaf_pooling_add(&pooling, value);
    }
    if (!err)
        *score = vmaf_pooling_result(&pooling, range->method);
    return err;
}

static int bind_feature(const VmafContext *vmaf, const VmafModelFeature *feature,
                        VmafSeries **series)
{
    const VmafOutput *output;
    const VmafExtractor *extractor = vmaf_extractor_supplying(feature->name, &output);
    if (!extractor)
        return vmaf_fail(-EINVAL, "no extractor supplies the feature \"%s\"", feature->name);
    VmafRequest request;
    const int err = vmaf_request_init(&request, extractor, feature->options);
    if (err)
        return err;
    char name[VMAF_NAME_SIZE];
    vmaf_request_name(&request, output, name);
    vmaf_request_clear(&request);
    return find_series(vmaf, name, series);
}

static int raw_score(VmafContext *vmaf, Binding *binding, unsigned index, double *raw)
{
    const VmafModel *model = binding->model;
    double features[VMAF_MODEL_MAX_FEATURES];
    for (unsigned i = 0; i < model->n_features; i++) {
        int err =
            binding->inputs[i] ? 0 : bind_feature(vmaf, &model->features[i], &binding->inputs[i]);
        if (err || (err = read_value(vmaf, binding->inputs[i], index, &features[i])))
            return vmaf_fail(err, "model \"%s\": %s", model->name, vmaf_last_error());
    }
    const VmafRange range = vmaf_trace_stage(VMAF_STAGE_PREDICT, index);
    *raw = vmaf_model_raw_score(model, features);
    vmaf_range_end(range);
    return 0;
}

/* The value stored under a model's name, unless it is another model's. */
static bool recall(const VmafContext *vmaf, const char *name, uint64_t owner, unsigned index,
                   double *value)
{
    const VmafSeries *series = vmaf_table_find(&vmaf->table, name);
    return series && (!series->owner || series->owner == owner) &&
           vmaf_series_get(series, index, value);
}

/* Stores a prediction, or replaces it by the value that is there already. A column belongs to the
 * first model that writes to it. */
static int remember(VmafContext *vmaf, const char *name, uint64_t owner, unsigned index,
                    double *value)
{
    VmafSeries *series;
    const int err = vmaf_table_series(&vmaf->table, name, name, &series);
    if (err)
        return err;
    if (series->owner && series->owner != owner) {
        vmaf_warn_once(vmaf, "two models are named \"%s\"; the log has only the first", name);
        return 0;
    }
    series->owner = owner;
    return vmaf_series_get(series, index, value) ? 0 : vmaf_series_set(series, index, *value);
}

static int predict(VmafContext *vmaf, Binding *binding, unsigned index, double *raw, double *score)
{
    const VmafModel *model = binding->model;
    const int err = raw_score(vmaf, binding, index, raw);
    if (err)
        return err;
    *score = vmaf_model_final_score(model, *raw);
    return remember(vmaf, model->name, model->id, index, score);
}

static int model_value(VmafContext *vmaf, Binding *binding, unsigned index, double *value)
{
    double raw;
    return recall(vmaf, binding->model->name, binding->model->id, index, value)
               ? 0
               : predict(vmaf, binding, index, &raw, value);
}

static bool has_inputs(const Binding *binding, unsigned index)
{
    double value;
    unsigned i = 0;
    while (i < binding->model->n_features && vmaf_series_get(binding->inputs[i], index, &value))
        i++;
    return i == binding->model->n_features;
}

int vmaf_predict_present(VmafContext *vmaf, const VmafModel *model, unsigned low, unsigned high,
                         VmafSeries *scores)
{
    Binding binding = {model};
    int err = 0;
    for (unsigned i = 0; i < model->n_features; i++) {
        if ((err = bind_feature(vmaf, &model->features[i], &binding.inputs[i])))
            return vmaf_fail(err, "model \"%s\": %s", model->name, vmaf_last_error());
    }
    unsigned index;
    for (uint64_t from = low;
         !err && vmaf_series_next(binding.inputs[0], from, &index) && index <= high;
         from = index + UINT64_C(1)) {
        double value;
        if (index % vmaf->config.n_subsample == 0 && has_inputs(&binding, index) &&
            !(err = model_value(vmaf, &binding, index, &value)))
            err = vmaf_series_set(scores, index, value);
    }
    return err;
}

static int query_model(VmafContext *vmaf, const VmafModel *model, const Range *range, double *score)
{
    Binding binding = {model};
    VmafPooling pooling = {0};
    for (uint64_t i = range->first; i <= range->last; i += range->step) {
        double value;
        const int err = model_value(vmaf, &binding, (unsigned)i, &value);
        if (err)
            return err;
        vmaf_pooling_add(&pooling, value);
    }
    *score = vmaf_pooling_result(&pooling, range->method);
    return 0;
}

enum {
    STATISTICS = 4
};

/* What a query of a collection works with. */
typedef struct Bootstrap {
    const VmafModelCollection *collection;
    char *names[STATISTICS];
    Binding *members;
    double *raw;
} Bootstrap;

static int bootstrap_init(Bootstrap *b, const VmafModelCollection *collection)
{
    static const char *const suffixes[STATISTICS] = {"bagging", "stddev", "ci_p95_lo", "ci_p95_hi"};
    *b = (Bootstrap){collection, .members = calloc(collection->n_members, sizeof(Binding)),
                     .raw = calloc(collection->n_members, sizeof(double))};
    if (!b->members || !b->raw)
        return vmaf_fail_memory();
    for (unsigned m = 0; m < collection->n_members; m++)
        b->members[m].model = collection->members[m];
    for (unsigned s = 0; s < STATISTICS; s++) {
        if (asprintf(&b->names[s], "%s_%s", collection->name, suffixes[s]) < 0) {
            b->names[s] = NULL;
            return vmaf_fail_memory();
        }
    }
    return 0;
}

static int bootstrap_frame(VmafContext *vmaf, const Bootstrap *b, unsigned index,
                           double values[STATISTICS])
{
    const uint64_t owner = b->collection->members[0]->id;
    unsigned n_stored = 0;
    while (n_stored < STATISTICS &&
           recall(vmaf, b->names[n_stored], owner, index, &values[n_stored]))
        n_stored++;
    if (n_stored == STATISTICS)
        return 0;

    int err = 0;
    for (unsigned m = 0; m < b->collection->n_members; m++) {
        double score;
        if ((err = predict(vmaf, &b->members[m], index, &b->raw[m], &score)))
            return err;
    }
    const VmafModelCollectionScore result = vmaf_model_bootstrap(b->collection, b->raw);
    values[0] = result.bootstrap.bagging_score;
    values[1] = result.bootstrap.stddev;
    values[2] = result.bootstrap.ci.p95.lo;
    values[3] = result.bootstrap.ci.p95.hi;
    for (unsigned s = 0; s < STATISTICS && !err; s++)
        err = remember(vmaf, b->names[s], owner, index, &values[s]);
    return err;
}

static int query_collection(VmafContext *vmaf, const VmafModelCollection *collection,
                            const Range *range, VmafModelCollectionScore *score)
{
    Bootstrap b;
    VmafPooling poolings[STATISTICS] = {{0}};
    double values[STATISTICS];
    int err = bootstrap_init(&b, collection);
    for (uint64_t i = range->first; i <= range->last && !err; i += range->step) {
        err = bootstrap_frame(vmaf, &b, (unsigned)i, values);
        for (unsigned s = 0; s < STATISTICS && !err; s++)
            vmaf_pooling_add(&poolings[s], values[s]);
    }
    for (unsigned s = 0; s < STATISTICS; s++) {
        values[s] = vmaf_pooling_result(&poolings[s], range->method);
        free(b.names[s]);
    }
    free(b.members);
    free(b.raw);
    if (!err)
        *score = (VmafModelCollectionScore){VMAF_MODEL_COLLECTION_SCORE_BOOTSTRAP,
                                            {values[0], values[1], {{values[2], values[3]}}}};
    return err;
}

int vmaf_import_feature_score(VmafContext *vmaf, const char *feature_name, double value,
                              unsigned index)
{
    if (vmaf_enter(vmaf, feature_name))
        return -EINVAL;
    VmafSeries *series;
    int err =
        vmaf_table_series(&vmaf->table, feature_name, vmaf_logged_name(feature_name), &series);
    if (!err)
        err = vmaf_series_set(series, index, value);
    return vmaf_leave(vmaf, err);
}

/* Callers poll with the next three, so a value that does not exist yet is not logged. */
static int leave_quietly(VmafContext *vmaf, int err)
{
    vmaf_leave(vmaf, vmaf->crew->failure ? err : 0);
    return err;
}

int vmaf_feature_score_at_index(VmafContext *vmaf, const char *feature_name, double *score,
                                unsigned index)
{
    if (vmaf_enter(vmaf, feature_name && score))
        return -EINVAL;
    const Range range = one_frame(index);
    return leave_quietly(vmaf, query_feature(vmaf, feature_name, &range, score));
}

int vmaf_score_at_index(VmafContext *vmaf, VmafModel *model, double *score, unsigned index)
{
    if (vmaf_enter(vmaf, model && score))
        return -EINVAL;
    const Range range = one_frame(index);
    return leave_quietly(vmaf, query_model(vmaf, model, &range, score));
}

int vmaf_score_at_index_model_collection(VmafContext *vmaf, VmafModelCollection *model_collection,
                                         VmafModelCollectionScore *score, unsigned index)
{
    if (vmaf_enter(vmaf, model_collection && score))
        return -EINVAL;
    const Range range = one_frame(index);
    return leave_quietly(vmaf, query_collection(vmaf, model_collection, &range, score));
}

int vmaf_feature_score_pooled(VmafContext *vmaf, const char *feature_name,
                              enum VmafPoolingMethod pool_method, double *score, unsigned index_low,
                              unsigned index_high)
{
    if (vmaf_enter(vmaf, feature_name && score))
        return -EINVAL;
    Range range;
    const int err = pooled_range(vmaf, pool_method, index_low, index_high, &range);
    return vmaf_leave(vmaf, err ? err : query_feature(vmaf, feature_name, &range, score));
}

int vmaf_score_pooled(VmafContext *vmaf, VmafModel *model, enum VmafPoolingMethod pool_method,
                      double *score, unsigned index_low, unsigned index_high)
{
    if (vmaf_enter(vmaf, model && score))
        return -EINVAL;
    Range range;
    const int err = pooled_range(vmaf, pool_method, index_low, index_high, &range);
    return vmaf_leave(vmaf, err ? err : query_model(vmaf, model, &range, score));
}

int vmaf_score_pooled_model_collection(VmafContext *vmaf, VmafModelCollection *model_collection,
                                       enum VmafPoolingMethod pool_method,
                                       VmafModelCollectionScore *score, unsigned index_low,
                                       unsigned index_high)
{
    if (vmaf_enter(vmaf, model_collection && score))
        return -EINVAL;
    Range range;
    const int err = pooled_range(vmaf, pool_method, index_low, index_high, &range);
    return vmaf_leave(vmaf, err ? err : query_collection(vmaf, model_collection, &range, score));
}
