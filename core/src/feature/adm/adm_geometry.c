#include "feature/adm/adm_geometry.h"

void vmaf_adm_axes(int picture_size, AdmAxis axes[ADM_SCALES])
{
    for (int s = 0; s < ADM_SCALES; s++) {
        AdmAxis *axis = &axes[s];
        axis->input_size = s ? axes[s - 1].size : picture_size;
        axis->size = (axis->input_size + 1) / 2;
        const int margin = VMAF_MAX(axis->size - 5, 0) / 10;
        axis->region = (AdmSpan){margin, axis->size - margin};
        axis->detail = adm_clip((AdmSpan){margin - 1, axis->size - margin + 1}, axis->size);
    }

    /* Twice a scale's margin never exceeds that of the scale before, so what it reads there covers
     * the detail span. */
    axes[ADM_SCALES - 1].live = axes[ADM_SCALES - 1].detail;
    for (int s = ADM_SCALES - 2; s >= 0; s--)
        axes[s].live = adm_clip(adm_support(axes[s + 1].live), axes[s].size);
}
