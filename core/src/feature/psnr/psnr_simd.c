#include "feature/psnr/psnr_dsp.h"
#include "feature/simd/simd.h"

typedef enum Depth {
    BYTES,
    SIGNED_WORDS, /* up to 15 bits, so that a difference fits a signed word */
    FULL_WORDS,
} Depth;

/* Adds the squared differences of one vector of samples. For bytes the sum has 32-bit lanes, which
 * a row of 16384 cannot overflow; otherwise 64-bit ones. */
VMAF_INLINE vint add_squares(vint sum, vint a, vint b, Depth depth)
{
#ifdef SIMD_NEON
    if (depth == BYTES) {
        const uint8x16_t error = vabdq_u8(vas_u8(a), vas_u8(b));
        const uint16x8_t low = vmull_u8(vget_low_u8(error), vget_low_u8(error));
        return vbits(vpadalq_u16(vpadalq_u16(vas_u32(sum), low), vmull_high_u8(error, error)));
    }
    const uint16x8_t error = vabdq_u16(vas_u16(a), vas_u16(b));
    const uint32x4_t low = vmull_u16(vget_low_u16(error), vget_low_u16(error));
    return vbits(vpadalq_u32(vpadalq_u32(vas_u64(sum), low), vmull_high_u16(error, error)));
#else
    if (depth == BYTES) {
        const vint error = vor(vsubs_u8(a, b), vsubs_u8(b, a));
        const vint even = vand(error, vset_i16(0xff)), odd = vshr_u16(error, 8);
        return vadd_i32(sum, vdot_i16(vmadd_i16(even, even), odd, odd));
    }
    if (depth == SIGNED_WORDS) {
        const vint error = vsub_i16(a, b);
        return vaccumulate_u32(sum, vmadd_i16(error, error));
    }
    const vint error = vor(vsubs_u16(a, b), vsubs_u16(b, a));
    const vint low = vmul_i16(error, error), high = vmulhi_u16(error, error);
    return vaccumulate_u32(vaccumulate_u32(sum, vzip_lo_16(low, high)), vzip_hi_16(low, high));
#endif
}

VMAF_INLINE uint64_t plane_sse(const VmafPicture *ref, const VmafPicture *dist, unsigned plane,
                               Depth depth)
{
    const int bytes = (int)ref->w[plane] * (depth == BYTES ? 1 : 2);
    vint total = vzero();
    for (int y = 0; y < (int)ref->h[plane]; y++) {
        const uint8_t *a = vmaf_picture_row(ref, plane, y), *b = vmaf_picture_row(dist, plane, y);
        vint row = vzero();
        int x = 0;
        for (; x + VEC_BYTES <= bytes; x += VEC_BYTES)
            row = add_squares(row, vload(a + x), vload(b + x), depth);
        if (x < bytes)
            row =
                add_squares(row, vload_part(a + x, bytes - x), vload_part(b + x, bytes - x), depth);
        total = depth == BYTES ? vaccumulate_u32(total, row) : vadd_i64(total, row);
    }
    return vsum_u64(total);
}

static uint64_t sse(const VmafPicture *ref, const VmafPicture *dist, unsigned plane)
{
    if (ref->bpc == 8)
        return plane_sse(ref, dist, plane, BYTES);
    return ref->bpc < 16 ? plane_sse(ref, dist, plane, SIGNED_WORDS)
                         : plane_sse(ref, dist, plane, FULL_WORDS);
}

const PsnrDsp SIMD_NAME(vmaf_psnr_dsp) = {sse};
