/* A short generated clip, kept in one kind of memory and played in a loop. */

#ifndef VMAF_BENCH_CLIP_H
#define VMAF_BENCH_CLIP_H

#include "job/inputs.h"
#include "libvmaf/cuda_frames.h"

enum {
    CLIP_MAX_FRAMES = 16 /* at 1080p, more luma than an H100's cache holds */
};

enum {
    CLIP_REF,
    CLIP_DIST,
    CLIP_INPUTS,
};

typedef enum ClipMemory {
    CLIP_DEVICE,       /* planar; each use is imported */
    CLIP_DECODER,      /* likewise, as NV12 or P010 */
    CLIP_PREALLOCATED, /* on the device; each use is copied into a picture, as FFmpeg does it */
    CLIP_PINNED,
    CLIP_PAGEABLE,
} ClipMemory;

typedef struct Clip {
    VmafPictureFormat format;
    ClipMemory memory;
    unsigned n_frames;
    VmafPicture pictures[CLIP_MAX_FRAMES][CLIP_INPUTS];
    VmafCudaFrame frames[CLIP_MAX_FRAMES][CLIP_INPUTS];
} Clip;

/* Fills a clip whose first three members are set, and the others zero. Unless it is pageable,
 * `vmaf` must use GPU 0. Close it after a failure too, and before the context. */
int clip_open(Clip *clip, VmafContext *vmaf, VmafMessages *messages);

/* Submits pair `index` of the endless loop. Returns the result of a libvmaf call. */
int clip_submit(const Clip *clip, VmafContext *vmaf, unsigned index);

void clip_close(Clip *clip);

#endif
