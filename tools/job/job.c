#include "job/job.h"

#include <stdlib.h>
#include <sys/param.h>

#include "job/contexts.h"
#include "job/run.h"
#include "job/summary.h"
#include "job/tags.h"

enum {
    MAX_DECODER_THREADS = 16 /* beyond which codecs gain little, and hold many frames */
};

/* Passes the cause of a failure on to the caller. */
static int leave(VmafJob *job, int err)
{
    return err ? vmaf_messages_fail(job->caller, err, "%s", job->messages->error) : 0;
}

static int open_inputs(VmafJob *job)
{
    const VmafJobConfig *config = job->config;
    const unsigned asked = config->context.n_threads, n_inputs = config->inputs.n_distorted + 1;
    const unsigned threads = asked == VMAF_JOB_AUTO_THREADS ? vmaf_job_default_threads() : asked;
    VmafReaderConfig reading = config->reading;
    reading.n_threads = MIN((threads + n_inputs - 1) / n_inputs, MAX_DECODER_THREADS);
    int err =
        vmaf_inputs_open(&job->inputs, &config->inputs, &reading, config->stop, &job->warnings);
    if (err || (err = vmaf_conversions_plan(&job->conversions, &config->conversion,
                                            config->recipe.mixed_depths, &job->inputs)))
        return err;

    if (!(job->encodes = calloc(config->inputs.n_distorted, sizeof(*job->encodes))))
        return vmaf_messages_fail_memory(job->messages);
    job->n_encodes = config->inputs.n_distorted;
    for (unsigned i = 0; i < job->n_encodes; i++)
        job->encodes[i].input = &job->inputs.at[i + 1];
    return 0;
}

static int check_outputs(VmafJob *job)
{
    return vmaf_outputs_check(&job->outputs, &job->inputs, &job->config->recipe, job->messages);
}

int vmaf_job_open(VmafJob *job, const VmafJobConfig *config, VmafMessages *messages)
{
    *job = (VmafJob){.config = config, .caller = messages, .messages = &job->warnings.messages};
    vmaf_warnings_init(&job->warnings, messages);
    int err = open_inputs(job);
    if (!err)
        err = vmaf_outputs_plan(&job->outputs, &config->output, config->summary_path,
                                config->report_path, &job->inputs, job->messages);
    if (err || (err = check_outputs(job)) || (err = vmaf_contexts_open(job)))
        return leave(job, err);

    vmaf_tags_compare(&job->inputs, job->conversions.active, config->align);
    if (!config->no_prediction)
        vmaf_tags_check_hdr(&job->inputs, &job->encodes->metrics);
    return 0;
}

int vmaf_job_run(VmafJob *job)
{
    return leave(job, vmaf_run_frames(job));
}

static int conclude(VmafJob *job)
{
    const VmafJobConfig *config = job->config;
    int err = 0;
    for (unsigned i = 0; i < job->n_encodes && !err; i++)
        err = vmaf_encode_judge(&job->encodes[i], !config->no_prediction, &config->gates,
                                job->messages);
    if (!err && job->partial && !(err = vmaf_outputs_step_aside(&job->outputs, job->messages)))
        err = check_outputs(job);
    if (err)
        return err;
    if (!(job->summary = vmaf_summary_make(job)))
        return vmaf_messages_fail_memory(job->messages);
    job->passed = json_is_true(json_object_get(job->summary, "passed"));
    return 0;
}

/* The summary comes after the logs that it names. */
static int write_files(VmafJob *job)
{
    char *const *paths = job->outputs.paths;
    int err = 0;
    for (unsigned i = 0; i < job->n_encodes && !err; i++)
        err = vmaf_outputs_write_log(&job->outputs, i, job->encodes[i].vmaf, job->messages);
    if (!err && paths[VMAF_FILE_SUMMARY])
        err = vmaf_summary_write(job->summary, paths[VMAF_FILE_SUMMARY], job->messages);
    if (!err && job->report)
        err = vmaf_job_report_write(job->report, job->summary, job->inputs.times,
                                    paths[VMAF_FILE_REPORT]);
    return err;
}

int vmaf_job_finish(VmafJob *job)
{
    const int err = conclude(job);
    return leave(job, err ? err : write_files(job));
}

void vmaf_job_close(VmafJob *job)
{
    vmaf_job_report_close(job->report);
    vmaf_pairs_close(&job->pairs);
    for (unsigned i = 0; i < job->n_encodes; i++)
        vmaf_encode_clear(&job->encodes[i]);
    vmaf_inputs_close(&job->inputs);
    vmaf_outputs_clear(&job->outputs);
    vmaf_warnings_clear(&job->warnings);
    json_decref(job->summary);
    free(job->contexts);
    free(job->encodes);
    *job = (VmafJob){0};
}
