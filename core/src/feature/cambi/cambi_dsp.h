/* The kernels of CAMBI. But for the picture's own rows, they may read and write up to CAMBI_MARGIN
 * elements before and after an array. */

#ifndef VMAF_FEATURE_CAMBI_CAMBI_DSP_H
#define VMAF_FEATURE_CAMBI_CAMBI_DSP_H

#include "base/cpu.h"
#include "feature/cambi/cambi_math.h"

enum {
    CAMBI_MARGIN = 64,
    CAMBI_BLOCK = 32, /* columns whose counts share a cache line */
    /* A column's state: its top 7 bits say which of the last 7 rows were level, newest lowest, and
     * its low bits count them. */
    CAMBI_NEWEST_LEVEL = 1 << 9,
    CAMBI_LEVEL_COUNT = CAMBI_NEWEST_LEVEL - 1,
};

/* Columns `start` to `end` - 1 of one block of a row are flat, and have one code. */
typedef struct CambiRun {
    uint32_t counts; /* cambi_count_index() of that code and the block's first column */
    uint16_t start, end;
} CambiRun;

/* For each code and column, the flat pixels with that code in the window that *ends* at the column.
 * So a run changes the counts of its own block and of a fixed number after it. The codes of a block
 * lie side by side, and reach the largest step beyond those that show banding, either way. */
typedef struct CambiWindow {
    uint16_t *counts;
    int block_size; /* in counts */
    int w, radius;
    const CambiVisibility *visibility;
    const float *reciprocals;
} CambiWindow;

typedef struct CambiDsp {
    /* cambi_to_10_bits() of samples that are stored as words if `wide`; may work in place. */
    void (*convert)(uint16_t *out, const void *samples, int w, int bpc, bool wide);

    /* The mean of each 2x2 square, rounded down. Reads column w. */
    void (*smooth)(uint16_t *out, const uint16_t *row, const uint16_t *below, int w);

    /* Moves each column's state down to `row`, where a pixel is level if it equals its right and
     * its lower neighbour. Reads column w. May prefetch the w words at `ahead` meanwhile. */
    void (*track_level)(uint16_t *columns, const uint16_t *row, const uint16_t *below, int w,
                        const void *ahead);

    /* Copies a row, marking as rough the pixels whose 7 columns count no more than `threshold`. */
    void (*mark_rough)(uint16_t *out, const uint16_t *row, const uint16_t *columns, int w,
                       int threshold);

    /* Copies the first w even columns; may work in place. */
    void (*halve)(uint16_t *out, const uint16_t *row, int w);

    void (*mode)(uint16_t *out, const uint16_t *before, const uint16_t *centre,
                 const uint16_t *after, int w);

    /* Lists a row's runs, but for codes too bright to be counted, and returns how many. Here and in
     * `banding`, the row has CAMBI_BLOCK rough pixels on either side. */
    int (*find_runs)(CambiRun *runs, const CambiWindow *window, const uint16_t *row);

    /* Adds a row's runs to the counts, or with a `sign` of -1 takes them away. */
    void (*count)(const CambiWindow *window, const CambiRun *runs, int n_runs, int sign);

    /* Sets `map` to the banding of the window's middle row. Lists the values that are not 0 in
     * `listed`, and returns how many. */
    int (*banding)(float *map, float *listed, const CambiWindow *window, const uint16_t *row);

    /* Adds the values above `floor` to `total`, and returns their number. */
    size_t (*add_above)(CambiTotal *total, const float *values, size_t n, float floor);

    /* Keeps only the values between `floor` and `ceiling`, exclusive, and returns their number. */
    size_t (*keep_between)(float *values, size_t n, float floor, float ceiling);
} CambiDsp;

VMAF_DSP_DECLARE(CambiDsp, vmaf_cambi_dsp);

VMAF_INLINE int cambi_count_index(const CambiWindow *window, int code, unsigned x)
{
    return (int)(x / CAMBI_BLOCK * window->block_size + x % CAMBI_BLOCK) + code * CAMBI_BLOCK;
}

/* No brighter code is a step from one that shows banding. */
VMAF_INLINE int cambi_last_counted(const CambiVisibility *visibility)
{
    return visibility->top + visibility->n_steps;
}

#endif
