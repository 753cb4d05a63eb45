/* ADM's energies for each cell of a damage map. */

#ifndef VMAF_FEATURE_ADM_ADM_MAP_H
#define VMAF_FEATURE_ADM_ADM_MAP_H

#include "feature/feature_extractor.h"
#include "libvmaf/damage_map.h"

/* Fills the map's zeroed ADM arrays. `pass` is open, for one variant and one distorted picture. */
int vmaf_adm_map(const VmafPass *pass, const VmafFrame *frame, void *scratch, VmafDamageMap *map);

#endif
