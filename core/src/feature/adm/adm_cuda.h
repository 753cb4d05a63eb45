/* The launches of adm.cu. */

#ifndef VMAF_FEATURE_ADM_ADM_CUDA_H
#define VMAF_FEATURE_ADM_ADM_CUDA_H

#include "cuda/plane.h"
#include "feature/adm/adm_math.h"

/* A block computes a tile of wavelet positions, two columns to a thread. It owns all but the
 * outermost ones, which only mask their neighbours. */
enum {
    ADM_TILE_COLUMNS = 32,
    ADM_TILE_ROWS = 16,
    ADM_THREAD_COLUMNS = 2,
    ADM_ROW_THREADS = ADM_TILE_COLUMNS / ADM_THREAD_COLUMNS,
    ADM_OWNED_COLUMNS = ADM_TILE_COLUMNS - 2,
    ADM_OWNED_ROWS = ADM_TILE_ROWS - 2,

    ADM_MAX_GAINS = 4,
    ADM_TOTAL_THREADS = 128,
};

/* A row is rounded as a whole, so tiles add to `cubes`: for each term, a sum for each row of the
 * region. The terms are the reference's bands, then the bands of each part under each gain limit.
 */
VMAF_INLINE int adm_count_terms(int n_gains)
{
    return ADM_BANDS + n_gains * ADM_PARTS * ADM_BANDS;
}

typedef struct AdmTileArgs {
    AdmScale scale;
    VmafCudaPlane input[2];         /* reference, distorted; int32 after scale 0 */
    VmafCudaPlane approximation[2]; /* the next scale's input, or no data */
    int left, top;                  /* of the first tile; `left` is even */
    uint64_t *cubes;
    int n_parts, n_gains; /* no gains when the scale is skipped */
    double gain_limits[ADM_MAX_GAINS];
} AdmTileArgs;

/* Grid x is the term, and y the scale from first_scale on. */
typedef struct AdmTotalArgs {
    AdmScale scales[ADM_SCALES];
    const uint64_t *cubes[ADM_SCALES];
    int first_scale;
    uint64_t (*reference)[ADM_BANDS]; /* the members of AdmSums */
    uint64_t (*masked)[ADM_SCALES][ADM_PARTS][ADM_BANDS];
} AdmTotalArgs;

#endif
