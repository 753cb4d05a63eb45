/* Lanes hold different entries of a matrix, so that each entry keeps the order of its sum. */

#include <float.h>
#include <string.h>

#include "feature/plane/plane_vector.h"
#include "feature/speed/speed_dsp.h"

enum {
    BATCH = 64,  /* patches that are centred at a time */
    PADDED = 32, /* room for a patch, and for whole vectors of its last row */
    TILE = 8,    /* rows of the covariance whose sums are in registers together */
};

/* The samples' unit is a power of two, so it can scale the sum as exactly as each term. The last
 * vector overlaps the one before it. */
VMAF_INLINE void filter_columns(float *out, const SpeedRows *rows, const PlaneTaps *taps, int n,
                                bool wide, bool subtract)
{
    const vint middle = vset_i32(1 << (rows->bpc - 1));
    const float unit = plane_sample_unit(rows->bpc);
    for (int next = 0; next < n; next += LANES_32) {
        const int x = VMAF_MIN(next, n - LANES_32), byte = x << wide;
        vfloat sum = vset_f32(0);
        for (int k = 0; k < taps->n; k++) {
            __builtin_prefetch((const uint8_t *)rows->at[k] + byte + rows->ahead, 0, 2);
            if (subtract)
                __builtin_prefetch((const uint8_t *)rows->minus[k] + byte + rows->minus_ahead, 0,
                                   2);
            const vint level = subtract ? vload_samples_32(rows->minus[k], x, wide) : middle;
            sum +=
                taps->at[k] * vi32_to_f32(vsub_i32(vload_samples_32(rows->at[k], x, wide), level));
        }
        vstore_f32(out + x, sum * unit);
    }
}

static void filter_samples(float *out, const SpeedRows *rows, const PlaneTaps *taps, int n)
{
    if (rows->bpc > 8 && rows->subtract)
        filter_columns(out, rows, taps, n, true, true);
    else if (rows->bpc > 8)
        filter_columns(out, rows, taps, n, true, false);
    else if (rows->subtract)
        filter_columns(out, rows, taps, n, false, true);
    else
        filter_columns(out, rows, taps, n, false, false);
}

typedef struct Means {
    float at[SPEED_SIDE][2 * LANES_32];
} Means;

static Means find_means(const float *residual, int w, int across, int down)
{
    Means means = {0};
    for (int column = 0; column < SPEED_SIDE; column += LANES_32) {
        vfloat sums[SPEED_SIDE] = {0};
        for (int y = 0; y < down; y++) {
            for (int x = 0; x < across; x++) {
                for (int row = 0; row < SPEED_SIDE; row++)
                    sums[row] += vload_f32(residual + (y + row) * w + x + column);
            }
        }
        for (int row = 0; row < SPEED_SIDE; row++)
            vstore_f32(means.at[row] + column, sums[row] / (float)(across * down));
    }
    return means;
}

/* Each row overwrites what the one before stored past its end. */
VMAF_INLINE void centre(double *out, const float *patch, int w, const Means *means)
{
    for (int row = 0; row < SPEED_SIDE; row++) {
        for (int x = 0; x < SPEED_SIDE; x += LANES_64) {
            const vfloat samples = vload_f32(patch + row * w + x);
            const vfloat mean = vload_f32(means->at[row] + x);
            vstore_f64(out + row * SPEED_SIDE + x, vf32_lo_to_f64(samples) - vf32_lo_to_f64(mean));
        }
    }
}

/* Adds n patches to one vector, from column b, of the TILE rows from a. Inlined, GCC would keep
 * a sum on the stack. */
__attribute__((noinline)) static void add_tile(double (*sums)[PADDED], double (*patches)[PADDED],
                                               int n, int a, int b)
{
    vdouble tile[TILE];
    for (int i = 0; i < TILE; i++)
        tile[i] = vload_f64(&sums[a + i][b]);
    for (int p = 0; p < n; p++) {
        const vdouble columns = vload_f64(&patches[p][b]);
        for (int i = 0; i < TILE; i++)
            tile[i] += patches[p][a + i] * columns;
    }
    for (int i = 0; i < TILE; i++)
        vstore_f64(&sums[a + i][b], tile[i]);
}

/* Tiles cover what is below the diagonal, which starts at row 1. Vectors cover the diagonal. */
static void add_batch(double (*sums)[PADDED], double *squares, double (*patches)[PADDED], int n)
{
    for (int a = 1; a < SPEED_AREA; a += TILE) {
        for (int b = 0; b < a + TILE - 1; b += LANES_64)
            add_tile(sums, patches, n, a, b);
    }
    for (int p = 0; p < n; p++) {
        for (int a = 0; a < SPEED_AREA; a += LANES_64) {
            const vdouble values = vload_f64(&patches[p][a]);
            vstore_f64(squares + a, vload_f64(squares + a) + values * values);
        }
    }
}

