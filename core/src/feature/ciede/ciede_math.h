/* The arithmetic of CIEDE2000, shared by the C reference and the SIMD and CUDA kernels. It calls no
 * function whose rounding depends on the platform; the polynomials are minimax fits. */

#ifndef VMAF_FEATURE_CIEDE_CIEDE_MATH_H
#define VMAF_FEATURE_CIEDE_CIEDE_MATH_H

#include "base/common.h"

#ifdef VEC_BYTES
#include "feature/ciede/ciede_vector.h"
#else
#include "feature/ciede/ciede_real.h"
#endif

enum {
    CIEDE_FRACTION_BITS = 21
};

/* Keeps a divisor from 0 where the dividend is 0 too. */
#define CIEDE_TINY 1e-30F

typedef struct CiedeRgb {
    Real r, g, b;
} CiedeRgb;

typedef struct CiedeLab {
    Real l, a, b;
} CiedeLab;

/* What the difference of two colours needs of their a and b. */
typedef struct CiedeChroma {
    Real mean, step;
    Real hue_x, hue_y; /* points along the mean hue */
    Real hue_step2;    /* the square of the hue difference, as a length */
    Real turn;         /* has that difference's sign */
} CiedeChroma;

VMAF_INLINE Real ciede_affine(Real x, float slope, float offset)
{
    return real_fma(x, real_of(slope), real_of(offset));
}

VMAF_INLINE Real ciede_norm2(Real x, Real y)
{
    return real_fma(x, x, y * y);
}

/* The terms start with the constant. */
VMAF_INLINE Real ciede_polynomial(Real x, const float *terms, int n)
{
    Real sum = real_of(terms[n - 1]);
    for (int i = n - 2; i >= 0; i--)
        sum = real_fma(sum, x, real_of(terms[i]));
    return sum;
}

/* The sRGB curve with its knee at 10/255. The power is fitted to 3e-8, for bases from 2^-5 to 8. */
VMAF_INLINE Real ciede_linearise(Real signal)
{
    static const float terms[] = {2.64617777F,    4.23388481F,    1.97580874F,    0.175608993F,
                                  -0.0175139289F, 0.00390836503F, -0.00125755591F};
    static const float octaves[] = {5.27803183F,    27.8576183F,   0.000244140625F, 0.00128858199F,
                                    0.00680117635F, 0.0358968228F, 0.189464569F,    1};
    const Real base = ciede_affine(signal, (float)(1 / 1.055), (float)(0.055 / 1.055));
    const Real power = ciede_polynomial(real_mantissa(base) - 1.5F, terms, VMAF_COUNT(terms)) *
                       real_by_exponent(base, octaves, VMAF_COUNT(octaves));
    return real_if_above(signal, 10 / 255.0F, power, signal * (float)(1 / 12.92));
}

/* CIELAB's curve. The cube root is fitted to 3e-8, from 2^-7 to 2^9. */
VMAF_INLINE Real ciede_compress(Real x)
{
    static const float terms[] = {1.14471424F,     0.254380763F,  -0.056532383F,   0.0209435262F,
                                  -0.00924058165F, 0.0044727074F, -0.00275736907F, 0.00159082888F};
    static const float octaves[] = {1.25992107F,
                                    1.58740103F,
                                    2,
                                    2.51984215F,
                                    3.17480206F,
                                    4,
                                    5.0396843F,
                                    6.34960413F,
                                    0.198425129F,
                                    0.25F,
                                    0.314980268F,
                                    0.396850258F,
                                    0.5F,
                                    0.629960537F,
                                    0.793700516F,
                                    1};
    const Real root = ciede_polynomial(real_mantissa(x) - 1.5F, terms, VMAF_COUNT(terms)) *
                      real_by_exponent(x, octaves, VMAF_COUNT(octaves));
    return real_if_above(x, 216 / 24389.0F, root,
                         ciede_affine(x, 24389 / (27 * 116.0F), 16 / 116.0F));
}

/* Linear light from limited-range samples. The matrix is that of analogue Y'UV, as in libvmaf. */
VMAF_INLINE CiedeRgb ciede_rgb(Real luma, Real cb, Real cr, unsigned bpc)
{
    const float unit = (float)(1 << (bpc - 8));
    const Real y = (luma - 16 * unit) * (1 / (219 * unit));
    const Real u = (cb - 128 * unit) * (1 / (224 * unit)),
               v = (cr - 128 * unit) * (1 / (224 * unit));
    const CiedeRgb rgb = {
        ciede_linearise(real_fma(v, real_of(1.28033F), y)),
        ciede_linearise(real_fma(v, real_of(-0.38059F), real_fma(u, real_of(-0.21482F), y))),
        ciede_linearise(real_fma(u, real_of(2.12798F), y)),
    };
    return rgb;
}

/* A row of the XYZ matrix, relative to white, adds up to 1; so red's and blue's weights suffice,
 * and grey stays exactly neutral. */
VMAF_INLINE Real ciede_mix(CiedeRgb c, double red, double blue)
{
    return real_fma(c.r - c.g, real_of((float)red), real_fma(c.b - c.g, real_of((float)blue), c.g));
}

