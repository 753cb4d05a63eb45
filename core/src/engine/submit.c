/* The way of pictures through a context: the pool, submission, collection and the flush. */

#include <time.h>

#include "engine/context.h"

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

/* Keeps the first error, so that no later call can pass off incomplete scores as good ones. */
static int keep_failure(VmafContext *vmaf, int err)
{
    if (err && !vmaf->failure) {
        vmaf->failure = err;
        snprintf(vmaf->failure_message, sizeof(vmaf->failure_message), "%s", vmaf_last_error());
    }
    return vmaf->failure ? vmaf_fail(vmaf->failure, "%s", vmaf->failure_message) : 0;
}

int vmaf_collect_next(VmafContext *vmaf, bool wait)
{
    const VmafMeasuredFrame *frame = NULL;
    int err = 0;
    if (vmaf->dispatcher && !vmaf->failure)
        err = vmaf_dispatcher_take(vmaf->dispatcher, wait, &frame);
    if (frame) {
        err = vmaf_collector_add(vmaf->collector, frame);
        vmaf->last_time = seconds();
    }
    err = keep_failure(vmaf, err);
    return err ? err : frame != NULL;
}

int vmaf_collect_all(VmafContext *vmaf, bool wait)
{
    int result;
    do
        result = vmaf_collect_next(vmaf, wait);
    while (result > 0);
    return result;
}

/* The pictures that the dispatcher keeps as history must not starve the pool. */
static void allow_for_history(const VmafContext *vmaf)
{
    if (vmaf->pool && vmaf->dispatcher)
        vmaf_picture_pool_grow(vmaf->pool,
                               vmaf->plan.needs.ref_history + vmaf->plan.needs.dist_history);
}

static int prepare(VmafContext *vmaf, const VmafPictureFormat *format)
{
    if (vmaf->dispatcher) {
        if (vmaf_format_equal(format, &vmaf->plan.format))
            return 0;
        return vmaf_fail(-EINVAL, "the pictures are %s, but the context is set up for %s",
                         vmaf_format_text(format).text, vmaf_format_text(&vmaf->plan.format).text);
    }
    int err = vmaf_format_check(format);
    if (err || (err = vmaf_plan_open(&vmaf->plan, format, vmaf_cpu_isa(vmaf->config.cpumask))))
        return err;
    if ((err = vmaf_collector_create(&vmaf->collector, &vmaf->plan, &vmaf->table)) ||
        (err = vmaf_dispatcher_create(&vmaf->dispatcher, &vmaf->plan, vmaf->config.n_threads))) {
        vmaf_collector_destroy(vmaf->collector);
        vmaf->collector = NULL;
        vmaf_plan_close(&vmaf->plan);
        return err;
    }
    allow_for_history(vmaf);
    return 0;
}

int vmaf_prepare(VmafContext *vmaf, const VmafPictureFormat *format, VmafInputNeeds *needs)
{
    if (vmaf_enter(vmaf, format))
        return -EINVAL;
    const int err = prepare(vmaf, format);
    if (!err && needs) {
        *needs = (VmafInputNeeds){
            .ref_planes = vmaf->plan.needs.ref_planes,
            .dist_planes = vmaf->plan.needs.dist_planes,
            .frames_before = vmaf->plan.frames_before,
            .frames_after = vmaf->plan.needs.reach_after,
            .pictures = 2 * (vmaf->config.n_threads + 1),
        };
    }
    return vmaf_leave(vmaf, err);
}

static int check_pair(VmafContext *vmaf, const VmafPicture *ref, const VmafPicture *dist,
                      unsigned index)
{
    if (!ref->ref || !dist->ref)
        return vmaf_fail(-EINVAL, "frame %u: a picture is empty, or was not made by this library",
                         index);
    const VmafPictureFormat format = vmaf_picture_format(ref), other = vmaf_picture_format(dist);
    if (!vmaf_format_equal(&format, &other))
        return vmaf_fail(-EINVAL, "frame %u: the reference is %s, but the distorted picture is %s",
                         index, vmaf_format_text(&format).text, vmaf_format_text(&other).text);
    double unused;
    if (vmaf_series_get(&vmaf->submitted, index, &unused))
        return vmaf_fail(-EINVAL, "frame %u has been submitted before", index);
    return prepare(vmaf, &format);
}

