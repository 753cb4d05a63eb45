/* The reference kernels. Every row holds int32 values. */

#include "feature/adm/adm_dsp.h"

VMAF_INLINE int32_t *samples(AdmRows rows, int i)
{
    return adm_row(rows, i);
}

VMAF_INLINE int32_t input_sample(const AdmScale *scale, const void *row, int i)
{
    if (scale->index)
        return ((const int32_t *)row)[i];
    const int depth = scale->vertical_shift;
    return (depth > 8 ? ((const uint16_t *)row)[i] : ((const uint8_t *)row)[i]) -
           (1 << (depth - 1));
}

static void transform(const AdmScale *scale, const void *const input[ADM_INPUT_ROWS],
                      int input_begin, AdmRows line, void *approximation, AdmRows bands)
{
    const AdmAxis x = scale->x;
    const AdmSpan support = adm_support(x.live);
    int32_t *low = samples(line, 0), *high = samples(line, 1);
    for (int i = 0; i < adm_length(support); i++) {
        const int column = adm_mirror(support.begin + i, x.input_size) - input_begin;
        int32_t u[ADM_TAPS];
        for (int j = 0; j < ADM_TAPS; j++)
            u[j] = input_sample(scale, input[j], column);
        low[i] = adm_low_pass(u, scale->vertical_shift);
        high[i] = adm_high_pass(u, scale->vertical_shift);
    }

    const int shift = scale->horizontal_shift;
    for (int i = 0; approximation && i < adm_length(x.live); i++)
        ((int32_t *)approximation)[i] = adm_low_pass(&low[2 * (size_t)i], shift);
    for (int i = 0; bands.data && i < adm_length(x.detail); i++) {
        const int first = 2 * (x.detail.begin + i - x.live.begin);
        samples(bands, ADM_H)[i] = adm_low_pass(&high[first], shift);
        samples(bands, ADM_V)[i] = adm_high_pass(&low[first], shift);
        samples(bands, ADM_D)[i] = adm_high_pass(&high[first], shift);
    }
}

static void reference_energy(const AdmScale *scale, AdmRows ref, uint64_t cubes[ADM_BANDS])
{
    const AdmAxis x = scale->x;
    for (int b = 0; b < ADM_BANDS; b++) {
        cubes[b] = 0;
        for (int column = x.region.begin; column < x.region.end; column++)
            cubes[b] += adm_reference_cube(scale, samples(ref, b)[column - x.detail.begin]);
    }
}

static void invert(const AdmScale *scale, AdmRows ref, AdmRows divisors)
{
    for (int b = 0; b < ADM_BANDS; b++) {
        for (int i = 0; i < adm_length(scale->x.detail); i++) {
            const AdmDivisor divisor = adm_divisor(samples(ref, b)[i]);
            samples(divisors, b)[i] = divisor.reciprocal;
            samples(divisors, ADM_BANDS + b)[i] = divisor.exponent;
        }
    }
}

static void restore(const AdmScale *scale, AdmRows ref, AdmRows divisors, AdmRows dist,
                    AdmRows restored)
{
    for (int i = 0; i < adm_length(scale->x.detail); i++) {
        const bool aligned = adm_aligned(samples(ref, ADM_H)[i], samples(ref, ADM_V)[i],
                                         samples(dist, ADM_H)[i], samples(dist, ADM_V)[i]);
        samples(restored, ADM_ALIGNED_ROW)[i] = aligned ? 0 : -1;
        for (int b = 0; b < ADM_BANDS; b++) {
            const AdmDivisor divisor = {samples(divisors, b)[i],
                                        samples(divisors, ADM_BANDS + b)[i]};
            samples(restored, b)[i] = adm_restore(samples(ref, b)[i], divisor, samples(dist, b)[i]);
        }
    }
}

VMAF_INLINE void store_part(const AdmScale *scale, const AdmPartRow *row, int i,
                            const int32_t part[ADM_BANDS])
{
    int32_t around = 0, centre = 0;
    for (int b = 0; b < ADM_BANDS; b++) {
        const AdmMasker masker = adm_masker(scale, b, part[b]);
        around += masker.around;
        centre += masker.centre;
        samples(row->bands, b)[i] = part[b];
    }
    row->around[i] = around;
    row->centre[i] = centre - around;
}

static void weigh(const AdmScale *scale, double gain_limit, AdmRows dist, AdmRows restored,
                  const AdmPartRow parts[ADM_PARTS])
{
    for (int i = 0; i < adm_length(scale->x.detail); i++) {
        int32_t kept[ADM_BANDS], added[ADM_BANDS];
        for (int b = 0; b < ADM_BANDS; b++) {
            const int32_t t = samples(dist, b)[i], r = samples(restored, b)[i];
            kept[b] = samples(restored, ADM_ALIGNED_ROW)[i] < 0 ? r : adm_enhance(r, t, gain_limit);
            added[b] = (int32_t)((int64_t)t - kept[b]);
        }
        store_part(scale, &parts[ADM_RESTORED], i, kept);
        store_part(scale, &parts[ADM_ADDITIVE], i, added);
    }
}

static void masked_energy(const AdmScale *scale, AdmRows part, const AdmMaskerRows *masker,
                          AdmRows line, uint64_t cubes[ADM_BANDS])
{
    (void)line;
    const AdmAxis x = scale->x;
    cubes[ADM_H] = cubes[ADM_V] = cubes[ADM_D] = 0;
    for (int column = x.region.begin; column < x.region.end; column++) {
        const int i = column - x.detail.begin;
        int64_t threshold = masker->centre[i];
        for (int dx = -1; dx <= 1; dx++) {
            for (int j = 0; j < 3; j++)
                threshold += masker->around[j][adm_mirror(column + dx, x.size) - x.detail.begin];
        }
        for (int b = 0; b < ADM_BANDS; b++)
            cubes[b] += adm_masked_cube(scale, b, samples(part, b)[i], threshold);
    }
}

const AdmDsp vmaf_adm_dsp_c = {
    .fine_sample_size = sizeof(int32_t),
    .transform = transform,
    .reference_energy = reference_energy,
    .invert = invert,
    .restore = restore,
    .weigh = weigh,
    .masked_energy = masked_energy,
};
