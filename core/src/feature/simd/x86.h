/* The operations that AVX2 and AVX-512 spell alike. The including header defines the types and
 * X86(). */

#ifndef VMAF_FEATURE_SIMD_X86_H
#define VMAF_FEATURE_SIMD_X86_H

#define VEC_OPERAND "+v" /* the asm constraint of a vector that is read and written */

#define vset_i8 X86(set1_epi8)
#define vset_i16 X86(set1_epi16)
#define vset_i32 X86(set1_epi32)
#define vset_f32 X86(set1_ps)
#define vset_f64 X86(set1_pd)
#define vload_f32 X86(loadu_ps)
#define vload_f64 X86(loadu_pd)
#define vstore_f32 X86(storeu_ps)
#define vstore_f64 X86(storeu_pd)

/* Wrapping, or with an s saturating. */
#define vadd_i8 X86(add_epi8)
#define vadd_i16 X86(add_epi16)
#define vadd_i32 X86(add_epi32)
#define vadd_i64 X86(add_epi64)
#define vsub_i8 X86(sub_epi8)
#define vsub_i16 X86(sub_epi16)
#define vsub_i32 X86(sub_epi32)
#define vsub_i64 X86(sub_epi64)
#define vadds_i16 X86(adds_epi16)
#define vadds_u16 X86(adds_epu16)
#define vsubs_i16 X86(subs_epi16)
#define vsubs_u8 X86(subs_epu8)
#define vsubs_u16 X86(subs_epu16)
#define vavg_u16 X86(avg_epu16) /* (a + b + 1) >> 1 */
#define vabs_i16 X86(abs_epi16)
#define vabs_i32 X86(abs_epi32)
#define vmin_i16 X86(min_epi16)
#define vmin_u16 X86(min_epu16)
#define vmin_i32 X86(min_epi32)
#define vmin_u32 X86(min_epu32)
#define vmax_i16 X86(max_epi16)
#define vmax_u16 X86(max_epu16)
#define vmax_i32 X86(max_epi32)
#define vmax_u32 X86(max_epu32)

#define vmul_i16 X86(mullo_epi16)
#define vmul_i32 X86(mullo_epi32)
#define vmulhi_i16 X86(mulhi_epi16)
#define vmulhi_u16 X86(mulhi_epu16)
#define vmulround_i16 X86(mulhrs_epi16) /* (a * b + 2^14) >> 15 */
#define vmulwide_i32 X86(mul_epi32)     /* the even lanes, to 64 bits */
#define vmulwide_u32 X86(mul_epu32)
#define vmadd_i16 X86(madd_epi16) /* a0 * b0 + a1 * b1 in each 32-bit lane */

/* By one count, or with a v by a count in each lane. */
#define vshl_i16 X86(slli_epi16)
#define vshl_i32 X86(slli_epi32)
#define vshl_i64 X86(slli_epi64)
#define vshr_i16 X86(srai_epi16)
#define vshr_i32 X86(srai_epi32)
#define vshr_u16 X86(srli_epi16)
#define vshr_u32 X86(srli_epi32)
#define vshr_u64 X86(srli_epi64)
#define vshlv_i32 X86(sllv_epi32)
#define vshlv_i64 X86(sllv_epi64)
#define vshrv_i32 X86(srav_epi32)
#define vshrv_u32 X86(srlv_epi32)
#define vshrv_u64 X86(srlv_epi64)

#define vzip_lo_8 X86(unpacklo_epi8)
#define vzip_hi_8 X86(unpackhi_epi8)
#define vzip_lo_16 X86(unpacklo_epi16)
#define vzip_hi_16 X86(unpackhi_epi16)
#define vzip_lo_32 X86(unpacklo_epi32)
#define vzip_hi_32 X86(unpackhi_epi32)
#define vzip_lo_64 X86(unpacklo_epi64)
#define vzip_hi_64 X86(unpackhi_epi64)
#define vpack_i32_to_i16 X86(packs_epi32) /* saturating */
#define vpack_i32_to_u16 X86(packus_epi32)
/* Within each block; an index with its top bit set gives 0. */
#define vshuffle_8 X86(shuffle_epi8)

