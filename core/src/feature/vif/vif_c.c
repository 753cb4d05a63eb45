/* The C reference of VIF. Every filter runs down the columns into a line, and then along it. */

#include <pthread.h>

#include "feature/vif/vif_dsp.h"

static uint16_t log_table[VIF_LOG_ENTRIES];

static void fill_log_table(void)
{
    for (int i = 0; i < VIF_LOG_ENTRIES; i++)
        log_table[i] = vif_log_entry(i);
}

/* Scaled to 16 bits; any bits above the depth are lost. */
VMAF_INLINE uint32_t sample(const VifBand *band, const VifRows *rows, int x, int y)
{
    const void *row = rows->window[VIF_MAX_RADIUS + y];
    const uint32_t value = band->depth > 8 ? ((const uint16_t *)row)[x] : ((const uint8_t *)row)[x];
    return (uint16_t)(value << (16 - band->depth));
}

/* Row y of p, or with a q of their product, filtered vertically with the taps of `scale`. */
static void filter_columns(const VifBand *band, int scale, const VifRows *p, const VifRows *q,
                           int y, uint32_t *line)
{
    for (int x = 0; x < band->width; x++) {
        uint64_t sum = 0;
        for (int k = -vif_radius(scale); k <= vif_radius(scale); k++) {
            const uint32_t value = sample(band, p, x, y + k) * (q ? sample(band, q, x, y + k) : 1);
            sum += (uint64_t)vif_tap(scale, k) * value;
        }
        line[x] = vif_round(sum);
    }
}

static uint64_t filter_line(const VifBand *band, int scale, const uint32_t *line, int x)
{
    uint64_t sum = 0;
    for (int k = -vif_radius(scale); k <= vif_radius(scale); k++)
        sum += (uint64_t)vif_tap(scale, k) * line[vmaf_mirror(x + k, band->width)];
    return sum;
}

/* The pyramid is filtered with the taps of the scale that it makes. */
static void halve(const VifBand *band, const VifRows *rows, uint32_t *line)
{
    for (int y = 0; y < band->n_rows / 2; y++) {
        filter_columns(band, band->scale + 1, rows, NULL, 2 * y, line);
        for (int x = 0; x < band->width / 2; x++)
            rows->halved[y][x] = vif_round(filter_line(band, band->scale + 1, line, 2 * x));
    }
}

/* One row of a picture's local statistics. */
typedef struct Statistics {
    const VifRows *rows;
    uint32_t *mean;
    int32_t *variance;
} Statistics;

static void find_covariance(const VifBand *band, const Statistics *p, const Statistics *q, int y,
                            uint32_t *line, int32_t *covariance)
{
    filter_columns(band, band->scale, p->rows, q->rows, y, line);
    for (int x = 0; x < band->width; x++) {
        const uint32_t mean_pq = vif_round(filter_line(band, band->scale, line, x));
        covariance[x] = vif_covariance(mean_pq, p->mean[x], q->mean[x]);
    }
}

static void find_statistics(const VifBand *band, const Statistics *p, int y, uint32_t *line)
{
    filter_columns(band, band->scale, p->rows, NULL, y, line);
    for (int x = 0; x < band->width; x++)
        p->mean[x] = (uint32_t)filter_line(band, band->scale, line, x);
    find_covariance(band, p, p, y, line, p->variance);
}

void vmaf_vif_add_positions(const VifState *s, const int32_t *ref_variance,
                            const int32_t *dist_variance, const int32_t *covariance, int count,
                            VifScaleSums *restrict sums)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, fill_log_table);

    for (int x = 0; x < count; x++) {
        const VifMoments m = {ref_variance[x], dist_variance[x], covariance[x]};
        if (vif_is_flat(m)) {
            sums->n_flat++;
            sums->flat_variance += vif_flat_variance(m);
            continue;
        }
        sums->held += vif_information_held(log_table, m);
        for (int i = 0; i < s->n_limits; i++)
            sums->kept[i] += vif_information_kept(log_table, m, s->gain_limits[i]);
    }
}

/* The line, two means, two variances and the covariance. */
static size_t scratch_size(int width, int n_dist)
{
    (void)n_dist;
    return 6 * sizeof(uint32_t) * width;
}

static void measure_band(const VifState *s, const VifBand *band, void *scratch, VifSums *sums)
{
    const ptrdiff_t w = band->width;
    uint32_t *line = scratch;
    int32_t *covariance = (int32_t *)line + 3 * w;
    const Statistics ref = {band->pictures, line + w, covariance + w};
    Statistics dist = {NULL, line + 2 * w, covariance + 2 * w};

    for (int i = 0; band->scale + 1 < VIF_SCALES && i <= s->n_dist; i++)
        halve(band, &band->pictures[i], line);
    if (band->scale < s->first_scale)
        return;

    for (int y = 0; y < band->n_rows; y++) {
        find_statistics(band, &ref, y, line);
        for (int i = 0; i < s->n_dist; i++) {
            dist.rows = &band->pictures[1 + i];
            find_statistics(band, &dist, y, line);
            find_covariance(band, &ref, &dist, y, line, covariance);
            vmaf_vif_add_positions(s, ref.variance, dist.variance, covariance, band->width,
                                   &sums[i].scales[band->scale]);
        }
    }
}

const VifDsp vmaf_vif_dsp_c = {scratch_size, measure_band};
