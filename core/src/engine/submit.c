/* The way of pictures through a context: submission, collection and the flush. */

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
    const VmafFrameInFlight *frame = NULL;
    int err = 0;
    if (vmaf->dispatcher && !vmaf->failure)
        err = vmaf_dispatcher_take(vmaf->dispatcher, wait, &frame);
    if (frame) {
        const VmafRange range = vmaf_trace_stage(VMAF_STAGE_COLLECT, frame->index);
        err = vmaf_collector_add(vmaf->collector, frame);
        vmaf_range_end(range);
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

static int set_up(VmafContext *vmaf, const VmafPictureFormat *format)
{
    int err = vmaf_format_check(format);
    if (err || (err = vmaf_place_requests(vmaf)) ||
        (err = vmaf_plan_open(&vmaf->plan, format, vmaf_cpu_isa(vmaf->config.cpumask))))
        return err;
    if ((err = vmaf_collector_create(&vmaf->collector, &vmaf->plan, &vmaf->table)) ||
        (err = vmaf_dispatcher_create(&vmaf->dispatcher, &vmaf->plan, vmaf->accelerator,
                                      vmaf->config.n_threads))) {
        vmaf_collector_destroy(vmaf->collector);
        vmaf->collector = NULL;
        vmaf_plan_close(&vmaf->plan);
        return err;
    }
    vmaf_pool_allow_for_history(vmaf);
    return 0;
}

int vmaf_fix_format(VmafContext *vmaf, const VmafPictureFormat *format)
{
    if (vmaf->dispatcher) {
        if (vmaf_format_equal(format, &vmaf->plan.format))
            return 0;
        return vmaf_fail(-EINVAL, "the pictures are %s, but the context is set up for %s",
                         vmaf_format_text(format).text, vmaf_format_text(&vmaf->plan.format).text);
    }
    const VmafRange range = vmaf_trace_stage(VMAF_STAGE_SET_UP, VMAF_NO_FRAME);
    const int err = set_up(vmaf, format);
    vmaf_range_end(range);
    return err;
}

int vmaf_prepare(VmafContext *vmaf, const VmafPictureFormat *format, VmafInputNeeds *needs)
{
    if (vmaf_enter(vmaf, format))
        return -EINVAL;
    const int err = vmaf_fix_format(vmaf, format);
    if (!err && needs) {
        *needs = (VmafInputNeeds){
            .ref_planes = vmaf->plan.needs.ref_planes,
            .dist_planes = vmaf->plan.needs.dist_planes,
            .frames_before = vmaf->plan.frames_before,
            .frames_after = vmaf->plan.needs.reach_after,
            .pictures = VMAF_INPUTS * vmaf_dispatcher_depth(vmaf->dispatcher),
        };
    }
    return vmaf_leave(vmaf, err);
}

static int check_planes(VmafContext *vmaf, const VmafPicture *pic, unsigned planes, unsigned index)
{
    if (vmaf_picture_on_device(pic) && !vmaf->accelerator)
        return vmaf_fail(-EINVAL,
                         "frame %u: a picture is on a GPU, which this context does not use", index);
    if (pic->ref->missing_planes & planes)
        return vmaf_fail(-EINVAL,
                         "frame %u: a picture was imported without planes that this context reads",
                         index);
    if (pic->ref->memory == VMAF_MEMORY_DEVICE_SHARED && (planes & VMAF_PLANES_CHROMA))
        vmaf_warn_once(vmaf,
                       "chroma is scored from preallocated device pictures; FFmpeg's libvmaf_cuda "
                       "filter fills only luma, and those scores are then wrong");
    return 0;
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
    int err = vmaf_fix_format(vmaf, &format);
    if (!err)
        err = check_planes(vmaf, ref, vmaf->plan.needs.ref_planes, index);
    return err ? err : check_planes(vmaf, dist, vmaf->plan.needs.dist_planes, index);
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

    err = vmaf_dispatcher_submit(vmaf->dispatcher, ref, dist, index, role);
    if ((err = keep_failure(vmaf, err)) || (err = vmaf_collect_all(vmaf, false)))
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
        return err;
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
