/* The kernel that turns a decoder's plane into one of ours. */

#ifndef VMAF_CUDA_UNPACK_H
#define VMAF_CUDA_UNPACK_H

#include "cuda/plane.h"

enum {
    UNPACK_THREADS = 128, /* a block covers this many words of four bytes in each of its rows */
    UNPACK_ROWS = 8,
};

typedef struct UnpackArgs {
    const void *source; /* the first sample, at any alignment that a sample allows */
    ptrdiff_t source_pitch;
    VmafCudaPlane target;
    int sample_size; /* in bytes */
    int step;        /* in samples: 2 where Cb and Cr alternate */
    int shift;       /* unused low bits */
} UnpackArgs;

#endif
