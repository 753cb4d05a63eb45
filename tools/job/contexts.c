#include "job/contexts.h"

#include <limits.h>

#include "job/submit.h"
#include "libvmaf/log.h"
#include "libvmaf/output.h"

enum {
    LUMA = 1,
    ALL_PLANES = 7,
};

/* The library's errors also come back from the call that failed, and are reported from there. */
static void relay_warning(void *messages, enum VmafLogLevel level, const char *line)
{
    if (level == VMAF_LOG_LEVEL_WARNING)
        vmaf_messages_warn(messages, "%s", line);
}

static int open_context(VmafJob *job, VmafContext **vmaf)
{
    VmafConfiguration context = job->config->context;
    context.log_level = VMAF_LOG_LEVEL_NONE;
    context.n_threads = vmaf_submit_threads(job, job->n_threads);
    int err = vmaf_init(vmaf, context);
    if (!err)
        err = vmaf_set_log_handler(*vmaf, VMAF_LOG_LEVEL_WARNING, relay_warning, job->messages);
    if (!err)
        err = vmaf_set_output_precision(*vmaf, job->config->precision);
    return vmaf_messages_relay(job->messages, err);
}

static int open_contexts(VmafJob *job)
{
    job->n_threads = job->config->context.n_threads;
    if (job->n_threads == VMAF_JOB_AUTO_THREADS) {
        /* A worker feeds the GPU while this thread reads, which pays even on one core. */
        const unsigned threads = vmaf_job_default_threads();
        job->n_threads = !threads && job->backend.has_gpu ? 1 : threads;
    }
    int err = 0;
    for (unsigned i = 0; i < job->n_encodes && !err; i++) {
        vmaf_encode_clear(&job->encodes[i]);
        err = open_context(job, &job->encodes[i].vmaf);
    }
    return err;
}

/* Answers `err`, a failure of the GPU, with new contexts on the CPU if the choice allows them. */
static int fall_back(VmafJob *job, int err)
{
    return vmaf_backend_fall_back(&job->backend, job->messages) ? open_contexts(job) : err;
}

static int register_metrics(VmafJob *job)
{
    const VmafJobConfig *config = job->config;
    int err = 0;
    for (unsigned i = 0; i < job->n_encodes && !err; i++) {
        VmafEncode *encode = &job->encodes[i];
        encode->metrics.coded = vmaf_conversions_coded(&job->conversions, encode->input);
        encode->metrics.scored = job->conversions.scored;
        job->warnings.input = i + 1;
        err = vmaf_metrics_register(&encode->metrics, encode->vmaf, &config->recipe,
                                    !config->no_prediction, job->messages);
        job->warnings.input = 0;
        if (!err && config->report_path)
            err = vmaf_job_report_register(encode->vmaf, job->messages);
    }
    return err;
}

int vmaf_contexts_open(VmafJob *job)
{
    const VmafJobConfig *config = job->config;
    int err = vmaf_backend_choose(&job->backend, &config->backend, &config->recipe,
                                  config->context.gpumask, job->messages);
    if (err || (err = open_contexts(job)))
        return err;
    for (unsigned i = 0; i < job->n_encodes && job->backend.has_gpu && !err; i++) {
        err = vmaf_use_cuda(job->encodes[i].vmaf, config->backend.device);
        if (err)
            err = fall_back(job, vmaf_messages_relay(job->messages, err));
    }
    return err ? err : register_metrics(job);
}

/* The pool allocates only what is asked of it. Its limit saves a plain pair from reading a frame
 * early; where others hold pictures too, the frames in flight are limit enough. */
static int make_pool(VmafJob *job, const VmafInputNeeds *needs)
{
    const bool plain = job->n_encodes == 1 && !job->config->align && !job->config->report_path;
    const VmafPictureFormat *format = &job->inputs.format;
    const VmafPictureConfiguration pool = {
        .pic_params = {format->w, format->h, format->bpc, format->pix_fmt},
        .pic_cnt = plain ? needs->pictures : INT_MAX,
    };
    job->inputs.pool = job->encodes->vmaf;
    return vmaf_preallocate_pictures(job->inputs.pool, pool);
}

static int prepare(VmafJob *job, VmafInputNeeds *needs)
{
    int err = vmaf_submit_prepare(job);
    if (err)
        return err;
    /* One recipe has the same needs for every encode. */
    if ((err = vmaf_prepare(job->encodes->vmaf, &job->conversions.scored, needs)) ||
        (err = make_pool(job, needs)))
        return vmaf_messages_relay(job->messages, err);
    const unsigned watched = job->config->report_path ? ALL_PLANES : LUMA;
    for (unsigned i = 0; i < job->inputs.count; i++) {
        VmafInput *input = &job->inputs.at[i];
        input->planes = watched | (i ? needs->dist_planes : needs->ref_planes);
        /* A GPU wants the pool's pinned memory, and a report uses pictures after the run. */
        input->reader.may_map = !job->backend.has_gpu && !job->config->report_path;
    }
    vmaf_backend_summarise(&job->backend, job->encodes->vmaf);
    return 0;
}

int vmaf_contexts_prepare(VmafJob *job, VmafInputNeeds *needs)
{
    int err = prepare(job, needs);
    /* The CPU would refuse the same formats and options. */
    if (!err || err == -EINVAL || err == -EEXIST || !job->backend.has_gpu)
        return err;
    if ((err = fall_back(job, err)) || (err = register_metrics(job)))
        return err;
    return prepare(job, needs);
}
