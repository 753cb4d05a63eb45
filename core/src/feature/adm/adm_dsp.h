/* The row kernels of ADM, in the order in which a row meets them.
 *
 * An approximation row starts at the scale's first live column, and every other row at its first
 * detail column. What a row holds is private to a table of kernels: the caller only provides the
 * memory, aligned, with ADM_PADDING spare samples after each row. */

#ifndef VMAF_FEATURE_ADM_ADM_DSP_H
#define VMAF_FEATURE_ADM_ADM_DSP_H

#include "base/cpu.h"
#include "feature/adm/adm_math.h"

enum {
    ADM_INPUT_ROWS = ADM_TAPS + 2, /* at scale 0 the next two follow, to be prefetched */
    ADM_PADDING = 32,
    ADM_LINE_ROWS = 4,                /* each of int32 for the support of the live columns */
    ADM_LINE_PADDING = 128,           /* in place of ADM_PADDING */
    ADM_DIVISOR_ROWS = 2 * ADM_BANDS, /* reciprocals, then exponents */
    ADM_ALIGNED_ROW = ADM_BANDS,      /* follows the restored bands */
    ADM_RESTORED_ROWS = ADM_BANDS + 1,
};

/* A few rows that belong together, such as those of the three bands. */
typedef struct AdmRows {
    uint8_t *data;
    size_t pitch;
} AdmRows;

VMAF_INLINE void *adm_row(AdmRows rows, int i)
{
    return rows.data + (size_t)i * rows.pitch;
}

/* One row of the restored or the additive part. The threshold that it sets for the other part is
 * the sum of `around` over 3 x 3 positions, plus `centre`. */
typedef struct AdmPartRow {
    AdmRows bands;
    int32_t *around, *centre;
} AdmPartRow;

/* The rows that make up the thresholds of one row. */
typedef struct AdmMaskerRows {
    const int32_t *around[3];
    const int32_t *centre;
} AdmMaskerRows;

typedef struct AdmDsp {
    size_t fine_sample_size; /* at scale 0; the other scales have 4 bytes */

    /* Filters four picture or approximation rows. `input_begin` is the column that they start at.
     * The approximation is left out at the last scale, and the bands when their data is NULL. */
    void (*transform)(const AdmScale *scale, const void *const input[ADM_INPUT_ROWS],
                      int input_begin, AdmRows line, void *approximation, AdmRows bands);

    /* Sums adm_reference_cube() over the region's columns. */
    void (*reference_energy)(const AdmScale *scale, AdmRows ref, uint64_t cubes[ADM_BANDS]);

    /* Prepares the division by the reference. */
    void (*invert)(const AdmScale *scale, AdmRows ref, AdmRows divisors);

    /* Finds adm_restore() and adm_aligned(), which no gain limit affects. The aligned row is
     * negative where the test fails. */
    void (*restore)(const AdmScale *scale, AdmRows ref, AdmRows divisors, AdmRows dist,
                    AdmRows restored);

    /* Splits the distorted row under a gain limit, and weighs both parts. */
    void (*weigh)(const AdmScale *scale, double gain_limit, AdmRows dist, AdmRows restored,
                  const AdmPartRow parts[ADM_PARTS]);

    /* Sums adm_masked_cube() over the region's columns. */
    void (*masked_energy)(const AdmScale *scale, AdmRows part, const AdmMaskerRows *masker,
                          AdmRows line, uint64_t cubes[ADM_BANDS]);
} AdmDsp;

VMAF_DSP_DECLARE(AdmDsp, vmaf_adm_dsp);

#endif
