/* VIF's sums for each cell of a damage map. */

#ifndef VMAF_FEATURE_VIF_VIF_MAP_H
#define VMAF_FEATURE_VIF_VIF_MAP_H

#include "feature/vif/vif_dsp.h"
#include "libvmaf/damage_map.h"

enum {
    VIF_STRIP_LINE = 128,
    VIF_STRIP_COLUMNS = VIF_STRIP_LINE - 2 * VIF_MAX_RADIUS, /* a whole number of cells */
};

/* The moments of some columns of a band, and the room to find them. */
typedef struct VifStrip {
    uint32_t samples[2][VIF_WINDOW_ROWS][VIF_STRIP_LINE];
    uint32_t low[VIF_WINDOW_ROWS][VIF_STRIP_LINE], high[VIF_WINDOW_ROWS][VIF_STRIP_LINE];
    uint32_t means[2][VIF_BAND_ROWS][VIF_STRIP_COLUMNS];
    int32_t moments[3][VIF_BAND_ROWS][VIF_STRIP_COLUMNS]; /* in the order of VifMoments */
} VifStrip;

typedef struct VifMapDsp {
    /* Sets the moments of the band's first pair of pictures, from column `left` on. */
    void (*measure_strip)(const VifBand *band, int left, VifStrip *strip);
} VifMapDsp;

VMAF_DSP_DECLARE(VifMapDsp, vmaf_vif_map_dsp);

/* Fills the map's zeroed VIF arrays. `pass` is open, for one variant and one distorted picture. */
int vmaf_vif_map(const VmafPass *pass, const VmafFrame *frame, void *scratch, VmafDamageMap *map);

#endif
