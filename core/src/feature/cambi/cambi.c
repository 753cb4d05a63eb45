/* CAMBI: banding, as visible steps between large flat areas of luma, at five scales. */

#include "feature/cambi/cambi.h"

#include <math.h>

#include "base/log.h"
#include "feature/cambi/cambi_dsp.h"

#define FIELD(name) offsetof(CambiOptions, name)
#define DEFAULT_TOPK 0.6

enum {
    MIN_SIDE = 216 /* of the longer one */
};

static const char *const eotfs[] = {"bt1886", "pq", NULL};

static const VmafOption options[] = {
    {"cambi_eotf", "ceot", "eotf by another name; pq in either one wins", VMAF_OPTION_CHOICE,
     FIELD(cambi_eotf), "bt1886", .choices = eotfs},
    {"cambi_high_res_speedup", "hrs", "halve pictures from this size up: 1080, 1440 or 2160",
     VMAF_OPTION_INT, FIELD(high_res_speedup), "0", 0, 2160},
    {"cambi_max_val", "cmxv", "cap on every score", VMAF_OPTION_DOUBLE, FIELD(max_val), "1000", 0,
     1000, .late = true},
    {"cambi_topk", "ctpk", "topk by another name, used while topk has its default",
     VMAF_OPTION_DOUBLE, FIELD(cambi_topk), "0.6", 0.0001, 1},
    {"cambi_vis_lum_threshold", "vlt", "luminance, in cd/m^2, below which banding is ignored",
     VMAF_OPTION_DOUBLE, FIELD(vis_lum_threshold), "0", 0, 300},
    {"enc_bitdepth", "encbd", "bit depth of the encode, if not the input's", VMAF_OPTION_INT,
     FIELD(enc_bitdepth), "0", 6, 16},
    {"enc_height", "ench", "height of the encode before upscaling", VMAF_OPTION_INT,
     FIELD(enc_height), "0", 150, 7680},
    {"enc_width", "encw", "width of the encode before upscaling", VMAF_OPTION_INT, FIELD(enc_width),
     "0", 180, 7680},
    {"eotf", "eotf", "transfer function of the display", VMAF_OPTION_CHOICE, FIELD(eotf), "bt1886",
     .choices = eotfs},
    {"full_ref", NULL, "also score the reference, and the banding added to it", VMAF_OPTION_BOOL,
     FIELD(full_ref), "false"},
    {"heatmaps_path", NULL, "folder to write a heat map of each scale to", VMAF_OPTION_STRING,
     FIELD(heatmaps_path), .output_folder = true},
    {"max_log_contrast", "mlc", "log2 of the largest step, in 10-bit codes", VMAF_OPTION_INT,
     FIELD(max_log_contrast), "2", 0, 5},
    {"src_height", "srch", "height at which full_ref analyses the reference", VMAF_OPTION_INT,
     FIELD(src_height), "0", 200, 4320},
    {"src_width", "srcw", "width at which full_ref analyses the reference", VMAF_OPTION_INT,
     FIELD(src_width), "0", 320, 7680},
    {"topk", "topk", "fraction of the pixels, the worst, that is averaged", VMAF_OPTION_DOUBLE,
     FIELD(topk), "0.6", 0.0001, 1},
    {"tvi_threshold", "tvit", "smallest relative step of luminance that is visible",
     VMAF_OPTION_DOUBLE, FIELD(tvi_threshold), "0.019", 0.0001, 1},
    {"window_size", "ws", "side of the window at 2160p; it scales with the picture",
     VMAF_OPTION_INT, FIELD(window_size), "65", 15, 127},
    {NULL},
};

enum {
    OUT_CAMBI,
    OUT_SOURCE,
    OUT_FULL_REFERENCE
};

static const VmafOutput outputs[] = {
    {"Cambi_feature_cambi_score", "cambi"},
    {"cambi_source", NULL, VMAF_OUTPUT_UNSUFFIXED | VMAF_OUTPUT_UNLISTED},
    {"cambi_full_reference", NULL, VMAF_OUTPUT_UNSUFFIXED | VMAF_OUTPUT_UNLISTED},
    {NULL},
};

static int check(const void *parsed)
{
    const CambiOptions *o = parsed;
    if (o->heatmaps_path && !o->heatmaps_path[0])
        return vmaf_fail(-EINVAL, "heatmaps_path must name a folder");
    return 0;
}

