#include "job/report_series.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "job/report_page.h"
#include "job/text.h"
#include "libvmaf/statistics.h"

enum {
    PAGE_POINTS = 4000000, /* about 21 MB, besides the ranking metric, which is always whole */
    MIN_POINTS = 8000,     /* of one metric: still more than a screen has columns */
    MAX_BINS = 80,
};

/* Little-endian, as the page reads it. */
static void put_word(uint8_t *bytes, size_t position, uint32_t word)
{
    for (int i = 0; i < 4; i++)
        bytes[4 * position + i] = (uint8_t)(word >> 8 * i);
}

typedef struct Points {
    uint8_t *indices, *values;
    size_t count;
} Points;

static void add_point(Points *points, const VmafScoreColumn *column, size_t i)
{
    const union {
        float value;
        uint32_t bits;
    } single = {(float)column->values[i]};
    put_word(points->indices, points->count, column->indices[i]);
    put_word(points->values, points->count++, single.bits);
}

/* Keeps the lowest and the highest value of each run of `group` frames, so that no dip is lost. */
static void add_extremes(Points *points, const VmafScoreColumn *column, size_t group)
{
    for (size_t start = 0; start < column->count; start += group) {
        size_t low = start, high = start;
        for (size_t i = start; i < start + group && i < column->count; i++) {
            low = column->values[i] < column->values[low] ? i : low;
            high = column->values[i] > column->values[high] ? i : high;
        }
        add_point(points, column, low < high ? low : high);
        if (low != high)
            add_point(points, column, low < high ? high : low);
    }
}

/* Counts in equal bins from the least finite value to the greatest. */
static json_t *describe_histogram(const VmafScoreColumn *column)
{
    double low = INFINITY, high = -INFINITY;
    for (size_t i = 0; i < column->count; i++) {
        if (isfinite(column->values[i])) {
            low = fmin(low, column->values[i]);
            high = fmax(high, column->values[i]);
        }
    }
    const int n_bins = low < high ? (int)fmin(2 + 1.5 * sqrt((double)column->count), MAX_BINS) : 1;
    json_int_t counts[MAX_BINS] = {0};
    for (size_t i = 0; i < column->count; i++) {
        const double place = (column->values[i] - low) / (high - low) * n_bins;
        if (isfinite(column->values[i]))
            counts[place < n_bins ? (int)place : n_bins - 1]++;
    }
    json_t *list = json_array();
    for (int bin = 0; bin < n_bins && list; bin++) {
        if (json_array_append_new(list, json_integer(counts[bin]))) {
            json_decref(list);
            list = NULL;
        }
    }
    return json_pack("{so so so}", "low", vmaf_number_json(low), "high", vmaf_number_json(high),
                     "counts", list);
}

/* Consecutive frames need no list of indices. Thinned ones do, and so take twice the room. */
static json_t *describe_column(const VmafScoreColumn *column, size_t room)
{
    const size_t count = column->count, group = count > room ? (4 * count + room - 1) / room : 1;
    Points points = {malloc(4 * count), malloc(4 * count)};
    json_t *object = NULL;
    if (points.indices && points.values) {
        add_extremes(&points, column, group);
        const json_int_t first = column->indices[0];
        const bool consecutive = group == 1 && column->indices[count - 1] == first + count - 1;
        object = json_pack(
            "{so sI sI so so so}", "name", vmaf_text_json(column->logged_name), "first", first,
            "group", (json_int_t)group, "histogram", describe_histogram(column), "values",
            vmaf_page_bytes(points.values, 4 * points.count), "indices",
            consecutive ? json_null() : vmaf_page_bytes(points.indices, 4 * points.count));
    }
    free(points.indices);
    free(points.values);
    return object;
}

static bool is_position(const VmafScoreColumn *column)
{
    return !strcmp(column->name, "worst_block_x") || !strcmp(column->name, "worst_block_y");
}

static int describe_columns(json_t *object, const VmafScoreColumn *columns, const char *ranking,
                            unsigned n_encodes)
{
    size_t n_columns = 1;
    for (const VmafScoreColumn *column = columns; column; column = column->next)
        n_columns += !is_position(column);
    const size_t share = PAGE_POINTS / n_encodes / n_columns;
    const size_t room = share > MIN_POINTS ? share : MIN_POINTS;

    json_t *list = json_array();
    int failed = json_object_set_new(object, "columns", list) ||
                 json_object_set_new(object, "ranking", vmaf_text_json(ranking));
    for (const VmafScoreColumn *column = columns; column && !failed; column = column->next) {
        if (!is_position(column))
            failed = json_array_append_new(
                list, describe_column(column, strcmp(column->name, ranking) ? room : SIZE_MAX));
    }
    return failed;
}

int vmaf_series_describe(json_t *object, const VmafJobReportEncode *encode, unsigned n_encodes,
                         VmafMessages *messages)
{
    VmafScoreColumn *columns, *model = NULL;
    int err = vmaf_score_columns(encode->vmaf, &columns, 0, UINT_MAX);
    if (!err && columns && encode->model)
        err = vmaf_model_column(encode->vmaf, encode->model, &model, 0, UINT_MAX);
    err = vmaf_messages_relay(messages, err);
    if (!err && describe_columns(object, columns, model ? model->name : "worst_block", n_encodes))
        err = vmaf_messages_fail_memory(messages);
    vmaf_column_free(columns);
    vmaf_column_free(model);
    return err;
}

json_t *vmaf_series_times(const double *seconds, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (!(fabs(seconds[i]) * 1000 < INT32_MAX))
            return json_null();
    }
    uint8_t *bytes = calloc(count + 1, 4);
    for (size_t i = 0; bytes && i < count; i++)
        put_word(bytes, i, (uint32_t)lround(seconds[i] * 1000));
    json_t *text = bytes ? vmaf_page_bytes(bytes, 4 * count) : NULL;
    free(bytes);
    return text;
}
