/* The moments of vif_c.c, exactly, in loops that a compiler vectorises. The scoring kernels cannot
 * serve, as they never have their positions in order. This is compiled for each instruction set. */

#ifndef VMAF_FEATURE_VIF_VIF_MAP_STRIP_H
#define VMAF_FEATURE_VIF_VIF_MAP_STRIP_H

#include "feature/vif/vif_map.h"

/* Of 16-bit values, so the sum fits even when it is then rounded. */
VMAF_INLINE uint32_t filter_at(const uint32_t *centre, ptrdiff_t step, int scale)
{
    uint32_t sum = vif_tap(scale, 0) * centre[0];
#pragma GCC unroll 8
    for (int k = 1; k <= vif_radius(scale); k++)
        sum += vif_tap(scale, k) * (centre[-k * step] + centre[k * step]);
    return sum;
}

VMAF_INLINE uint32_t rounded_at(const uint32_t *centre, ptrdiff_t step, int scale)
{
    return (filter_at(centre, step, scale) + (1 << 15)) >> 16;
}

VMAF_INLINE void load_line(const VifBand *band, const void *row, int first, bool wide,
                           uint32_t *restrict line)
{
    const int shift = 16 - band->depth, radius = vif_radius(band->scale);
    const int begin = VMAF_MAX(-first, 0), end = VMAF_MIN(band->width - first, VIF_STRIP_LINE);
    for (int i = begin; i < end; i++) {
        const uint32_t value =
            wide ? ((const uint16_t *)row)[first + i] : ((const uint8_t *)row)[first + i];
        line[i] = (value << shift) & UINT16_MAX;
    }
    for (int k = 1; begin && k <= radius; k++)
        line[begin - k] = line[begin + k];
    for (int k = 1; k <= radius && end - 1 + k < VIF_STRIP_LINE; k++)
        line[end - 1 + k] = line[end - 1 - k];
}

VMAF_INLINE void find_means(VifStrip *strip, int picture, int n_rows, int scale)
{
    for (int y = 0; y < n_rows; y++) {
        uint32_t line[VIF_STRIP_LINE];
        const uint32_t *column = (const uint32_t *)strip->samples[picture] +
                                 (ptrdiff_t)(VIF_MAX_RADIUS + y) * VIF_STRIP_LINE;
        for (int x = 0; x < VIF_STRIP_LINE; x++)
            line[x] = rounded_at(column + x, VIF_STRIP_LINE, scale);
        for (int x = 0; x < VIF_STRIP_COLUMNS; x++)
            strip->means[picture][y][x] = filter_at(line + VIF_MAX_RADIUS + x, 1, scale);
    }
}

/* A product's two words are filtered apart. The low ones of 8-bit samples are zeros. */
VMAF_INLINE void find_covariances(VifStrip *strip, int p, int q, int moment, int n_rows, bool wide,
                                  int scale)
{
    for (int y = 0; y < VIF_WINDOW_ROWS; y++) {
        for (int x = 0; x < VIF_STRIP_LINE; x++) {
            const uint32_t product = strip->samples[p][y][x] * strip->samples[q][y][x];
            strip->low[y][x] = product & UINT16_MAX;
            strip->high[y][x] = product >> 16;
        }
    }
    for (int y = 0; y < n_rows; y++) {
        const ptrdiff_t at = (ptrdiff_t)(VIF_MAX_RADIUS + y) * VIF_STRIP_LINE;
        uint32_t low[VIF_STRIP_LINE], high[VIF_STRIP_LINE];
        for (int x = 0; x < VIF_STRIP_LINE; x++)
            low[x] = filter_at((const uint32_t *)strip->high + at + x, VIF_STRIP_LINE, scale);
        if (wide) {
            for (int x = 0; x < VIF_STRIP_LINE; x++)
                low[x] += rounded_at((const uint32_t *)strip->low + at + x, VIF_STRIP_LINE, scale);
        }
        for (int x = 0; x < VIF_STRIP_LINE; x++) {
            high[x] = low[x] >> 16;
            low[x] &= UINT16_MAX;
        }
        for (int x = 0; x < VIF_STRIP_COLUMNS; x++) {
            const uint32_t mean_pq = filter_at(high + VIF_MAX_RADIUS + x, 1, scale) +
                                     rounded_at(low + VIF_MAX_RADIUS + x, 1, scale);
            strip->moments[moment][y][x] =
                vif_covariance(mean_pq, strip->means[p][y][x], strip->means[q][y][x]);
        }
    }
}

VMAF_INLINE void find_moments(const VifBand *band, VifStrip *strip, int scale)
{
    for (int picture = 0; picture < 2; picture++)
        find_means(strip, picture, band->n_rows, scale);
#pragma GCC unroll 1
    for (int moment = 0; moment < 3; moment++)
        find_covariances(strip, moment == 1, moment > 0, moment, band->n_rows, band->depth > 8,
                         scale);
}

static void measure_strip(const VifBand *band, int left, VifStrip *strip)
{
    for (int picture = 0; picture < 2; picture++) {
        for (int y = 0; y < VIF_WINDOW_ROWS; y++) {
            const void *row = band->pictures[picture].window[y];
            if (band->depth > 8)
                load_line(band, row, left - VIF_MAX_RADIUS, true, strip->samples[picture][y]);
            else
                load_line(band, row, left - VIF_MAX_RADIUS, false, strip->samples[picture][y]);
        }
    }
    if (band->scale == 0)
        find_moments(band, strip, 0);
    else if (band->scale == 1)
        find_moments(band, strip, 1);
    else if (band->scale == 2)
        find_moments(band, strip, 2);
    else
        find_moments(band, strip, 3);
}

#endif
