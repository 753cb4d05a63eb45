/* Takes one picture through CAMBI's kernels. Flat areas are handled as runs of one code, so the
 * cost of a scale follows the number of runs, not the window's area. */

#include <math.h>
#include <string.h>

#include "feature/cambi/cambi.h"
#include "feature/cambi/cambi_dsp.h"
#include "picture/picture.h"

enum {
    SMOOTH_ROWS = CAMBI_MASK_RADIUS + 2, /* from the one being marked to the newest */
    MODE_ROWS = 3,
};

typedef struct Analysis {
    const CambiState *s;
    const CambiGeometry *g;
    const VmafPicture *pic;
    const CambiHeatmaps *heatmaps;
    unsigned index;

    /* Rows at the geometry's size. The first two and `smooth` are rings. */
    uint16_t *converted[2], *smooth[SMOOTH_ROWS], *columns, *spare;

    uint16_t *plane;             /* the current scale, with the window's stride */
    uint16_t *across[MODE_ROWS]; /* a ring of its rows after the horizontal mode filter */
    uint32_t *edges;
    CambiRun *runs; /* a ring of the window's rows */
    int n_runs[CAMBI_MAX_WINDOW];
    CambiWindow window;
    float *values; /* the banding of the scale's pixels that can have any */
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

/* How many codes the window counts: from minus the largest step to as far above the top. */
static size_t n_codes(const CambiVisibility *visibility)
{
    return visibility->top + 2 * visibility->n_steps + 1;
}

static size_t lay_out(Analysis *a, void *scratch)
{
    Arena arena = {scratch, 0};
    const CambiVisibility *visibility = &a->s->visibility;
    const size_t w = a->g->scales[0].w, h = a->g->scales[0].h, word = sizeof(uint16_t);
    /* An odd number of cache lines spreads a column over the cache's sets. */
    const size_t line = VMAF_ALIGNMENT / word,
                 stride = vmaf_round_up(w + CAMBI_MARGIN, line) | line;
    for (size_t i = 0; i < VMAF_COUNT(a->converted); i++)
        a->converted[i] = take(&arena, a->g->w, word);
    for (int i = 0; i < SMOOTH_ROWS; i++)
        a->smooth[i] = take(&arena, a->g->w, word);
    a->columns = take(&arena, a->g->w, word);
    a->spare = take(&arena, a->g->w, word);
    for (int i = 0; i < MODE_ROWS; i++)
        a->across[i] = take(&arena, w, word);
    a->plane = take(&arena, h * stride, word);
    a->edges = take(&arena, w, sizeof(*a->edges));
    a->runs = take(&arena, a->g->window * w, sizeof(*a->runs));
    a->window = (CambiWindow){.stride = (ptrdiff_t)stride,
                              .radius = a->g->window / 2,
                              .visibility = visibility,
                              .reciprocals = a->s->reciprocals};
    a->window.counts = take(&arena, n_codes(visibility) * stride, word);
    a->window.lists = take(&arena, (visibility->n_steps + 2) * stride, word);
    a->values = take(&arena, w * h, sizeof(*a->values));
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

static uint16_t *plane_row(const Analysis *a, int y)
{
    return a->plane + y * a->window.stride;
}

/* Stores row y, on which the columns' states are centred, with its rough pixels marked. */
static void store_marked_row(const Analysis *a, int y)
{
    const bool halved = a->s->halved;
    if (halved && y % 2)
        return;
    uint16_t *out = plane_row(a, y >> halved);
    memset(a->columns + a->g->w, 0, CAMBI_MASK_RADIUS * sizeof(*a->columns));
    a->s->dsp->mark_rough(halved ? a->spare : out, a->smooth[y % SMOOTH_ROWS], a->columns, a->g->w,
                          a->g->flat_threshold);
    if (halved)
        a->s->dsp->halve(out, a->spare, a->g->scales[0].w);
}

static void fill_plane(const Analysis *a)
{
    const int w = a->g->w, h = a->g->h;
    memset(a->columns - CAMBI_MASK_RADIUS, 0, (w + CAMBI_MASK_RADIUS) * sizeof(*a->columns));
    read_smooth_row(a, 0);
    for (int y = 0; y < h + CAMBI_MASK_RADIUS; y++) {
        if (y + 1 < h)
            read_smooth_row(a, y + 1);
        const uint16_t *row = a->smooth[VMAF_MIN(y, h - 1) % SMOOTH_ROWS];
        const uint16_t *below = a->smooth[VMAF_MIN(y + 1, h - 1) % SMOOTH_ROWS];
        /* Past the last row nothing is level, as nothing equals this neighbour. */
        if (y >= h)
            below = memset(a->spare, 0xff, w * sizeof(*a->spare));
        a->s->dsp->track_level(a->columns, row, below, w);
        if (y >= CAMBI_MASK_RADIUS)
            store_marked_row(a, y - CAMBI_MASK_RADIUS);
    }
}

static void filter_across(const Analysis *a, int y, int w)
{
    const uint16_t *row = plane_row(a, y);
    uint16_t *out = a->across[y % MODE_ROWS];
    a->s->dsp->mode(out, row - 1, row, row + 1, w);
    out[0] = row[0];
    out[w - 1] = row[w - 1];
}

/* Applies the mode filter in place, to all rows but the first and the last. They come in order. */
static void filter_row(const Analysis *a, const CambiScale *scale, int y)
{
    if (y + 1 == scale->h)
        return;
    filter_across(a, y + 1, scale->w);
    if (y)
        a->s->dsp->mode(plane_row(a, y), a->across[(y - 1) % MODE_ROWS], a->across[y % MODE_ROWS],
                        a->across[(y + 1) % MODE_ROWS], scale->w);
    else
        filter_across(a, 0, scale->w);
}

static CambiRun *runs_of(const Analysis *a, int y)
{
    return a->runs + (ptrdiff_t)(y % a->g->window) * a->window.w;
}

/* Leaves out rough pixels, and codes too bright to be a step from one that shows banding. */
static void find_runs(Analysis *a, int y)
{
    const int w = a->window.w, limit = a->s->visibility.top + a->s->visibility.n_steps + 1;
    uint16_t *row = plane_row(a, y);
    row[-1] = row[w] = CAMBI_ROUGH;
    const int n_edges = a->s->dsp->find_edges(a->edges, row, w, limit);
    CambiRun *runs = runs_of(a, y);
    int n = 0;
    for (int i = 0; i + 1 < n_edges; i++) {
        const uint16_t code = (uint16_t)a->edges[i];
        runs[n] = (CambiRun){code, a->edges[i] >> 16, a->edges[i + 1] >> 16};
        n += code < limit;
    }
    a->n_runs[y % a->g->window] = n;
}

static void count_row(const Analysis *a, int y, int sign)
{
    a->s->dsp->count(&a->window, runs_of(a, y), a->n_runs[y % a->g->window], sign);
}

static int write_heatmap_row(const Analysis *a, int k, int y, const float *values)
{
    const CambiScale *scale = &a->g->scales[k];
    const CambiRun *runs = runs_of(a, y);
    memset(a->spare, 0, scale->w * sizeof(*a->spare));
    for (int i = 0; i < a->n_runs[y % a->g->window]; i++) {
        if (!cambi_can_band(&a->s->visibility, runs[i].code))
            continue;
        for (int x = runs[i].start; x < runs[i].end; x++)
            a->spare[x] = (uint16_t)fmin(a->heatmaps->gain * *values++, UINT16_MAX);
    }
    return vmaf_cambi_heatmaps_write(a->heatmaps, k, (uint64_t)a->index * scale->h + y, a->spare,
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
static int measure_scale(Analysis *a, int k, CambiTotal *total)
{
    const CambiScale *scale = &a->g->scales[k];
    const int r = a->window.radius;
    size_t n_values = 0;
    a->window.w = scale->w;
    for (int y = -r; y < scale->h + r; y++) {
        if (y + r < scale->h) {
            filter_row(a, scale, y + r);
            find_runs(a, y + r);
            count_row(a, y + r, 1);
        }
        if (y >= 0 && y < scale->h) {
            float *values = a->values + n_values;
            n_values +=
                a->s->dsp->banding(values, &a->window, runs_of(a, y), a->n_runs[y % a->g->window]);
            const int err = a->heatmaps ? write_heatmap_row(a, k, y, values) : 0;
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
    memset(a.window.counts, 0, n_codes(&s->visibility) * a.window.stride * sizeof(uint16_t));
    a.window.counts += s->visibility.n_steps * a.window.stride;
    fill_plane(&a);

    int err = 0;
    for (int k = 0; k < CAMBI_SCALES && !err; k++) {
        for (int y = 0; k && y < geometry->scales[k].h; y++)
            s->dsp->halve(plane_row(&a, y), plane_row(&a, 2 * y), geometry->scales[k].w);
        err = measure_scale(&a, k, &totals[k]);
    }
    return err;
}
