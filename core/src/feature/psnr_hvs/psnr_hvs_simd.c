/* A group of LANES_16 neighbouring blocks is worked on at once, a block to a lane.
 *
 * Words hold the whole transform up to 12 bits. The DC comes closest to their limit: it is at most
 * 11583 after the columns and 32762 after the rows, roundings included. */

#include <string.h>

#include "feature/psnr_hvs/psnr_hvs_dsp.h"
#include "feature/psnr_hvs/psnr_hvs_vector.h"

enum {
    BLOCKS_PER_LOAD = LANES_16 / HVS_SIDE,
    GROUP_READ = 7 * BLOCKS_PER_LOAD * HVS_STEP + LANES_16, /* samples of a row that are loaded */
};

/* Values wider than a word come in two halves: the low and the high zips of the words. */
typedef struct Group {
    vint at[HVS_AREA];
    vfloat mask[2];
} Group;

VMAF_INLINE vint zip_half(vint a, vint b, int half)
{
    return half ? vzip_hi_16(a, b) : vzip_lo_16(a, b);
}

/* Where a block's value is, among the lanes of both halves. */
VMAF_INLINE int lane_of(int block)
{
    return block / LANES_32 * LANES_32 + block % BLOCKS_PER_LOAD * 4 + block / BLOCKS_PER_LOAD % 4;
}

/* One row of every block: an 8x8 transposition within each 16 bytes. */
VMAF_INLINE void load_row(vint out[HVS_SIDE], const void *row, bool wide)
{
    vint twos[8], fours[8];
#pragma GCC unroll 4
    for (int i = 0; i < 8; i += 2) {
        const vint a = vload_overlapping(row, i * BLOCKS_PER_LOAD * HVS_STEP, wide);
        const vint b = vload_overlapping(row, (i + 1) * BLOCKS_PER_LOAD * HVS_STEP, wide);
        twos[i] = vzip_lo_16(a, b);
        twos[i + 1] = vzip_hi_16(a, b);
    }
#pragma GCC unroll 4
    for (int i = 0; i < 8; i += 2) {
        const int from = i / 4 * 4 + i / 2 % 2;
        fours[i] = vzip_lo_32(twos[from], twos[from + 2]);
        fours[i + 1] = vzip_hi_32(twos[from], twos[from + 2]);
    }
#pragma GCC unroll 4
    for (int i = 0; i < 8; i += 2) {
        out[i] = vzip_lo_64(fours[i / 2], fours[i / 2 + 4]);
        out[i + 1] = vzip_hi_64(fours[i / 2], fours[i / 2 + 4]);
    }
}

/* Eight short runs at once are more than the processor foresees by itself. */
VMAF_INLINE void prefetch(const VmafPicture *pic, unsigned plane, int x, int y)
{
    const uint8_t *row = vmaf_picture_row(pic, plane, VMAF_MIN(y, (int)pic->h[plane] - 1));
    const size_t size = vmaf_sample_size(pic->bpc);
    const size_t end = VMAF_MIN(x + GROUP_READ, (int)pic->w[plane]) * size;
    for (size_t at = x * size; at < end; at += VMAF_ALIGNMENT)
        __builtin_prefetch(row + at, 0, 2);
}

/* Blocks that the plane does not hold whole load as zeros. */
VMAF_INLINE void load_group(Group *group, const VmafPicture *pic, unsigned plane, int x, int y,
                            bool wide)
{
    const size_t size = wide ? 2 : 1;
    const int left = (int)pic->w[plane] - x;
    const uint8_t *rows = (const uint8_t *)vmaf_picture_row(pic, plane, y) + x * size;
    ptrdiff_t stride = pic->stride[plane];
    uint8_t padded[HVS_SIDE][sizeof(uint16_t) * GROUP_READ];
    if (left < GROUP_READ) {
        for (int i = 0; i < HVS_SIDE; i++) {
            memset(padded[i], 0, GROUP_READ * size);
            memcpy(padded[i], rows + i * stride, left * size);
        }
        rows = (const uint8_t *)padded;
        stride = sizeof(padded[0]);
    }
    for (int i = 0; i < HVS_AREA; i += HVS_SIDE) {
        prefetch(pic, plane, x, y + HVS_STEP + i / HVS_SIDE);
        load_row(&group->at[i], rows + i / HVS_SIDE * stride, wide);
    }

    if (hvs_blocks(left) < LANES_16) {
        int16_t whole[LANES_16];
        for (int i = 0; i < LANES_16; i++)
            whole[i] = i % 8 * BLOCKS_PER_LOAD + i / 8 < hvs_blocks(left) ? -1 : 0;
        for (int i = 0; i < HVS_AREA; i++)
            group->at[i] = vand(group->at[i], vload(whole));
    }
}

