#include "cuda/gpu_picture_pool.h"

#include <string.h>

#include "base/log.h"
#include "base/trace.h"

struct VmafGpuPool {
    VmafCudaState *device;
    VmafGpuPoolConfig config;
    pthread_mutex_t lock;
    pthread_cond_t returned;
    VmafGpuPicture *oldest, **newest; /* the queue of pictures that are back, and its last link */
    unsigned n_made, n_out;
    bool closed;
};

int vmaf_gpu_sync_host(const VmafGpuPicture *picture, CUstream unused)
{
    (void)unused;
    return VMAF_CU(cuEventSynchronize, picture->idle);
}

int vmaf_gpu_sync_stream(const VmafGpuPicture *picture, CUstream stream)
{
    return VMAF_CU(cuStreamWaitEvent, stream, picture->idle, 0);
}

/* Several streams may use one picture. Each waits for the event before moving it on, so that it
 * stands for all of them. */
int vmaf_gpu_picture_used(const VmafPicture *pic, CUstream stream)
{
    VmafGpuPicture *picture = vmaf_gpu_picture(pic);
    pthread_mutex_lock(&picture->idle_lock);
    int err = vmaf_gpu_sync_stream(picture, stream);
    if (!err)
        err = VMAF_CU(cuEventRecord, picture->idle, stream);
    pthread_mutex_unlock(&picture->idle_lock);
    return err;
}

int vmaf_gpu_pool_create(VmafGpuPool **pool, VmafCudaState *device, const VmafGpuPoolConfig *config)
{
    VmafGpuPool *p = malloc(sizeof(*p));
    if (!p)
        return vmaf_fail_memory();
    *p = (VmafGpuPool){vmaf_cuda_device_retain(device), *config, PTHREAD_MUTEX_INITIALIZER,
                       PTHREAD_COND_INITIALIZER, .newest = &p->oldest};
    *pool = p;
    return 0;
}

static void destroy_picture(VmafGpuPicture *picture)
{
    const bool pushed = vmaf_cuda_begin_cleanup(picture->pool->device);
    void *block = picture->picture.data[0];
    if (picture->idle && pushed)
        vmaf_cu.cuEventSynchronize(picture->idle);
    if (picture->idle)
        vmaf_cu.cuEventDestroy(picture->idle);
    if (picture->ready)
        vmaf_cu.cuEventDestroy(picture->ready);
    if (block && picture->ref.memory == VMAF_MEMORY_PINNED)
        vmaf_cu.cuMemFreeHost(block);
    else if (block)
        vmaf_cu.cuMemFree(vmaf_cuda_address(block));
    vmaf_cuda_end_cleanup(pushed);
    pthread_mutex_destroy(&picture->idle_lock);
    free(picture);
}

/* Wakes whoever waits, unlocks, and frees what a closed pool no longer needs. */
static void settle(VmafGpuPool *pool)
{
    while (pool->closed && pool->oldest) {
        VmafGpuPicture *picture = pool->oldest;
        pool->oldest = picture->next;
        pool->newest = &pool->oldest;
        destroy_picture(picture);
    }
    const bool finished = pool->closed && !pool->n_out;
    pthread_cond_broadcast(&pool->returned);
    pthread_mutex_unlock(&pool->lock);
    if (finished) {
        vmaf_cuda_device_release(pool->device);
        pthread_cond_destroy(&pool->returned);
        pthread_mutex_destroy(&pool->lock);
        free(pool);
    }
}

static void append(VmafGpuPool *pool, VmafGpuPicture *picture)
{
    picture->next = NULL;
    *pool->newest = picture;
    pool->newest = &picture->next;
}

static void give_back(VmafRef *ref)
{
    VmafGpuPicture *picture = (VmafGpuPicture *)ref;
    VmafGpuPool *pool = picture->pool;
    pthread_mutex_lock(&pool->lock);
    append(pool, picture);
    pool->n_out--;
    settle(pool);
}

static int allocate_pinned(VmafPicture *pic, size_t size)
{
    void *block;
    const int err = VMAF_CU(cuMemHostAlloc, &block, size, CU_MEMHOSTALLOC_PORTABLE);
    if (!err)
        vmaf_picture_place(pic, memset(block, 0, size));
    return err;
}

/* Callers fill a shared picture with cuMemcpy2D(), which may refuse a pitch that the driver did not
 * choose. */
