/* The score table: named series of values by frame index. It knows no metric, and has no lock. */

#ifndef VMAF_SCORE_TABLE_H
#define VMAF_SCORE_TABLE_H

#include "base/common.h"

typedef struct VmafScorePage VmafScorePage;

/* Storage grows with the values stored, whatever their indices. */
typedef struct VmafSeries {
    char *name;        /* the full name, by which the C interface looks it up */
    char *logged_name; /* what logs call it */
    uint64_t owner;    /* the id of the model that predicts into it, or 0 */
    size_t n_values;
    size_t n_undefined;    /* those that are NaN */
    VmafScorePage **pages; /* in order of index */
    size_t n_pages, capacity;
} VmafSeries;

typedef struct VmafAggregate {
    char *name;
    double value;
} VmafAggregate;

/* All zeros is an empty table. */
typedef struct VmafScoreTable {
    VmafSeries **series; /* in the order of the logs; a series may still be empty */
    unsigned n_series;
    VmafAggregate *aggregates; /* whole-clip values */
    unsigned n_aggregates;
} VmafScoreTable;

/* NULL when there is none. */
VmafSeries *vmaf_table_find(const VmafScoreTable *table, const char *name);

/* Finds the series or appends it. Its address stays valid until the table is cleared. */
int vmaf_table_series(VmafScoreTable *table, const char *name, const char *logged_name,
                      VmafSeries **series);

int vmaf_table_add_aggregate(VmafScoreTable *table, const char *name, double value);
void vmaf_table_clear(VmafScoreTable *table);

/* Makes room for a value, so that setting it cannot run out of memory. */
int vmaf_series_reserve(VmafSeries *series, unsigned index);

/* A second value for one index gives -EINVAL. */
int vmaf_series_set(VmafSeries *series, unsigned index, double value);

/* False when there is no value; `series` may be NULL. */
bool vmaf_series_get(const VmafSeries *series, unsigned index, double *value);

/* The lowest index at or after `from` that has a value; false when there is none. */
bool vmaf_series_next(const VmafSeries *series, uint64_t from, unsigned *index);

/* Frees the values, but not the names. */
void vmaf_series_clear(VmafSeries *series);

#endif