VMAF_INLINE CiedeLab ciede_lab(CiedeRgb c)
{
    const Real x = ciede_compress(ciede_mix(c, 0.4124564391 / 0.95047, 0.1804374833 / 0.95047));
    const Real y = ciede_compress(ciede_mix(c, 0.2126728514, 0.0721749933));
    const Real z = ciede_compress(ciede_mix(c, 0.0193338956 / 1.08883, 0.9503040785 / 1.08883));
    const CiedeLab lab = {ciede_affine(y, 116, -16), (x - y) * 500.0F, (y - z) * 200.0F};
    return lab;
}

/* c^7 / (c^7 + 25^7). The floor changes it by less than 1e-16, and avoids slow subnormals. */
VMAF_INLINE Real ciede_saturation(Real chroma)
{
    const Real c = real_max(chroma, real_of(0.125F)), c2 = c * c, c7 = (c2 * c2) * (c2 * c);
    return c7 / (c7 + 6103515625.0F);
}

/* Scaled to one length, the two colours' sum has the mean hue and their difference is the chord
 * between the hues, so no angle is needed. Products that must cancel for equal colours are not
 * fused. */
VMAF_INLINE CiedeChroma ciede_chroma(CiedeLab p, CiedeLab q)
{
    const Real plain = (real_sqrt(ciede_norm2(p.a, p.b)) + real_sqrt(ciede_norm2(q.a, q.b))) * 0.5F;
    const Real stretch = ciede_affine(real_sqrt(ciede_saturation(plain)), -0.5F, 1.5F);
    const Real pa = p.a * stretch, qa = q.a * stretch;
    const Real pc = real_sqrt(ciede_norm2(pa, p.b)), qc = real_sqrt(ciede_norm2(qa, q.b));
    const Real px = pa * qc, py = p.b * qc, qx = qa * pc, qy = q.b * pc;
    const CiedeChroma chroma = {
        (pc + qc) * 0.5F,
        qc - pc,
        px + qx,
        py + qy,
        ciede_norm2(qx - px, qy - py) / real_fma(pc, qc, real_of(CIEDE_TINY)),
        pa * q.b - qa * p.b,
    };
    return chroma;
}

/* The formula's T, with its multiple angles expanded into powers. */
VMAF_INLINE Real ciede_hue_weight(Real cosine, Real sine)
{
    static const float even[] = {0.6692019F, -1.10196534F, 1.2063848F, 1.27298803F, -0.7263848F};
    static const float odd[] = {-0.0515508918F, 0.712805219F, -0.133796433F, -1.42561044F};
    return real_fma(sine, ciede_polynomial(cosine, odd, VMAF_COUNT(odd)),
                    ciede_polynomial(cosine, even, VMAF_COUNT(even)));
}

/* -2 sin(60 bell), where bell = exp(-((hue - 275) / 25)^2) in degrees. The bell's eighth root is
 * fitted to 1 - cos(hue - 275), up to where the bell is 3e-8. */
VMAF_INLINE Real ciede_rotation(Real cosine, Real sine)
{
    static const float root[] = {1, -1.31312048F, 0.64323926F, -0.147943288F, 0.0159069877F};
    static const float wave[] = {-2.09439492F, 0.382789731F, -0.0209752098F, 0.000529531215F};
    const Real away =
        real_fma(sine, real_of(0.996194698F), ciede_affine(cosine, -0.0871557427F, 1));
    Real bell = ciede_polynomial(real_min(away, real_of(1.25F)), root, VMAF_COUNT(root));
    for (int i = 0; i < 3; i++)
        bell = bell * bell;
    return bell * ciede_polynomial(bell * bell, wave, VMAF_COUNT(wave));
}

/* The difference, with kL = 0.65, kC = 1 and kH = 4, in Q21 but not yet rounded. Only samples
 * beyond their depth reach the cap, which keeps it in 31 bits. */
VMAF_INLINE Real ciede_difference(Real l1, Real l2, CiedeChroma c)
{
    const Real centred = ciede_affine(l1 + l2, 0.5F, -50), square = centred * centred;
    const Real root = real_sqrt(square + 20.0F);
    const Real dl = (l2 - l1) * root / real_fma(square, real_of(0.65F * 0.015F), root * 0.65F);
    const Real dc = c.step / ciede_affine(c.mean, 0.045F, 1);

    const Real to_unit = 1.0F / real_sqrt(ciede_norm2(c.hue_x, c.hue_y) + CIEDE_TINY);
    const Real cosine = c.hue_x * to_unit, sine = c.hue_y * to_unit;
    const Real sh = ciede_affine(c.mean * ciede_hue_weight(cosine, sine), 4 * 0.015F, 4);
    const Real dh2 = c.hue_step2 / (sh * sh);
    const Real coupled = real_sqrt(dh2 * ciede_saturation(c.mean)) * ciede_rotation(cosine, sine);

    const Real rest = real_fma(dc, dc + real_if_above(c.turn, 0, coupled, -coupled), dh2);
    const Real distance = real_sqrt(real_fma(dl, dl, rest));
    return real_min(distance, real_of(1023.0F)) * (float)(1 << CIEDE_FRACTION_BITS);
}

#endif
