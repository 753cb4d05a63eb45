#include "score/table.h"

#include <stdlib.h>
#include <string.h>

#include "base/log.h"

static void free_series(VmafSeries *series)
{
    vmaf_series_clear(series);
    free(series->name);
    free(series->logged_name);
    free(series);
}

VmafSeries *vmaf_table_find(const VmafScoreTable *table, const char *name)
{
    for (unsigned i = 0; i < table->n_series; i++) {
        if (!strcmp(table->series[i]->name, name))
            return table->series[i];
    }
    return NULL;
}

int vmaf_table_series(VmafScoreTable *table, const char *name, const char *logged_name,
                      VmafSeries **series)
{
    if ((*series = vmaf_table_find(table, name)))
        return 0;

    VmafSeries **list = realloc(table->series, (table->n_series + 1) * sizeof(VmafSeries *));
    if (!list)
        return vmaf_fail_memory();
    table->series = list;
    VmafSeries *added = calloc(1, sizeof(*added));
    if (!added)
        return vmaf_fail_memory();
    if (!(added->name = strdup(name)) || !(added->logged_name = strdup(logged_name))) {
        free_series(added);
        return vmaf_fail_memory();
    }
    *series = list[table->n_series++] = added;
    return 0;
}

int vmaf_table_add_aggregate(VmafScoreTable *table, const char *name, double value)
{
    VmafAggregate *list = realloc(table->aggregates, (table->n_aggregates + 1) * sizeof(*list));
    if (!list)
        return vmaf_fail_memory();
    table->aggregates = list;
    list[table->n_aggregates] = (VmafAggregate){strdup(name), value};
    if (!list[table->n_aggregates].name)
        return vmaf_fail_memory();
    table->n_aggregates++;
    return 0;
}

void vmaf_table_clear(VmafScoreTable *table)
{
    for (unsigned i = 0; i < table->n_series; i++)
        free_series(table->series[i]);
    for (unsigned i = 0; i < table->n_aggregates; i++)
        free(table->aggregates[i].name);
    free(table->series);
    free(table->aggregates);
    *table = (VmafScoreTable){0};
}
