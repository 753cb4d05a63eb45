/* A series is a sorted list of pages, each of which covers 64 consecutive indices. */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/log.h"
#include "score/table.h"

enum {
    PAGE_VALUES = 64
};

struct VmafScorePage {
    uint64_t number;
    uint64_t present; /* a bit for each value */
    double values[PAGE_VALUES];
};

/* The position of the first page whose number is at least `number`. */
static size_t locate(const VmafSeries *series, uint64_t number)
{
    if (number < series->n_pages && series->pages[number]->number == number)
        return number;
    size_t low = 0, high = series->n_pages;
    while (low < high) {
        const size_t middle = low + (high - low) / 2;
        if (series->pages[middle]->number < number)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static VmafScorePage *find_page(const VmafSeries *series, uint64_t number)
{
    const size_t at = locate(series, number);
    return at < series->n_pages && series->pages[at]->number == number ? series->pages[at] : NULL;
}

static VmafScorePage *insert_page(VmafSeries *series, uint64_t number)
{
    if (series->n_pages == series->capacity) {
        const size_t capacity = 2 * series->capacity + 1;
        VmafScorePage **pages = realloc(series->pages, capacity * sizeof(VmafScorePage *));
        if (!pages)
            return NULL;
        series->pages = pages;
        series->capacity = capacity;
    }
    VmafScorePage *page = malloc(sizeof(*page));
    if (!page)
        return NULL;
    page->number = number;
    page->present = 0;
    const size_t at = locate(series, number);
    memmove(series->pages + at + 1, series->pages + at,
            (series->n_pages++ - at) * sizeof(VmafScorePage *));
    return series->pages[at] = page;
}

int vmaf_series_reserve(VmafSeries *series, unsigned index)
{
    const uint64_t number = index / PAGE_VALUES;
    return find_page(series, number) || insert_page(series, number) ? 0 : vmaf_fail_memory();
}

int vmaf_series_set(VmafSeries *series, unsigned index, double value)
{
    const int err = vmaf_series_reserve(series, index);
    if (err)
        return err;
    VmafScorePage *page = find_page(series, index / PAGE_VALUES);
    const uint64_t bit = UINT64_C(1) << index % PAGE_VALUES;
    if (page->present & bit)
        return vmaf_fail(-EINVAL, "\"%s\" already has a value for frame %u", series->name, index);
    page->present |= bit;
    page->values[index % PAGE_VALUES] = value;
    series->n_values++;
    series->n_undefined += isnan(value) != 0;
    return 0;
}

bool vmaf_series_get(const VmafSeries *series, unsigned index, double *value)
{
    const VmafScorePage *page = series ? find_page(series, index / PAGE_VALUES) : NULL;
    if (!page || !(page->present >> index % PAGE_VALUES & 1))
        return false;
    *value = page->values[index % PAGE_VALUES];
    return true;
}

bool vmaf_series_next(const VmafSeries *series, uint64_t from, unsigned *index)
{
    for (size_t at = locate(series, from / PAGE_VALUES); at < series->n_pages; at++) {
        const VmafScorePage *page = series->pages[at];
        const unsigned skipped = page->number == from / PAGE_VALUES ? from % PAGE_VALUES : 0;
        const uint64_t candidates = page->present >> skipped << skipped;
        if (candidates) {
            *index = (unsigned)(page->number * PAGE_VALUES + __builtin_ctzll(candidates));
            return true;
        }
    }
    return false;
}

void vmaf_series_clear(VmafSeries *series)
{
    for (size_t at = 0; at < series->n_pages; at++)
        free(series->pages[at]);
    free(series->pages);
    series->pages = NULL;
    series->n_pages = series->capacity = series->n_values = series->n_undefined = 0;
}
