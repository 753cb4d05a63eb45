/* The picture pair whose scores libvmaf 3.2 gave, and other formulas that several metrics use. */

#ifndef VMAF_TEST_FEATURE_WORKED_EXAMPLE_H
#define VMAF_TEST_FEATURE_WORKED_EXAMPLE_H

#include "support.h"

/* Defines a TestFormula of x, y and plane. */
#define FORMULA(name, value)                                                                    \
    static inline __attribute__((unused)) unsigned name(unsigned x, unsigned y, unsigned plane, \
                                                        unsigned frame)                         \
    {                                                                                           \
        (void)x, (void)y, (void)plane, (void)frame;                                             \
        return value;                                                                           \
    }

FORMULA(ref, 32 + (3 * y + 5 * x + x * y / 16 + 40 * plane) % 192)
FORMULA(dist, ref(x, y, plane, 0) + (7 * y + 11 * x + x * y + plane) % 13 - 6)
FORMULA(ref10, 4 * ref(x, y, plane, 0))
FORMULA(dist10, 4 * dist(x, y, plane, 0))
FORMULA(ref16, 256 * ref(x, y, plane, 0))
FORMULA(dist16, 256 * dist(x, y, plane, 0))
FORMULA(black, 0)

#define FORMAT(layout, bpc, w, h) ((VmafPictureFormat){VMAF_PIX_FMT_YUV##layout##P, bpc, w, h})
#define WORKED(bpc) FORMAT(420, bpc, 192, 176)

/* One output of one extractor for a frame. */
static inline __attribute__((unused)) double score_of(TestClip clip, const char *extractor,
                                                      const char *options, const char *output)
{
    VmafContext *vmaf = test_run(&clip, extractor, options);
    const double value = test_score(vmaf, output, 0);
    vmaf_close(vmaf);
    return value;
}

#endif
