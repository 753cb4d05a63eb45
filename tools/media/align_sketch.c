#include "media/align_sketch.h"

#include <stdbool.h>
#include <sys/param.h>

enum {
    PER_LEVEL = 4,
    MAX_CELL = 256 * PER_LEVEL
};

/* Centred cells have a mean square of little more than (MAX_CELL / 2)^2, and by Cauchy-Schwarz no
 * partial sum of products exceeds the sum of squares. */
_Static_assert(VMAF_SKETCH_MAX_CELLS <= INT32_MAX / (MAX_CELL * MAX_CELL / 2), "dot() overflows");

static int32_t dot(const int16_t *a, const int16_t *b, unsigned count)
{
    int32_t sum = 0;
    for (unsigned i = 0; i < count; i++)
        sum += a[i] * b[i];
    return sum;
}

static double covariance(const VmafSketch *a, const VmafSketch *b)
{
    const double product = (double)dot(a->cells, b->cells, a->n_cells) / a->n_cells;
    return (product - a->mean * b->mean) / (PER_LEVEL * PER_LEVEL);
}

/* Adds one row of samples to the sums of a row of patches. The loads do not wait for each other,
 * so their cache misses overlap. */
static inline void add_row(unsigned *sums, const unsigned *lefts, unsigned n_patches,
                           const void *row, bool deep, unsigned patch_w)
{
    for (unsigned i = 0; i < n_patches; i++) {
        const size_t left = lefts[i];
        unsigned sum = 0;
        for (size_t x = 0; x < patch_w; x++)
            sum += deep ? ((const uint16_t *)row)[left + x] : ((const uint8_t *)row)[left + x];
        sums[i] += sum;
    }
}

/* Where patch `i` of `count` starts along a side. */
static unsigned place(unsigned i, unsigned count, unsigned side, unsigned patch)
{
    return (2 * i + 1) * (side - patch + 1) / (2 * count);
}

VmafSketch vmaf_sketch_draw(const VmafPicture *pic, const VmafSketchGrid *grid, int16_t *cells)
{
    const unsigned w = MIN(grid->patch_w, pic->w[0]), h = MIN(grid->patch_h, pic->h[0]);
    const float scale = (float)PER_LEVEL / (float)(w * h << (pic->bpc - 8));
    unsigned lefts[VMAF_SKETCH_MAX_COLUMNS];
    for (unsigned i = 0; i < grid->columns; i++)
        lefts[i] = place(i, grid->columns, pic->w[0], w);

    VmafSketch sketch = {.cells = cells};
    unsigned total = 0;
    for (unsigned band = 0; band < grid->rows; band++) {
        const unsigned top = place(band, grid->rows, pic->h[0], h);
        unsigned sums[VMAF_SKETCH_MAX_COLUMNS] = {0};
        for (unsigned y = top; y < top + h; y++) {
            const void *row = (const uint8_t *)pic->data[0] + y * pic->stride[0];
            if (w == 8) /* the usual width, unrolled */
                add_row(sums, lefts, grid->columns, row, pic->bpc > 8, 8);
            else
                add_row(sums, lefts, grid->columns, row, pic->bpc > 8, w);
        }
        for (unsigned i = 0; i < grid->columns; i++)
            total += cells[sketch.n_cells++] = MIN((int)((float)sums[i] * scale), MAX_CELL);
    }
    const double mean = (double)total / sketch.n_cells;
    for (unsigned i = 0; i < sketch.n_cells; i++)
        cells[i] -= (int16_t)mean;
    sketch.mean = mean - (int16_t)mean;
    sketch.variance = covariance(&sketch, &sketch);
    return sketch;
}

float vmaf_sketch_error(const VmafSketch *dist, const VmafSketch *ref)
{
    const double shared = covariance(dist, ref);
    const double explained = shared > 0 && ref->variance > 0 ? shared * shared / ref->variance : 0;
    return (float)MAX(dist->variance - explained, 0);
}