static void covariance(const float *residual, int w, int h, SpeedMatrix *out)
{
    const int across = w - SPEED_SIDE + 1, down = h - SPEED_SIDE + 1;
    const Means means = find_means(residual, w, across, down);
    _Alignas(VMAF_ALIGNMENT) double sums[SPEED_AREA][PADDED] = {{0}}, squares[PADDED] = {0},
                                    patches[BATCH][PADDED] = {{0}};
    for (int y = 0; y < down; y++) {
        for (int x = 0; x < across; x += BATCH) {
            const int n = VMAF_MIN(across - x, BATCH);
            for (int p = 0; p < n; p++)
                centre(patches[p], residual + y * w + x + p, w, &means);
            add_batch(sums, squares, patches, n);
        }
    }
    *out = (SpeedMatrix){0};
    for (int a = 0; a < SPEED_AREA; a++) {
        sums[a][a] = squares[a];
        for (int b = 0; b <= a; b++)
            out->at[a][b] = out->at[b][a] = (float)(sums[a][b] / (across * down));
    }
}

/* Makes SPEED_SIDE rows at a time, and drops those above `first`. */
static void multiply(const SpeedMatrix *a, SpeedMatrix *b, int first)
{
    for (int j = 0; j < SPEED_COLUMNS; j += LANES_32) {
        vfloat product[SPEED_AREA];
        for (int top = first - first % SPEED_SIDE; top < SPEED_AREA; top += SPEED_SIDE) {
            vfloat sums[SPEED_SIDE] = {0};
            for (int k = first; k < SPEED_AREA; k++) {
                for (int i = 0; i < SPEED_SIDE; i++)
                    sums[i] += a->at[top + i][k] * vload_f32(&b->at[k][j]);
            }
            for (int i = 0; i < SPEED_SIDE; i++)
                product[top + i] = sums[i];
        }
        for (int i = first; i < SPEED_AREA; i++)
            vstore_f32(&b->at[i][j], product[i]);
    }
}

/* speed_entropy(mantissa * 2^exponent) to within 1e-13, for a mantissa from 0.7 to 1.42. The series
 * is that of the inverse hyperbolic tangent. */
VMAF_INLINE vdouble estimate_entropy(vdouble mantissa, vdouble exponent)
{
    const vdouble s = (mantissa - 1.0) / (mantissa + 1.0), square = s * s;
    vdouble series = vset_f64(2 / M_LN2 / 17);
    for (int power = 15; power > 0; power -= 2)
        series = vfma_f64(series, square, vset_f64(2 / M_LN2 / power));
    return vfma_f64(series, s, exponent + speed_entropy(1));
}

/* Adds the entropy of `variance` to `sum`. Returns the lanes where the C library's logarithm could
 * round otherwise, which is about one in a million, and those with no ordinary logarithm. */
VMAF_INLINE vmask32 add_entropy(vfloat *sum, vfloat variance)
{
    const double margin = 1e-11; /* also covers the rounding of sums up to 25 * 133 */
    const vint exponent =
        vshr_i32(vsub_i32(vbits(variance), vbits(vset_f32((float)M_SQRT1_2))), 23);
    const vfloat mantissa = vas_f32(vsub_i32(vbits(variance), vshl_i32(exponent, 23)));
    const vdouble low =
        vf32_lo_to_f64(*sum) + estimate_entropy(vf32_lo_to_f64(mantissa), vi32_lo_to_f64(exponent));
    const vdouble high =
        vf32_hi_to_f64(*sum) + estimate_entropy(vf32_hi_to_f64(mantissa), vi32_hi_to_f64(exponent));
    *sum = vf64_to_f32(low - margin, high - margin);
    const vmask32 ordinary =
        vmask_and(vge_f32(variance, vset_f32(FLT_MIN)), vge_f32(vset_f32(FLT_MAX), variance));
    return ~vmask_and(ordinary, veq_f32(*sum, vf64_to_f32(low + margin, high + margin)));
}

static void entropies(float *out, const float *scales, const float *eigenvalues, float noise)
{
    vfloat sums[SPEED_COLUMNS / LANES_32] = {0};
    for (int k = 0; k < SPEED_AREA; k++) {
        for (size_t i = 0; i < VMAF_COUNT(sums); i++) {
            const vfloat variance = eigenvalues[k] * vload_f32(scales + i * LANES_32) + noise;
            if (vany_32(add_entropy(&sums[i], variance))) {
                vmaf_speed_dsp_c.entropies(out, scales, eigenvalues, noise);
                return;
            }
        }
    }
    memcpy(out, sums, sizeof(sums));
}

const SpeedDsp SIMD_NAME(vmaf_speed_dsp) = {filter_samples, covariance, multiply, entropies};