static int allocate_rows(VmafPicture *pic, VmafMemory memory, CUdeviceptr *block, size_t *size)
{
    const bool shared = memory == VMAF_MEMORY_DEVICE_SHARED;
    size_t pitch = 0;
    const int err = shared ? VMAF_CU(cuMemAllocPitch, block, &pitch,
                                     vmaf_round_up(pic->stride[0], VMAF_CUDA_PITCH),
                                     (size_t)pic->h[0] + pic->h[1] + pic->h[2], 16)
                           : 0;
    *size = 0;
    for (unsigned p = 0; p < 3; p++) {
        if (pic->stride[p])
            pic->stride[p] =
                (ptrdiff_t)(shared ? pitch : vmaf_round_up(pic->stride[p], VMAF_CUDA_PITCH));
        *size += pic->stride[p] * pic->h[p];
    }
    return shared ? err : VMAF_CU(cuMemAlloc, block, *size);
}

static int allocate_on_device(VmafGpuPicture *picture, CUstream stream)
{
    CUdeviceptr block;
    size_t size;
    int err = allocate_rows(&picture->picture, picture->ref.memory, &block, &size);
    if (err)
        return err;
    vmaf_picture_place(&picture->picture, vmaf_cuda_pointer(block));
    err = VMAF_CU(cuMemsetD8Async, block, 0, size, stream);
    return err ? err : VMAF_CU(cuEventRecord, picture->idle, stream);
}

static int make_picture(VmafGpuPool *pool, CUstream stream, VmafGpuPicture **made)
{
    VmafGpuPicture *picture = malloc(sizeof(*picture));
    if (!picture)
        return vmaf_fail_memory();
    *picture = (VmafGpuPicture){{0, give_back, pool->config.memory},
                                pool,
                                pool->device->context,
                                .number = pool->n_made,
                                .idle_lock = PTHREAD_MUTEX_INITIALIZER};
    const size_t size = vmaf_picture_layout(&picture->picture, &pool->config.format);
    picture->picture.ref = &picture->ref;

    int err = VMAF_CU(cuEventCreate, &picture->ready, CU_EVENT_DISABLE_TIMING);
    if (!err)
        err = VMAF_CU(cuEventCreate, &picture->idle, CU_EVENT_DISABLE_TIMING);
    if (!err)
        err = pool->config.memory == VMAF_MEMORY_PINNED ? allocate_pinned(&picture->picture, size)
                                                        : allocate_on_device(picture, stream);
    if (err) {
        destroy_picture(picture);
        return vmaf_fail(err, "cannot make a %s picture for the GPU: %s",
                         vmaf_format_text(&pool->config.format).text, vmaf_last_error());
    }
    pool->n_made++;
    *made = picture;
    return 0;
}

int vmaf_gpu_pool_fill(VmafGpuPool *pool, CUstream stream)
{
    int err = 0;
    pthread_mutex_lock(&pool->lock);
    while (!err && pool->n_made < pool->config.depth) {
        VmafGpuPicture *picture = NULL;
        err = make_picture(pool, stream, &picture);
        if (picture)
            append(pool, picture);
    }
    pthread_mutex_unlock(&pool->lock);
    return err;
}

static bool makes_next(const VmafGpuPool *pool)
{
    return !pool->oldest || pool->n_made < pool->config.depth;
}

static int take(VmafGpuPool *pool, CUstream stream, VmafGpuPicture **picture)
{
    if (makes_next(pool))
        return make_picture(pool, stream, picture);
    *picture = pool->oldest;
    if (!(pool->oldest = (*picture)->next))
        pool->newest = &pool->oldest;
    return 0;
}

int vmaf_gpu_pool_fetch(VmafGpuPool *pool, VmafGpuSync sync, CUstream stream, VmafPicture *pic)
{
    VmafGpuPicture *picture = NULL;
    pthread_mutex_lock(&pool->lock);
    while (pool->config.capacity && pool->n_out >= pool->config.capacity)
        vmaf_trace_wait(VMAF_STAGE_WAIT_PICTURE, VMAF_NO_FRAME, &pool->returned, &pool->lock);
    const VmafRange range =
        vmaf_trace_fetch(makes_next(pool) ? pool->n_made : pool->oldest->number);
    int err = take(pool, stream, &picture);
    pool->n_out += !err;
    pthread_mutex_unlock(&pool->lock);

    if (!err) {
        atomic_store(&picture->ref.count, 1);
        *pic = picture->picture;
        if ((err = sync(picture, stream)))
            vmaf_picture_drop(pic);
    }
    vmaf_range_end(range);
    return err;
}

void vmaf_gpu_pool_grow(VmafGpuPool *pool, unsigned extra)
{
    pthread_mutex_lock(&pool->lock);
    if (pool->config.capacity)
        pool->config.capacity = VMAF_MAX(pool->config.capacity, pool->config.capacity + extra);
    settle(pool);
}

void vmaf_gpu_pool_close(VmafGpuPool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closed = true;
    settle(pool);
}
