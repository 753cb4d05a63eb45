/* Walks the extractor's own pyramid, and sums each band by cells. */

#include "base/log.h"
#include "feature/vif/vif_map_strip.h"

const VifMapDsp vmaf_vif_map_dsp_c = {measure_strip};

/* The pyramid hands `state` back to measure_band(), which finds the rest behind it. */
typedef struct Mapping {
    VifState state;
    struct Progress *progress;
} Mapping;

typedef struct Progress {
    VifState halving; /* with this, the extractor's kernel only makes the next scale */
    const VifMapDsp *dsp;
    VmafDamageMap *map;
    int top[VIF_SCALES]; /* of the next band */
    VifStrip strip;
} Progress;

/* Sums the cell whose first position is (x, y) of the strip. */
static VifScaleSums sum_cell(const VifState *s, const VifStrip *strip, int x, int y, int w, int h)
{
    VifScaleSums sums = {0};
    for (int row = y; row < y + h; row++)
        vmaf_vif_add_positions(s, &strip->moments[0][row][x], &strip->moments[1][row][x],
                               &strip->moments[2][row][x], w, &sums);
    return sums;
}

static void add_strip(const VifState *s, const VifBand *band, int left, Progress *p)
{
    VmafDamageMap *map = p->map;
    const int side = (int)map->cell_size >> band->scale;
    const int width = VMAF_MIN(band->width - left, VIF_STRIP_COLUMNS);
    for (int y = 0; y < band->n_rows; y += side) {
        size_t cell = (size_t)((p->top[band->scale] + y) / side) * map->columns + left / side;
        for (int x = 0; x < width; x += side, cell++) {
            const VifScaleSums t = sum_cell(s, &p->strip, x, y, VMAF_MIN(side, width - x),
                                            VMAF_MIN(side, band->n_rows - y));
            map->vif_num[band->scale][cell] = vif_numerator(t.kept[0], t.n_flat, t.flat_variance);
            map->vif_den[band->scale][cell] = vif_denominator(t.held, t.n_flat);
        }
    }
}

static void measure_band(const VifState *s, const VifBand *band, void *scratch, VifSums *sums)
{
    Progress *p = ((const Mapping *)s)->progress;
    p->halving.dsp->measure_band(&p->halving, band, scratch, sums);
    for (int left = 0; band->scale >= s->first_scale && left < band->width;
         left += VIF_STRIP_COLUMNS) {
        p->dsp->measure_strip(band, left, &p->strip);
        add_strip(s, band, left, p);
    }
    p->top[band->scale] += band->n_rows;
}

static double loss_of(const VmafDamageMap *map, size_t cell)
{
    double kept = 0;
    int n_scales = 0;
    for (int scale = 0; scale < VIF_SCALES; scale++) {
        if (map->vif_den[scale][cell] > 0) {
            kept += map->vif_num[scale][cell] / map->vif_den[scale][cell];
            n_scales++;
        }
    }
    return n_scales ? 1 - kept / n_scales : NAN;
}

int vmaf_vif_map(const VmafPass *pass, const VmafFrame *frame, void *scratch, VmafDamageMap *map)
{
    const VifState *state = pass->state;
    Progress *progress = calloc(1, sizeof(*progress));
    if (!progress)
        return vmaf_fail_memory();
    progress->halving = *state;
    progress->halving.first_scale = VIF_SCALES;
    progress->dsp = VMAF_DSP_SELECT(vmaf_vif_map_dsp, pass->setup.isa);
    progress->map = map;

    VifDsp dsp = *state->dsp;
    dsp.measure_band = measure_band;
    Mapping mapping = {*state, progress};
    mapping.state.dsp = &dsp;
    const int err = vmaf_vif_measure(&mapping, frame, scratch, &(VifSums){0});
    free(progress);
    for (size_t cell = 0; cell < (size_t)map->columns * map->rows; cell++)
        map->vif_loss[cell] = loss_of(map, cell);
    return err;
}
