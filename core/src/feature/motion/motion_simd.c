/* Each row is filtered vertically into 17-bit signed values, which are too wide for a word
 * multiply, so a line holds them as two words, u = 256 * high + low. The horizontal pass filters
 * both. */

#include "feature/motion/motion_dsp.h"
#include "feature/motion/motion_math.h"
#include "feature/simd/simd.h"

typedef enum Depth {
    BYTES,
    NARROW_WORDS, /* up to 14 bits, so that the sum of two differences fits a signed word */
    WIDE_WORDS,
} Depth;

typedef struct Rows {
    const void *earlier[5], *later[5];
} Rows;

typedef struct Line {
    int16_t *high, *low;
} Line;

VMAF_INLINE vint load(const void *row, int x, int count, Depth depth)
{
    return count == LANES_16 ? vload_samples(row, x, depth != BYTES)
                             : vload_samples_part(row, x, depth != BYTES, count);
}

/* Filters five vectors of differences; `u` gets the halves that a zip makes. The centre is paired
 * with a constant whose product with its tap is the rounding. */
VMAF_INLINE void filter_narrow(const vint v[5], int shift, vint u[2])
{
    const vint outer = vadd_i16(v[0], v[4]), inner = vadd_i16(v[1], v[3]), one = vset_i16(1);
    const vint sides = vset_pair(MOTION_TAP_OUTER, MOTION_TAP_INNER);
    const vint centre = vset_pair(MOTION_TAP_CENTRE, 1 << (shift - 1));
    u[0] = vshr_i32(
        vdot_i16(vmadd_i16(vzip_lo_16(outer, inner), sides), vzip_lo_16(v[2], one), centre), shift);
    u[1] = vshr_i32(
        vdot_i16(vmadd_i16(vzip_hi_16(outer, inner), sides), vzip_hi_16(v[2], one), centre), shift);
}

/* The unrounded filter of unsigned words, which fits an unsigned 32-bit lane. Flipping a word's top
 * bit makes it signed and takes 2^31 from the sum, which the initial value gives back. */
VMAF_INLINE void filter_unsigned(const vint v[5], vint sum[2])
{
    static const int taps[6] = {MOTION_TAP_OUTER, MOTION_TAP_INNER, MOTION_TAP_CENTRE,
                                MOTION_TAP_INNER, MOTION_TAP_OUTER, 0};
    sum[0] = sum[1] = vset_i32(INT32_MIN);
    for (int k = 0; k < 5; k += 2) {
        const vint a = vxor(v[k], vset_i16(INT16_MIN)),
                   b = vxor(v[VMAF_MIN(k + 1, 4)], vset_i16(INT16_MIN));
        sum[0] = vdot_i16(sum[0], vzip_lo_16(a, b), vset_pair(taps[k], taps[k + 1]));
        sum[1] = vdot_i16(sum[1], vzip_hi_16(a, b), vset_pair(taps[k], taps[k + 1]));
    }
}

/* The difference of two filtered pictures needs 33 bits, so its upper and lower halves go apart. */
VMAF_INLINE void filter_wide(const vint earlier[5], const vint later[5], int shift, vint u[2])
{
    vint a[2], b[2];
    filter_unsigned(earlier, a);
    filter_unsigned(later, b);
    for (int i = 0; i < 2; i++) {
        const vint mask = vset_i32(0xffff);
        const vint upper = vsub_i32(vshr_u32(a[i], 16), vshr_u32(b[i], 16));
        const vint lower =
            vadd_i32(vsub_i32(vand(a[i], mask), vand(b[i], mask)), vset_i32(1 << (shift - 1)));
        u[i] = vadd_i32(vshl_i32(upper, 16 - shift), vshr_i32(lower, shift));
    }
}

VMAF_INLINE void vertical(const Rows *rows, int x, int count, Depth depth, int shift, Line line)
{
    vint earlier[5], later[5], difference[5], u[2];
    for (int k = 0; k < 5; k++) {
        earlier[k] = load(rows->earlier[k], x, count, depth);
        later[k] = load(rows->later[k], x, count, depth);
        difference[k] = vsub_i16(earlier[k], later[k]);
    }
    if (depth == WIDE_WORDS)
        filter_wide(earlier, later, shift, u);
    else
        filter_narrow(difference, shift, u);
    const vint byte = vset_i32(0xff);
    vstore(line.high + x, vpack_i32_to_i16(vshr_i32(u[0], 8), vshr_i32(u[1], 8)));
    vstore(line.low + x, vpack_i32_to_i16(vand(u[0], byte), vand(u[1], byte)));
}

