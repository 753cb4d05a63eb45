/* The row kernels of float_adm. They may read and write FLOAT_ADM_SLACK floats past a span's end.
 */

#ifndef VMAF_FEATURE_FLOAT_ADM_FLOAT_ADM_DSP_H
#define VMAF_FEATURE_FLOAT_ADM_FLOAT_ADM_DSP_H

#include "base/cpu.h"
#include "feature/float_adm/float_adm_math.h"

enum {
    FLOAT_ADM_SLACK = 48
};

/* One row of each part: the three bands, then their total. */
typedef struct FloatAdmParts {
    float *rows[FLOAT_ADM_PARTS][ADM_BANDS + 1];
} FloatAdmParts;

typedef struct FloatAdmDsp {
    /* The low and the high pass down four rows. */
    void (*down)(float *const out[2], const float *const rows[ADM_TAPS], AdmSpan span);

    /* The same across a row, at every second column. The row has been mirrored at its ends. */
    void (*across)(float *low, float *high, const float *row, AdmSpan span);

    void (*split)(const FloatAdmParts *parts, float *const o[ADM_BANDS], float *const t[ADM_BANDS],
                  const float weights[ADM_BANDS], float gain_limit, AdmSpan span);

    /* From the masker's totals above, in and below the row. */
    void (*threshold)(float *out, const float *const totals[3], AdmSpan span);

    /* Adds the cube of what is left of |weight * row| above the threshold to each column's sum. */
    void (*add_cubes)(float *columns, const float *row, float weight, const float *threshold,
                      AdmSpan span);
} FloatAdmDsp;

VMAF_DSP_DECLARE(FloatAdmDsp, vmaf_float_adm_dsp);

#endif
