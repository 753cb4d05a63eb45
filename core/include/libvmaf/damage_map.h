/* Where in a frame VIF and ADM lose information. An addition to the libvmaf 3 interface.
 *
 * A map is not a VMAF score. Models are trained on whole frames, and a region has no VMAF. */

#ifndef LIBVMAF_DAMAGE_MAP_H
#define LIBVMAF_DAMAGE_MAP_H

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

enum {
    VMAF_MAP_SCALES = 4, /* from fine to coarse */
    VMAF_MAP_BANDS = 3,  /* horizontal, vertical and diagonal detail */
};

/* Only the library makes one: later releases add fields. Each array has a value for each cell, row
 * by row from the top left; the last column and row may reach past the picture. */
typedef struct VmafDamageMap {
    unsigned columns, rows;
    unsigned cell_size; /* in luma samples */

    /* The share that a cell loses: 0 for none and 1 for all. It is negative where contrast grew,
     * and NaN where the metric does not look, as in the margins that ADM leaves out. */
    double *vif_loss; /* 1 less the mean over the scales of vif_num / vif_den */
    double *adm_loss; /* 1 less the adm2 of the cell's own coefficients */

    /* The bits of information that the distorted picture keeps, and that the reference holds. Over
     * all cells, they add up to the `vif` extractor's numerator and denominator of that scale. */
    double *vif_num[VMAF_MAP_SCALES], *vif_den[VMAF_MAP_SCALES];

    /* Sums of cubes of weighted wavelet coefficients: what masking leaves of the restored detail,
     * and the reference's. Over all cells, they add up to the energies whose cube roots make the
     * `adm` extractor's numerator and denominator of that scale. */
    double *adm_restored[VMAF_MAP_SCALES][VMAF_MAP_BANDS];
    double *adm_reference[VMAF_MAP_SCALES][VMAF_MAP_BANDS];
} VmafDamageMap;

/* Maps the luma of two host pictures of one format, at least 17x17. The options are those of the
 * `vif` and `adm` extractors, and may be NULL; they and the pictures stay the caller's. `cpumask`
 * is as in VmafConfiguration, and does not change the result. *map is NULL after a failure.
 * Thread-safe. */
VMAF_API int vmaf_damage_map(VmafDamageMap **map, const VmafPicture *ref, const VmafPicture *dist,
                             const VmafFeatureDictionary *vif_options,
                             const VmafFeatureDictionary *adm_options, uint64_t cpumask);

/* Accepts NULL. */
VMAF_API void vmaf_damage_map_free(VmafDamageMap *map);

#ifdef __cplusplus
}
#endif

#endif
