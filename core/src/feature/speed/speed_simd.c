/* Lanes hold different entries of a matrix, so that each entry keeps the order of its sum. */

#include "feature/simd/simd.h"
#include "feature/speed/speed_dsp.h"

enum {
    BATCH = 64,  /* patches that are centred at a time */
    PADDED = 32, /* room for a patch, and for whole vectors of its last row */
    TILE = 8,    /* rows of the covariance whose sums are in registers together */
};

typedef struct Means {
    float at[SPEED_SIDE][LANES_32];
} Means;

static Means find_means(const float *residual, int w, int across, int down)
{
    vfloat sums[SPEED_SIDE] = {0};
    for (int y = 0; y < down; y++) {
        for (int x = 0; x < across; x++) {
            for (int row = 0; row < SPEED_SIDE; row++)
                sums[row] += vload_f32(residual + (y + row) * w + x);
        }
    }
    Means means;
    for (int row = 0; row < SPEED_SIDE; row++)
        vstore_f32(means.at[row], sums[row] / (float)(across * down));
    return means;
}

/* Each row overwrites what the one before stored past its end. */
VMAF_INLINE void centre(double *out, const float *patch, int w, const Means *means)
{
    for (int row = 0; row < SPEED_SIDE; row++) {
        for (int x = 0; x < SPEED_SIDE; x += LANES_64) {
            const vfloat samples = vload_f32(patch + row * w + x);
            const vfloat mean = vload_f32(means->at[row]);
            vstore_f64(out + row * SPEED_SIDE + x,
                       vf32_lo_to_f64(samples) - (x ? vf32_hi_to_f64(mean) : vf32_lo_to_f64(mean)));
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

const SpeedDsp SIMD_NAME(vmaf_speed_dsp) = {covariance, multiply};
