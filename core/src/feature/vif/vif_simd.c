/* VIF on x86. A band is cut into tiles, and a tile is walked downwards in steps of four rows, so
 * that all the work stays in the first-level cache. Each step measures the reference once, and each
 * distorted picture after it. */

#include <string.h>

#include "feature/vif/vif_dsp.h"
#include "feature/vif/vif_simd_step.h"
#include "feature/vif/vif_simd_terms.h"

_Static_assert((int)STEP_ROWS <= QUEUE_QUADS, "a step's logarithms must fit a queue");

typedef struct Picture {
    Totals totals;
    Pairs pairs[VIF_WINDOW_ROWS / 2];
    Tails tails[VIF_BAND_ROWS / STEP_ROWS][LINES];
} Picture;

typedef struct Scratch {
    Shared shared;
    Limits limits;
    Inverses inverses[STEP_ROWS];
    Powers powers;
    Picture pictures[]; /* the reference comes first */
} Scratch;

static size_t scratch_size(int width, int n_dist)
{
    (void)width;
    return sizeof(Scratch) + sizeof(Picture) * (1 + n_dist);
}

/* One copy of the step for each filter and sample size. */
typedef void StepFunction(const Step *step, Shared *shared);

#define DEFINE_STEP(name, scale, wide)                 \
    static void name(const Step *step, Shared *shared) \
    {                                                  \
        take_step((Kind){scale, wide}, *step, shared); \
    }

DEFINE_STEP(step_bytes, 0, false)
DEFINE_STEP(step_scale0, 0, true)
DEFINE_STEP(step_scale1, 1, true)
DEFINE_STEP(step_scale2, 2, true)
DEFINE_STEP(step_scale3, 3, true)

/* Columns outside the picture get zeros, which add to no total. */
static void clear_beyond(int n_columns, Quad *variances)
{
    for (int i = 0; i < 4; i++) {
        const vmask32 inside = vfirst_32((n_columns + 3 - i) / 4);
        for (int y = 0; y < STEP_ROWS; y++)
            variances[y].at[i] = vkeep_32(inside, variances[y].at[i]);
    }
}

/* One copy of the terms serves every scale, with all the registers to itself. */
static __attribute__((noinline)) void add_reference(int n_rows, Scratch *t)
{
    t->shared.textured =
        add_held(t->shared.ref.variance, n_rows, t->inverses, &t->powers, &t->pictures->totals);
}

static __attribute__((noinline)) void add_distorted(int n_rows, Scratch *t, Totals *totals)
{
    const Shared *shared = &t->shared;
    const Moments m = {shared->ref.variance, shared->dist.variance, shared->covariance,
                       t->inverses};
    add_kept(&t->limits, m, n_rows, shared->textured, &t->powers, totals);
}

static void measure_tile(const VifState *s, const VifBand *band, int x, Scratch *t)
{
    static StepFunction *const steps[VIF_SCALES] = {step_scale0, step_scale1, step_scale2,
                                                    step_scale3};
    StepFunction *const take = band->depth > 8 ? steps[band->scale] : step_bytes;
    const int reach = reach_of(band->scale);
    find_columns(x + reach, band->width, band->depth, &t->shared.columns);
    for (int y = 0; y < band->n_rows; y += STEP_ROWS) {
        const int n_rows = VMAF_MIN(band->n_rows - y, STEP_ROWS);
        for (int i = 0; i <= s->n_dist; i++) {
            Picture *p = &t->pictures[i];
            const Step step = {
                .rows = &band->pictures[i].window[VIF_MAX_RADIUS - reach + y],
                .pairs = &p->pairs[y / 2],
                .ref_pairs = i ? &t->pictures->pairs[y / 2] : NULL,
                .first_new = y ? reach : 0,
                .tails = p->tails[y / STEP_ROWS],
                .halved = &band->pictures[i].halved[y / 2],
                .x = x,
                .measures = band->scale >= s->first_scale,
            };
            take(&step, &t->shared);
            if (x < 0 || !step.measures)
                continue;
            if (x + TILE_COLUMNS > band->width)
                clear_beyond(band->width - x, i ? t->shared.dist.variance : t->shared.ref.variance);
            if (i)
                add_distorted(n_rows, t, &p->totals);
            else
                add_reference(n_rows, t);
        }
    }
}

static void measure_band(const VifState *s, const VifBand *band, void *scratch, VifSums *sums)
{
    Scratch *t = scratch;
    fill_taps(band->scale, reach_of(band->scale), t->shared.own_taps);
    if (band->scale + 1 < VIF_SCALES)
        fill_taps(band->scale + 1, reach_of(band->scale), t->shared.next_taps);
    t->limits = sort_limits(s);
    for (int i = 0; i <= s->n_dist; i++)
        memset(&t->pictures[i].totals, 0, sizeof(Totals));

    for (int x = -TILE_COLUMNS; x < band->width; x += TILE_COLUMNS)
        measure_tile(s, band, x, t);
    for (int i = 0; band->scale >= s->first_scale && i < s->n_dist; i++)
        add_totals(s, band->width * band->n_rows, &t->pictures->totals, &t->pictures[1 + i].totals,
                   &sums[i].scales[band->scale]);
}

const VifDsp SIMD_NAME(vmaf_vif_dsp) = {scratch_size, measure_band};
