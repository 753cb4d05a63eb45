/* Takes a pair through the four scales, a row at a time. Only the approximations are kept whole. */

#include "feature/float_adm/float_adm.h"
#include "feature/float_adm/float_adm_dsp.h"
#include "feature/plane/plane_dsp.h"
#include "feature/plane/plane_math.h"
#include "picture/picture.h"

enum {
    MARGIN = VMAF_ALIGNMENT / sizeof(float), /* before column 0 */
    MASK_ROWS = 3,
};

typedef struct Picture {
    float *converted[ADM_TAPS]; /* source row y is in slot y % ADM_TAPS */
    int converted_rows[ADM_TAPS];
    float *approximations[2]; /* scale s writes to s % 2 */
    float *bands[ADM_BANDS];
} Picture;

typedef struct Variant {
    FloatAdmParts recent[MASK_ROWS];
    float *columns[FLOAT_ADM_PARTS][ADM_BANDS];
} Variant;

typedef struct Work {
    const FloatAdmState *state;
    const FloatAdmOptions *options;
    const FloatAdmDsp *dsp;
    Picture pictures[2];
    Variant variants[VMAF_MAX_VARIANTS];
    float *filtered[2], *zeros, *threshold, *reference_columns[ADM_BANDS];
    size_t rows_size; /* in floats: all that comes before the approximations */
} Work;

static size_t pitch_of(int width)
{
    return vmaf_round_up(width + FLOAT_ADM_SLACK + MARGIN, MARGIN);
}

/* Hands out the scratch in order; with a NULL base it only counts. */
typedef struct Cursor {
    float *base;
    size_t used;
} Cursor;

static void take(Cursor *cursor, float **rows, int count, size_t size)
{
    for (int i = 0; i < count; i++, cursor->used += size)
        rows[i] = cursor->base ? cursor->base + cursor->used + MARGIN : NULL;
}

static size_t lay_out(Work *work, const FloatAdmState *state, float *scratch)
{
    const size_t wide = pitch_of(state->x[0].input_size), narrow = pitch_of(state->x[0].size);
    Cursor cursor = {scratch};
    take(&cursor, work->filtered, 2, wide);
    take(&cursor, &work->zeros, 1, narrow);
    take(&cursor, &work->threshold, 1, narrow);
    take(&cursor, work->reference_columns, ADM_BANDS, narrow);
    for (Variant *v = work->variants; v < work->variants + state->setup->n_variants; v++) {
        for (int p = 0; p < FLOAT_ADM_PARTS; p++) {
            take(&cursor, v->columns[p], ADM_BANDS, narrow);
            for (int k = 0; k < MASK_ROWS; k++)
                take(&cursor, v->recent[k].rows[p], ADM_BANDS + 1, narrow);
        }
    }
    for (int i = 0; i < 2; i++) {
        take(&cursor, work->pictures[i].converted, ADM_TAPS, wide);
        take(&cursor, work->pictures[i].bands, ADM_BANDS, narrow);
    }
    work->rows_size = cursor.used;
    for (int i = 0; i < 4; i++) {
        const int s = i % 2;
        take(&cursor, &work->pictures[i / 2].approximations[s], 1,
             pitch_of(state->x[s].size) * state->y[s].size);
    }
    return cursor.used * sizeof(float);
}

size_t vmaf_float_adm_scratch_size(const FloatAdmState *state)
{
    Work work;
    return lay_out(&work, state, NULL);
}

static float *approximation_row(const Work *work, const Picture *picture, int s, int y)
{
    return picture->approximations[s % 2] + y * pitch_of(work->state->x[s].size);
}

static const float *converted_row(const Work *work, Picture *picture, const VmafPicture *source,
                                  int y, AdmSpan span)
{
    float *row = picture->converted[y % ADM_TAPS];
    if (picture->converted_rows[y % ADM_TAPS] != y) {
        const uint8_t *samples = vmaf_picture_row(source, 0, y);
        VMAF_DSP_SELECT(vmaf_plane_dsp, work->state->setup->isa)
            ->convert(row + span.begin, samples + span.begin * vmaf_sample_size(source->bpc),
                      adm_length(span), source->bpc, PLANE_CENTRED);
    }
    picture->converted_rows[y % ADM_TAPS] = y;
    return row;
}

/* Where the span does not reach an end, what is copied there is never read. */
static void mirror_ends(float *row, int n)
{
    row[-1] = row[adm_mirror(-1, n)];
    row[n] = row[adm_mirror(n, n)];
    row[n + 1] = row[adm_mirror(n + 1, n)];
}

