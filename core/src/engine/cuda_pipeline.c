/* The way of a frame over the GPU: copies, kernels and the return of its results, all queued on one
 * lane's stream without the host waiting in between. */

#include "base/log.h"
#include "engine/cuda_accelerator.h"

static int open_passes(VmafCudaPipeline *p, VmafCudaState *device)
{
    int err = 0;
    for (unsigned i = 0; i < p->plan->n_passes && !err; i++) {
        if (p->plan->passes[i].place != VMAF_ON_DEVICE)
            continue;
        err = vmaf_cuda_pass_open(&p->passes[i], &p->plan->passes[i].pass, device,
                                  p->lanes[0].stream);
        p->results_offsets[i] = p->results_size;
        p->results_size += vmaf_round_up(p->passes[i].needs.results_size, VMAF_CUDA_ALIGNMENT);
        p->scratch_size = VMAF_MAX(p->scratch_size, p->passes[i].needs.scratch_size);
    }
    return err;
}

static int allocate_buffers(VmafCudaPipeline *p)
{
    int err = VMAF_CU(cuMemHostAlloc, (void **)&p->results, p->n_slots * p->results_size, 0);
    for (unsigned i = 0; i < VMAF_CUDA_LANES && !err; i++)
        err = VMAF_CU(cuMemAlloc, &p->lanes[i].memory, p->results_size + p->scratch_size);
    for (unsigned i = 0; i < p->n_slots && !err; i++)
        err = VMAF_CU(cuEventCreate, &p->done[i], CU_EVENT_DISABLE_TIMING);
    return err;
}

static int open_timers(VmafCudaPipeline *p)
{
    const unsigned n_passes = p->plan->n_passes, n_timers = p->n_slots * (n_passes + 1);
    if (!(p->timers = calloc(n_timers, sizeof(VmafCudaTimer))))
        return vmaf_fail_memory();
    p->n_timers = n_timers;
    int err = 0;
    for (unsigned i = 0; i < n_timers && !err; i++) {
        const unsigned pass = i % (n_passes + 1);
        if (pass == n_passes)
            err = vmaf_cuda_timer_open(&p->timers[i], vmaf_activity("copies", "gpu/copy"));
        else if (p->passes[pass].twin)
            err = vmaf_cuda_timer_open(&p->timers[i],
                                       vmaf_activity(p->passes[pass].twin->name, "gpu/extract"));
    }
    return err;
}

static int open_stream(VmafCudaLane *lane, unsigned number)
{
    char name[32];
    snprintf(name, sizeof(name), "vmaf lane %u", number);
    const int err = VMAF_CU(cuStreamCreate, &lane->stream, CU_STREAM_NON_BLOCKING);
    if (!err)
        vmaf_trace_name_stream(lane->stream, name);
    return err;
}

static int open_pools(VmafCudaPipeline *p, VmafCudaState *device)
{
    const VmafPlan *plan = p->plan;
    /* All that the frames in flight can hold, and the pair that a caller imports meanwhile. */
    const VmafGpuPoolConfig on_device = {plan->format, VMAF_MEMORY_DEVICE,
                                         VMAF_INPUTS * (p->n_slots + 1) + plan->needs.ref_history +
                                             plan->needs.dist_history};
    /* With a pair for every lane and one more, an upload seldom has to wait for a reader. */
    const VmafGpuPoolConfig pinned = {plan->format, VMAF_MEMORY_PINNED,
                                      VMAF_INPUTS * (VMAF_CUDA_LANES + 1)};
    const int err = vmaf_gpu_pool_create(&p->device_pictures, device, &on_device);
    return err ? err : vmaf_gpu_pool_create(&p->pinned_pictures, device, &pinned);
}

int vmaf_cuda_pipeline_start(VmafCudaPipeline *pipeline, VmafCudaState *device,
                             const VmafPlan *plan, unsigned n_slots)
{
    VmafCudaPipeline *p = pipeline;
    *p = (VmafCudaPipeline){
        .plan = plan,
        .passes = calloc(plan->n_passes + 1, sizeof(VmafCudaPass)),
        .results_offsets = calloc(plan->n_passes + 1, sizeof(size_t)),
        .n_slots = n_slots,
        .done = calloc(n_slots, sizeof(CUevent)),
    };
    int err = p->passes && p->results_offsets && p->done ? 0 : vmaf_fail_memory();
    for (unsigned i = 0; i < VMAF_CUDA_LANES; i++) {
        pthread_mutex_init(&p->lanes[i].lock, NULL);
        if (!err)
            err = open_stream(&p->lanes[i], i);
    }
    if (!err)
        err = open_passes(p, device);
    if (!err && p->results_size)
        err = allocate_buffers(p);
    if (!err && p->results_size && vmaf_profile_is_on())
        err = open_timers(p);
    return err ? err : open_pools(p, device);
}

