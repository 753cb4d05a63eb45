/* The way of pictures through a context: submission, collection and the flush. */

#include <time.h>

#include "engine/context.h"

static double seconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int collect(VmafContext *vmaf, const VmafFrameInFlight *frame)
{
    const VmafRange range = vmaf_trace_stage(VMAF_STAGE_COLLECT, frame->index);
    const int err = vmaf_collector_add(vmaf->collector, frame);
    vmaf_range_end(range);
    vmaf->last_time = seconds();
    return err;
}

static int collect_next(VmafCrew *crew, bool wait)
{
    const VmafFrameInFlight *frames = NULL;
    int err = 0;
    if (crew->dispatcher && !crew->failure)
        err = vmaf_dispatcher_take(crew->dispatcher, wait, &frames);
    for (unsigned i = 0; frames && i < crew->size && !err; i++) {
        if (crew->members[i] && frames[i].role != VMAF_FRAME_ABSENT)
            err = collect(crew->members[i], &frames[i]);
    }
    err = vmaf_crew_keep_failure(crew, err);
    return err ? err : frames != NULL;
}

static int collect_all(VmafCrew *crew, bool wait)
{
    int result;
    do
        result = collect_next(crew, wait);
    while (result > 0);
    return result;
}

int vmaf_collect_next(VmafContext *vmaf, bool wait)
{
    return collect_next(vmaf->crew, wait);
}

int vmaf_collect_all(VmafContext *vmaf, bool wait)
{
    return collect_all(vmaf->crew, wait);
}

int vmaf_open_plan(VmafContext *vmaf, const VmafPictureFormat *format)
{
    if (vmaf->collector) {
        if (vmaf_format_equal(format, &vmaf->plan.format))
            return 0;
        return vmaf_fail(-EINVAL, "the pictures are %s, but the context is set up for %s",
                         vmaf_format_text(format).text, vmaf_format_text(&vmaf->plan.format).text);
    }
    int err = vmaf_format_check(format);
    if (err || (err = vmaf_place_requests(vmaf)) ||
        (err = vmaf_plan_open(&vmaf->plan, format, vmaf_cpu_isa(vmaf->config.cpumask))))
        return err;
    if ((err = vmaf_collector_create(&vmaf->collector, &vmaf->plan, &vmaf->table)))
        vmaf_plan_close(&vmaf->plan);
    else
        vmaf_pool_allow_for_history(vmaf);
    return err;
}

int vmaf_fix_format(VmafContext *vmaf, const VmafPictureFormat *format)
{
    if (vmaf->crew->dispatcher)
        return vmaf_open_plan(vmaf, format);
    const VmafRange range = vmaf_trace_stage(VMAF_STAGE_SET_UP, VMAF_NO_FRAME);
    int err = vmaf_open_plan(vmaf, format);
    if (!err)
        err = vmaf_crew_start(vmaf->crew);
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
            .pictures = VMAF_INPUTS * vmaf_dispatcher_depth(vmaf->crew->dispatcher),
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
    if (vmaf_picture_check(pic, planes))
        return vmaf_fail(-EINVAL, "frame %u: %s", index, vmaf_last_error());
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

static int check_not_flushed(const VmafContext *vmaf)
{
    return vmaf->flushed ? vmaf_fail(-EINVAL, "the context has already been flushed") : 0;
}

int vmaf_offer(VmafContext *vmaf, const VmafPicture *ref, VmafPicture *dist, unsigned index,
               bool scored)
{
    int err = check_not_flushed(vmaf);
    if (err || (err = check_pair(vmaf, ref, dist, index)) ||
        (err = vmaf_series_reserve(&vmaf->submitted, index)))
        return err;
    const VmafFrameRole role =
        index % vmaf->config.n_subsample ? VMAF_FRAME_SKIPPED : VMAF_FRAME_SCORED;
    vmaf->crew->offers[vmaf->seat] = (VmafOffer){scored ? role : VMAF_FRAME_CONTEXT, dist};
    return 0;
}

static int dispatch(VmafCrew *crew, const VmafPicture *ref, unsigned index)
{
    int err = collect_next(crew, vmaf_dispatcher_full(crew->dispatcher));
    if (err < 0)
        return err;
    for (unsigned i = 0; i < crew->size; i++) {
        if (crew->offers[i].role != VMAF_FRAME_ABSENT && crew->members[i]->first_time == 0)
            crew->members[i]->first_time = seconds();
    }
    err = vmaf_dispatcher_submit(crew->dispatcher, ref, crew->offers, index);
    err = vmaf_crew_keep_failure(crew, err);
    return err ? err : collect_all(crew, false);
}

int vmaf_submit_offers(VmafCrew *crew, int err, const VmafPicture *ref, unsigned index)
{
    if (!err)
        err = dispatch(crew, ref, index);
    for (unsigned i = 0; i < crew->size; i++) {
        const VmafOffer offer = crew->offers[i];
        crew->offers[i].role = VMAF_FRAME_ABSENT;
        if (err || offer.role == VMAF_FRAME_ABSENT)
            continue;
        if (offer.role != VMAF_FRAME_CONTEXT)
            vmaf_series_set(&crew->members[i]->submitted, index, 0);
        vmaf_picture_drop(offer.dist);
    }
    return err;
}

static int submit(VmafContext *vmaf, VmafPicture *ref, VmafPicture *dist, unsigned index,
                  bool scored)
{
    const int err =
        vmaf_submit_offers(vmaf->crew, vmaf_offer(vmaf, ref, dist, index, scored), ref, index);
    if (!err)
        vmaf_picture_drop(ref);
    return err;
}

static void warn_of_undefined_values(VmafContext *vmaf)
{
    for (unsigned i = 0; i < vmaf->table.n_series; i++) {
        const VmafSeries *series = vmaf->table.series[i];
        if (series->n_undefined)
            vmaf_log(&vmaf->log, VMAF_LOG_LEVEL_WARNING,
                     "\"%s\" is not a number in %zu of %zu frames", series->logged_name,
                     series->n_undefined, series->n_values);
    }
}

static int flush(VmafContext *vmaf)
{
    int err = check_not_flushed(vmaf);
    if (err)
        return err;
    vmaf->flushed = true;
    err = vmaf_collect_all(vmaf, true);
    if (!vmaf->crew->dispatcher)
        return err;
    vmaf_dispatcher_forget(vmaf->crew->dispatcher, vmaf->seat);
    if (err || (err = vmaf_crew_keep_failure(vmaf->crew, vmaf_collector_finish(vmaf->collector))))
        return err;
    warn_of_undefined_values(vmaf);
    return 0;
}

int vmaf_read_pictures(VmafContext *vmaf, VmafPicture *ref, VmafPicture *dist, unsigned index)
{
    if (vmaf_enter(vmaf, !ref == !dist))
        return -EINVAL;
    return vmaf_leave(vmaf, ref ? submit(vmaf, ref, dist, index, true) : flush(vmaf));
}

int vmaf_read_context_pictures(VmafContext *vmaf, VmafPicture *ref, VmafPicture *dist,
                               unsigned index)
{
    if (vmaf_enter(vmaf, ref && dist))
        return -EINVAL;
    return vmaf_leave(vmaf, submit(vmaf, ref, dist, index, false));
}
