/* Takes one picture through CAMBI's kernels. Flat areas are handled as runs of one code, so the
 * cost of a scale follows the number of runs, not the window's area. A row goes through every step
 * while it is in cache, and only the next scale is stored as a plane. */

#include <math.h>
#include <string.h>

#include "feature/cambi/cambi.h"
#include "feature/cambi/cambi_dsp.h"
#include "picture/picture.h"

enum {
    SMOOTH_ROWS = CAMBI_MASK_RADIUS + 2, /* from the one being marked to the newest */
    MODE_ROWS = 3,
    PREFETCH_ROWS = 4,
};

typedef struct Analysis {
    const CambiState *s;
    const CambiGeometry *g;
    const VmafPicture *pic;
    const CambiHeatmaps *heatmaps;
    unsigned index;

    /* Rows at the geometry's size. The first two and `smooth` are rings. */
    uint16_t *converted[2], *smooth[SMOOTH_ROWS], *columns, *spare;
    int n_tracked; /* rows that `columns` has seen */

    int k;           /* the current scale */
    uint16_t *plane; /* from scale 1 on; the next one replaces the rows that were read */
    uint16_t *across[MODE_ROWS]; /* a ring of rows after the horizontal mode filter */
    uint16_t *filtered;          /* a ring of rows after the vertical one too */
    CambiRun *runs;              /* a ring of the window's rows */
    int n_runs[CAMBI_MAX_WINDOW];
    CambiWindow window;
    float *map;    /* a row's banding */
    float *values; /* the scale's, without zeros */
} Analysis;

typedef struct Arena {
    uint8_t *base; /* NULL to find the size only */
    size_t used;
} Arena;

static void *take(Arena *arena, size_t count, size_t size)
{
    const size_t start = arena->used + CAMBI_MARGIN * size;
    arena->used = vmaf_round_up(start + (count + CAMBI_MARGIN) * size, VMAF_ALIGNMENT);
    return arena->base ? arena->base + start : NULL;
}

/* An odd number of cache lines, which spreads a column over the cache's sets. */
static ptrdiff_t stride_of(const CambiScale *scale)
{
    return (ptrdiff_t)vmaf_round_up(scale->w + 2 * CAMBI_MARGIN, CAMBI_BLOCK) | CAMBI_BLOCK;
}

/* From the window's middle row to its last, and the row that the mode filter reads ahead. */
static int n_filtered(const Analysis *a)
{
    return a->window.radius + 2;
}

/* Kernels may change the counts of two blocks, even for a smaller window. */
static size_t n_counts(const Analysis *a)
{
    return (size_t)a->window.block_size * (vmaf_divide_up(a->g->scales[0].w, CAMBI_BLOCK) +
                                           vmaf_divide_up(a->g->window, CAMBI_BLOCK));
}

static size_t lay_out(Analysis *a, void *scratch)
{
    Arena arena = {scratch, 0};
    const CambiVisibility *visibility = &a->s->visibility;
    const CambiScale *scales = a->g->scales;
    const size_t w = scales[0].w, word = sizeof(uint16_t);
    const int n_codes = visibility->n_steps + cambi_last_counted(visibility) + 1;
    a->window = (CambiWindow){.block_size = (n_codes | 1) * CAMBI_BLOCK,
                              .radius = a->g->window / 2,
                              .visibility = visibility,
                              .reciprocals = a->s->reciprocals};
    for (size_t i = 0; i < VMAF_COUNT(a->converted); i++)
        a->converted[i] = take(&arena, a->g->w, word);
    for (int i = 0; i < SMOOTH_ROWS; i++)
        a->smooth[i] = take(&arena, a->g->w, word);
    a->columns = take(&arena, a->g->w, word);
    a->spare = take(&arena, a->g->w, word);
    for (int i = 0; i < MODE_ROWS; i++)
        a->across[i] = take(&arena, w, word);
    a->plane = take(&arena, scales[1].h * stride_of(&scales[1]), word);
    a->filtered = take(&arena, n_filtered(a) * stride_of(&scales[0]), word);
    a->runs = take(&arena, a->g->window * w, sizeof(*a->runs));
    a->window.counts = take(&arena, n_counts(a), word);
    a->map = take(&arena, w, sizeof(*a->map));
    a->values = take(&arena, w * scales[0].h, sizeof(*a->values));
    return arena.used;
}