void vmaf_cuda_pipeline_stop(VmafCudaPipeline *pipeline, bool has_context)
{
    VmafCudaPipeline *p = pipeline;
    for (VmafCudaLane *lane = p->lanes; lane < p->lanes + VMAF_CUDA_LANES; lane++) {
        if (lane->stream && has_context)
            vmaf_cu.cuStreamSynchronize(lane->stream);
        if (lane->stream)
            vmaf_cu.cuStreamDestroy(lane->stream);
        if (lane->memory)
            vmaf_cu.cuMemFree(lane->memory);
        pthread_mutex_destroy(&lane->lock);
    }
    for (unsigned i = 0; p->done && i < p->n_slots && p->done[i]; i++)
        vmaf_cu.cuEventDestroy(p->done[i]);
    for (unsigned i = 0; p->passes && i < p->plan->n_passes; i++)
        vmaf_cuda_pass_close(&p->passes[i]);
    for (unsigned i = 0; i < p->n_timers; i++)
        vmaf_cuda_timer_close(&p->timers[i]);
    if (p->results)
        vmaf_cu.cuMemFreeHost(p->results);
    vmaf_gpu_pool_close(p->device_pictures);
    vmaf_gpu_pool_close(p->pinned_pictures);
    free(p->timers);
    free(p->done);
    free(p->results_offsets);
    free(p->passes);
    *p = (VmafCudaPipeline){0};
}

static VmafCudaLane *lane_of(VmafCudaPipeline *p, const VmafFrameInFlight *frame)
{
    return &p->lanes[frame->position % VMAF_CUDA_LANES];
}

/* NULL without the profile. */
static VmafCudaTimer *timer_of(const VmafCudaPipeline *p, const VmafFrameInFlight *frame,
                               unsigned pass)
{
    return p->timers ? &p->timers[frame->position % p->n_slots * (p->plan->n_passes + 1) + pass]
                     : NULL;
}

static int admit_input(VmafCudaPipeline *p, CUcontext context, VmafInput *input, CUstream stream)
{
    if (!vmaf_picture_on_device(&input->submitted))
        return input->planes[VMAF_ON_DEVICE]
                   ? vmaf_gpu_pool_fetch(p->device_pictures, vmaf_gpu_sync_stream, stream,
                                         &input->at[VMAF_ON_DEVICE][0])
                   : 0;

    const VmafGpuPicture *picture = vmaf_gpu_picture(&input->submitted);
    if (picture->context != context)
        return vmaf_fail(-EINVAL, "a device picture belongs to another CUDA context");
    /* FFmpeg's copy into the picture may still be running on the legacy default stream. */
    int err = picture->ref.memory == VMAF_MEMORY_DEVICE_SHARED
                  ? VMAF_CU(cuEventRecord, picture->ready, CU_STREAM_LEGACY)
                  : 0;
    if (!err && input->planes[VMAF_ON_HOST])
        err = vmaf_gpu_pool_fetch(p->pinned_pictures, vmaf_gpu_sync_stream, stream,
                                  &input->at[VMAF_ON_HOST][0]);
    return err;
}

int vmaf_cuda_pipeline_admit(VmafCudaPipeline *pipeline, CUcontext context,
                             VmafFrameInFlight *frame)
{
    int err = 0;
    for (unsigned i = 0; i < VMAF_INPUTS && !err; i++)
        err = admit_input(pipeline, context, &frame->inputs[i], lane_of(pipeline, frame)->stream);
    return err;
}

static int transfer_input(const VmafCudaPipeline *p, const VmafInput *input, unsigned index,
                          CUstream stream)
{
    const bool down = vmaf_picture_on_device(&input->submitted);
    const VmafPlace to = down ? VMAF_ON_HOST : VMAF_ON_DEVICE;
    if (!input->planes[to])
        return 0;
    const VmafRange range = vmaf_trace_stage(down ? VMAF_STAGE_DOWNLOAD : VMAF_STAGE_UPLOAD, index);
    const int err =
        down ? vmaf_cuda_download(&input->at[to][0], &input->submitted, input->planes[to], stream)
             : vmaf_cuda_upload(&input->at[to][0], &input->submitted, input->planes[to],
                                p->pinned_pictures, stream);
    vmaf_range_end(range);
    return err;
}

int vmaf_cuda_pipeline_transfer(VmafCudaPipeline *pipeline, const VmafFrameInFlight *frame)
{
    VmafCudaLane *lane = lane_of(pipeline, frame);
    VmafCudaTimer *timer = timer_of(pipeline, frame, pipeline->plan->n_passes);
    /* No other frame's work may come between a timer's events. */
    if (timer)
        pthread_mutex_lock(&lane->lock);
    int err = vmaf_cuda_timer_start(timer, lane->stream);
    for (unsigned i = 0; i < VMAF_INPUTS && !err; i++)
        err = transfer_input(pipeline, &frame->inputs[i], frame->index, lane->stream);
    if (!err)
        err = vmaf_cuda_timer_stop(timer, lane->stream);
    if (timer)
        pthread_mutex_unlock(&lane->lock);
    return err;
}

