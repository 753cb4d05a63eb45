/* Streams a frame through all scales at once, in bands of rows and tiles of columns. */

#include "feature/float_vif/float_vif.h"
#include "feature/float_vif/float_vif_dsp.h"
#include "feature/plane/rows.h"

enum {
    TILE = 6 * PLANE_SLACK, /* so that filtering a whole tile across computes no slack */
    TILE_STRIDE = TILE + PLANE_MAX_TAPS - 1 + VMAF_ALIGNMENT / sizeof(float),
};

typedef float Tile[PLANE_BAND][TILE_STRIDE];

typedef struct Pyramid {
    PlaneRows input, prescaled, halved[FLOAT_VIF_SCALES - 1];
    PlaneRows *scale[FLOAT_VIF_SCALES];
    const float *band[PLANE_MAX_WINDOW]; /* what the band's filters read, from the left border */
} Pyramid;

/* The start of the scratch; the pyramids' rows follow it. */
typedef struct Stream {
    Tile x, xx, y, yy, xy;
    const FloatVifState *state;
    FloatVifSums *sums;
    int next_row[FLOAT_VIF_SCALES];
    Pyramid pyramids[]; /* the reference's, then each distorted picture's */
} Stream;

/* Returns the bytes that its rows take; with NULL `memory` it only counts them. */
static size_t build_pyramid(const FloatVifState *s, Pyramid *p, const VmafPicture *picture,
                            void *memory)
{
    const VmafPictureFormat *format = &s->setup->format;
    vmaf_rows_from_input(&p->input, s->plane_dsp, (PlaneInput){picture}, (int)format->w,
                         (int)format->h);
    p->scale[0] = vmaf_rows_resample(&p->prescaled, &p->input, &s->prescaler);
    for (int i = 1; i < FLOAT_VIF_SCALES; i++) {
        p->scale[i] = &p->halved[i - 1];
        vmaf_rows_filter(p->scale[i], p->scale[i - 1], &s->taps[i], 2);
    }
    /* A halved scale gets half a band at a time, and so runs up to that far ahead. */
    for (int i = s->first_scale; i < FLOAT_VIF_SCALES; i++) {
        const int window = s->taps[i].n - 1 + PLANE_BAND + (i ? PLANE_BAND / 2 : 0);
        vmaf_rows_require(p->scale[i], window, s->taps[i].n / 2);
    }
    return vmaf_rows_place(p->scale[FLOAT_VIF_SCALES - 1], memory);
}

static size_t stream_size(const FloatVifState *s)
{
    return vmaf_round_up(sizeof(Stream) + (1 + s->setup->n_dist) * sizeof(Pyramid), VMAF_ALIGNMENT);
}

size_t vmaf_float_vif_scratch_size(const FloatVifState *s)
{
    Pyramid pyramid;
    return stream_size(s) + (1 + s->setup->n_dist) * build_pyramid(s, &pyramid, NULL, NULL);
}

/* Sets a tile to the local means of a, or of a * b. */
static void filter_tile(const FloatVifState *s, const PlaneTaps *taps, Tile out, const Pyramid *a,
                        const Pyramid *b, int w, int h)
{
    s->plane_dsp->filter_band(out[0], TILE_STRIDE, a->band, b ? b->band : NULL, taps,
                              w + taps->n - 1);
    for (int y = 0; y < h; y++)
        s->plane_dsp->filter_across(out[y], out[y], taps, w, 1);
}

static FloatVifMoments moments_of(const Stream *stream, int y)
{
    return (FloatVifMoments){stream->x[y], stream->xx[y], stream->y[y], stream->yy[y],
                             stream->xy[y]};
}

static void measure_tile(Stream *stream, int scale, int w, int h)
{
    const FloatVifState *s = stream->state;
    const PlaneTaps *taps = &s->taps[scale];
    const Pyramid *ref = stream->pyramids;
    filter_tile(s, taps, stream->x, ref, NULL, w, h);
    filter_tile(s, taps, stream->xx, ref, ref, w, h);
    int64_t den = 0;
    for (int y = 0; y < h; y++) {
        const FloatVifMoments moments = moments_of(stream, y);
        den += s->dsp->denominator(&moments, w, s->noise);
    }

    for (unsigned d = 0; d < s->setup->n_dist; d++) {
        const Pyramid *dist = ref + 1 + d;
        filter_tile(s, taps, stream->xy, ref, dist, w, h);
        filter_tile(s, taps, stream->y, dist, NULL, w, h);
        filter_tile(s, taps, stream->yy, dist, dist, w, h);
        stream->sums[d].den[scale] += den;
        for (int y = 0; y < h; y++) {
            const FloatVifMoments moments = moments_of(stream, y);
            for (unsigned v = 0; v < s->setup->n_variants; v++) {
                const FloatVifOptions *o = s->setup->options[v];
                stream->sums[d].num[v][scale] +=
                    s->dsp->numerator(&moments, w, s->noise, (float)o->gain_limit);
            }
        }
    }
}

static void measure_band(Stream *stream, int scale, int top, int h)
{
    const FloatVifState *s = stream->state;
    const int radius = s->taps[scale].n / 2, w = stream->pyramids->scale[scale]->w;
    Pyramid *const end = stream->pyramids + 1 + s->setup->n_dist;
    for (Pyramid *p = stream->pyramids; p < end; p++) {
        vmaf_rows_get_many(p->scale[scale], -radius, top - radius, h + 2 * radius, p->band);
        /* The last band's missing rows are filtered too, and ignored. */
        for (int y = h; y < PLANE_BAND; y++)
            p->band[y + 2 * radius] = p->band[0];
    }
    for (int x = 0; x < w; x += TILE) {
        for (Pyramid *p = stream->pyramids; x && p < end; p++) {
            for (int y = 0; y < PLANE_BAND + 2 * radius; y++)
                p->band[y] += TILE;
        }
        measure_tile(stream, scale, VMAF_MIN(w - x, TILE), h);
    }
}

/* Measures the bands that the first `ready` rows of a scale allow. Each band is halved at once,
 * while its rows are still kept. */
static void advance(Stream *stream, int scale, int ready)
{
    const FloatVifState *s = stream->state;
    const int h = stream->pyramids->scale[scale]->h, radius = s->taps[scale].n / 2;
    for (int top; (top = stream->next_row[scale]) < h;) {
        const int bottom = VMAF_MIN(top + PLANE_BAND, h);
        if (VMAF_MIN(bottom + radius, h) > ready)
            return;
        stream->next_row[scale] = bottom;
        if (scale >= s->first_scale)
            measure_band(stream, scale, top, bottom - top);
        if (scale + 1 == FLOAT_VIF_SCALES)
            continue;
        for (unsigned p = 0; p <= s->setup->n_dist; p++) {
            for (int y = top / 2; y < bottom / 2; y++)
                vmaf_rows_get(stream->pyramids[p].scale[scale + 1], y);
        }
        advance(stream, scale + 1, bottom / 2);
    }
}

int vmaf_float_vif_measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    const FloatVifState *s = state;
    Stream *stream = scratch;
    stream->state = s;
    stream->sums = sums;
    memset(stream->next_row, 0, sizeof(stream->next_row));
    uint8_t *memory = (uint8_t *)scratch + stream_size(s);
    for (unsigned p = 0; p <= s->setup->n_dist; p++) {
        const VmafWindow *window = p ? &frame->dist[p - 1] : &frame->ref;
        memory += build_pyramid(s, &stream->pyramids[p], window->at[0], memory);
    }
    advance(stream, 0, stream->pyramids->scale[0]->h);
    return 0;
}