/* The sums of two quadrants side by side, which fit unsigned words, and their share of `within` in
 * hvs_texture(). That is below 2^31, so it does not matter that its terms wrap. */
VMAF_INLINE void measure_quadrants(const vint *samples, vfloat sums[2][2], vfloat within[2])
{
    vint sum[2] = {vzero(), vzero()}, squares[2][2] = {{vzero(), vzero()}, {vzero(), vzero()}};
#pragma GCC unroll 16
    for (int i = 0; i < HVS_AREA / 2; i += 2) {
        const int side = i / 4 % 2;
        sum[side] = vadd_i16(sum[side], vadd_i16(samples[i], samples[i + 1]));
        for (int half = 0; half < 2; half++) {
            const vint pair = zip_half(samples[i], samples[i + 1], half);
            squares[half][side] = vdot_i16(squares[half][side], pair, pair);
        }
    }
    for (int half = 0; half < 2; half++) {
        vint spread = vshl_i32(vadd_i32(squares[half][0], squares[half][1]), 4);
        for (int side = 0; side < 2; side++) {
            const vint total = zip_half(sum[side], vzero(), half);
            spread = vsub_i32(spread, vmul_i32(total, total));
            sums[half][side] = vi32_to_f32(total);
        }
        within[half] += vi32_to_f32(spread);
    }
}

static void measure_texture(const vint samples[HVS_AREA], vfloat texture[2])
{
    vfloat top[2][2], bottom[2][2], within[2] = {vset_f32(0), vset_f32(0)};
    measure_quadrants(samples, top, within);
    measure_quadrants(samples + HVS_AREA / 2, bottom, within);
    for (int half = 0; half < 2; half++) {
        const vfloat *t = top[half], *b = bottom[half];
        const vfloat across = (t[0] - t[1]) + (b[0] - b[1]), down = (t[0] + t[1]) - (b[0] + b[1]);
        const vfloat diagonal = (t[0] - t[1]) - (b[0] - b[1]);
        const vfloat between = across * across + down * down + diagonal * diagonal;
        texture[half] =
            HVS_VARIANCE_RATIO * within[half] / vmax_f32(4 * within[half] + between, vset_f32(1));
    }
}

#define WORD_HALF(v) vshr_i16(vadd_i16(v, vshr_u16(v, 15)), 1)
#define WORD_MUL(v, factor) vmulround_i16(v, vset_i16(factor))

VMAF_INLINE void dct(vint *v, int step)
{
    HVS_DCT(vint, v, step, vadd_i16, vsub_i16, WORD_HALF, WORD_MUL);
}

VMAF_INLINE void measure_energy(const vint at[HVS_AREA], const HvsWeights *weights,
                                vfloat energy[2])
{
#pragma GCC unroll 7
    for (int p = 1; p < HVS_SIDE; p++) {
        vfloat row[2] = {vset_f32(0), vset_f32(0)};
#pragma GCC unroll 8
        for (int q = 0; q <= p; q++) {
            const vfloat weight = vset_f32(weights->masking[p * HVS_SIDE + q]);
            const vint mirror = q < p ? at[q * HVS_SIDE + p] : vzero();
            for (int half = 0; half < 2; half++) {
                const vint pair = zip_half(at[p * HVS_SIDE + q], mirror, half);
                row[half] = vfma_f32(vi32_to_f32(vmadd_i16(pair, pair)), weight, row[half]);
            }
        }
        energy[0] += row[0];
        energy[1] += row[1];
    }
}