#define vmin_f32 X86(min_ps) /* a < b ? a : b */
#define vmax_f32 X86(max_ps) /* a > b ? a : b */
#define vmin_f64 X86(min_pd)
#define vmax_f64 X86(max_pd)
#define vsqrt_f32 X86(sqrt_ps)
#define vsqrt_f64 X86(sqrt_pd)
#define vfma_f32 X86(fmadd_ps) /* a * b + c, rounded once */
#define vfma_f64 X86(fmadd_pd)
#define vfnma_f32 X86(fnmadd_ps) /* c - a * b, rounded once */
#define vfnma_f64 X86(fnmadd_pd)

#define vi32_to_f32 X86(cvtepi32_ps)
#define vtrunc_f32 X86(cvttps_epi32) /* to i32, which must hold it */
#define vround_f32 X86(cvtps_epi32)  /* the same, to nearest even */

/* The same bits as another type. */
#define vbits(v) ((vint)(v))
#define vas_f32(v) ((vfloat)(v))
#define vas_f64(v) ((vdouble)(v))

#define vand(a, b) ((a) & (b))
#define vor(a, b) ((a) | (b))
#define vxor(a, b) ((a) ^ (b))
#define vclear(a, bits) ((a) & ~(bits))
#define vabs_f32(v) vas_f32(vand(vbits(v), vset_i32(INT32_MAX)))

/* The low or the high half of the lanes, at twice the width. */
#define vwiden_lo_u8(v) X86(cvtepu8_epi16)(vhalf_lo(v))
#define vwiden_hi_u8(v) X86(cvtepu8_epi16)(vhalf_hi(v))
#define vwiden_lo_u16(v) X86(cvtepu16_epi32)(vhalf_lo(v))
#define vwiden_hi_u16(v) X86(cvtepu16_epi32)(vhalf_hi(v))
#define vwiden_lo_i16(v) X86(cvtepi16_epi32)(vhalf_lo(v))
#define vwiden_hi_i16(v) X86(cvtepi16_epi32)(vhalf_hi(v))
#define vwiden_lo_i32(v) X86(cvtepi32_epi64)(vhalf_lo(v))
#define vwiden_hi_i32(v) X86(cvtepi32_epi64)(vhalf_hi(v))
#define vi32_lo_to_f64(v) X86(cvtepi32_pd)(vhalf_lo(v))
#define vi32_hi_to_f64(v) X86(cvtepi32_pd)(vhalf_hi(v))
#define vf32_lo_to_f64(v) X86(cvtps_pd)((vhalf_float)vhalf_lo(vbits(v)))
#define vf32_hi_to_f64(v) X86(cvtps_pd)((vhalf_float)vhalf_hi(vbits(v)))

/* Two vectors of doubles as one of 32-bit lanes. */
#define vtrunc_f64(lo, hi) vjoin(X86(cvttpd_epi32)(lo), X86(cvttpd_epi32)(hi))
#define vf64_to_f32(lo, hi) vas_f32(vjoin((vhalf)X86(cvtpd_ps)(lo), (vhalf)X86(cvtpd_ps)(hi)))

/* One vector of widened lanes from narrower memory. */
#define vload_u8_as_16(p) X86(cvtepu8_epi16)(vload_half(p))
#define vload_u16_as_32(p) X86(cvtepu16_epi32)(vload_half(p))
#define vload_i16_as_32(p) X86(cvtepi16_epi32)(vload_half(p))

#define vgt_f32(a, b) vcompare_f32(a, b, _CMP_GT_OQ)
#define vge_f32(a, b) vcompare_f32(a, b, _CMP_GE_OQ)
#define veq_f32(a, b) vcompare_f32(a, b, _CMP_EQ_OQ)
#define vselect_f32(mask, a, b) vas_f32(vselect_32(mask, vbits(a), vbits(b)))

/* Masks of one lane width combine with these. */
#define vmask_and(a, b) ((a) & (b))
#define vmask_or(a, b) ((a) | (b))
#define vmask_xor(a, b) ((a) ^ (b))
#define vmask_clear(a, b) ((a) & ~(b))

#endif
