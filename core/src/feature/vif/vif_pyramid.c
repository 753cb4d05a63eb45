/* Streams a frame down the pyramid. A band is measured as soon as the scale above has written the
 * rows it reads, so each scale below the first is only a short ring of rows. */

#include "feature/vif/vif_dsp.h"

/* A band runs at most half a band after its last row is written, and reads at most
 * VIF_MAX_RADIUS / 2 rows before its first. */
enum {
    RING_ROWS = 2 * VIF_BAND_ROWS
};

typedef struct Pyramid {
    const VifState *state;
    const VmafFrame *frame;
    VifSums *sums;
    void *kernel_scratch;
    VifRows *pictures;
    char *rings[VIF_SCALES]; /* from scale 1 on, RING_ROWS rows for each picture */
    int done[VIF_SCALES];    /* rows measured */
} Pyramid;

static size_t ring_stride(const VifState *s, int scale)
{
    return vmaf_round_up((s->width >> scale) * sizeof(uint16_t), VMAF_ALIGNMENT) + VMAF_ALIGNMENT;
}

/* Scratch holds the kernel's share, the rings of scales 1 and up, and the pictures' VifRows. */
static size_t ring_offset(const VifState *s, int scale)
{
    size_t offset = vmaf_round_up(s->dsp->scratch_size(s->width, s->n_dist), VMAF_ALIGNMENT);
    for (int above = 1; above < scale; above++)
        offset += ring_stride(s, above) * RING_ROWS * (1 + s->n_dist);
    return offset;
}

size_t vmaf_vif_scratch_size(const VifState *state)
{
    return ring_offset(state, VIF_SCALES) + sizeof(VifRows) * (1 + state->n_dist);
}

static void *row_at(const Pyramid *p, int picture, int scale, int y)
{
    if (scale > 0)
        return p->rings[scale] +
               ring_stride(p->state, scale) * (picture * RING_ROWS + y % RING_ROWS);
    const VmafPicture *source = picture ? p->frame->dist[picture - 1].at[0] : p->frame->ref.at[0];
    return (char *)source->data[0] + source->stride[0] * y;
}

static void measure_next_band(Pyramid *p, int scale)
{
    const VifState *s = p->state;
    const int height = s->height >> scale;
    const int radius = vif_radius(scale);
    const int top = p->done[scale];
    const VifBand band = {
        .scale = scale,
        .width = s->width >> scale,
        .n_rows = VMAF_MIN(VIF_BAND_ROWS, height - top),
        .depth = scale ? 16 : s->depth,
        .pictures = p->pictures,
    };
    for (int picture = 0; picture <= s->n_dist; picture++) {
        VifRows *rows = &p->pictures[picture];
        /* Rows that no tap reaches repeat one that exists. */
        for (int i = 0; i < VIF_WINDOW_ROWS; i++) {
            const int y = VMAF_MIN(VMAF_MAX(i - VIF_MAX_RADIUS, -radius), band.n_rows - 1 + radius);
            rows->window[i] = row_at(p, picture, scale, vmaf_mirror(top + y, height));
        }
        for (int y = 0; scale + 1 < VIF_SCALES && y < VIF_BAND_ROWS / 2; y++)
            rows->halved[y] = row_at(p, picture, scale + 1, top / 2 + y);
    }
    s->dsp->measure_band(s, &band, p->kernel_scratch, p->sums);
    p->done[scale] += band.n_rows;
}

static bool next_band_is_ready(const Pyramid *p, int scale)
{
    const int height = p->state->height >> scale;
    const int needed = VMAF_MIN(p->done[scale] + VIF_BAND_ROWS + vif_radius(scale), height);
    return p->done[scale] < height && (scale == 0 || p->done[scale - 1] / 2 >= needed);
}

int vmaf_vif_measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    Pyramid p = {.state = state, .frame = frame, .sums = sums, .kernel_scratch = scratch};
    for (int scale = 1; scale < VIF_SCALES; scale++)
        p.rings[scale] = (char *)scratch + ring_offset(state, scale);
    p.pictures = (VifRows *)((char *)scratch + ring_offset(state, VIF_SCALES));

    /* The smallest scale that can run goes first, which frees its ring for the scale above. */
    for (int scale = 0; scale >= 0;) {
        if (next_band_is_ready(&p, scale)) {
            measure_next_band(&p, scale);
            scale = VIF_SCALES - 1;
        } else {
            scale--;
        }
    }
    return 0;
}