size_t vmaf_cambi_scratch_size(const CambiState *s, const CambiGeometry *geometry)
{
    return lay_out(&(Analysis){.s = s, .g = geometry}, NULL);
}

/* Row y at the geometry's size and 10 bits, with its last pixel repeated. */
static void read_row(const Analysis *a, int y, uint16_t *out)
{
    const CambiGeometry *g = a->g;
    const unsigned bpc = a->pic->bpc;
    const void *samples = vmaf_picture_row(a->pic, 0, g->rows ? g->rows[y] : y);
    if (g->columns) {
        for (int x = 0; x < g->w; x++)
            out[x] = (uint16_t)vmaf_sample(samples, g->columns[x], bpc);
        samples = out;
    }
    a->s->dsp->convert(out, samples, g->w, (int)bpc, bpc > 8 || g->columns);
    out[g->w] = out[g->w - 1];
}

/* The same with any dither smoothed away. Rows must come in order. */
static void read_smooth_row(const Analysis *a, int y)
{
    uint16_t *out = a->smooth[y % SMOOTH_ROWS];
    if (!a->s->dithered) {
        read_row(a, y, out);
        return;
    }
    const int w = a->g->w, below = VMAF_MIN(y + 1, a->g->h - 1);
    if (!y)
        read_row(a, 0, a->converted[0]);
    read_row(a, below, a->converted[below % 2]);
    a->s->dsp->smooth(out, a->converted[y % 2], a->converted[below % 2], w);
    out[w] = out[w - 1];
}

/* Moves the columns' states down a row. */
static void track_row(Analysis *a)
{
    const int w = a->g->w, h = a->g->h, y = a->n_tracked++;
    if (!y) {
        memset(a->columns - CAMBI_MASK_RADIUS, 0, (w + CAMBI_MASK_RADIUS) * sizeof(*a->columns));
        read_smooth_row(a, 0);
    }
    if (y + 1 < h)
        read_smooth_row(a, y + 1);
    const uint16_t *row = a->smooth[VMAF_MIN(y, h - 1) % SMOOTH_ROWS];
    const uint16_t *below = a->smooth[VMAF_MIN(y + 1, h - 1) % SMOOTH_ROWS];
    /* Past the last row nothing is level, as nothing equals this neighbour. */
    if (y >= h)
        below = memset(a->spare, 0xff, w * sizeof(*a->spare));
    /* Converting a row of words would otherwise wait for memory. */
    const bool prefetch = a->pic->bpc > 8 && !a->g->columns && y + PREFETCH_ROWS < h;
    a->s->dsp->track_level(a->columns, row, below, w,
                           prefetch ? vmaf_picture_row(a->pic, 0, y + PREFETCH_ROWS) : row);
}

/* Row y of scale 0, with its rough pixels marked. Rows must come in order. */
static const uint16_t *marked_row(Analysis *a, int y)
{
    y <<= a->s->halved;
    while (a->n_tracked <= y + CAMBI_MASK_RADIUS)
        track_row(a);
    memset(a->columns + a->g->w, 0, CAMBI_MASK_RADIUS * sizeof(*a->columns));
    a->s->dsp->mark_rough(a->spare, a->smooth[y % SMOOTH_ROWS], a->columns, a->g->w,
                          a->g->flat_threshold);
    if (a->s->halved)
        a->s->dsp->halve(a->spare, a->spare, a->g->scales[0].w);
    return a->spare;
}

static uint16_t *plane_row(const Analysis *a, int y)
{
    return a->plane + y * stride_of(&a->g->scales[1]);
}

static uint16_t *filtered_row(const Analysis *a, int y)
{
    return a->filtered + y % n_filtered(a) * stride_of(&a->g->scales[a->k]);
}

/* The first and the last row pass the mode filter as they are. */
static void filter_across(Analysis *a, int y)
{
    const int w = a->window.w;
    const uint16_t *row = a->k ? plane_row(a, y) : marked_row(a, y);
    uint16_t *out = a->across[y % MODE_ROWS];
    a->s->dsp->mode(out, row - 1, row, row + 1, w);
    out[0] = row[0];
    out[w - 1] = row[w - 1];
    if (!y || y + 1 == a->g->scales[a->k].h)
        memcpy(filtered_row(a, y), row, w * sizeof(*row));
}

