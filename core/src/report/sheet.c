#include "report/sheet.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"

/* The lowest index from `from` on at which one of the series has a value. */
static bool next_value(const VmafSheet *sheet, const VmafSeries *only, uint64_t from,
                       unsigned *index)
{
    if (only)
        return vmaf_series_next(only, from, index);

    bool found = false;
    *index = UINT_MAX;
    for (unsigned i = 0; i < sheet->n_columns && !(found && *index == from); i++) {
        unsigned candidate;
        if (vmaf_series_next(sheet->columns[i].series, from, &candidate)) {
            *index = VMAF_MIN(*index, candidate);
            found = true;
        }
    }
    return found;
}

/* Steps through the selected indices of the series `only` or, when that is NULL, of all columns. */
static bool next_selected(const VmafSheet *sheet, const VmafSeries *only, uint64_t *cursor,
                          unsigned *index)
{
    const uint64_t step = sheet->report->subsample;
    while (next_value(sheet, only, *cursor, index)) {
        *cursor = (*index / step + 1) * step;
        if (*index % step == 0)
            return true;
    }
    return false;
}

bool vmaf_sheet_next_frame(const VmafSheet *sheet, uint64_t *cursor, unsigned *index)
{
    return next_selected(sheet, NULL, cursor, index);
}

static void pool_columns(VmafSheet *sheet)
{
    const VmafSeries *submitted = sheet->report->submitted;
    const VmafSeries *frames = submitted && submitted->n_values ? submitted : NULL;

    uint64_t n_frames = 0;
    unsigned index;
    for (uint64_t cursor = 0; next_selected(sheet, frames, &cursor, &index); n_frames++) {
        for (unsigned i = 0; i < sheet->n_columns; i++) {
            double value;
            if (vmaf_series_get(sheet->columns[i].series, index, &value))
                vmaf_pooling_add(&sheet->columns[i].pooling, value);
        }
    }
    for (unsigned i = 0; i < sheet->n_columns; i++) {
        if (sheet->columns[i].pooling.count < n_frames)
            sheet->columns[i].pooling = (VmafPooling){0};
    }
}

/* The escaped name, with `number` after it from 2 on; NULL when memory runs out. */
static char *make_label(const char *name, unsigned number, VmafEscape escape)
{
    char *numbered = NULL, *label = NULL;
    if (number > 1 && asprintf(&numbered, "%s_%u", name, number) < 0)
        return NULL;

    size_t size;
    FILE *stream = open_memstream(&label, &size);
    if (stream) {
        escape(stream, numbered ? numbered : name);
        const bool failed = ferror(stream);
        if (fclose(stream) || failed) {
            free(label);
            label = NULL;
        }
    }
    free(numbered);
    return label;
}

static bool is_taken(const VmafSheet *sheet, const char *reserved, const char *label)
{
    for (unsigned i = 0; i < sheet->n_columns; i++) {
        if (!strcmp(sheet->columns[i].label, label))
            return true;
    }
    return reserved && !strcmp(reserved, label);
}

int vmaf_sheet_init(VmafSheet *sheet, const VmafReport *report, VmafEscape escape,
                    const char *reserved)
{
    const VmafScoreTable *table = report->table;
    *sheet = (VmafSheet){report, calloc(VMAF_MAX(table->n_series, 1), sizeof(VmafColumn)), 0};
    if (!sheet->columns)
        return vmaf_fail_memory();

    for (unsigned i = 0; i < table->n_series; i++) {
        const VmafSeries *series = table->series[i];
        if (!series->n_values)
            continue;

        char *label = NULL;
        for (unsigned number = 1; !label || is_taken(sheet, reserved, label); number++) {
            free(label);
            label = make_label(series->logged_name, number, escape);
            if (!label)
                return vmaf_fail_memory();
        }
        sheet->columns[sheet->n_columns++] = (VmafColumn){.series = series, .label = label};
    }
    pool_columns(sheet);
    return 0;
}

void vmaf_sheet_clear(VmafSheet *sheet)
{
    for (unsigned i = 0; i < sheet->n_columns; i++)
        free(sheet->columns[i].label);
    free(sheet->columns);
}
