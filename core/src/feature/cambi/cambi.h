/* What the parts of CAMBI, and its CPU and CUDA forms, share. */

#ifndef VMAF_FEATURE_CAMBI_CAMBI_H
#define VMAF_FEATURE_CAMBI_CAMBI_H

#include "feature/cambi/cambi_math.h"
#include "feature/feature_extractor.h"

enum CambiEotf {
    CAMBI_BT1886,
    CAMBI_PQ,
};

typedef struct CambiOptions {
    double max_val, topk, cambi_topk, tvi_threshold, vis_lum_threshold;
    int eotf, cambi_eotf, high_res_speedup, max_log_contrast, window_size;
    int enc_bitdepth, enc_width, enc_height, src_width, src_height; /* 0 when not set */
    bool full_ref;
    const char *heatmaps_path;
} CambiOptions;

typedef struct CambiScale {
    int w, h;
    size_t n_pooled; /* how many of its worst pixels are averaged */
} CambiScale;

/* How one of the two pictures is analysed. */
typedef struct CambiGeometry {
    int w, h;                 /* after resampling */
    uint16_t *columns, *rows; /* the input's that resampling picks; NULL at the input's size */
    int window;               /* odd */
    int flat_threshold;       /* a flat area has more level pixels than this in 7x7 */
    CambiScale scales[CAMBI_SCALES];
} CambiGeometry;

typedef struct CambiHeatmaps {
    const char *folder;
    int files[CAMBI_SCALES], n_files;
    double gain; /* from a banding value to a sample */
} CambiHeatmaps;

typedef struct CambiState {
    const struct CambiDsp *dsp;
    const VmafSetup *setup;
    bool full_ref, dithered;
    bool halved;             /* scale 0 has every other row and column */
    CambiGeometry dist, ref; /* `ref` is zeroed without full_ref */
    CambiVisibility visibility;
    float *reciprocals; /* of 0 (as 0) to the area of the larger window */
    CambiHeatmaps heatmaps;
} CambiState;

/* The total of each scale's `n_pooled` largest banding values. */
typedef struct CambiSums {
    CambiTotal dist[CAMBI_SCALES], ref[CAMBI_SCALES];
} CambiSums;

void vmaf_cambi_visibility(const CambiOptions *options, CambiVisibility *visibility);

size_t vmaf_cambi_scratch_size(const CambiState *s, const CambiGeometry *geometry);

/* Adds one picture's banding to `totals`. With `heatmaps`, also writes their frame `index`. */
int vmaf_cambi_measure_picture(const CambiState *s, const CambiGeometry *geometry,
                               const VmafPicture *pic, const CambiHeatmaps *heatmaps,
                               unsigned index, void *scratch, CambiTotal totals[CAMBI_SCALES]);

/* The width or height that the name of a scale's file gives. As in libvmaf, it ignores the halving
 * of the speed-up. */
VMAF_INLINE int cambi_heatmap_side(int side, int scale)
{
    return ((side - 1) >> scale) + 1;
}

/* Creates the folder and an empty file for each scale. Close them after a failure too. */
int vmaf_cambi_heatmaps_open(CambiHeatmaps *heatmaps, const char *folder,
                             const CambiGeometry *geometry, const CambiVisibility *visibility);
void vmaf_cambi_heatmaps_close(CambiHeatmaps *heatmaps);

/* Writes a row, counted over all frames, of one scale. Any thread may write any row. */
int vmaf_cambi_heatmaps_write(const CambiHeatmaps *heatmaps, int scale, uint64_t row,
                              const uint16_t *samples, int w);

#endif
