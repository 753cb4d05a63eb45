/* Motion on x86, two rows at a time. The differences of two rows share each 32-bit lane, so that
 * one multiplication applies two taps down the columns; the two such pairs above wait in scratch.
 * What comes down has 17 bits, too many for a word multiply, and is filtered along as two words. */

#include "feature/motion/motion_dsp.h"
#include "feature/motion/motion_math.h"
#include "feature/simd/word_pairs.h"

typedef enum Depth {
    BYTES,
    NARROW_WORDS, /* up to 15 bits, so that a difference fits a signed word */
    WIDE_WORDS,
} Depth;

/* 32-bit values of LANES_16 columns, or of two rows. */
typedef struct Split {
    vint even, odd;
} Split;

/* Two rows of LANES_16 columns: their differences, or for wide words each picture's own. */
typedef struct Pairs {
    Split of[2];
} Pairs;

/* A row that has been filtered down, as high * 2^low_bits + low. */
typedef struct Line {
    vint high, low;
} Line;

/* The walk along two rows. */
typedef struct Walk {
    Depth depth; /* known at compile time */
    int bpc, low_bits, width;
    const void *earlier[2], *later[2]; /* the last two rows that the taps reach */
    const char *next[4];               /* those of the next walk */
    Split *above, *middle;
    Line before[2]; /* of the previous columns */
    vint totals[2];
} Walk;

VMAF_INLINE int count_planes(Depth depth)
{
    return depth == WIDE_WORDS ? 2 : 1;
}

VMAF_INLINE Split pair_up(vint upper, vint lower)
{
    return (Split){vlow_words(upper, lower), vhigh_words(upper, lower)};
}

/* `edge` is NULL inside the row. Flipping the top bit makes a wide word signed, and takes the same
 * from both pictures' sums. */
VMAF_INLINE Pairs load_pairs(const Walk *w, int x, const Reflection *edge)
{
    const bool wide = w->depth != BYTES;
    vint a[2], b[2];
    UNROLLED
    for (int y = 0; y < 2; y++) {
        a[y] = edge ? vload_reflected(w->earlier[y], edge, wide)
                    : vload_samples(w->earlier[y], x, wide);
        b[y] =
            edge ? vload_reflected(w->later[y], edge, wide) : vload_samples(w->later[y], x, wide);
    }
    if (w->depth != WIDE_WORDS)
        return (Pairs){{pair_up(vsub_i16(a[0], b[0]), vsub_i16(a[1], b[1]))}};
    const vint top = vset_i16(INT16_MIN);
    return (Pairs){
        {pair_up(vxor(a[0], top), vxor(a[1], top)), pair_up(vxor(b[0], top), vxor(b[1], top))}};
}

/* Adds the filter of three successive pairs, at both words of the middle one. */
VMAF_INLINE Split filter(Split sums, vint first, vint middle, vint last)
{
    sums.even = vdot_i16(sums.even, first, vset_pair(MOTION_TAP_OUTER, MOTION_TAP_INNER));
    sums.odd = vdot_i16(sums.odd, first, vset_pair(0, MOTION_TAP_OUTER));
    sums.even = vdot_i16(sums.even, middle, vset_pair(MOTION_TAP_CENTRE, MOTION_TAP_INNER));
    sums.odd = vdot_i16(sums.odd, middle, vset_pair(MOTION_TAP_INNER, MOTION_TAP_CENTRE));
    sums.even = vdot_i16(sums.even, last, vset_pair(MOTION_TAP_OUTER, 0));
    sums.odd = vdot_i16(sums.odd, last, vset_pair(MOTION_TAP_INNER, MOTION_TAP_OUTER));
    return sums;
}

VMAF_INLINE Split start_at(int32_t value)
{
    return (Split){vset_i32(value), vset_i32(value)};
}

/* Filters one plane down into two rows, and leaves `last` in place of the oldest pairs. */
VMAF_INLINE void filter_down(const Walk *w, ptrdiff_t at, Split last, int32_t start, Split rows[2])
{
    const Split first = {vopaque(w->above[at].even), vopaque(w->above[at].odd)};
    const Split middle = {vopaque(w->middle[at].even), vopaque(w->middle[at].odd)};
    const Split even = filter(start_at(start), first.even, middle.even, last.even);
    const Split odd = filter(start_at(start), first.odd, middle.odd, last.odd);
    w->above[at].even = last.even;
    w->above[at].odd = last.odd;
    rows[0] = (Split){even.even, odd.even};
    rows[1] = (Split){even.odd, odd.odd};
}

/* The rounded difference of two wide pictures' sums, times 256. Unrounded, it needs 33 bits. */
VMAF_INLINE vint subtract_wide(vint a, vint b)
{
    const vint mask = vset_i32(0xffff);
    const vint upper = vsub_i32(vshr_i32(a, 16), vshr_i32(b, 16));
    const vint lower = vadd_i32(vsub_i32(vand(a, mask), vand(b, mask)), vset_i32(1 << 15));
    return vshl_i32(vadd_i32(upper, vshr_i32(lower, 16)), 8);
}

