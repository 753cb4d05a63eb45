/* From a display's transfer function to the steps that are visible on it. */

#include <math.h>

#include "feature/cambi/cambi.h"

enum {
    BLACK = 64,
    WHITE = 940,
    PEAK = 1023,
    N_CODES = WHITE + CAMBI_MAX_STEP + 1,
};

/* In cd/m^2, for the codes from BLACK on. The BT.1886 display spans 0.01 to 300. */
static void fill_luminance(int eotf, double luminance[N_CODES])
{
    const double white = pow(300, 1 / 2.4), black = pow(0.01, 1 / 2.4);
    const double gain = pow(white - black, 2.4), lift = black / (white - black);
    for (int code = BLACK; code < N_CODES; code++) {
        const double signal = (double)(VMAF_MIN(code, WHITE) - BLACK) / (WHITE - BLACK);
        if (eotf == CAMBI_PQ) {
            const double t = pow(signal, 1 / 78.84375);
            luminance[code] = 10000 * pow(fmax(t - 0.8359375, 0) / (18.8515625 - 18.6875 * t),
                                          1 / 0.1593017578125);
        } else {
            luminance[code] = gain * pow(signal + lift, 2.4);
        }
    }
}

static bool is_visible(const double *luminance, int code, int step, double threshold)
{
    return luminance[code + step] - luminance[code] > threshold * luminance[code];
}

static int brightest_code(const double *luminance, int step, double threshold)
{
    if (!is_visible(luminance, BLACK, step, threshold))
        return 0;
    if (!is_visible(luminance, BLACK + 1, step, threshold))
        return BLACK;
    if (is_visible(luminance, WHITE - step - 1, step, threshold) &&
        is_visible(luminance, WHITE - step, step, threshold))
        return PEAK;
    int code = BLACK + 1;
    while (is_visible(luminance, code + 1, step, threshold))
        code++;
    return code;
}

/* The first code that is as bright as `threshold`, or 0 if black is. */
static int dark_limit(const double *luminance, double threshold)
{
    int code = BLACK;
    while (code < WHITE && luminance[code] < threshold)
        code++;
    return code == BLACK ? 0 : code;
}

void vmaf_cambi_visibility(const CambiOptions *options, CambiVisibility *visibility)
{
    static const int last_step_of_weight[] = {0, 1, 2, 3, 5, 7, 11, 15, 22, CAMBI_MAX_STEP};
    double luminance[N_CODES];
    fill_luminance(options->cambi_eotf != CAMBI_BT1886 ? options->cambi_eotf : options->eotf,
                   luminance);
    const int dark = dark_limit(luminance, options->vis_lum_threshold);

    *visibility = (CambiVisibility){.n_steps = 1 << options->max_log_contrast};
    for (int step = 1, weight = 0; step <= visibility->n_steps; step++) {
        weight += step > last_step_of_weight[weight];
        visibility->weight[step - 1] = (float)weight;
        /* libvmaf lowers the limit by the largest step as well, and its scores depend on it. */
        visibility->darkest[step - 1] = dark - step - visibility->n_steps + 1;
        visibility->brightest[step - 1] = brightest_code(luminance, step, options->tvi_threshold);
        visibility->top = VMAF_MAX(visibility->top, visibility->brightest[step - 1]);
    }
}
