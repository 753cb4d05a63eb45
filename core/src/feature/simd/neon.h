/* The vector layer on AArch64; see simd.h, and x86.h and avx2.h for what each operation does.
 *
 * Some names, such as vmin_u16, are also those of Arm's 64-bit intrinsics, which they hide. */

#ifndef VMAF_FEATURE_SIMD_NEON_H
#define VMAF_FEATURE_SIMD_NEON_H

#include <arm_neon.h>
#include <string.h>

#include "base/common.h"

#define SIMD_NAME(name) name##_neon
#define VEC_BYTES 16
#define VEC_REGISTERS 32
#define VEC_OPERAND "+w"

typedef int32x4_t vint;
typedef float32x4_t vfloat;
typedef float64x2_t vdouble;
typedef int32x2_t vhalf;
typedef vint vmask16;
typedef vint vmask32;

#define vbits(v) ((vint)(v))
#define vas_f32(v) ((vfloat)(v))
#define vas_f64(v) ((vdouble)(v))
#define vas_u8(v) ((uint8x16_t)(v))
#define vas_s16(v) ((int16x8_t)(v))
#define vas_u16(v) ((uint16x8_t)(v))
#define vas_s32(v) ((int32x4_t)(v))
#define vas_u32(v) ((uint32x4_t)(v))
#define vas_s64(v) ((int64x2_t)(v))
#define vas_u64(v) ((uint64x2_t)(v))

/* The intrinsic `op` on lanes of that type. */
#define NEON_1(op, type, v) vbits(op##_##type(vas_##type(v)))
#define NEON_2(op, type, a, b) vbits(op##_##type(vas_##type(a), vas_##type(b)))

#define vzero() vdupq_n_s32(0)
#define vset_i8(x) vbits(vdupq_n_s8(x))
#define vset_i16(x) vbits(vdupq_n_s16(x))
#define vset_i32 vdupq_n_s32
#define vset_i64(x) vbits(vdupq_n_s64(x))
#define vset_f32 vdupq_n_f32
#define vset_f64 vdupq_n_f64
#define vload(p) vbits(vld1q_u8((const uint8_t *)(p)))
#define vstore(p, v) vst1q_u8((uint8_t *)(p), vas_u8(v))
#define vload_half(p) ((vhalf)vld1_u8((const uint8_t *)(p)))
#define vload_f32 vld1q_f32
#define vload_f64 vld1q_f64
#define vstore_f32 vst1q_f32
#define vstore_f64 vst1q_f64

/* Unsigned, since GCC spells these with C's operators, whose signed overflow is undefined. */
#define vadd_i8(a, b) NEON_2(vaddq, u8, a, b)
#define vadd_i16(a, b) NEON_2(vaddq, u16, a, b)
#define vadd_i32(a, b) NEON_2(vaddq, u32, a, b)
#define vadd_i64(a, b) NEON_2(vaddq, u64, a, b)
#define vsub_i8(a, b) NEON_2(vsubq, u8, a, b)
#define vsub_i16(a, b) NEON_2(vsubq, u16, a, b)
#define vsub_i32(a, b) NEON_2(vsubq, u32, a, b)
#define vsub_i64(a, b) NEON_2(vsubq, u64, a, b)
#define vmul_i16(a, b) NEON_2(vmulq, u16, a, b)
#define vmul_i32(a, b) NEON_2(vmulq, u32, a, b)

#define vadds_i16(a, b) NEON_2(vqaddq, s16, a, b)
#define vadds_u16(a, b) NEON_2(vqaddq, u16, a, b)
#define vsubs_i16(a, b) NEON_2(vqsubq, s16, a, b)
#define vsubs_u8(a, b) NEON_2(vqsubq, u8, a, b)
#define vsubs_u16(a, b) NEON_2(vqsubq, u16, a, b)
#define vavg_u16(a, b) NEON_2(vrhaddq, u16, a, b)
#define vabs_i16(v) NEON_1(vabsq, s16, v)
#define vabs_i32 vabsq_s32
#define vmin_i16(a, b) NEON_2(vminq, s16, a, b)
#define vmin_u16(a, b) NEON_2(vminq, u16, a, b)
#define vmin_i32 vminq_s32
#define vmin_u32(a, b) NEON_2(vminq, u32, a, b)
#define vmax_i16(a, b) NEON_2(vmaxq, s16, a, b)
#define vmax_u16(a, b) NEON_2(vmaxq, u16, a, b)
#define vmax_i32 vmaxq_s32
#define vmax_u32(a, b) NEON_2(vmaxq, u32, a, b)

