#include "job/job.h"

#include <limits.h>
#include <stdlib.h>

#include "libvmaf/log.h"
#include "libvmaf/output.h"

/* The library's errors also come back from the call that failed, and are reported from there. */
static void relay_warning(void *messages, enum VmafLogLevel level, const char *line)
{
    if (level == VMAF_LOG_LEVEL_WARNING)
        vmaf_messages_warn(messages, "%s", line);
}

static int open_context(VmafJob *job)
{
    VmafConfiguration context = job->config->context;
    context.log_level = VMAF_LOG_LEVEL_NONE;
    if (context.n_threads == VMAF_JOB_AUTO_THREADS) {
        /* A worker feeds the GPU while this thread reads, which pays even on one core. */
        const unsigned threads = vmaf_job_default_threads();
        context.n_threads = !threads && job->backend.has_gpu ? 1 : threads;
    }
    job->n_threads = context.n_threads;
    int err = vmaf_init(&job->encodes->vmaf, context);
    if (!err)
        err = vmaf_set_log_handler(job->encodes->vmaf, VMAF_LOG_LEVEL_WARNING, relay_warning, job->messages);
    if (!err)
        err = vmaf_set_output_precision(job->encodes->vmaf, job->config->precision);
    return vmaf_messages_relay(job->messages, err);
}

static void close_context(VmafJob *job)
{
    if (job->encodes->vmaf)
        vmaf_close(job->encodes->vmaf);
    job->encodes->vmaf = NULL;
    vmaf_metrics_clear(&job->encodes->metrics);
}

/* Answers `err`, a failure of the GPU, with a new context on the CPU if the choice allows one. */
static int fall_back(VmafJob *job, int err)
{
    if (!vmaf_backend_fall_back(&job->backend, job->messages))
        return err;
    close_context(job);
    return open_context(job);
}

static int open_backend(VmafJob *job)
{
    const VmafJobConfig *config = job->config;
    int err = vmaf_backend_choose(&job->backend, &config->backend, &config->recipe,
                                  config->context.gpumask, job->messages);
    if (!err)
        err = open_context(job);
    if (err || !job->backend.has_gpu)
        return err;
    err = vmaf_messages_relay(job->messages, vmaf_use_cuda(job->encodes->vmaf, config->backend.device));
    return err ? fall_back(job, err) : 0;
}

static int register_metrics(VmafJob *job)
{
    return vmaf_metrics_register(&job->encodes->metrics, job->encodes->vmaf, &job->config->recipe,
                                 !job->config->no_prediction, job->messages);
}

int vmaf_job_open(VmafJob *job, const VmafJobConfig *config, VmafMessages *messages)
{
    *job = (VmafJob){.config = config, .messages = messages};
    if (!(job->encodes = calloc(1, sizeof(*job->encodes))))
        return vmaf_messages_fail_memory(messages);
    job->n_encodes = 1;
    const VmafInputConfig inputs[] = {
        {config->inputs.reference, config->inputs.skip_reference},
        {config->inputs.distorted[config->inputs.n_distorted - 1], config->inputs.skip_distorted},
    };
    int err = vmaf_inputs_open(&job->inputs, inputs, &config->reading,
                               config->recipe.mixed_depths, messages);
    if (!err)
        err = vmaf_output_check(&config->output, &job->inputs, &config->recipe, messages);
    if (!err)
        err = open_backend(job);
    return err ? err : register_metrics(job);
}

static int prepare(VmafJob *job, unsigned *n_pictures)
{
    const VmafPictureFormat *format = &job->inputs.format;
    VmafInputNeeds needs;
    int err = vmaf_prepare(job->encodes->vmaf, format, &needs);
    if (!err) {
        job->inputs.at[VMAF_INPUT_REF].planes = needs.ref_planes;
        job->inputs.at[VMAF_INPUT_DIST].planes = needs.dist_planes;
        *n_pictures = needs.pictures;
        const VmafPictureConfiguration pool = {
            .pic_params = {format->w, format->h, format->bpc, format->pix_fmt},
            .pic_cnt = needs.pictures,
        };
        err = vmaf_preallocate_pictures(job->encodes->vmaf, pool);
    }
    return vmaf_messages_relay(job->messages, err);
}

static int prepare_or_fall_back(VmafJob *job, unsigned *n_pictures)
{
    int err = prepare(job, n_pictures);
    /* The CPU would refuse the same formats and options. */
    if (!err || err == -EINVAL || !job->backend.has_gpu)
        return err;
    if ((err = fall_back(job, err)))
        return err;

    /* The recipe's warnings have been given once. */
    void (*const warn)(void *, const char *) = job->messages->warn;
    job->messages->warn = NULL;
    err = register_metrics(job);
    job->messages->warn = warn;
    return err ? err : prepare(job, n_pictures);
}

/* Returns 1, 0 at the end, or a negative errno. */
static int submit_pair(VmafJob *job)
{
    VmafPicture pictures[VMAF_INPUT_COUNT] = {0};
    int err = 0;
    for (int i = 0; i < VMAF_INPUT_COUNT && !err; i++)
        err = vmaf_fetch_preallocated_picture(job->encodes->vmaf, &pictures[i]);

    const unsigned index = job->inputs.n_pairs;
    int result = err ? 0 : vmaf_inputs_read(&job->inputs, pictures);
    if (result > 0)
        err = vmaf_read_pictures(job->encodes->vmaf, &pictures[VMAF_INPUT_REF], &pictures[VMAF_INPUT_DIST],
                                 index);
    if (err)
        result = vmaf_messages_relay(job->messages, err);
    for (int i = 0; i < VMAF_INPUT_COUNT; i++) {
        if (pictures[i].ref)
            vmaf_picture_unref(&pictures[i]);
    }
    return result;
}

int vmaf_job_run(VmafJob *job)
{
    const VmafJobConfig *config = job->config;
    const unsigned limit = config->frames.limit ? config->frames.limit : UINT_MAX;
    VmafJobProgress progress = {.total = vmaf_inputs_length(&job->inputs),
                                .backend = &job->backend};
    if (limit < UINT_MAX && (!progress.total || progress.total > limit))
        progress.total = limit;
    const int err = prepare_or_fall_back(job, &progress.pictures);
    if (err)
        return err;
    vmaf_backend_summarise(&job->backend, job->encodes->vmaf);

    int result;
    do {
        progress.done = job->inputs.n_pairs;
        if (config->on_progress)
            config->on_progress(config->user, &progress);
        result = progress.done < limit ? submit_pair(job) : 0;
    } while (result > 0);
    if (result)
        return result;
    return vmaf_messages_relay(job->messages, vmaf_read_pictures(job->encodes->vmaf, NULL, NULL, 0));
}

int vmaf_job_finish(VmafJob *job)
{
    int err = 0;
    job->encodes->n_scored = job->inputs.n_pairs;
    job->passed = true;
    if (!job->config->no_prediction)
        err = vmaf_metrics_predict(&job->encodes->metrics, job->encodes->vmaf, job->inputs.n_pairs, job->messages);
    return err ? err : vmaf_output_write(&job->config->output, job->encodes->vmaf, job->messages);
}

void vmaf_job_close(VmafJob *job)
{
    if (job->encodes)
        close_context(job);
    free(job->encodes);
    vmaf_inputs_close(&job->inputs);
    *job = (VmafJob){0};
}
