/* Copies of the score table's columns, and their statistics. */

#include "libvmaf/statistics.h"

#include <string.h>

#include "engine/query.h"
#include "model/model.h"
#include "score/pooling.h"

typedef struct Selection {
    unsigned low, high, step;
} Selection;

static Selection selection_of(const VmafContext *vmaf, unsigned low, unsigned high)
{
    return (Selection){low, high, vmaf->config.n_subsample};
}

/* Counts the selected values, and fills each array that is not NULL. */
static size_t gather(const VmafSeries *series, Selection frames, unsigned *indices, double *values)
{
    size_t count = 0;
    unsigned index;
    for (uint64_t from = frames.low; vmaf_series_next(series, from, &index) && index <= frames.high;
         from = index + UINT64_C(1)) {
        if (index % frames.step)
            continue;
        if (indices)
            indices[count] = index;
        if (values)
            vmaf_series_get(series, index, &values[count]);
        count++;
    }
    return count;
}

static void summarise(VmafScoreColumn *column)
{
    VmafPooling pooling = {0};
    for (size_t i = 0; i < column->count; i++) {
        if (!i || column->values[i] < pooling.min)
            column->min_index = column->indices[i];
        if (!i || column->values[i] > pooling.max)
            column->max_index = column->indices[i];
        vmaf_pooling_add(&pooling, column->values[i]);
    }
    column->min = pooling.min;
    column->max = pooling.max;
    column->mean = vmaf_pooling_result(&pooling, VMAF_POOL_METHOD_MEAN);
    column->harmonic_mean = vmaf_pooling_result(&pooling, VMAF_POOL_METHOD_HARMONIC_MEAN);
    column->stddev = vmaf_standard_deviation(column->values, column->count, column->mean);
}

static bool has_frames_of(const VmafSeries *series, const VmafScoreColumn *column)
{
    double value;
    for (size_t i = 0; i < column->count; i++) {
        if (!vmaf_series_get(series, column->indices[i], &value))
            return false;
    }
    return true;
}

/* Leaves *copy NULL when no value is selected. A column and its arrays are one allocation, except
 * that it borrows the indices of `earlier`, which may be NULL, if they are the same. */
static int copy_series(const VmafSeries *series, Selection frames, const VmafScoreColumn *earlier,
                       VmafScoreColumn **copy)
{
    const size_t count = gather(series, frames, NULL, NULL);
    if (!count)
        return 0;
    const size_t name_size = strlen(series->name) + 1;
    const size_t logged_size = strlen(series->logged_name) + 1;
    const bool borrows = earlier && earlier->count == count && has_frames_of(series, earlier);
    const size_t arrays_size = count * (sizeof(double) + (borrows ? 0 : sizeof(unsigned)));
    VmafScoreColumn *column = calloc(1, sizeof(*column) + arrays_size + name_size + logged_size);
    if (!column)
        return vmaf_fail_memory();
    double *values = (double *)(column + 1);
    unsigned *indices = borrows ? NULL : (unsigned *)(values + count);
    char *names = (char *)values + arrays_size;
    column->name = memcpy(names, series->name, name_size);
    column->logged_name = memcpy(names + name_size, series->logged_name, logged_size);
    column->count = gather(series, frames, indices, values);
    column->indices = borrows ? earlier->indices : indices;
    column->values = values;
    summarise(column);
    *copy = column;
    return 0;
}

static int require_column(const VmafSeries *series, Selection frames, VmafScoreColumn **column)
{
    const int err = copy_series(series, frames, NULL, column);
    return err || *column ? err
                          : vmaf_fail(-EINVAL, "\"%s\" has no value for frames %u to %u",
                                      series->name, frames.low, frames.high);
}

static const VmafSeries *find_by_either_name(const VmafScoreTable *table, const char *name)
{
    const VmafSeries *series = vmaf_table_find(table, name);
    for (unsigned i = 0; i < table->n_series && !series; i++) {
        if (!strcmp(table->series[i]->logged_name, name))
            series = table->series[i];
    }
    return series;
}

int vmaf_feature_column(VmafContext *vmaf, const char *name, VmafScoreColumn **column,
                        unsigned index_low, unsigned index_high)
{
    if (column)
        *column = NULL;
    if (vmaf_enter(vmaf, name && column))
        return -EINVAL;
    int err = vmaf_collect_all(vmaf, true);
    if (!err) {
        const VmafSeries *series = find_by_either_name(&vmaf->table, name);
        err = series ? require_column(series, selection_of(vmaf, index_low, index_high), column)
                     : vmaf_fail(-EINVAL, "there are no values of \"%s\"", name);
    }
    return vmaf_leave(vmaf, err);
}

int vmaf_model_column(VmafContext *vmaf, VmafModel *model, VmafScoreColumn **column,
                      unsigned index_low, unsigned index_high)
{
    if (column)
        *column = NULL;
    if (vmaf_enter(vmaf, model && column))
        return -EINVAL;
    /* Not the table's series of this name, which may be another model's. */
    VmafSeries scores = {.name = model->name, .logged_name = model->name};
    int err = vmaf_collect_all(vmaf, true);
    if (!err)
        err = vmaf_predict_present(vmaf, model, index_low, index_high, &scores);
    if (!err)
        err = require_column(&scores, selection_of(vmaf, index_low, index_high), column);
    vmaf_series_clear(&scores);
    return vmaf_leave(vmaf, err);
}

int vmaf_score_columns(VmafContext *vmaf, VmafScoreColumn **first, unsigned index_low,
                       unsigned index_high)
{
    if (first)
        *first = NULL;
    if (vmaf_enter(vmaf, first))
        return -EINVAL;
    int err = vmaf_collect_all(vmaf, true);
    const Selection frames = selection_of(vmaf, index_low, index_high);
    VmafScoreColumn **end = first, *last = NULL;
    for (unsigned i = 0; i < vmaf->table.n_series && !err; i++) {
        err = copy_series(vmaf->table.series[i], frames, last, end);
        if (*end) {
            last = *end;
            end = &last->next;
        }
    }
    if (err) {
        vmaf_column_free(*first);
        *first = NULL;
    }
    return vmaf_leave(vmaf, err);
}

static int percentiles(const VmafScoreColumn *column, const double *percents, double *results,
                       unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (!(percents[i] >= 0 && percents[i] <= 100))
            return vmaf_fail(-EINVAL, "a percentile must be 0 to 100, not %g", percents[i]);
    }
    double *sorted = malloc(column->count * sizeof(*sorted));
    if (!sorted)
        return vmaf_fail_memory();
    memcpy(sorted, column->values, column->count * sizeof(*sorted));
    vmaf_sort_values(sorted, column->count);
    for (unsigned i = 0; i < count; i++)
        results[i] = vmaf_percentile_of_sorted(sorted, column->count, percents[i]);
    free(sorted);
    return 0;
}

int vmaf_column_percentiles(const VmafScoreColumn *column, const double *percents, double *results,
                            unsigned count)
{
    return vmaf_log_result(NULL, column && percents && results
                                     ? percentiles(column, percents, results, count)
                                     : vmaf_fail_null());
}

void vmaf_column_free(VmafScoreColumn *column)
{
    while (column) {
        VmafScoreColumn *next = column->next;
        free(column);
        column = next;
    }
}
