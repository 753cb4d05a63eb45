/* The constants of each scale: weights from the options, shifts from the format. */

#include "base/log.h"
#include "feature/adm/adm.h"
#include "feature/adm/adm_csf.h"

/* The default viewing distance in pixels: three heights of a 1080p display. */
enum {
    NEAREST_VIEW = 3240
};

static int find_weight(const AdmOptions *o, int scale, bool diagonal, float *weight)
{
    const float resolution = vmaf_adm_resolution(o->view_distance, o->display_height);
    if (o->csf_mode == ADM_CSF_WATSON)
        *weight = vmaf_adm_csf_watson(resolution, scale, diagonal);
    else if (o->csf_mode == ADM_CSF_BARTEN)
        *weight =
            vmaf_adm_csf_barten(resolution, scale, diagonal ? o->csf_diag_scale : o->csf_scale);
    else if (!vmaf_adm_csf_table(o->csf_mode, o->view_distance, o->display_height, scale, diagonal,
                                 weight))
        return vmaf_fail(-EINVAL,
                         "adm_csf_mode %d has no weights for adm_ref_display_height %d at "
                         "adm_norm_view_dist %g; it has " ADM_CSF_TABLE_CONDITIONS,
                         o->csf_mode, o->display_height, o->view_distance);
    return 0;
}

static int set_weight(AdmBandScale *band, const AdmOptions *o, int scale, bool diagonal)
{
    const int err = find_weight(o, scale, diagonal, &band->weight);
    if (err)
        return err;

    const double one = scale ? 0x1p32 : diagonal ? 0x1p23 : 0x1p21;
    const double limit = (scale ? 0x1p32 : 0x1p16) / one;
    if (band->weight >= limit)
        return vmaf_fail(
            -EINVAL, "%s is too large: it gives scale %d a weight of %g, which must be below %g",
            diagonal ? "adm_csf_diag_scale" : "adm_csf_scale", scale, band->weight, limit);
    band->fixed_weight = (uint32_t)(band->weight * one);
    return 0;
}

int vmaf_adm_set_weights(AdmScale scales[ADM_SCALES], const AdmOptions *options)
{
    const double view = options->view_distance * options->display_height;
    if (view < NEAREST_VIEW)
        return vmaf_fail(-EINVAL,
                         "adm_norm_view_dist times adm_ref_display_height is %g; the least is %d",
                         view, NEAREST_VIEW);

    for (int s = 0; s < ADM_SCALES; s++) {
        for (int b = 0; b < ADM_BANDS; b++) {
            const int err = set_weight(&scales[s].bands[b], options, s, b == ADM_D);
            if (err)
                return err;
        }
    }

    /* For the default view libvmaf has constants, which differ a little from its formula. */
    if (options->csf_mode == ADM_CSF_WATSON && view - NEAREST_VIEW < 1e-8) {
        for (int b = 0; b < ADM_BANDS; b++)
            scales[0].bands[b].fixed_weight = b == ADM_D ? 49417 : 36453;
    }
    return 0;
}

static int ceil_log2(int n)
{
    return n > 1 ? 32 - __builtin_clz((unsigned)n - 1) : 0;
}

static void set_masked_shifts(AdmScale *scale, int b)
{
    typedef struct Formats {
        int threshold_shift, square_shift, spare_bits, cube_bits;
    } Formats;
    static const Formats fine_diagonal = {12, 30, 3, 57};
    static const Formats by_scale[ADM_SCALES] = {
        {10, 29, 4, 52}, {0, 30, 0, 45}, {0, 30, 0, 39}, {0, 30, 0, 36}};

    const Formats *f = !scale->index && b == ADM_D ? &fine_diagonal : &by_scale[scale->index];
    AdmBandScale *band = &scale->bands[b];
    band->threshold_shift = f->threshold_shift;
    band->masked = (AdmCubeShifts){
        .square = f->square_shift,
        .cube = ceil_log2(scale->x.size) - f->spare_bits,
        .row = ceil_log2(scale->y.size),
    };
    band->masked_bits = f->cube_bits - band->masked.cube - band->masked.row;
}

static void set_reference_shifts(AdmScale *scale)
{
    static const int square_shift[ADM_SCALES] = {0, 31, 30, 31};
    static const int cube_bits[ADM_SCALES] = {18, 32, 27, 23};

    const int s = scale->index, w = adm_length(scale->x.region), h = adm_length(scale->y.region);
    scale->reference = (AdmCubeShifts){
        .square = square_shift[s],
        .cube = s ? ceil_log2(w) : 0,
        .row = s ? ceil_log2(h) : VMAF_MAX(ceil_log2(w * h) - 20, 0),
    };
    scale->reference_bits = cube_bits[s] - scale->reference.cube - scale->reference.row;
}

void vmaf_adm_set_format(AdmScale scales[ADM_SCALES], const VmafPictureFormat *format)
{
    const int vertical_shift[ADM_SCALES] = {(int)format->bpc, 0, 16, 16};
    const int horizontal_shift[ADM_SCALES] = {16, 15, 16, 15};
    AdmAxis x[ADM_SCALES], y[ADM_SCALES];
    vmaf_adm_axes((int)format->w, x);
    vmaf_adm_axes((int)format->h, y);

    for (int s = 0; s < ADM_SCALES; s++) {
        AdmScale *scale = &scales[s];
        scale->index = s;
        scale->x = x[s];
        scale->y = y[s];
        scale->vertical_shift = vertical_shift[s];
        scale->horizontal_shift = horizontal_shift[s];
        for (int b = 0; b < ADM_BANDS; b++)
            set_masked_shifts(scale, b);
        set_reference_shifts(scale);
    }
}