/* It saturates where x86 wraps: when both words are -2^15. */
#define vmulround_i16(a, b) NEON_2(vqrdmulhq, s16, a, b)
#define vmulwide_i32(a, b) vbits(vmull_s32(vmovn_s64(vas_s64(a)), vmovn_s64(vas_s64(b))))
#define vmulwide_u32(a, b) vbits(vmull_u32(vmovn_u64(vas_u64(a)), vmovn_u64(vas_u64(b))))

VMAF_INLINE vint vmulhi_i16(vint a, vint b)
{
    return NEON_2(vuzp2q, s16, vmull_s16(vget_low_s16(vas_s16(a)), vget_low_s16(vas_s16(b))),
                  vmull_high_s16(vas_s16(a), vas_s16(b)));
}

VMAF_INLINE vint vmulhi_u16(vint a, vint b)
{
    return NEON_2(vuzp2q, u16, vmull_u16(vget_low_u16(vas_u16(a)), vget_low_u16(vas_u16(b))),
                  vmull_high_u16(vas_u16(a), vas_u16(b)));
}

/* (a * b + 2^31) >> 32. Only this instruction set has it. */
VMAF_INLINE vint vmulround_u32(vint a, vint b)
{
    const uint64x2_t low = vmull_u32(vget_low_u32(vas_u32(a)), vget_low_u32(vas_u32(b)));
    return vbits(
        vrshrn_high_n_u64(vrshrn_n_u64(low, 32), vmull_high_u32(vas_u32(a), vas_u32(b)), 32));
}

VMAF_INLINE vint vmadd_i16(vint a, vint b)
{
    return vpaddq_s32(vmull_s16(vget_low_s16(vas_s16(a)), vget_low_s16(vas_s16(b))),
                      vmull_high_s16(vas_s16(a), vas_s16(b)));
}

#define vdot_i16(acc, a, b) vadd_i32(acc, vmadd_i16(a, b))

/* One count must be less than the lane's width. The operators take it constant or not. */
#define vshl_i16(v, n) vbits(vas_u16(v) << (n))
#define vshl_i32(v, n) vbits(vas_u32(v) << (n))
#define vshl_i64(v, n) vbits(vas_u64(v) << (n))
#define vshr_i16(v, n) vbits(vas_s16(v) >> (n))
#define vshr_i32(v, n) vbits(vas_s32(v) >> (n))
#define vshr_u16(v, n) vbits(vas_u16(v) >> (n))
#define vshr_u32(v, n) vbits(vas_u32(v) >> (n))
#define vshr_u64(v, n) vbits(vas_u64(v) >> (n))

/* A count in a lane must be 0 to 127. */
#define vshlv_i32 vshlq_s32
#define vshlv_i64(v, n) NEON_2(vshlq, s64, v, n)
#define vshrv_i32(v, n) vshlq_s32(v, vsub_i32(vzero(), n))
#define vshrv_u32(v, n) vbits(vshlq_u32(vas_u32(v), vsub_i32(vzero(), n)))
#define vshrv_u64(v, n) vbits(vshlq_u64(vas_u64(v), vas_s64(vsub_i64(vzero(), n))))

