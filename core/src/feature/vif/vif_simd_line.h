/* The rows that VIF's filter on x86 has made going down, and reads going along. Each lane has four
 * columns: the first two in one half of the line, and the last two in the other. Taps reach up to
 * four lanes back, into the tail of the previous tile's line. */

#ifndef VMAF_FEATURE_VIF_VIF_SIMD_LINE_H
#define VMAF_FEATURE_VIF_VIF_SIMD_LINE_H

#include "feature/vif/vif_simd_ops.h"

/* Every half line is written, and then either read or skipped. One of these renews its tail. */

#if VEC_BYTES == 64 /* A shifted load would span two cache lines, so lanes move in registers. */

typedef struct HalfLine {
    vint words;
} HalfLine;

typedef struct Reader {
    vint before, words;
} Reader;

VMAF_INLINE void write_half(HalfLine *half, __m128i *tail, vint words)
{
    (void)tail;
    half->words = words;
}

VMAF_INLINE void skip_half(const HalfLine *half, __m128i *tail)
{
    *tail = ((const __m128i *)&half->words)[3];
}

VMAF_INLINE Reader start_reading(const HalfLine *half, __m128i *tail)
{
    const Reader reader = {_mm512_broadcast_i32x4(*tail), vopaque(half->words)};
    /* The intrinsic would cost a shuffle. */
    __asm__("vextracti32x4 $3, %1, %0" : "=m"(*tail) : "v"(reader.words));
    return reader;
}

VMAF_INLINE vint read_back(Reader r, int lanes)
{
    switch (lanes) {
    case 4:
        return _mm512_alignr_epi32(r.words, r.before, LANES_32 - 4);
    case 3:
        return _mm512_alignr_epi32(r.words, r.before, LANES_32 - 3);
    case 2:
        return _mm512_alignr_epi32(r.words, r.before, LANES_32 - 2);
    case 1:
        return _mm512_alignr_epi32(r.words, r.before, LANES_32 - 1);
    default:
        return r.words;
    }
}

#else /* The words and a copy of the tail share a cache line, so shifted loads are cheap. */

typedef struct HalfLine {
    __m128i unused, before;
    vint words;
} HalfLine;

typedef const uint32_t *Reader;

VMAF_INLINE void write_half(HalfLine *half, __m128i *tail, vint words)
{
    half->before = *tail;
    half->words = words;
    *tail = vhalf_hi(words);
}

VMAF_INLINE void skip_half(const HalfLine *half, const __m128i *tail)
{
    (void)half;
    (void)tail;
}

VMAF_INLINE Reader start_reading(const HalfLine *half, const __m128i *tail)
{
    (void)tail;
    return (const uint32_t *)&half->words;
}

VMAF_INLINE vint read_back(Reader r, int lanes)
{
    return vopaque(vload(r - lanes));
}

#endif

typedef struct Line {
    HalfLine halves[2];
} Line;

typedef struct Tail {
    __m128i halves[2];
} Tail;

VMAF_INLINE void skip_line(const Line *line, Tail *tail)
{
    skip_half(&line->halves[0], &tail->halves[0]);
    skip_half(&line->halves[1], &tail->halves[1]);
}

#endif
