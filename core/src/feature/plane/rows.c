#include "feature/plane/rows.h"

#include <string.h>

#include "feature/plane/plane_math.h"
#include "picture/picture.h"

static void make_input(const PlaneRows *rows, int y, float *out)
{
    const PlaneInput *in = &rows->input;
    const void *samples = vmaf_picture_row(in->picture, in->plane, y);
    if (in->minus)
        rows->dsp->subtract(out, samples, vmaf_picture_row(in->minus, in->plane, y), rows->w,
                            in->picture->bpc);
    else
        rows->dsp->convert(out, samples, rows->w, in->picture->bpc, PLANE_CENTRED);
}

static void make_resampled(const PlaneRows *rows, int y, float *out)
{
    const ResampleAxis *down = &rows->resampler->y;
    const float *window[RESAMPLE_MAX_TAPS];
    for (int k = 0; k < rows->resampler->taps; k++)
        window[k] = vmaf_rows_get(rows->source, down->index[k * down->stride + y]);
    rows->dsp->resample(out, window, rows->resampler, y);
}

static void make_filtered(const PlaneRows *rows, int y, float *out)
{
    const PlaneTaps *taps = rows->taps;
    const int radius = taps->n / 2;
    const float *window[PLANE_MAX_TAPS];
    vmaf_rows_get_many(rows->source, -radius, rows->step * y - radius, taps->n, window);
    rows->dsp->filter_down(rows->line, window, taps, rows->source->w + 2 * radius);
    rows->dsp->filter_across(out, rows->line, taps, rows->w, rows->step);
}

void vmaf_rows_from_input(PlaneRows *rows, const PlaneDsp *dsp, PlaneInput input, int w, int h)
{
    *rows = (PlaneRows){dsp, w, h, .window = 1, .make = make_input, .input = input};
}

PlaneRows *vmaf_rows_resample(PlaneRows *rows, PlaneRows *source, const Resampler *resampler)
{
    if (!resampler->taps)
        return source;
    *rows = (PlaneRows){source->dsp,           resampler->x.n,         resampler->y.n,
                        .window = 1,           .make = make_resampled, .source = source,
                        .resampler = resampler};
    vmaf_rows_require(source, resampler->taps, 0);
    return rows;
}

void vmaf_rows_filter(PlaneRows *rows, PlaneRows *source, const PlaneTaps *taps, int step)
{
    *rows = (PlaneRows){source->dsp,           source->w / step, source->h / step, .window = 1,
                        .make = make_filtered, .source = source, .taps = taps,     .step = step};
    vmaf_rows_require(source, taps->n, taps->n / 2);
}

void vmaf_rows_require(PlaneRows *rows, int window, int border)
{
    rows->window = VMAF_MAX(rows->window, window);
    rows->border = VMAF_MAX(rows->border, border);
}

/* An odd number of cache lines, so that a column is spread over the cache's sets. */
static size_t stride_of(const PlaneRows *rows)
{
    const size_t line = VMAF_ALIGNMENT / sizeof(float);
    return vmaf_round_up(rows->w + 2 * rows->border + PLANE_SLACK, line) | line;
}

size_t vmaf_rows_place(PlaneRows *last, void *memory)
{
    size_t used = 0;
    for (PlaneRows *rows = last; rows; rows = rows->source) {
        const size_t kept = rows->window * stride_of(rows);
        if (memory) {
            rows->memory = (float *)memory + used;
            rows->line = rows->memory + kept;
            memset(rows->held, -1, sizeof(rows->held));
        }
        used += kept + (rows->taps ? stride_of(rows->source) : 0);
    }
    return used * sizeof(float);
}

const float *vmaf_rows_get(PlaneRows *rows, int y)
{
    const int slot = y % rows->window, last = rows->w - 1;
    float *row = rows->memory + slot * stride_of(rows) + rows->border;
    if (rows->held[slot] == y)
        return row;
    rows->make(rows, y, row);
    rows->held[slot] = y;
    for (int x = 1; x <= rows->border; x++) {
        row[-x] = row[x];
        row[last + x] = row[last - x];
    }
    /* Stale bytes could be subnormal numbers, on which some processors are very slow. */
    memset(row + rows->w + rows->border, 0, PLANE_SLACK * sizeof(float));
    return row;
}

void vmaf_rows_get_many(PlaneRows *rows, int x, int y, int n, const float **out)
{
    for (int k = 0; k < n; k++)
        out[k] = vmaf_rows_get(rows, vmaf_mirror(y + k, rows->h)) + x;
}
