/* A few samples of a picture's luma, which stand for it when frames are matched. */

#ifndef VMAF_MEDIA_ALIGN_SKETCH_H
#define VMAF_MEDIA_ALIGN_SKETCH_H

#include <stdbool.h>
#include <stdint.h>

#include "libvmaf/picture.h"

enum {
    VMAF_SKETCH_MAX_COLUMNS = 64,
    VMAF_SKETCH_MAX_ROWS = 36,
    VMAF_SKETCH_MAX_CELLS = VMAF_SKETCH_MAX_COLUMNS * VMAF_SKETCH_MAX_ROWS,
};

/* Patches spread evenly over the picture. Each gives one cell: its mean, in quarters of an 8-bit
 * level, less the mean of all. */
typedef struct VmafSketchGrid {
    unsigned columns, rows;
    unsigned patch_w, patch_h;
} VmafSketchGrid;

typedef struct VmafSketch {
    const int16_t *cells;
    unsigned n_cells;
    double mean;     /* of the cells: what rounding has left */
    double variance; /* this and all errors are in squared 8-bit levels */
} VmafSketch;

/* An error that rounding alone can cause. Errors are compared after it is added. */
#define VMAF_SKETCH_NOISE 0.25f

/* `cells` has room for the grid, and must last as long as the sketch. */
VmafSketch vmaf_sketch_draw(const VmafPicture *pic, const VmafSketchGrid *grid, int16_t *cells);

/* The variance of `dist` that `ref` does not explain, whatever their brightness and contrast. So
 * neither a fade nor a wrong range favours one reference frame over another. */
float vmaf_sketch_error(const VmafSketch *dist, const VmafSketch *ref);

/* Whether error `a` is less than error `b` by more than the factor. */
static inline bool vmaf_sketch_better(float a, float b, float factor)
{
    return (a + VMAF_SKETCH_NOISE) * factor < b + VMAF_SKETCH_NOISE;
}

#endif