/* Adds the filter of the words around `centre` to the sums of the even and of the odd columns. */
VMAF_INLINE void filter_words(const int16_t *centre, vint *even, vint *odd)
{
    const vint left = vload(centre - 2), middle = vload(centre), right = vload(centre + 2);
    *even = vdot_i16(*even, left, vset_pair(MOTION_TAP_OUTER, MOTION_TAP_INNER));
    *even = vdot_i16(*even, middle, vset_pair(MOTION_TAP_CENTRE, MOTION_TAP_INNER));
    *even = vdot_i16(*even, right, vset_pair(MOTION_TAP_OUTER, 0));
    *odd = vdot_i16(*odd, left, vset_pair(0, MOTION_TAP_OUTER));
    *odd = vdot_i16(*odd, middle, vset_pair(MOTION_TAP_INNER, MOTION_TAP_CENTRE));
    *odd = vdot_i16(*odd, right, vset_pair(MOTION_TAP_INNER, MOTION_TAP_OUTER));
}

/* (256 * H + L + 2^15) >> 16 equals (H + ((L + 2^15) >> 8)) >> 8, and both sums fit 26 bits. */
VMAF_INLINE vint horizontal(Line line, int x, int count)
{
    vint even = vset_i32(1 << 15), odd = even;
    filter_words(line.low + x, &even, &odd);
    even = vshr_i32(even, 8);
    odd = vshr_i32(odd, 8);
    filter_words(line.high + x, &even, &odd);
    even = vabs_i32(vshr_i32(even, 8));
    odd = vabs_i32(vshr_i32(odd, 8));
    if (count == LANES_16)
        return vadd_i32(even, odd);
    return vadd_i32(vkeep_32(vfirst_32((count + 1) / 2), even),
                    vkeep_32(vfirst_32(count / 2), odd));
}

VMAF_INLINE void mirror_ends(int16_t *words, int w)
{
    for (int k = 1; k <= MOTION_RADIUS; k++) {
        words[-k] = words[k];
        words[w - 1 + k] = words[w - 1 - k];
    }
}

VMAF_INLINE uint64_t plane_sad(const VmafPicture *earlier, const VmafPicture *later, void *scratch,
                               Depth depth)
{
    const int w = (int)later->w[0], h = (int)later->h[0], whole = w - w % LANES_16;
    const int shift = depth == BYTES ? 8 : (int)later->bpc;
    int16_t *words = (int16_t *)scratch + VMAF_ALIGNMENT;
    const Line line = {words, words + motion_scratch_size(w) / 4};
    vint total = vzero();
    for (int y = 0; y < h; y++) {
        Rows rows;
        for (int k = 0; k < 5; k++) {
            rows.earlier[k] = vmaf_picture_row(earlier, 0, vmaf_mirror(y + k - MOTION_RADIUS, h));
            rows.later[k] = vmaf_picture_row(later, 0, vmaf_mirror(y + k - MOTION_RADIUS, h));
        }
        for (int x = 0; x < whole; x += LANES_16)
            vertical(&rows, x, LANES_16, depth, shift, line);
        if (whole < w)
            vertical(&rows, whole, w - whole, depth, shift, line);
        mirror_ends(line.high, w);
        mirror_ends(line.low, w);

        vint row = whole < w ? horizontal(line, whole, w - whole) : vzero();
        for (int x = 0; x < whole; x += LANES_16)
            row = vadd_i32(row, horizontal(line, x, LANES_16));
        total = vaccumulate_u32(total, row);
    }
    return vsum_u64(total);
}

static uint64_t sad(const VmafPicture *earlier, const VmafPicture *later, void *scratch)
{
    if (later->bpc == 8)
        return plane_sad(earlier, later, scratch, BYTES);
    return later->bpc <= 14 ? plane_sad(earlier, later, scratch, NARROW_WORDS)
                            : plane_sad(earlier, later, scratch, WIDE_WORDS);
}

const MotionDsp SIMD_NAME(vmaf_motion_dsp) = {sad};
