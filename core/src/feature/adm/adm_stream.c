/* Streams a frame through all four scales, row by row, with every picture in lockstep. A row of a
 * scale is made as soon as its inputs exist, so a few rows of each kind are all that is kept. */

#include "feature/adm/adm.h"

enum {
    /* A row is masked once the next one exists, by the rows on both sides of it. */
    PART_RING = 2,
    AROUND_RING = 3,

    /* The rows that every scale and picture use in turn. They follow the line. */
    REF_ROW = 0,
    DIST_ROW = REF_ROW + ADM_BANDS,
    RESTORED_ROW = DIST_ROW + ADM_BANDS,
    DIVISOR_ROW = RESTORED_ROW + ADM_RESTORED_ROWS,
    WORK_ROWS = DIVISOR_ROW + ADM_DIVISOR_ROWS,
};

typedef struct Stream {
    const AdmState *state;
    const VmafFrame *frame;
    uint8_t *scratch;
    AdmSums *sums;
} Stream;

static size_t pitch_of(AdmSpan columns, int padding, size_t sample_size)
{
    return vmaf_round_up((size_t)(adm_length(columns) + padding) * sample_size, VMAF_ALIGNMENT);
}

static size_t part_size(const AdmLayout *layout)
{
    return layout->band_pitch * ADM_BANDS * PART_RING +
           layout->masker_pitch * (PART_RING + AROUND_RING);
}

size_t vmaf_adm_plan_scratch(AdmState *state)
{
    size_t widest = 0;
    for (int s = 0; s < ADM_SCALES; s++) {
        const AdmAxis *x = &state->scales[s].x;
        const size_t sample_size = s ? sizeof(int32_t) : state->dsp->fine_sample_size;
        AdmLayout *layout = &state->layouts[s];
        layout->live_pitch = pitch_of(x->live, ADM_PADDING, sample_size);
        layout->band_pitch = pitch_of(x->detail, ADM_PADDING, sample_size);
        layout->masker_pitch = pitch_of(x->detail, ADM_PADDING, sizeof(int32_t));
        widest = VMAF_MAX(widest, layout->band_pitch);
    }
    state->line_pitch =
        pitch_of(adm_support(state->scales[0].x.live), ADM_LINE_PADDING, sizeof(int32_t));

    const size_t n_dist = state->setup->n_dist;
    size_t size = state->line_pitch * ADM_LINE_ROWS + widest * WORK_ROWS;
    for (int s = 0; s < ADM_SCALES; s++) {
        AdmLayout *layout = &state->layouts[s];
        layout->approximations = size;
        if (s < ADM_SCALES - 1)
            size += layout->live_pitch * ADM_TAPS * (1 + n_dist);
        layout->parts = size;
        size += part_size(layout) * ADM_PARTS * state->n_gains * n_dist;
    }
    return size;
}

static AdmRows line_rows(const Stream *stream)
{
    return (AdmRows){stream->scratch, stream->state->line_pitch};
}

static AdmRows work_rows(const Stream *stream, int s, int first)
{
    const AdmRows all = {adm_row(line_rows(stream), ADM_LINE_ROWS),
                         stream->state->layouts[s].band_pitch};
    return (AdmRows){adm_row(all, first), all.pitch};
}

/* Picture 0 is the reference, and the distorted ones follow. */
static void *approximation_row(const Stream *stream, int s, unsigned picture, int y)
{
    const AdmLayout *layout = &stream->state->layouts[s];
    const AdmRows rings = {stream->scratch + layout->approximations, layout->live_pitch};
    return adm_row(rings, (int)picture * ADM_TAPS + y % ADM_TAPS);
}

/* A track is one distorted picture under one gain limit. */
static inline AdmPartRow part_row(const Stream *stream, int s, unsigned track, int part, int y)
{
    const AdmLayout *layout = &stream->state->layouts[s];
    const size_t index = (size_t)track * ADM_PARTS + (size_t)part;
    const AdmRows bands = {stream->scratch + layout->parts + index * part_size(layout),
                           layout->band_pitch};
    const AdmRows maskers = {adm_row(bands, ADM_BANDS * PART_RING), layout->masker_pitch};
    return (AdmPartRow){
        .bands = {adm_row(bands, y % PART_RING * ADM_BANDS), bands.pitch},
        .centre = adm_row(maskers, y % PART_RING),
        .around = adm_row(maskers, PART_RING + y % AROUND_RING),
    };
}

static void transform_row(const Stream *stream, int s, unsigned picture, int y, AdmRows bands)
{
    const AdmScale *scale = &stream->state->scales[s];
    const VmafFrame *frame = stream->frame;
    const VmafPicture *source = picture ? frame->dist[picture - 1].at[0] : frame->ref.at[0];
    const void *input[ADM_INPUT_ROWS];
    for (int j = 0; j < (s ? ADM_TAPS : ADM_INPUT_ROWS); j++) {
        const int row = adm_mirror(2 * y - 1 + j, scale->y.input_size);
        input[j] = s ? approximation_row(stream, s - 1, picture, row)
                     : (const uint8_t *)source->data[0] + row * source->stride[0];
    }
    void *approximation = s < ADM_SCALES - 1 ? approximation_row(stream, s, picture, y) : NULL;
    stream->state->dsp->transform(scale, input, s ? scale[-1].x.live.begin : 0, line_rows(stream),
                                  approximation, bands);
}