/* Makes filtered_row(y), and from it the next scale's. Rows must come in order. */
static const uint16_t *filter_row(Analysis *a, int y)
{
    const int w = a->window.w, h = a->g->scales[a->k].h;
    uint16_t *row = filtered_row(a, y);
    if (!y)
        filter_across(a, 0);
    if (y + 1 < h)
        filter_across(a, y + 1);
    if (y && y + 1 < h)
        a->s->dsp->mode(row, a->across[(y - 1) % MODE_ROWS], a->across[y % MODE_ROWS],
                        a->across[(y + 1) % MODE_ROWS], w);
    if (y % 2 == 0 && a->k + 1 < CAMBI_SCALES)
        a->s->dsp->halve(plane_row(a, y / 2), row, a->g->scales[a->k + 1].w);
    uint16_t *before = row - CAMBI_BLOCK, *after = row + w;
    for (int x = 0; x < CAMBI_BLOCK; x++)
        before[x] = after[x] = CAMBI_ROUGH;
    return row;
}

/* Adds row y to the window, or with a `sign` of -1 takes it away again. */
static void count_row(Analysis *a, int y, int sign)
{
    const ptrdiff_t slot = y % a->g->window;
    CambiRun *runs = a->runs + slot * a->window.w;
    if (sign > 0)
        a->n_runs[slot] = a->s->dsp->find_runs(runs, &a->window, filter_row(a, y));
    a->s->dsp->count(&a->window, runs, a->n_runs[slot], sign);
}

static int write_heatmap_row(const Analysis *a, int y)
{
    const CambiScale *scale = &a->g->scales[a->k];
    for (int x = 0; x < scale->w; x++)
        a->spare[x] = (uint16_t)fmin(a->heatmaps->gain * a->map[x], UINT16_MAX);
    return vmaf_cambi_heatmaps_write(a->heatmaps, a->k, (uint64_t)a->index * scale->h + y, a->spare,
                                     scale->w);
}

/* Adds the `wanted` largest of n values, which it overwrites. This is a quickselect, with pivots
 * from scattered places so that no pattern in a picture makes it slow. */
static void add_largest(const CambiDsp *dsp, CambiTotal *total, float *values, size_t n,
                        size_t wanted)
{
    for (uint32_t place = 1U << 31; n > wanted; place += 0x9e3779b9) {
        const float pivot = values[(uint64_t)place * n >> 32];
        CambiTotal with_above = *total;
        const size_t n_above = dsp->add_above(&with_above, values, n, pivot);
        if (n_above > wanted) {
            n = dsp->keep_between(values, n, pivot, INFINITY);
            continue;
        }
        const size_t n_below = dsp->keep_between(values, n, -1, pivot);
        const size_t n_equal = VMAF_MIN(n - n_below, wanted) - n_above;
        *total = with_above;
        cambi_total_add(total, pivot, n_equal);
        wanted -= n_above + n_equal;
        n = wanted ? n_below : 0;
    }
    dsp->add_above(total, values, n, 0);
}

/* Slides the window down the plane and off its end, which leaves the counts at zero again. */
static int measure_scale(Analysis *a, CambiTotal *total)
{
    const CambiScale *scale = &a->g->scales[a->k];
    const int r = a->window.radius;
    size_t n_values = 0;
    a->window.w = scale->w;
    for (int y = -r; y < scale->h + r; y++) {
        if (y + r < scale->h)
            count_row(a, y + r, 1);
        if (y >= 0 && y < scale->h) {
            n_values +=
                a->s->dsp->banding(a->map, a->values + n_values, &a->window, filtered_row(a, y));
            const int err = a->heatmaps ? write_heatmap_row(a, y) : 0;
            if (err)
                return err;
        }
        if (y >= r)
            count_row(a, y - r, -1);
    }
    add_largest(a->s->dsp, total, a->values, n_values, scale->n_pooled);
    return 0;
}

int vmaf_cambi_measure_picture(const CambiState *s, const CambiGeometry *geometry,
                               const VmafPicture *pic, const CambiHeatmaps *heatmaps,
                               unsigned index, void *scratch, CambiTotal totals[CAMBI_SCALES])
{
    Analysis a = {.s = s, .g = geometry, .pic = pic, .heatmaps = heatmaps, .index = index};
    lay_out(&a, scratch);
    memset(a.window.counts, 0, n_counts(&a) * sizeof(*a.window.counts));
    a.window.counts += cambi_count_index(&a.window, s->visibility.n_steps, 0);

    int err = 0;
    for (; a.k < CAMBI_SCALES && !err; a.k++)
        err = measure_scale(&a, &totals[a.k]);
    return err;
}
