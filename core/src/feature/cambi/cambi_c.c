#include "feature/cambi/cambi_dsp.h"

static void convert(uint16_t *out, const void *samples, int w, int bpc, bool wide)
{
    for (int x = 0; x < w; x++) {
        const int sample = wide ? ((const uint16_t *)samples)[x] : ((const uint8_t *)samples)[x];
        out[x] = (uint16_t)cambi_to_10_bits(sample, bpc);
    }
}

static void smooth(uint16_t *out, const uint16_t *row, const uint16_t *below, int w)
{
    for (int x = 0; x < w; x++)
        out[x] = (uint16_t)((row[x] + row[x + 1] + below[x] + below[x + 1]) / 4);
}

static void track_level(uint16_t *columns, const uint16_t *row, const uint16_t *below, int w,
                        const void *ahead)
{
    (void)ahead;
    for (int x = 0; x < w; x++) {
        const int level = (row[x] == row[x + 1]) & (row[x] == below[x]), oldest = columns[x] >> 15;
        const int history = (columns[x] & ~CAMBI_LEVEL_COUNT) * 2 + level * CAMBI_NEWEST_LEVEL;
        columns[x] = (uint16_t)(history + (columns[x] & CAMBI_LEVEL_COUNT) + level - oldest);
    }
}

static void mark_rough(uint16_t *out, const uint16_t *row, const uint16_t *columns, int w,
                       int threshold)
{
    for (int x = 0; x < w; x++) {
        int n_level = 0;
        for (int i = -CAMBI_MASK_RADIUS; i <= CAMBI_MASK_RADIUS; i++)
            n_level += columns[x + i] & CAMBI_LEVEL_COUNT;
        out[x] = row[x] | (n_level > threshold ? 0 : CAMBI_ROUGH);
    }
}

static void halve(uint16_t *out, const uint16_t *row, int w)
{
    for (ptrdiff_t x = 0; x < w; x++)
        out[x] = row[2 * x];
}

static void mode(uint16_t *out, const uint16_t *before, const uint16_t *centre,
                 const uint16_t *after, int w)
{
    for (int x = 0; x < w; x++)
        out[x] = (uint16_t)cambi_mode(before[x], centre[x], after[x]);
}

static int find_runs(CambiRun *runs, const CambiWindow *window, const uint16_t *row)
{
    int n = 0;
    for (int x = 0; x < window->w; x++) {
        const int column = x % CAMBI_BLOCK;
        if (row[x] > cambi_last_counted(window->visibility))
            continue;
        if (!column || row[x] != row[x - 1])
            runs[n++] = (CambiRun){cambi_count_index(window, row[x], x - column), column};
        runs[n - 1].end = column + 1;
    }
    return n;
}

static void count(const CambiWindow *window, const CambiRun *runs, int n_runs, int sign)
{
    const int reach = 2 * window->radius;
    for (const CambiRun *run = runs; run < runs + n_runs; run++) {
        const int start = run->start, end = run->end;
        for (int x = start; x < end + reach; x++)
            window->counts[run->counts + cambi_count_index(window, 0, x)] +=
                sign * (VMAF_MIN(end, x + 1) - VMAF_MAX(start, x - reach));
    }
}

static float pixel_banding(const CambiWindow *window, int code, int x)
{
    const uint16_t *same = window->counts + cambi_count_index(window, code, x + window->radius);
    float worst = 0;
    for (int i = 0; i < window->visibility->n_steps; i++) {
        const int step = (i + 1) * CAMBI_BLOCK;
        const float value = cambi_step_banding(window->visibility, window->reciprocals, i, code,
                                               *same, VMAF_MAX(same[step], same[-step]));
        worst = VMAF_MAX(worst, value);
    }
    return worst;
}

static int banding(float *map, float *listed, const CambiWindow *window, const uint16_t *row)
{
    int n = 0;
    for (int x = 0; x < window->w; x++) {
        map[x] = row[x] <= window->visibility->top ? pixel_banding(window, row[x], x) : 0;
        if (map[x] > 0)
            listed[n++] = map[x];
    }
    return n;
}

static size_t add_above(CambiTotal *total, const float *values, size_t n, float floor)
{
    size_t added = 0;
    for (size_t i = 0; i < n; i++) {
        cambi_total_add(total, values[i], values[i] > floor);
        added += values[i] > floor;
    }
    return added;
}

static size_t keep_between(float *values, size_t n, float floor, float ceiling)
{
    size_t kept = 0;
    for (size_t i = 0; i < n; i++) {
        if (values[i] > floor && values[i] < ceiling)
            values[kept++] = values[i];
    }
    return kept;
}

const CambiDsp vmaf_cambi_dsp_c = {convert,   smooth, track_level, mark_rough, halve,       mode,
                                   find_runs, count,  banding,     add_above,  keep_between};
