/* A ring of pictures in device memory, or in page-locked host memory that the GPU copies directly.
 *
 * A picture returns to its ring as soon as the work on it is queued, long before that work is done.
 * So each has an event that follows its last use, and every fetch runs a callback that waits for
 * it. Thread-safe. Except to create, grow or close a pool, the device's context must be current. */

#ifndef VMAF_CUDA_GPU_PICTURE_POOL_H
#define VMAF_CUDA_GPU_PICTURE_POOL_H

#include "cuda/device.h"
#include "picture/picture.h"

/* Device rows start on a multiple of this many bytes, and kernels may read their padding. */
#define VMAF_CUDA_PITCH 256

typedef struct VmafGpuPool VmafGpuPool;

/* The owner behind VmafPicture.ref, for a picture that is not in ordinary memory. */
typedef struct VmafGpuPicture {
    VmafRef ref;
    VmafGpuPool *pool;
    CUcontext context;
    VmafPicture picture;
    unsigned number; /* its place in the ring */
    CUevent ready;   /* follows the work that fills it */
    CUevent idle;    /* follows all work on it */
    pthread_mutex_t idle_lock;
    struct VmafGpuPicture *next;
} VmafGpuPicture;

typedef struct VmafGpuPoolConfig {
    VmafPictureFormat format;
    VmafMemory memory;
    unsigned depth;    /* pictures made before any is reused; more are made while all are out */
    unsigned capacity; /* a fetch blocks while this many are out; 0 for no limit */
} VmafGpuPoolConfig;

/* Holds back the picture's next user, the host or a stream, until its `idle` event. */
typedef int (*VmafGpuSync)(const VmafGpuPicture *picture, CUstream stream);
int vmaf_gpu_sync_host(const VmafGpuPicture *picture, CUstream unused);
int vmaf_gpu_sync_stream(const VmafGpuPicture *picture, CUstream stream);

int vmaf_gpu_pool_create(VmafGpuPool **pool, VmafCudaState *device,
                         const VmafGpuPoolConfig *config);

/* Makes the ring's `depth` pictures now, rather than as they are fetched. */
int vmaf_gpu_pool_fill(VmafGpuPool *pool, CUstream stream);

/* Lets `extra` more pictures be out at once. */
void vmaf_gpu_pool_grow(VmafGpuPool *pool, unsigned extra);

/* Takes the picture that has been back longest, or a new one filled with zeros, and calls `sync`.
 */
int vmaf_gpu_pool_fetch(VmafGpuPool *pool, VmafGpuSync sync, CUstream stream, VmafPicture *pic);

/* Pictures that are out stay valid, and the last to return frees the pool. Accepts NULL. */
void vmaf_gpu_pool_close(VmafGpuPool *pool);

/* NULL for a picture in ordinary memory. */
VMAF_INLINE VmafGpuPicture *vmaf_gpu_picture(const VmafPicture *pic)
{
    return pic->ref->memory == VMAF_MEMORY_HOST ? NULL : (VmafGpuPicture *)pic->ref;
}

/* Notes that the work queued on `stream` so far uses the picture. */
int vmaf_gpu_picture_used(const VmafPicture *pic, CUstream stream);

#endif