#define vzip_lo_8(a, b) NEON_2(vzip1q, u8, a, b)
#define vzip_hi_8(a, b) NEON_2(vzip2q, u8, a, b)
#define vzip_lo_16(a, b) NEON_2(vzip1q, u16, a, b)
#define vzip_hi_16(a, b) NEON_2(vzip2q, u16, a, b)
#define vzip_lo_32 vzip1q_s32
#define vzip_hi_32 vzip2q_s32
#define vzip_lo_64(a, b) NEON_2(vzip1q, u64, a, b)
#define vzip_hi_64(a, b) NEON_2(vzip2q, u64, a, b)
#define vpack_i32_to_i16(a, b) vbits(vqmovn_high_s32(vqmovn_s32(a), b))
#define vpack_i32_to_u16(a, b) vbits(vqmovun_high_s32(vqmovun_s32(a), b))
#define vshuffle_8(v, index) NEON_2(vqtbl1q, u8, v, vand(index, vset_i8(INT8_MIN + 15)))
#define veven_32 vuzp1q_s32
#define vodd_32 vuzp2q_s32
#define vmerge_16(even, odd) vselect_16(vset_i32(0xffff), even, odd)
#define vmerge_32(even, odd) vselect_32(vset_i64(0xffffffff), even, odd)

#define vand(a, b) ((a) & (b))
#define vor(a, b) ((a) | (b))
#define vxor(a, b) ((a) ^ (b))
#define vclear(a, bits) ((a) & ~(bits))

#define vgt_i16(a, b) NEON_2(vcgtq, s16, a, b)
#define vgt_i32(a, b) NEON_2(vcgtq, s32, a, b)
#define veq_i16(a, b) NEON_2(vceqq, s16, a, b)
#define veq_i32(a, b) NEON_2(vceqq, s32, a, b)
#define vgt_f32(a, b) vbits(vcgtq_f32(a, b))
#define vge_f32(a, b) vbits(vcgeq_f32(a, b))
#define veq_f32(a, b) vbits(vceqq_f32(a, b))

#define vselect_16 vselect_32
#define vselect_32(mask, a, b) vbslq_s32(vas_u32(mask), a, b)
#define vselect_f32(mask, a, b) vbslq_f32(vas_u32(mask), a, b)
#define vkeep_16 vand
#define vkeep_32 vand
#define vmask_and vand
#define vmask_or vor
#define vmask_xor vxor
#define vmask_clear vclear
#define vany_16 vany_32
#define vany_32(mask) (vmaxvq_u32(vas_u32(mask)) != 0)

VMAF_INLINE unsigned vmask_bits_32(vmask32 mask)
{
    return vaddvq_u32(vas_u32(mask) & (uint32x4_t){1, 2, 4, 8});
}

/* Arm's own minimum and maximum treat NaN and -0 differently from the C references. */
#define NEON_CHOICE(name, Type, type, compare)             \
    VMAF_INLINE Type name(Type a, Type b)                  \
    {                                                      \
        return vbslq_##type(compare##_##type(a, b), a, b); \
    }
#define vmin_f32 vlesser_f32
#define vmax_f32 vgreater_f32
#define vmin_f64 vlesser_f64
#define vmax_f64 vgreater_f64
NEON_CHOICE(vlesser_f32, vfloat, f32, vcltq)
NEON_CHOICE(vgreater_f32, vfloat, f32, vcgtq)
NEON_CHOICE(vlesser_f64, vdouble, f64, vcltq)
NEON_CHOICE(vgreater_f64, vdouble, f64, vcgtq)

#define vabs_f32 vabsq_f32
#define vsqrt_f32 vsqrtq_f32
#define vsqrt_f64 vsqrtq_f64
#define vfma_f32(a, b, c) vfmaq_f32(c, a, b)
#define vfma_f64(a, b, c) vfmaq_f64(c, a, b)
#define vfnma_f32(a, b, c) vfmsq_f32(c, a, b)
#define vfnma_f64(a, b, c) vfmsq_f64(c, a, b)

/* Conversions to integers saturate. */
#define vi32_to_f32 vcvtq_f32_s32
#define vtrunc_f32 vcvtq_s32_f32
#define vround_f32 vcvtnq_s32_f32
#define vtrunc_f64(lo, hi) vqmovn_high_s64(vqmovn_s64(vcvtq_s64_f64(lo)), vcvtq_s64_f64(hi))
#define vf64_to_f32(lo, hi) vcvt_high_f32_f64(vcvt_f32_f64(lo), hi)
#define vi32_lo_to_f64(v) vcvtq_f64_s64(vas_s64(vwiden_lo_i32(v)))
#define vi32_hi_to_f64(v) vcvtq_f64_s64(vas_s64(vwiden_hi_i32(v)))
#define vf32_lo_to_f64(v) vcvt_f64_f32(vget_low_f32(v))
#define vf32_hi_to_f64 vcvt_high_f64_f32

