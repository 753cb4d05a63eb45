#include "media/align_sketch.h"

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

static unsigned sum_samples(const VmafPicture *pic, unsigned x, unsigned y, unsigned count)
{
    const void *row = (const uint8_t *)pic->data[0] + y * pic->stride[0];
    unsigned sum = 0;
    if (pic->bpc > 8) {
        for (unsigned i = 0; i < count; i++)
            sum += ((const uint16_t *)row)[x + i];
    } else {
        for (unsigned i = 0; i < count; i++)
            sum += ((const uint8_t *)row)[x + i];
    }
    return sum;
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
    VmafSketch sketch = {.cells = cells};
    unsigned total = 0;
    for (unsigned row = 0; row < grid->rows; row++) {
        const unsigned top = place(row, grid->rows, pic->h[0], h);
        for (unsigned column = 0; column < grid->columns; column++) {
            const unsigned left = place(column, grid->columns, pic->w[0], w);
            unsigned sum = 0;
            for (unsigned y = top; y < top + h; y++)
                sum += sum_samples(pic, left, y, w);
            const unsigned cell = (unsigned)((float)sum * scale);
            total += cells[sketch.n_cells++] = MIN(cell, MAX_CELL);
        }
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