static void add_reference_energy(const Stream *stream, int s, AdmRows ref)
{
    const AdmState *state = stream->state;
    uint64_t cubes[ADM_BANDS];
    state->dsp->reference_energy(&state->scales[s], ref, cubes);
    for (unsigned d = 0; d < state->setup->n_dist; d++) {
        for (int b = 0; b < ADM_BANDS; b++)
            stream->sums[d].reference[s][b] += adm_reference_row(&state->scales[s], cubes[b]);
    }
}

static void add_masked_energy(const Stream *stream, int s, unsigned track, int y,
                              uint64_t energy[ADM_PARTS][ADM_BANDS])
{
    const AdmState *state = stream->state;
    const AdmScale *scale = &state->scales[s];
    for (int part = 0; part < state->n_parts; part++) {
        const int other = ADM_PARTS - 1 - part;
        AdmMaskerRows masker = {.centre = part_row(stream, s, track, other, y).centre};
        for (int j = 0; j < 3; j++) {
            const int row = adm_mirror(y - 1 + j, scale->y.size);
            masker.around[j] = part_row(stream, s, track, other, row).around;
        }
        uint64_t cubes[ADM_BANDS];
        state->dsp->masked_energy(scale, part_row(stream, s, track, part, y).bands, &masker,
                                  line_rows(stream), cubes);
        for (int b = 0; b < ADM_BANDS; b++)
            energy[part][b] += adm_masked_row(scale, b, cubes[b]);
    }
}

/* Takes distorted picture d through row y, whose reference is in the work rows. */
static void compare_row(const Stream *stream, int s, unsigned d, int y)
{
    const AdmState *state = stream->state;
    const AdmScale *scale = &state->scales[s];
    const AdmRows dist = work_rows(stream, s, DIST_ROW);
    const AdmRows restored = work_rows(stream, s, RESTORED_ROW);
    transform_row(stream, s, 1 + d, y, dist);
    state->dsp->restore(scale, work_rows(stream, s, REF_ROW), work_rows(stream, s, DIVISOR_ROW),
                        dist, restored);

    for (unsigned g = 0; g < state->n_gains; g++) {
        const unsigned track = d * state->n_gains + g;
        const AdmPartRow parts[ADM_PARTS] = {part_row(stream, s, track, ADM_RESTORED, y),
                                             part_row(stream, s, track, ADM_ADDITIVE, y)};
        state->dsp->weigh(scale, state->gain_limits[g], dist, restored, parts);
        if (adm_contains(scale->y.region, y - 1))
            add_masked_energy(stream, s, track, y - 1, stream->sums[d].masked[g][s]);
        if (y == scale->y.size - 1 && adm_contains(scale->y.region, y))
            add_masked_energy(stream, s, track, y, stream->sums[d].masked[g][s]);
    }
}

static void make_row(const Stream *stream, int s, int y)
{
    const AdmState *state = stream->state;
    const AdmScale *scale = &state->scales[s];
    if (s < state->first_scale || !adm_contains(scale->y.detail, y)) {
        for (unsigned picture = 0; picture <= state->setup->n_dist; picture++)
            transform_row(stream, s, picture, y, (AdmRows){NULL});
        return;
    }

    const AdmRows ref = work_rows(stream, s, REF_ROW);
    transform_row(stream, s, 0, y, ref);
    if (adm_contains(scale->y.region, y))
        add_reference_energy(stream, s, ref);
    state->dsp->invert(scale, ref, work_rows(stream, s, DIVISOR_ROW));
    for (unsigned d = 0; d < state->setup->n_dist; d++)
        compare_row(stream, s, d, y);
}

/* Whether scale s has a row left to make, and the inputs for it. */
static bool is_ready(const AdmState *state, const int next[ADM_SCALES], int s)
{
    const AdmAxis *y = &state->scales[s].y;
    const AdmSpan inputs = adm_clip(adm_support((AdmSpan){next[s], next[s] + 1}), y->input_size);
    return next[s] < y->live.end && (!s || inputs.end <= next[s - 1]);
}

int vmaf_adm_measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    const Stream stream = {state, frame, scratch, sums};
    int next[ADM_SCALES];
    for (int s = 0; s < ADM_SCALES; s++)
        next[s] = stream.state->scales[s].y.live.begin;

    /* The coarsest scale that can move goes first, so no ring overwrites a row still to be read. */
    for (int s = 0; s >= 0;) {
        if (is_ready(state, next, s)) {
            make_row(&stream, s, next[s]++);
            s = VMAF_MIN(s + 1, ADM_SCALES - 1);
        } else {
            s--;
        }
    }
    return 0;
}
