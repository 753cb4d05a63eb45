#include "feature/plane/taps.h"

#include <math.h>
#include <stdio.h>

#include "base/log.h"

/* In millionths, which print the same in every locale. */
static const int kernel_scales[] = {
    444444,  500000,  666667,  711111,  740740,  1000000, 1066670,
    1111111, 1166667, 1250000, 1333333, 1416667, 1474600, 1500000,
    1540000, 1600000, 1666667, 2000000, 2400000, 3000000, 3711340,
};

int vmaf_kernel_scale_check(const char *option, double scale)
{
    char list[VMAF_COUNT(kernel_scales) * sizeof(", 0.000")];
    int used = 0;
    for (size_t i = 0; i < VMAF_COUNT(kernel_scales); i++) {
        if (fabsf((float)scale - (float)(kernel_scales[i] / 1e6)) < 0.001)
            return 0;
        const int thousandths = (kernel_scales[i] + 500) / 1000;
        used += snprintf(list + used, sizeof(list) - used, "%s%d.%03d", i ? ", " : "",
                         thousandths / 1000, thousandths % 1000);
    }
    return vmaf_fail(-EINVAL, "%s must be one of %s, not %g", option, list, scale);
}

PlaneTaps vmaf_gaussian_taps(int length, double scale, int fifths)
{
    PlaneTaps taps = {.n = (int)fmaxf(ceilf((float)length * (float)scale), 3) | 1};
    const float deviation = (float)(fifths * taps.n / 5.0);
    /* It cancels below, but decides the last bit of a tap. */
    const float peak = (float)(1 / (deviation * sqrt(2 * M_PI)));
    float sum = 0;
    for (int i = 0, k = -taps.n / 2; i < taps.n; i++, k++) {
        taps.at[i] = (float)exp(-0.5 * k / deviation * k / deviation) / peak;
        sum += taps.at[i];
    }
    for (int i = 0; i < taps.n; i++)
        taps.at[i] /= sum;
    return taps;
}
