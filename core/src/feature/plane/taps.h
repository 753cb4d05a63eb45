/* Filter taps, and the factors by which an option may stretch them. */

#ifndef VMAF_FEATURE_PLANE_TAPS_H
#define VMAF_FEATURE_PLANE_TAPS_H

enum {
    PLANE_MAX_TAPS = 65 /* 17 at the largest kernel scale */
};

typedef struct PlaneTaps {
    int n; /* odd */
    float at[PLANE_MAX_TAPS];
} PlaneTaps;

/* Refuses a kernel scale that libvmaf does not list, in the name of `option`. */
int vmaf_kernel_scale_check(const char *option, double scale);

/* A Gaussian that sums to 1. It has `length` <= 17 times a checked `scale` taps, rounded up to an
 * odd number from 3, and a deviation of `fifths` fifths of that number. */
PlaneTaps vmaf_gaussian_taps(int length, double scale, int fifths);

#endif