static int submit(VmafContext *vmaf, VmafPicture *ref, VmafPicture *dist, unsigned index,
                  VmafFrameRole role)
{
    int err = check_pair(vmaf, ref, dist, index);
    if (err || (err = vmaf_series_reserve(&vmaf->submitted, index)))
        return err;
    if ((err = vmaf_collect_next(vmaf, vmaf_dispatcher_full(vmaf->dispatcher))) < 0)
        return err;
    if (vmaf->first_time == 0)
        vmaf->first_time = seconds();

    vmaf_dispatcher_submit(vmaf->dispatcher, ref, dist, index, role);
    if ((err = vmaf_collect_all(vmaf, false)))
        return err;
    if (role != VMAF_FRAME_CONTEXT)
        vmaf_series_set(&vmaf->submitted, index, 0);
    vmaf_picture_drop(ref);
    vmaf_picture_drop(dist);
    return 0;
}

static int flush(VmafContext *vmaf)
{
    vmaf->flushed = true;
    const int err = vmaf_collect_all(vmaf, true);
    if (!vmaf->dispatcher)
        return 0;
    vmaf_dispatcher_forget(vmaf->dispatcher);
    return err ? err : keep_failure(vmaf, vmaf_collector_finish(vmaf->collector));
}

static int check_not_flushed(const VmafContext *vmaf)
{
    return vmaf->flushed ? vmaf_fail(-EINVAL, "the context has already been flushed") : 0;
}

int vmaf_read_pictures(VmafContext *vmaf, VmafPicture *ref, VmafPicture *dist, unsigned index)
{
    if (vmaf_enter(vmaf, !ref == !dist))
        return -EINVAL;
    const VmafFrameRole role =
        index % vmaf->config.n_subsample ? VMAF_FRAME_SKIPPED : VMAF_FRAME_SCORED;
    int err = check_not_flushed(vmaf);
    if (!err)
        err = ref ? submit(vmaf, ref, dist, index, role) : flush(vmaf);
    return vmaf_leave(vmaf, err);
}

int vmaf_read_context_pictures(VmafContext *vmaf, VmafPicture *ref, VmafPicture *dist,
                               unsigned index)
{
    if (vmaf_enter(vmaf, ref && dist))
        return -EINVAL;
    const int err = check_not_flushed(vmaf);
    return vmaf_leave(vmaf, err ? err : submit(vmaf, ref, dist, index, VMAF_FRAME_CONTEXT));
}

int vmaf_preallocate_pictures(VmafContext *vmaf, VmafPictureConfiguration cfg)
{
    if (vmaf_enter(vmaf, true))
        return -EINVAL;
    const VmafPictureFormat format = {cfg.pic_params.pix_fmt, cfg.pic_params.bpc, cfg.pic_params.w,
                                      cfg.pic_params.h};
    int err = vmaf_format_check(&format);
    if (!err && !cfg.pic_cnt)
        err = vmaf_fail(-EINVAL, "a pool needs a pic_cnt above 0");
    if (!err && vmaf->pool)
        err = vmaf_fail(-EINVAL, "the context already has a picture pool");
    if (!err && !(err = vmaf_picture_pool_create(&vmaf->pool, &format, VMAF_MAX(cfg.pic_cnt, 2))))
        allow_for_history(vmaf);
    return vmaf_leave(vmaf, err);
}

int vmaf_fetch_preallocated_picture(VmafContext *vmaf, VmafPicture *pic)
{
    if (vmaf_enter(vmaf, pic))
        return -EINVAL;
    VmafPicturePool *pool = vmaf->pool;
    if (!pool)
        return vmaf_leave(
            vmaf,
            vmaf_fail(-EINVAL,
                      "the context has no picture pool; call vmaf_preallocate_pictures() first"));
    /* Another thread may have to submit before a picture comes back. */
    pthread_mutex_unlock(&vmaf->lock);
    const int err = vmaf_picture_pool_fetch(pool, pic);
    if (!err)
        return 0;
    pthread_mutex_lock(&vmaf->lock);
    return vmaf_leave(vmaf, err);
}
