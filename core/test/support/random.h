/* Seeded random numbers that are the same everywhere. */

#ifndef VMAF_TEST_RANDOM_H
#define VMAF_TEST_RANDOM_H

#include "base/common.h"

/* A number below n, by SplitMix64: even neighbouring states give unrelated numbers. */
VMAF_INLINE unsigned test_random_below(uint64_t *state, size_t n)
{
    uint64_t z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return (unsigned)((z >> 32) * n >> 32);
}

#endif
