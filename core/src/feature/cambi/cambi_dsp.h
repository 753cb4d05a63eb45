/* The kernels of CAMBI. But for the picture's own rows, they may read up to CAMBI_MARGIN elements
 * before and after an array, and write as many after it. */

#ifndef VMAF_FEATURE_CAMBI_CAMBI_DSP_H
#define VMAF_FEATURE_CAMBI_CAMBI_DSP_H

#include "base/cpu.h"
#include "feature/cambi/cambi_math.h"

enum {
    CAMBI_MARGIN = 64,
    /* A column's state: its top 7 bits say which of the last 7 rows were level, newest lowest, and
     * its low bits count them. */
    CAMBI_NEWEST_LEVEL = 1 << 9,
    CAMBI_LEVEL_COUNT = CAMBI_NEWEST_LEVEL - 1,
};

/* From column `start` to `end` - 1, a row is flat and has one code. */
typedef struct CambiRun {
    uint16_t code, start, end;
} CambiRun;

/* counts[code * stride + x] is the number of flat pixels with that code in the window around column
 * x of the current row. Codes reach the largest step beyond those that show banding, either way. */
typedef struct CambiWindow {
    uint16_t *counts;
    ptrdiff_t stride;
    int w, radius;
    const CambiVisibility *visibility;
    const float *reciprocals;
    uint16_t *lists; /* room for n_steps + 2 rows of `stride` */
} CambiWindow;

typedef struct CambiDsp {
    /* cambi_to_10_bits() of samples that are stored as words if `wide`; may work in place. */
    void (*convert)(uint16_t *out, const void *samples, int w, int bpc, bool wide);

    /* The mean of each 2x2 square, rounded down. Reads column w. */
    void (*smooth)(uint16_t *out, const uint16_t *row, const uint16_t *below, int w);

    /* Moves each column's state down to `row`, where a pixel is level if it equals its right and
     * its lower neighbour. Reads column w. */
    void (*track_level)(uint16_t *columns, const uint16_t *row, const uint16_t *below, int w);

    /* Copies a row, marking as rough the pixels whose 7 columns count no more than `threshold`. */
    void (*mark_rough)(uint16_t *out, const uint16_t *row, const uint16_t *columns, int w,
                       int threshold);

    /* Copies the first w even columns; may work in place. */
    void (*halve)(uint16_t *out, const uint16_t *row, int w);

    void (*mode)(uint16_t *out, const uint16_t *before, const uint16_t *centre,
                 const uint16_t *after, int w);

    /* Lists x << 16 | code for each x from 0 to w where the code differs from that at x - 1, with
     * codes capped at `limit`. Returns how many. */
    int (*find_edges)(uint32_t *edges, const uint16_t *row, int w, int limit);

    /* Adds a row's runs to the counts, or with a `sign` of -1 takes them away. */
    void (*count)(const CambiWindow *window, const CambiRun *runs, int n_runs, int sign);

    /* Lists the banding of each pixel of the runs that cambi_can_band(). Returns how many. */
    int (*banding)(float *out, const CambiWindow *window, const CambiRun *runs, int n_runs);

    /* Adds the values above `floor` to `total`, and returns their number. */
    size_t (*add_above)(CambiTotal *total, const float *values, size_t n, float floor);

    /* Keeps only the values between `floor` and `ceiling`, exclusive, and returns their number. */
    size_t (*keep_between)(float *values, size_t n, float floor, float ceiling);
} CambiDsp;

VMAF_DSP_DECLARE(CambiDsp, vmaf_cambi_dsp);

VMAF_INLINE bool cambi_can_band(const CambiVisibility *visibility, int code)
{
    return code >= visibility->darkest[visibility->n_steps - 1] && code <= visibility->top;
}

#endif