VMAF_INLINE void make_lines(const Walk *w, int x, const Reflection *edge, Line lines[2])
{
    const Pairs last = load_pairs(w, x, edge);
    UNROLLED
    for (int i = 0; i < 4 && !edge; i++)
        __builtin_prefetch(w->next[i] + (x << (w->depth != BYTES)), 0, 2);
    const ptrdiff_t at = (ptrdiff_t)((size_t)x / LANES_16) * count_planes(w->depth);
    Split rows[2], others[2];
    filter_down(w, at, last.of[0], w->depth == WIDE_WORDS ? 0 : 1 << (w->bpc - 1), rows);
    if (w->depth == WIDE_WORDS)
        filter_down(w, at + 1, last.of[1], 0, others);
    UNROLLED
    for (int y = 0; y < 2; y++) {
        if (w->depth == WIDE_WORDS)
            rows[y] = (Split){subtract_wide(rows[y].even, others[y].even),
                              subtract_wide(rows[y].odd, others[y].odd)};
        const Split words = pair_up(rows[y].even, rows[y].odd);
        lines[y] =
            (Line){words.odd, w->depth == NARROW_WORDS
                                  ? vmulhi_u16(words.even, vset_i16((int16_t)(1 << w->low_bits)))
                                  : vshr_u16(words.even, 8)};
    }
}

/* The columns of the result lag those of `words` by two. */
VMAF_INLINE Split filter_along(Split sums, vint before, vint words)
{
    return filter(sums, vlanes_back(before, words, 2), vlanes_back(before, words, 1), words);
}

VMAF_INLINE Split shift_down(Split v, int bits)
{
    if (__builtin_constant_p(bits))
        return (Split){vshr_i32(v.even, bits), vshr_i32(v.odd, bits)};
    return (Split){vshrv_i32(v.even, vset_i32(bits)), vshrv_i32(v.odd, vset_i32(bits))};
}

/* With b low bits, (2^b * H + L + 2^15) >> 16 equals (H + ((L + 2^15) >> b)) >> (16 - b). */
VMAF_INLINE Split sizes_along(const Walk *w, Line before, Line line)
{
    const Split low = filter_along(start_at(1 << 15), before.low, line.low);
    const Split high = filter_along(shift_down(low, w->low_bits), before.high, line.high);
    const Split sums = shift_down(high, 16 - w->low_bits);
    return (Split){vabs_i32(sums.even), vabs_i32(sums.odd)};
}

/* The first lane of the first vector lies outside, and lends its place to columns -2 and -1. */
VMAF_INLINE Line mirror_start(Line line)
{
    const vint order = vset_pair(2, 1);
    return (Line){vpermute_16(line.high, order), vpermute_16(line.low, order)};
}

VMAF_INLINE void add_vector(Walk *w, int x, const Reflection *edge)
{
    Line lines[2];
    make_lines(w, x, edge, lines);
    UNROLLED
    for (int y = 0; y < 2; y++) {
        Split sizes = sizes_along(w, edge && !x ? mirror_start(lines[y]) : w->before[y], lines[y]);
        if (edge) {
            const vmask32 outside = vfirst_32(!x);
            const int count = w->width + MOTION_RADIUS - x;
            sizes.even = vkeep_32(vmask_clear(vfirst_32((count + 1) / 2), outside), sizes.even);
            sizes.odd = vkeep_32(vmask_clear(vfirst_32(count / 2), outside), sizes.odd);
        }
        w->totals[y] = vadd_i32(w->totals[y], vadd_i32(sizes.even, sizes.odd));
        w->before[y] = lines[y];
    }
}

VMAF_INLINE uint64_t plane_sad(const VmafPicture *earlier, const VmafPicture *later, void *scratch,
                               Depth depth)
{
    const int width = (int)later->w[0], height = (int)later->h[0];
    const int bpc = depth == BYTES ? 8 : (int)later->bpc;
    const int inner_end = VMAF_MAX(width - width % LANES_16, LANES_16);
    Reflection edges[3];
    for (int i = 0; i < 3; i++)
        find_reflection(i ? inner_end + (i - 1) * LANES_16 : 0, width, &edges[i]);
    Split *const rings[] = {scratch, (Split *)((char *)scratch + motion_scratch_size(width) / 2)};

    /* The two rounds above the picture only fill the scratch. */
    vint total = vzero();
    for (int top = -2 * MOTION_RADIUS; top < height; top += 2) {
        Walk w = {
            .depth = depth,
            .bpc = bpc,
            .low_bits = depth == NARROW_WORDS ? 16 - bpc : 8,
            .width = width,
            .above = rings[top / 2 & 1],
            .middle = rings[~(top / 2) & 1],
        };
        for (int y = 0; y < 2; y++) {
            const int row = vmaf_mirror(VMAF_MIN(top + y, height - 1) + MOTION_RADIUS, height);
            w.earlier[y] = vmaf_picture_row(earlier, 0, row);
            w.later[y] = vmaf_picture_row(later, 0, row);
            w.next[y] = vmaf_picture_row(earlier, 0, VMAF_MIN(row + 2, height - 1));
            w.next[2 + y] = vmaf_picture_row(later, 0, VMAF_MIN(row + 2, height - 1));
        }
        add_vector(&w, 0, &edges[0]);
        int x = LANES_16;
        for (; x < inner_end; x += LANES_16)
            add_vector(&w, x, NULL);
        for (const Reflection *edge = &edges[1]; x < width + MOTION_RADIUS; x += LANES_16)
            add_vector(&w, x, edge++);
        if (top >= 0)
            total = vaccumulate_u32(total, top + 1 < height ? vadd_i32(w.totals[0], w.totals[1])
                                                            : w.totals[0]);
    }
    return vsum_u64(total);
}

static uint64_t sad(const VmafPicture *earlier, const VmafPicture *later, void *scratch)
{
    if (later->bpc == 8)
        return plane_sad(earlier, later, scratch, BYTES);
    return later->bpc < 16 ? plane_sad(earlier, later, scratch, NARROW_WORDS)
                           : plane_sad(earlier, later, scratch, WIDE_WORDS);
}

const MotionDsp SIMD_NAME(vmaf_motion_dsp) = {sad};
