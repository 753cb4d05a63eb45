/* The arithmetic of PSNR-HVS on one block. Also compiled as CUDA C++. */

#ifndef VMAF_FEATURE_PSNR_HVS_PSNR_HVS_MATH_H
#define VMAF_FEATURE_PSNR_HVS_PSNR_HVS_MATH_H

#include <math.h>

#include "base/common.h"

enum {
    HVS_SIDE = 8,
    HVS_AREA = HVS_SIDE * HVS_SIDE,
    HVS_STEP = 7, /* neighbouring blocks share a row or a column */
    HVS_MAX_DEPTH = 12,
};

/* By coefficient, in raster order. */
typedef struct HvsWeights {
    float csf[HVS_AREA];      /* how visible its error is */
    float masking[HVS_AREA];  /* how much its energy adds to the block's mask */
    float maskable[HVS_AREA]; /* how much of its error a mask of 1 hides: none for the DC */
} HvsWeights;

/* The blocks along an axis of `size` samples. */
VMAF_INLINE int hvs_blocks(unsigned size)
{
    return ((int)size - 1) / HVS_STEP;
}

/* A sample beyond the declared depth could overflow the transform. */
VMAF_INLINE int hvs_sample(int stored)
{
    return stored & ((1 << HVS_MAX_DEPTH) - 1);
}

/* The 8-point DCT by lifting, in place on v[0], v[step] ... v[7 * step], for any type with these
 * four operations. HALF rounds toward zero; MUL takes a Q15 factor and rounds to nearest. */
#define HVS_DCT(Type, v, step, ADD, SUB, HALF, MUL)                                      \
    do {                                                                                 \
        const ptrdiff_t n = (step);                                                      \
        Type a = (v)[0], b = (v)[n], c = (v)[2 * n], d = (v)[3 * n];                     \
        Type e = (v)[4 * n], f = (v)[5 * n], g = (v)[6 * n], h = (v)[7 * n];             \
        h = SUB(a, h), a = SUB(a, HALF(h));                                              \
        b = ADD(b, g), g = SUB(g, HALF(b));                                              \
        f = SUB(c, f), c = SUB(c, HALF(f));                                              \
        d = ADD(d, e), e = SUB(HALF(d), e);                                              \
        a = ADD(a, HALF(d)), d = SUB(a, d);                                              \
        c = SUB(HALF(b), c), b = SUB(c, b);                                              \
        a = SUB(a, MUL(b, 13573)), b = ADD(b, MUL(a, 23170)), a = SUB(a, MUL(b, 13573)); \
        d = SUB(d, MUL(c, 21895)), c = ADD(c, MUL(d, 30274)), d = SUB(d, MUL(c, 21895)); \
        f = ADD(f, MUL(g, 19195)), g = ADD(g, MUL(f, 23170)), f = SUB(f, MUL(g, 29956)); \
        e = SUB(HALF(g), e), g = SUB(g, e);                                              \
        f = SUB(HALF(h), f), h = SUB(h, f);                                              \
        e = ADD(e, MUL(h, 3227)), h = SUB(h, MUL(e, 6393)), e = ADD(e, MUL(h, 3227));    \
        g = ADD(g, MUL(f, 9940)), f = SUB(f, MUL(g, 18205)), g = ADD(g, MUL(f, 9940));   \
        (v)[0] = a, (v)[n] = h, (v)[2 * n] = c, (v)[3 * n] = f;                          \
        (v)[4 * n] = b, (v)[5 * n] = g, (v)[6 * n] = d, (v)[7 * n] = e;                  \
    } while (0)

#define HVS_ADD(a, b) ((a) + (b))
#define HVS_SUB(a, b) ((a) - (b))
#define HVS_HALF(a) ((a) / 2)
#define HVS_MUL(a, factor) (((a) * (factor) + 16384) >> 15)

VMAF_INLINE void hvs_dct(int *v, int step)
{
    HVS_DCT(int, v, step, HVS_ADD, HVS_SUB, HVS_HALF, HVS_MUL);
}

/* The ratio of the quadrants' unbiased variances to the block's is this, times
 * within / (4 * within + between). */
#define HVS_VARIANCE_RATIO (63.0F / 15)

/* Near 0 for an edge between flat quadrants, which hides little. */
VMAF_INLINE float hvs_texture(const int samples[HVS_AREA])
{
    int64_t sums[4] = {0}, squares[2] = {0};
    for (int i = 0; i < HVS_AREA; i++) {
        sums[i / 32 * 2 + i / 4 % 2] += samples[i];
        squares[i / 32] += (int64_t)samples[i] * samples[i];
    }
    const float within = (float)(16 * squares[0] - sums[0] * sums[0] - sums[1] * sums[1]) +
                         (float)(16 * squares[1] - sums[2] * sums[2] - sums[3] * sums[3]);
    const float across = (float)(sums[0] - sums[1] + sums[2] - sums[3]);
    const float down = (float)(sums[0] + sums[1] - sums[2] - sums[3]);
    const float diagonal = (float)(sums[0] - sums[1] - sums[2] + sums[3]);
    const float between = across * across + down * down + diagonal * diagonal;
    return HVS_VARIANCE_RATIO * within / fmaxf(4 * within + between, 1);
}

/* The weighted energy of the AC coefficients. Mirror images share a weight. */
VMAF_INLINE float hvs_energy(const int dct[HVS_AREA], const HvsWeights *weights)
{
    float energy = 0;
    for (int p = 1; p < HVS_SIDE; p++) {
        float row = 0;
        for (int q = 0; q <= p; q++) {
            const int64_t x = dct[p * HVS_SIDE + q], mirror = q < p ? dct[q * HVS_SIDE + p] : 0;
            row = fmaf((float)(x * x + mirror * mirror), weights->masking[p * HVS_SIDE + q], row);
        }
        energy += row;
    }
    return energy;
}

/* Turns samples below 2^HVS_MAX_DEPTH into coefficients, and returns the block's mask. */
VMAF_INLINE float hvs_analyse(int block[HVS_AREA], const HvsWeights *weights)
{
    const float texture = hvs_texture(block);
    for (int x = 0; x < HVS_SIDE; x++)
        hvs_dct(block + x, HVS_SIDE);
    for (int i = 0; i < HVS_AREA; i += HVS_SIDE)
        hvs_dct(block + i, 1);
    return sqrtf(hvs_energy(block, weights) * texture) / 32;
}

/* The squared visible error of coefficient i, under the larger mask of the two blocks. */
VMAF_INLINE float hvs_error(int ref, int dist, float mask, const HvsWeights *weights, int i)
{
    const float excess = fmaf(-mask, weights->maskable[i], (float)abs(ref - dist));
    const float visible = VMAF_MAX(excess, 0) * weights->csf[i];
    return visible * visible;
}

#endif
