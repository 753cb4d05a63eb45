/* The launches of CAMBI's CUDA kernels, in the order that one picture goes through them. A plane of
 * codes has 16-bit samples: a 10-bit code, plus CAMBI_ROUGH outside flat areas. */

#ifndef VMAF_FEATURE_CAMBI_CAMBI_CUDA_H
#define VMAF_FEATURE_CAMBI_CAMBI_CUDA_H

#include "cuda/plane.h"
#include "feature/cambi/cambi_math.h"

enum {
    /* cambi_mark and cambi_filter: a block's warps lie one below the other. */
    CAMBI_BLOCK_WARPS = 4,
    /* The mask reaches its radius either way; smoothing and levelness, one more pixel each. */
    CAMBI_MARK_HALO = 2 * CAMBI_MASK_RADIUS + 2,
    CAMBI_MARK_SIDE = 32 - CAMBI_MARK_HALO, /* of a warp's square */
    CAMBI_FILTER_ROWS = 8,                  /* of a warp's 32 columns */

    CAMBI_TILE_SIDE = 32,
    CAMBI_BAND_CODES = 128,

    CAMBI_DIGIT_BITS = 11,
    CAMBI_DIGITS = 3, /* of a float */
    CAMBI_POOL_THREADS = 256,
    CAMBI_POOL_VALUES = 32 * CAMBI_POOL_THREADS, /* to a block */
};

/* cambi_mark: from luma to the codes of scale 0, before the mode filter. */
typedef struct CambiMarkArgs {
    VmafCudaPlane luma, codes;
    const uint16_t *columns, *rows; /* these and the rest are as in CambiGeometry and CambiState */
    int w, h, flat_threshold, bpc;
    bool dithered, halved;
} CambiMarkArgs;

/* cambi_filter: the mode filter, on every `step`th row and column of `in`. */
typedef struct CambiFilterArgs {
    VmafCudaPlane in, out;
    int step;
} CambiFilterArgs;

/* The search for the smallest of a scale's pooled values, by the digits of its bits. Starts zeroed.
 */
typedef struct CambiSelection {
    uint32_t n_values;
    uint32_t prefix;  /* the digits found so far */
    uint32_t n_above; /* values that start with larger ones */
    uint32_t n_blocks_done;
    uint32_t histogram[1 << CAMBI_DIGIT_BITS];
} CambiSelection;

typedef struct CambiCudaScale {
    VmafCudaPlane codes;
    float *values; /* the banding of the pixels that can have any, in no fixed order */
    uint32_t n_pooled;
    uint32_t first_tile; /* in the order of the scales, then of the rows */
} CambiCudaScale;

/* cambi_banding: a block is one warp. Grid x is a tile, and grid y a band of codes: the block lists
 * the values of the tile's pixels that have a code in that band. */
typedef struct CambiBandingArgs {
    CambiCudaScale scales[CAMBI_SCALES];
    CambiSelection *selections; /* by scale */
    int radius;
    int darkest, band_size; /* where the first band starts; with a step either way, a band has
                               CAMBI_BAND_CODES codes */
    CambiVisibility visibility;
    const float *reciprocals;
} CambiBandingArgs;

/* cambi_pool: finds one digit, from the highest down; with digit 0 it also makes the totals. Grid y
 * is the scale. */
typedef struct CambiPoolArgs {
    CambiCudaScale scales[CAMBI_SCALES];
    CambiSelection *selections;
    CambiTotal *totals;
    int digit;
} CambiPoolArgs;

#endif
