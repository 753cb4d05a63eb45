/* Streams a frame through the pyramid. Each level keeps only its latest rows, in a ring. */

#include <string.h>

#include "feature/plane/plane_dsp.h"
#include "feature/ssim/ssim_dsp.h"

enum {
    RING = SSIM_BAND + SSIM_HALO,
    LINE = VMAF_ALIGNMENT / sizeof(float),
};

typedef struct Stream {
    const SsimState *s;
    float *rings[SSIM_MAX_LEVELS]; /* the reference's */
    ptrdiff_t picture_step;
    int rows_made[SSIM_MAX_LEVELS];
    SsimSums *sums;
} Stream;

/* An odd number of cache lines, so that the rows of a column fall into different sets. */
static size_t row_stride(const SsimLevel *level)
{
    return vmaf_round_up(level->w + SSIM_PADDING, LINE) | LINE;
}

static size_t picture_step(const SsimState *s)
{
    size_t values = 0;
    for (int k = 0; k < s->n_levels; k++)
        values += RING * row_stride(&s->levels[k]);
    return values;
}

size_t vmaf_ssim_scratch_size(const SsimState *s, unsigned picture_width)
{
    return (ssim_work_size(picture_width) + (1 + s->n_dist) * picture_step(s)) * sizeof(float);
}

/* Picture 0 is the reference. */
static float *row_of(const Stream *stream, unsigned picture, int level, int y)
{
    return stream->rings[level] + picture * stream->picture_step +
           y % RING * row_stride(&stream->s->levels[level]);
}

/* Counts the level's new row, and compares the band that it completes, if any. */
static void finish_row(Stream *stream, int level)
{
    const int made = ++stream->rows_made[level], windows = made - SSIM_HALO;
    if (windows <= 0 || (windows % SSIM_BAND && made < stream->s->levels[level].h))
        return;
    SsimBand band = {.picture_step = stream->picture_step,
                     .level = level,
                     .n_rows = (windows - 1) % SSIM_BAND + 1};
    for (int i = 0; i < RING; i++)
        band.ref[i] = row_of(stream, 0, level, VMAF_MIN(windows - band.n_rows + i, made - 1));
    stream->s->dsp->compare(stream->s, &band, stream->sums);
}

static void load(const SsimState *s, const VmafPicture *pic, int y, void *work, float *out)
{
    if (s->factor > 1)
        s->dsp->reduce(s, pic, y, work, out);
    else
        s->plane_dsp->convert(out, vmaf_picture_row(pic, 0, y), s->levels[0].w, pic->bpc, 0);
}

static bool can_halve(const Stream *stream, int level)
{
    const SsimLevel *levels = stream->s->levels;
    const int y = stream->rows_made[level];
    return y < levels[level].h && stream->rows_made[level - 1] >
                                      VMAF_MIN(2 * y + SSIM_LOW_PASS / 2, levels[level - 1].h - 1);
}

/* Makes the next row of a level from the one before it. */
static void halve(Stream *stream, int level, void *work)
{
    const SsimLevel *from = &stream->s->levels[level - 1];
    const int y = stream->rows_made[level];
    for (unsigned p = 0; p <= stream->s->n_dist; p++) {
        const float *rows[SSIM_LOW_PASS];
        for (int i = 0; i < SSIM_LOW_PASS; i++)
            rows[i] =
                row_of(stream, p, level - 1, ssim_mirror(2 * y + i - SSIM_LOW_PASS / 2, from->h));
        stream->s->dsp->halve(rows, from->w, work, row_of(stream, p, level, y));
    }
    finish_row(stream, level);
}

/* Makes every row that the rows so far allow, coarser ones first so that no ring overruns. */
static void descend(Stream *stream, void *work)
{
    for (int level = 1; level > 0;) {
        if (level < stream->s->n_levels && can_halve(stream, level))
            halve(stream, level++, work);
        else
            level--;
    }
}

static void lay_out(Stream *stream, float *rings)
{
    const SsimState *s = stream->s;
    for (int k = 0; k < s->n_levels; k++) {
        const size_t stride = row_stride(&s->levels[k]), w = s->levels[k].w;
        stream->rings[k] = rings;
        rings += RING * stride;
        for (unsigned p = 0; p <= s->n_dist; p++) {
            for (int y = 0; y < RING; y++)
                memset(row_of(stream, p, k, y) + w, 0, (stride - w) * sizeof(float));
        }
    }
}

int vmaf_ssim_measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    const SsimState *s = state;
    const size_t work_size = ssim_work_size(frame->ref.at[0]->w[0]);
    Stream stream = {.s = s, .picture_step = (ptrdiff_t)picture_step(s), .sums = sums};
    memset(scratch, 0, work_size * sizeof(float));
    lay_out(&stream, (float *)scratch + work_size);
    for (int y = 0; y < s->levels[0].h; y++) {
        for (unsigned p = 0; p <= s->n_dist; p++)
            load(s, p ? frame->dist[p - 1].at[0] : frame->ref.at[0], y, scratch,
                 row_of(&stream, p, 0, y));
        finish_row(&stream, 0);
        descend(&stream, scratch);
    }
    return 0;
}
