/* Partial loads and stores, for instruction sets that cannot mask them by the byte. The including
 * header defines vint. */

#ifndef VMAF_FEATURE_SIMD_UNMASKED_H
#define VMAF_FEATURE_SIMD_UNMASKED_H

#include <string.h>

/* Touch only the first `bytes` <= VEC_BYTES bytes; the rest load as zeros. */
VMAF_INLINE vint vload_part(const void *p, int bytes)
{
    vint v = vzero();
    memcpy(&v, p, bytes);
    return v;
}

VMAF_INLINE void vstore_part(void *p, vint v, int bytes)
{
    memcpy(p, &v, bytes);
}

#endif