static bool is_reduced(const CambiOptions *o, const VmafPictureFormat *format)
{
    return o->enc_width && o->enc_height && o->enc_width <= (int)format->w &&
           o->enc_height <= (int)format->h;
}

static CambiGeometry encode_size(const CambiOptions *o, const VmafPictureFormat *format)
{
    return is_reduced(o, format) ? (CambiGeometry){o->enc_width, o->enc_height}
                                 : (CambiGeometry){(int)format->w, (int)format->h};
}

/* A map's name has the size of its scale. Sizes that agree at any scale agree at the last. */
static bool names_clash(const void *a, const void *b, const VmafPictureFormat *format)
{
    const CambiGeometry x = encode_size(a, format), y = encode_size(b, format);
    const int k = CAMBI_SCALES - 1;
    return cambi_heatmap_side(x.w, k) == cambi_heatmap_side(y.w, k) &&
           cambi_heatmap_side(x.h, k) == cambi_heatmap_side(y.h, k);
}

static int choose_sizes(CambiState *s, const CambiOptions *o)
{
    const int w = (int)s->setup->format.w, h = (int)s->setup->format.h;
    const bool reduced = is_reduced(o, &s->setup->format);
    s->dist = encode_size(o, &s->setup->format);
    if (s->dist.w < MIN_SIDE && s->dist.h < MIN_SIDE)
        return vmaf_fail(-EINVAL, "%s of %dx%d is too small; the minimum is %d in width or height",
                         reduced ? "an encode" : "a picture", s->dist.w, s->dist.h, MIN_SIDE);

    const int lines = o->high_res_speedup;
    s->halved = (lines == 1080 || lines == 1440 || lines == 2160) &&
                s->dist.w * s->dist.h >= lines * 16 / 9 * lines;
    if (!o->full_ref)
        return 0;

    s->ref.w = o->src_width && o->src_height ? o->src_width : w;
    s->ref.h = o->src_width && o->src_height ? o->src_height : h;
    if ((s->ref.w - s->dist.w) * (s->ref.h - s->dist.h) < 0)
        return vmaf_fail(-EINVAL,
                         "src_width and src_height, %dx%d, must both be at least or both at most "
                         "the encode's %dx%d",
                         s->ref.w, s->ref.h, s->dist.w, s->dist.h);
    return 0;
}

/* The rounding errors of the running sum decide which samples libvmaf picks. */
static uint16_t *pick_samples(int from, int to)
{
    uint16_t *picks = malloc(to * sizeof(*picks));
    const float ratio = (float)from / (float)to;
    float position = ratio / 2 - 0.5F;
    for (int i = 0; picks && i < to; i++) {
        picks[i] = (uint16_t)fmin(position + 0.5, from - 1);
        position += ratio;
    }
    return picks;
}

/* Completes a geometry that has its size. */
static int plan(const CambiState *s, const CambiOptions *o, CambiGeometry *g)
{
    const int window = o->window_size * (g->w + g->h) / 6000;
    g->window = (s->halved ? (window + 1) / 2 : window) | 1;
    if (g->window > CAMBI_MAX_WINDOW)
        return vmaf_fail(-EINVAL, "at %dx%d, window_size must be at most %d", g->w, g->h,
                         (((CAMBI_MAX_WINDOW << s->halved) + 1) * 6000 - 1) / (g->w + g->h));

    int log_blocks = 0;
    while (1 << log_blocks < (g->w / 64) * (g->h / 64))
        log_blocks++;
    g->flat_threshold = (15 + 3 * log_blocks) / 2;

    const double fraction = o->topk != DEFAULT_TOPK ? o->topk : o->cambi_topk;
    for (int k = 0; k < CAMBI_SCALES; k++) {
        const int w = ((g->w - 1) >> (k + s->halved)) + 1, h = ((g->h - 1) >> (k + s->halved)) + 1;
        g->scales[k] = (CambiScale){w, h, (size_t)fmax(fraction * (w * h), 1)};
    }

    const int w = (int)s->setup->format.w, h = (int)s->setup->format.h;
    if (g->w == w && g->h == h)
        return 0;
    g->columns = pick_samples(w, g->w);
    g->rows = pick_samples(h, g->h);
    return g->columns && g->rows ? 0 : vmaf_fail_memory();
}

/* libvmaf's reciprocals, which end at 65 * 65, were rounded to nine decimal digits on their way to
 * single precision. That moves 42 of them by one bit, and can move a score's sixth decimal. */
