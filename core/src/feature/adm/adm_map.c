/* Runs the extractor's own stream and kernels, but takes each row's sums of cubes a cell at a time,
 * by narrowing the region that the kernels sum. */

#include "feature/adm/adm_map.h"

#include <math.h>

#include "feature/adm/adm.h"

typedef struct Progress {
    const AdmDsp *dsp;
    VmafDamageMap *map;
    int reference_rows[ADM_SCALES], masked_rows[ADM_SCALES]; /* of the region, done so far */
} Progress;

/* The kernels are handed one of the state's scales, from which they find the rest. */
typedef struct Mapping {
    AdmState state;
    Progress *progress;
} Mapping;

static Progress *progress_of(const AdmScale *scale)
{
    const char *state = (const char *)(scale - scale->index) - offsetof(AdmState, scales);
    return ((const Mapping *)state)->progress;
}

/* A cell's side in a scale's coefficients. */
static int cell_side(const VmafDamageMap *map, const AdmScale *scale)
{
    return (int)map->cell_size >> (scale->index + 1);
}

/* The part of the region in cell number `cell` along an axis; its length may be 0 or less. */
static AdmSpan cell_span(const AdmAxis *axis, int side, int cell)
{
    return (AdmSpan){VMAF_MAX(cell * side, axis->region.begin),
                     VMAF_MIN((cell + 1) * side, axis->region.end)};
}

static void reference_energy(const AdmScale *scale, AdmRows ref, uint64_t cubes[ADM_BANDS])
{
    Progress *p = progress_of(scale);
    const int side = cell_side(p->map, scale), s = scale->index;
    const size_t row = (size_t)((scale->y.region.begin + p->reference_rows[s]++) / side);
    AdmScale narrow = *scale;
    for (int cell = scale->x.region.begin / side; cell * side < scale->x.region.end; cell++) {
        narrow.x.region = cell_span(&scale->x, side, cell);
        p->dsp->reference_energy(&narrow, ref, cubes);
        for (int b = 0; b < ADM_BANDS; b++)
            p->map->adm_reference[s][b][row * p->map->columns + cell] += (double)cubes[b];
    }
}

static void masked_energy(const AdmScale *scale, AdmRows part, const AdmMaskerRows *masker,
                          AdmRows line, uint64_t cubes[ADM_BANDS])
{
    Progress *p = progress_of(scale);
    const int side = cell_side(p->map, scale), s = scale->index;
    const size_t row = (size_t)((scale->y.region.begin + p->masked_rows[s]++) / side);
    const size_t sample_size = s ? sizeof(int32_t) : p->dsp->fine_sample_size;
    AdmScale narrow = *scale;
    for (int cell = scale->x.region.begin / side; cell * side < scale->x.region.end; cell++) {
        const AdmSpan span = narrow.x.region = cell_span(&scale->x, side, cell);
        narrow.x.detail = adm_clip((AdmSpan){span.begin - 1, span.end + 1}, scale->x.size);
        const int skip = narrow.x.detail.begin - scale->x.detail.begin;
        const AdmMaskerRows around = {
            {masker->around[0] + skip, masker->around[1] + skip, masker->around[2] + skip},
            masker->centre + skip};
        p->dsp->masked_energy(&narrow, (AdmRows){part.data + skip * sample_size, part.pitch},
                              &around, line, cubes);
        for (int b = 0; b < ADM_BANDS; b++)
            p->map->adm_restored[s][b][row * p->map->columns + cell] += (double)(int64_t)cubes[b];
    }
}

/* Takes the energies out of fixed point, and weights the reference's as the others already are. */
static void rescale(const AdmScale *scale, VmafDamageMap *map)
{
    for (int b = 0; b < ADM_BANDS; b++) {
        const AdmBandScale *band = &scale->bands[b];
        const double reference =
            ldexp(pow(band->weight, 3), -scale->reference_bits - scale->reference.row);
        const double restored = ldexp(1, -band->masked_bits - band->masked.row);
        for (size_t cell = 0; cell < (size_t)map->columns * map->rows; cell++) {
            map->adm_reference[scale->index][b][cell] *= reference;
            map->adm_restored[scale->index][b][cell] *= restored;
        }
    }
}

/* One less the adm2 of a cell's own coefficients. */
static double loss_of(const AdmState *state, const VmafDamageMap *map, int column, int row)
{
    const AdmOptions *options = state->setup->options[0];
    const size_t cell = (size_t)row * map->columns + column;
    double restored = 0, reference = 0;
    bool measured = false;
    for (int s = state->first_scale; s < ADM_SCALES; s++) {
        const AdmScale *scale = &state->scales[s];
        const int w = adm_length(cell_span(&scale->x, cell_side(map, scale), column));
        const int h = adm_length(cell_span(&scale->y, cell_side(map, scale), row));
        if (w <= 0 || h <= 0)
            continue;
        measured = true;
        const double noise = cbrt(w * h * options->noise_weight);
        for (int b = 0; b < ADM_BANDS; b++) {
            restored += cbrt(map->adm_restored[s][b][cell]) + noise;
            reference += cbrt(map->adm_reference[s][b][cell]) + noise;
        }
    }
    if (!measured)
        return NAN;
    return reference > 0 ? 1 - restored / reference : 0;
}

int vmaf_adm_map(const VmafPass *pass, const VmafFrame *frame, void *scratch, VmafDamageMap *map)
{
    const AdmState *state = pass->state;
    AdmDsp dsp = *state->dsp;
    dsp.reference_energy = reference_energy;
    dsp.masked_energy = masked_energy;
    Mapping mapping = {*state, &(Progress){state->dsp, map}};
    mapping.state.dsp = &dsp;
    mapping.state.n_parts = 1;
    const int err = vmaf_adm_measure(&mapping, frame, scratch, &(AdmSums){0});

    for (int s = 0; s < ADM_SCALES; s++)
        rescale(&state->scales[s], map);
    double *loss = map->adm_loss;
    for (int row = 0; row < (int)map->rows; row++) {
        for (int column = 0; column < (int)map->columns; column++)
            *loss++ = loss_of(state, map, column, row);
    }
    return err;
}