#define NEON_WIDEN_LO(type, v) vbits(vmovl_##type(vget_low_##type(vas_##type(v))))
#define vwiden_lo_u8(v) NEON_WIDEN_LO(u8, v)
#define vwiden_lo_u16(v) NEON_WIDEN_LO(u16, v)
#define vwiden_lo_i16(v) NEON_WIDEN_LO(s16, v)
#define vwiden_lo_i32(v) NEON_WIDEN_LO(s32, v)
#define vwiden_hi_u8(v) NEON_1(vmovl_high, u8, v)
#define vwiden_hi_u16(v) NEON_1(vmovl_high, u16, v)
#define vwiden_hi_i16(v) NEON_1(vmovl_high, s16, v)
#define vwiden_hi_i32(v) NEON_1(vmovl_high, s32, v)

#define vload_u8_as_16(p) vbits(vmovl_u8((uint8x8_t)vload_half(p)))
#define vload_u16_as_32(p) vbits(vmovl_u16((uint16x4_t)vload_half(p)))
#define vload_i16_as_32(p) vmovl_s16((int16x4_t)vload_half(p))

VMAF_INLINE vint vload_u8_as_32(const void *p)
{
    int32_t four;
    memcpy(&four, p, sizeof(four));
    return vwiden_lo_u16(vwiden_lo_u8(vset_i32(four)));
}

VMAF_INLINE vint vgather_32(const void *table, vint index)
{
    int32_t lanes[4];
    for (int i = 0; i < 4; i++)
        memcpy(&lanes[i], (const int32_t *)table + index[i], sizeof(lanes[i]));
    return (vint){lanes[0], lanes[1], lanes[2], lanes[3]};
}

/* The indices for a table look-up that picks these 32-bit lanes, each below 64. */
VMAF_INLINE uint8x16_t vbyte_indices(vint lanes)
{
    return vas_u8(vmlaq_n_u32(vdupq_n_u32(0x03020100), vas_u32(lanes), 0x04040404));
}

/* The lanes of a mask, moved to the front. Anything may follow them. */
VMAF_INLINE vint vcompress_32(vmask32 mask, vint v)
{
#define LANE(i) (0x03020100 + 0x04040404 * (i))
#define LANES(a, b, c, d)                  \
    {                                      \
        LANE(a), LANE(b), LANE(c), LANE(d) \
    }
    static const uint32_t orders[16][4] = {
        LANES(0, 0, 0, 0), LANES(0, 0, 0, 0), LANES(1, 0, 0, 0), LANES(0, 1, 0, 0),
        LANES(2, 0, 0, 0), LANES(0, 2, 0, 0), LANES(1, 2, 0, 0), LANES(0, 1, 2, 0),
        LANES(3, 0, 0, 0), LANES(0, 3, 0, 0), LANES(1, 3, 0, 0), LANES(0, 1, 3, 0),
        LANES(2, 3, 0, 0), LANES(0, 2, 3, 0), LANES(1, 2, 3, 0), LANES(0, 1, 2, 3),
    };
#undef LANES
#undef LANE
    return NEON_2(vqtbl1q, u8, v, vload(orders[vmask_bits_32(mask)]));
}

VMAF_INLINE vmask16 vfirst_16(int count)
{
    return vgt_i16(vset_i16((int16_t)count), ((int16x8_t){0, 1, 2, 3, 4, 5, 6, 7}));
}

VMAF_INLINE vmask32 vfirst_32(int count)
{
    return vgt_i32(vset_i32(count), ((vint){0, 1, 2, 3}));
}

#define vsum_u64(v) vaddvq_u64(vas_u64(v))

#include "feature/simd/unmasked.h"

#endif
