/* Contrast sensitivity: the weight of a wavelet band under given viewing conditions. A distance is
 * in display heights, and a height in pixels. `diagonal` tells the D band from H and V. */

#ifndef VMAF_FEATURE_ADM_ADM_CSF_H
#define VMAF_FEATURE_ADM_ADM_CSF_H

#include <stdbool.h>

enum AdmCsfMode {
    ADM_CSF_WATSON,
    ADM_CSF_BARTEN,
    ADM_CSF_TABLE_A,
    ADM_CSF_TABLE_B
};

/* Pixels per degree of visual angle. */
float vmaf_adm_resolution(double distance, int height);

/* From Watson's model of the visibility of wavelet quantisation noise. */
float vmaf_adm_csf_watson(float resolution, int scale, bool diagonal);

/* From Barten's model at 100 cd/m^2, times `gain`. */
float vmaf_adm_csf_barten(float resolution, int scale, double gain);

/* From the table of ADM_CSF_TABLE_A or _B. Returns false if it lacks the viewing conditions. */
bool vmaf_adm_csf_table(int mode, double distance, int height, int scale, bool diagonal,
                        float *weight);

/* The conditions that the tables have, in words. */
#define ADM_CSF_TABLE_CONDITIONS "720 at 5, 1080 at 3 or 5, and 2160 at 1.5, 3 or 5"

#endif
