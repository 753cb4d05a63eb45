#include "picture/picture_pool.h"

#include <pthread.h>
#include <stdlib.h>

#include "base/log.h"
#include "base/trace.h"

typedef struct Entry {
    VmafRef ref;
    VmafPicturePool *pool;
    VmafPicture picture;
    struct Entry *next;
} Entry;

struct VmafPicturePool {
    VmafPictureFormat format;
    pthread_mutex_t lock;
    pthread_cond_t returned;
    Entry *idle; /* a stack, so that the picture most likely to be in cache is reused first */
    uint64_t n_out, capacity;
    bool closed;
};

int vmaf_picture_pool_create(VmafPicturePool **pool, const VmafPictureFormat *format,
                             unsigned capacity)
{
    if (!(*pool = malloc(sizeof(**pool))))
        return vmaf_fail_memory();
    **pool = (VmafPicturePool){
        .format = *format,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .returned = PTHREAD_COND_INITIALIZER,
        .capacity = capacity,
    };
    return 0;
}

/* Wakes whoever waits, unlocks, and frees what a closed pool no longer needs. */
static void settle(VmafPicturePool *pool)
{
    while (pool->closed && pool->idle) {
        Entry *entry = pool->idle;
        pool->idle = entry->next;
        free(entry);
    }
    const bool finished = pool->closed && !pool->n_out;
    pthread_cond_broadcast(&pool->returned);
    pthread_mutex_unlock(&pool->lock);
    if (finished) {
        pthread_cond_destroy(&pool->returned);
        pthread_mutex_destroy(&pool->lock);
        free(pool);
    }
}

static void give_back(VmafRef *ref)
{
    Entry *entry = (Entry *)ref;
    VmafPicturePool *pool = entry->pool;
    pthread_mutex_lock(&pool->lock);
    entry->next = pool->idle;
    pool->idle = entry;
    pool->n_out--;
    settle(pool);
}

void vmaf_picture_pool_grow(VmafPicturePool *pool, unsigned extra)
{
    pthread_mutex_lock(&pool->lock);
    pool->capacity += extra;
    settle(pool);
}

static int take(VmafPicturePool *pool, VmafPicture *pic)
{
    Entry *entry = pool->idle;
    if (entry) {
        pool->idle = entry->next;
        atomic_store(&entry->ref.count, 1);
        *pic = entry->picture;
        return 0;
    }
    const int err = vmaf_picture_create(pic, &pool->format, sizeof(Entry));
    if (err)
        return err;
    entry = (Entry *)pic->ref;
    entry->ref.release = give_back;
    entry->pool = pool;
    entry->picture = *pic;
    return 0;
}

int vmaf_picture_pool_fetch(VmafPicturePool *pool, VmafPicture *pic)
{
    pthread_mutex_lock(&pool->lock);
    while (pool->n_out >= pool->capacity)
        vmaf_trace_wait(VMAF_STAGE_WAIT_PICTURE, VMAF_NO_FRAME, &pool->returned, &pool->lock);
    const int err = take(pool, pic);
    pool->n_out += !err;
    pthread_mutex_unlock(&pool->lock);
    return err;
}

void vmaf_picture_pool_close(VmafPicturePool *pool)
{
    if (!pool)
        return;
    pthread_mutex_lock(&pool->lock);
    pool->closed = true;
    settle(pool);
}