static float *tabulate_reciprocals(int last)
{
    float *table = calloc(last + 1, sizeof(*table));
    double unit = 1e8;
    for (int i = 1; table && i <= last; i++) {
        if (unit / i < 1e8)
            unit *= 10;
        table[i] = i <= 65 * 65 ? (float)(rint(unit / i) / unit) : 1 / (float)i;
    }
    return table;
}

static int init(void *state, const VmafSetup *setup, VmafNeeds *needs)
{
    CambiState *s = state;
    const CambiOptions *o = setup->options[0];
    s->dsp = VMAF_DSP_SELECT(vmaf_cambi_dsp, setup->isa);
    s->setup = setup;
    s->full_ref = o->full_ref;
    s->dithered = (o->enc_bitdepth ? o->enc_bitdepth : (int)setup->format.bpc) < 10;
    int err = choose_sizes(s, o);
    if (!err)
        err = plan(s, o, &s->dist);
    if (!err && s->full_ref)
        err = plan(s, o, &s->ref);
    if (err)
        return err;

    vmaf_cambi_visibility(o, &s->visibility);
    const int window = VMAF_MAX(s->dist.window, s->ref.window);
    if (!(s->reciprocals = tabulate_reciprocals(window * window)))
        return vmaf_fail_memory();

    needs->sums_size = sizeof(CambiSums);
    needs->scratch_size = vmaf_cambi_scratch_size(s, &s->dist);
    if (s->full_ref) {
        needs->scratch_size = VMAF_MAX(needs->scratch_size, vmaf_cambi_scratch_size(s, &s->ref));
    } else {
        needs->ref_planes = 0;
        for (unsigned v = 0; v < setup->n_variants; v++)
            needs->outputs[v] = 1U << OUT_CAMBI;
    }

    if (!o->heatmaps_path)
        return 0;
    if (setup->n_dist > 1)
        return vmaf_fail(-EINVAL, "heatmaps_path works with one distorted input, not %u",
                         setup->n_dist);
    return vmaf_cambi_heatmaps_open(&s->heatmaps, o->heatmaps_path, &s->dist, &s->visibility);
}

static void release(void *state)
{
    CambiState *s = state;
    vmaf_cambi_heatmaps_close(&s->heatmaps);
    free(s->reciprocals);
    free(s->dist.columns);
    free(s->dist.rows);
    free(s->ref.columns);
    free(s->ref.rows);
}

static int measure(const void *state, const VmafFrame *frame, void *scratch, void *sums)
{
    const CambiState *s = state;
    CambiSums shared = {0}, *out = sums;
    int err = s->full_ref ? vmaf_cambi_measure_picture(s, &s->ref, frame->ref.at[0], NULL,
                                                       frame->index, scratch, shared.ref)
                          : 0;
    for (unsigned d = 0; d < s->setup->n_dist && !err; d++) {
        out[d] = shared;
        err = vmaf_cambi_measure_picture(s, &s->dist, frame->dist[d].at[0],
                                         s->heatmaps.folder ? &s->heatmaps : NULL, frame->index,
                                         scratch, out[d].dist);
    }
    return err;
}

static double combine_scales(const CambiGeometry *g, const CambiTotal totals[CAMBI_SCALES])
{
    double sum = 0;
    for (int k = 0; k < CAMBI_SCALES; k++) {
        const double total =
            (double)totals[k].whole + (double)totals[k].fraction / (1 << CAMBI_FRACTION_BITS);
        sum += (16 >> k) * (total / (double)g->scales[k].n_pooled);
    }
    return sum / (g->window * g->window);
}

static void score(const void *state, unsigned variant, const void *sums, double *values)
{
    const CambiState *s = state;
    const CambiOptions *o = s->setup->options[variant];
    const CambiSums *totals = sums;
    const double dist = combine_scales(&s->dist, totals->dist);
    const double ref = s->full_ref ? combine_scales(&s->ref, totals->ref) : 0;
    values[OUT_CAMBI] = fmin(dist, o->max_val);
    values[OUT_SOURCE] = fmin(ref, o->max_val);
    values[OUT_FULL_REFERENCE] = fmin(fmax(dist - ref, 0), o->max_val);
}

const VmafExtractor vmaf_cambi_extractor = {
    .name = "cambi",
    .help = "banding in the distorted picture; 0 is none",
    .options = options,
    .options_size = sizeof(CambiOptions),
    .outputs = outputs,
    .state_size = sizeof(CambiState),
    .check = check,
    .names_clash = names_clash,
    .init = init,
    .close = release,
    .measure = measure,
    .score = score,
};