static void analyse(Group *group, const VmafPicture *pic, unsigned plane, int x, int y,
                    const HvsWeights *weights)
{
    vfloat texture[2], energy[2] = {vset_f32(0), vset_f32(0)};
    if (pic->bpc > 8)
        load_group(group, pic, plane, x, y, true);
    else
        load_group(group, pic, plane, x, y, false);
    measure_texture(group->at, texture);
    for (int i = 0; i < HVS_SIDE; i++)
        dct(group->at + i, HVS_SIDE);
    for (int i = 0; i < HVS_AREA; i += HVS_SIDE)
        dct(group->at + i, 1);
    measure_energy(group->at, weights, energy);
    for (int half = 0; half < 2; half++)
        group->mask[half] = vsqrt_f32(energy[half] * texture[half]) / 32;
}

VMAF_INLINE vfloat error_of(const Group *ref, const Group *dist, const HvsWeights *weights, int i,
                            int half)
{
    const vint gap = vsub_i16(vmax_i16(ref->at[i], dist->at[i]), vmin_i16(ref->at[i], dist->at[i]));
    const vfloat excess =
        vfnma_f32(vmax_f32(ref->mask[half], dist->mask[half]), vset_f32(weights->maskable[i]),
                  vi32_to_f32(zip_half(gap, vzero(), half)));
    const vfloat visible = vmax_f32(excess, vset_f32(0)) * weights->csf[i];
    return visible * visible;
}

static float add_in_order(float sum, const Group *ref, const Group *dist, const HvsWeights *weights)
{
    float errors[HVS_AREA][LANES_16];
    for (int i = 0; i < HVS_AREA; i++) {
        vstore_f32(errors[i], error_of(ref, dist, weights, i, 0));
        vstore_f32(errors[i] + LANES_32, error_of(ref, dist, weights, i, 1));
    }
    for (int block = 0; block < LANES_16; block++) {
        for (int i = 0; i < HVS_AREA; i++)
            sum += errors[i][lane_of(block)];
    }
    return sum;
}

/* The same result without the serial chain. Until the sum reaches the next power of two, each term
 * moves it by that term rounded to the sum's spacing, and those steps add exactly in any order.
 * Only a term halfway between two steps depends on what came before. Both cases arise about once
 * for each doubling of the sum. */
static float add_errors(float sum, const Group *ref, const Group *dist, const HvsWeights *weights)
{
    const vfloat start = vset_f32(sum);
    vfloat steps[2] = {vset_f32(0), vset_f32(0)}, lost[2] = {vset_f32(0), vset_f32(0)};
    for (int i = 0; i < HVS_AREA; i++) {
        for (int half = 0; half < 2; half++) {
            const vfloat error = error_of(ref, dist, weights, i, half);
            const vfloat step = (start + error) - start;
            steps[half] += step;
            lost[half] = vmax_f32(lost[half], vabs_f32(error - step));
        }
    }

    const vfloat power = vas_f32(vand(vbits(start), vset_i32(0x7f800000)));
    const vfloat moved = steps[0] + steps[1];
    float end = sum;
    for (int i = 0; i < LANES_32; i++)
        end += moved[i];
    const bool tie = vany_32(veq_f32(vmax_f32(lost[0], lost[1]), power * 0x1p-24F));
    return end == 0 || (end < 2 * power[0] && !tie) ? end : add_in_order(sum, ref, dist, weights);
}

static void add_row(const HvsState *s, const VmafFrame *frame, unsigned plane, int y, HvsSums *sums)
{
    const HvsWeights *weights = &s->weights[plane];
    Group ref, dist;
    for (int x = 0; x + HVS_SIDE <= (int)frame->ref.at[0]->w[plane]; x += LANES_16 * HVS_STEP) {
        analyse(&ref, frame->ref.at[0], plane, x, y, weights);
        for (unsigned d = 0; d < s->n_dist; d++) {
            analyse(&dist, frame->dist[d].at[0], plane, x, y, weights);
            sums[d].error[plane] = add_errors(sums[d].error[plane], &ref, &dist, weights);
        }
    }
}

const HvsDsp SIMD_NAME(vmaf_psnr_hvs_dsp) = {add_row};