static int wait_until_ready(const VmafPicture *pic, CUstream stream)
{
    return VMAF_CU(cuStreamWaitEvent, stream, vmaf_gpu_picture(pic)->ready, 0);
}

static int for_device_pictures(const VmafFrameInFlight *frame,
                               int (*action)(const VmafPicture *, CUstream), CUstream stream)
{
    int err = 0;
    for (unsigned i = 0; i < VMAF_INPUTS; i++) {
        const VmafPicture *pictures = frame->inputs[i].at[VMAF_ON_DEVICE];
        for (unsigned k = 0; k <= VMAF_MAX_HISTORY && !err; k++)
            err = pictures[k].ref ? action(&pictures[k], stream) : 0;
    }
    return err;
}

static bool runs_on_device(const VmafCudaPipeline *p, unsigned pass, const VmafFrameInFlight *frame)
{
    return p->passes[pass].twin && vmaf_pass_runs(p->passes[pass].pass, frame->role);
}

static int enqueue_passes(const VmafCudaPipeline *p, const VmafCudaLane *lane,
                          const VmafFrameInFlight *frame)
{
    int err = VMAF_CU(cuMemsetD8Async, lane->memory, 0, p->results_size, lane->stream);
    for (unsigned i = 0; i < p->plan->n_passes && !err; i++) {
        const VmafCudaJob job = {
            .ref = vmaf_frame_window(frame, VMAF_REF, &p->plan->passes[i]),
            .dist = vmaf_frame_window(frame, VMAF_DIST, &p->plan->passes[i]),
            .scratch = vmaf_cuda_pointer(lane->memory + p->results_size),
            .results = vmaf_cuda_pointer(lane->memory + p->results_offsets[i]),
            .stream = lane->stream,
        };
        VmafCudaTimer *timer = timer_of(p, frame, i);
        if (runs_on_device(p, i, frame) && !(err = vmaf_cuda_timer_start(timer, lane->stream)) &&
            !(err = vmaf_cuda_pass_enqueue(&p->passes[i], job, frame->index)))
            err = vmaf_cuda_timer_stop(timer, lane->stream);
    }
    return err;
}

int vmaf_cuda_pipeline_enqueue(VmafCudaPipeline *pipeline, const VmafFrameInFlight *frame)
{
    VmafCudaPipeline *p = pipeline;
    if (!p->results_size)
        return 0;
    VmafCudaLane *lane = lane_of(p, frame);
    const unsigned slot = frame->position % p->n_slots;
    pthread_mutex_lock(&lane->lock);
    int err = for_device_pictures(frame, wait_until_ready, lane->stream);
    if (!err)
        err = enqueue_passes(p, lane, frame);
    if (!err)
        err = VMAF_CU(cuMemcpyDtoHAsync, p->results + slot * p->results_size, lane->memory,
                      p->results_size, lane->stream);
    if (!err)
        err = VMAF_CU(cuEventRecord, p->done[slot], lane->stream);
    if (!err)
        err = for_device_pictures(frame, vmaf_gpu_picture_used, lane->stream);
    pthread_mutex_unlock(&lane->lock);
    return err;
}

static int take_results(const VmafCudaPipeline *p, const VmafFrameInFlight *frame, unsigned slot)
{
    for (unsigned i = 0; i < p->plan->n_passes; i++) {
        if (runs_on_device(p, i, frame))
            vmaf_cuda_pass_finish(&p->passes[i],
                                  p->results + slot * p->results_size + p->results_offsets[i],
                                  frame->sums + p->plan->passes[i].sums_offset);
    }
    int err = 0;
    for (unsigned i = 0; p->timers && i <= p->plan->n_passes && !err; i++)
        err = vmaf_cuda_timer_read(timer_of(p, frame, i));
    return err;
}

int vmaf_cuda_pipeline_drain(VmafCudaPipeline *pipeline, const VmafFrameInFlight *frame, bool wait,
                             bool *drained)
{
    const VmafCudaPipeline *p = pipeline;
    const unsigned slot = frame->position % p->n_slots;
    CUresult result = p->results_size && !wait ? vmaf_cu.cuEventQuery(p->done[slot]) : CUDA_SUCCESS;
    *drained = result != CUDA_ERROR_NOT_READY;
    if (!*drained || !p->results_size)
        return 0;

    const VmafRange range = vmaf_trace_stage(VMAF_STAGE_DRAIN, frame->index);
    if (wait)
        result = vmaf_cu.cuEventSynchronize(p->done[slot]);
    int err = vmaf_cuda_check(result, "the frame's work");
    if (!err)
        err = take_results(p, frame, slot);
    vmaf_range_end(range);
    return err;
}
