/* Planes of floats that are never whole in memory. A stage makes a row when it is asked for, from
 * a picture or from the stage before it, and keeps only the last few. Rows that nothing asks for
 * are never made.
 *
 * Chain the stages, give the chain memory with vmaf_rows_place(), and read from the top down. */

#ifndef VMAF_FEATURE_PLANE_ROWS_H
#define VMAF_FEATURE_PLANE_ROWS_H

#include "feature/plane/plane_dsp.h"
#include "libvmaf/picture.h"

enum {
    PLANE_MAX_WINDOW = PLANE_MAX_TAPS + 2 * PLANE_BAND
};

/* A plane of `picture`, centred on zero; or, with `minus`, the difference of two. */
typedef struct PlaneInput {
    const VmafPicture *picture, *minus;
    unsigned plane;
} PlaneInput;

typedef struct PlaneRows {
    const PlaneDsp *dsp;
    int w, h;
    int window; /* consecutive rows that are kept */
    int border; /* mirrored columns on each side; the leftmost is aligned */

    void (*make)(const struct PlaneRows *rows, int y, float *out);
    PlaneInput input;
    struct PlaneRows *source;
    const Resampler *resampler;
    const PlaneTaps *taps;
    int step;

    float *memory, *line;
    int held[PLANE_MAX_WINDOW]; /* the row in each slot */
} PlaneRows;

/* The top left w x h samples of the input, whose pictures are first read when a row is. */
void vmaf_rows_from_input(PlaneRows *rows, const PlaneDsp *dsp, PlaneInput input, int w, int h);

/* Returns the stage to read: `source` itself when the resampler does not change the size. */
PlaneRows *vmaf_rows_resample(PlaneRows *rows, PlaneRows *source, const Resampler *resampler);

/* Filters down and then across, at every step-th row and column. The source's sides must exceed
 * the filter's radius. */
void vmaf_rows_filter(PlaneRows *rows, PlaneRows *source, const PlaneTaps *taps, int step);

/* Raises the window and the border, for a reader that is not a stage. */
void vmaf_rows_require(PlaneRows *rows, int window, int border);

/* Lays out `last` and the stages before it in aligned `memory`, and returns the bytes that they
 * take, a multiple of VMAF_ALIGNMENT. With NULL it only counts. */
size_t vmaf_rows_place(PlaneRows *last, void *memory);

/* Column 0 of row y, followed by its border and PLANE_SLACK zeros. It lasts until a row that is
 * `window` or more away is asked for. */
const float *vmaf_rows_get(PlaneRows *rows, int y);

/* Points `out` at column x of the n <= window rows from y, which are mirrored into the plane. */
void vmaf_rows_get_many(PlaneRows *rows, int x, int y, int n, const float **out);

#endif