static void transform_row(const Work *work, Picture *picture, const VmafPicture *source, int s,
                          int y)
{
    const AdmAxis *columns = &work->state->x[s], *lines = &work->state->y[s];
    const AdmSpan inputs = adm_clip(adm_support(columns->live), columns->input_size);
    const float *rows[ADM_TAPS];
    for (int k = 0; k < ADM_TAPS; k++) {
        const int row = adm_mirror(2 * y - 1 + k, lines->input_size);
        rows[k] = s ? approximation_row(work, picture, s - 1, row)
                    : converted_row(work, picture, source, row, inputs);
    }
    work->dsp->down(work->filtered, rows, inputs);
    mirror_ends(work->filtered[0], columns->input_size);
    mirror_ends(work->filtered[1], columns->input_size);
    work->dsp->across(approximation_row(work, picture, s, y), picture->bands[ADM_V],
                      work->filtered[0], columns->live);
    if (adm_contains(lines->detail, y))
        work->dsp->across(picture->bands[ADM_H], picture->bands[ADM_D], work->filtered[1],
                          columns->detail);
}

/* Adds row y of a band to its columns' sums, and those to `energy` when they complete a group. */
static void add_row(const Work *work, FloatAdmEnergy *energy, float *columns, const float *row,
                    float weight, const float *threshold, int s, int y)
{
    const AdmSpan span = work->state->x[s].region, lines = work->state->y[s].region;
    if (work->options->p_norm == 3) {
        work->dsp->add_cubes(columns, row, weight, threshold, span);
    } else {
        for (int x = span.begin; x < span.end; x++)
            columns[x] += powf(float_adm_unmasked(fabsf(weight * row[x]), threshold[x]),
                               (float)work->options->p_norm);
    }
    if ((y + 1 - lines.begin) % FLOAT_ADM_GROUP_ROWS && y + 1 < lines.end)
        return;
    for (int x = span.begin; x < span.end; x++) {
        uint64_t amount;
        const unsigned bin = float_adm_bin(columns[x], &amount);
        energy->bins[bin] += amount;
    }
    memset(columns + span.begin, 0, (adm_length(span) + MARGIN) * sizeof(float));
}

/* Each part is masked by the other. */
static void mask_row(const Work *work, unsigned v, FloatAdmSums *sums, int s, int y)
{
    const Variant *variant = &work->variants[v];
    if (!adm_contains(work->state->y[s].region, y))
        return;
    for (int p = 0; p < FLOAT_ADM_PARTS; p++) {
        const float *totals[MASK_ROWS];
        for (int k = 0; k < MASK_ROWS; k++)
            totals[k] = variant->recent[adm_mirror(y + k - 1, work->state->y[s].size) % MASK_ROWS]
                            .rows[!p][ADM_BANDS];
        if (!work->options->bypass_masking)
            work->dsp->threshold(work->threshold, totals, work->state->x[s].region);
        for (int b = 0; b < ADM_BANDS; b++)
            add_row(work, &sums->masked[v][p][b], variant->columns[p][b],
                    variant->recent[y % MASK_ROWS].rows[p][b], 1, work->threshold, s, y);
    }
}

static void score_row(const Work *work, FloatAdmSums *sums, int s, int y)
{
    const FloatAdmState *state = work->state;
    float *const *o = work->pictures[0].bands;
    for (int b = 0; b < ADM_BANDS && adm_contains(state->y[s].region, y); b++)
        add_row(work, &sums->reference[b], work->reference_columns[b], o[b], state->weights[s][b],
                work->zeros, s, y);

    for (unsigned v = 0; v < state->setup->n_variants; v++) {
        const FloatAdmOptions *options = state->setup->options[v];
        const FloatAdmParts *parts = &work->variants[v].recent[y % MASK_ROWS];
        work->dsp->split(parts, o, work->pictures[1].bands, state->weights[s],
                         (float)options->gain_limit, state->x[s].detail);
        for (int p = 0; p < FLOAT_ADM_PARTS; p++)
            mirror_ends(parts->rows[p][ADM_BANDS], state->x[s].size);
        mask_row(work, v, sums, s, y - 1);
        if (y == state->y[s].size - 1)
            mask_row(work, v, sums, s, y);
    }
}

static void measure_pair(const FloatAdmState *state, const VmafPicture *const sources[2],
                         float *scratch, FloatAdmSums sums[ADM_SCALES])
{
    Work work = {state, state->setup->options[0],
                 VMAF_DSP_SELECT(vmaf_float_adm_dsp, state->setup->isa)};
    lay_out(&work, state, scratch);
    memset(scratch, 0, work.rows_size * sizeof(float));
    for (int i = 0; i < 2; i++)
        memset(work.pictures[i].converted_rows, -1, sizeof(work.pictures[i].converted_rows));

    for (int s = 0; s < ADM_SCALES; s++) {
        for (int y = state->y[s].live.begin; y < state->y[s].live.end; y++) {
            for (int i = 0; i < 2; i++)
                transform_row(&work, &work.pictures[i], sources[i], s, y);
            if (s >= state->first_scale && adm_contains(state->y[s].detail, y))
                score_row(&work, &sums[s], s, y);
        }
    }
}

int vmaf_float_adm_measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    const FloatAdmState *s = state;
    for (unsigned d = 0; d < s->setup->n_dist; d++)
        measure_pair(s, (const VmafPicture *[]){frame->ref.at[0], frame->dist[d].at[0]}, scratch,
                     (FloatAdmSums *)sums + (size_t)d * ADM_SCALES);
    return 0;
}
