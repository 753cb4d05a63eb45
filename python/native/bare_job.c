#include "bare_job.h"

#include <stdlib.h>

#include "job/contexts.h"

/* Every input has the format that is scored, so nothing counts as converted. */
static void set_format(VmafJob *job, const VmafPictureFormat *format)
{
    job->inputs.format = job->conversions.scored = job->conversions.target.format = *format;
    for (unsigned i = 0; i < job->inputs.count; i++)
        job->inputs.at[i].reader.facts.format = *format;
}

int bare_job_open(VmafJob *job, const VmafJobConfig *config, VmafMessages *listener)
{
    const unsigned count = config->inputs.n_distorted;
    *job = (VmafJob){.config = config, .caller = listener, .messages = &job->warnings.messages};
    vmaf_warnings_init(&job->warnings, listener);
    job->inputs.at = calloc(count + 1, sizeof(*job->inputs.at));
    job->encodes = calloc(count, sizeof(*job->encodes));
    if (!job->inputs.at || !job->encodes)
        return vmaf_messages_fail_memory(job->messages);
    job->inputs.count = count + 1;
    job->n_encodes = count;
    for (unsigned i = 0; i < count; i++)
        job->encodes[i].input = &job->inputs.at[i + 1];
    set_format(job, &(VmafPictureFormat){VMAF_PIX_FMT_YUV400P, 8, 1, 1}); /* until it is known */
    return vmaf_contexts_open(job);
}

int bare_job_prepare(VmafJob *job, const VmafPictureFormat *format, VmafInputNeeds *needs)
{
    set_format(job, format);
    return vmaf_contexts_prepare(job, needs);
}

int bare_job_flush(VmafJob *job)
{
    int err = 0;
    for (VmafEncode *encode = job->encodes; encode < job->encodes + job->n_encodes && !err;
         encode++) {
        err = encode->flushed ? 0 : vmaf_read_pictures(encode->vmaf, NULL, NULL, 0);
        encode->flushed = !err;
    }
    return vmaf_messages_relay(job->messages, err);
}

int bare_job_predict_frame(VmafJob *job, unsigned index)
{
    const VmafEncode *encode = job->encodes;
    const VmafJobModel *const models = encode->metrics.models;
    const unsigned count = job->config->no_prediction ? 0 : encode->metrics.n_models;
    double score;
    VmafModelCollectionScore statistics;
    int err = 0;
    /* In the order of vmaf_metrics_predict(), which becomes that of the columns. */
    for (unsigned i = 0; i < count && !err; i++)
        err = vmaf_score_at_index(encode->vmaf, models[i].model, &score, index);
    for (unsigned i = 0; i < count && !err; i++) {
        if (models[i].collection)
            err = vmaf_score_at_index_model_collection(encode->vmaf, models[i].collection,
                                                       &statistics, index);
    }
    return vmaf_messages_relay(job->messages, err);
}
