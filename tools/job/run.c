#include "job/run.h"

#include <stdlib.h>
#include <sys/param.h>

#include "job/contexts.h"
#include "job/submit.h"

static int open_report(VmafJob *job)
{
    VmafJobReportEncode *encodes = calloc(job->n_encodes, sizeof(*encodes));
    if (!encodes)
        return vmaf_messages_fail_memory(job->messages);
    for (unsigned i = 0; i < job->n_encodes; i++) {
        const VmafEncode *encode = &job->encodes[i];
        VmafModel *model = job->config->no_prediction ? NULL : encode->metrics.models[0].model;
        encodes[i] = (VmafJobReportEncode){encode->vmaf, model, job->conversions.scored};
    }
    VmafJobReportConfig config = {
        .encodes = encodes,
        .n_encodes = job->n_encodes,
        .reference = job->inputs.at->reader.facts,
        .n_threads = job->n_threads,
        .cpumask = job->config->context.cpumask,
    };
    config.reference.range = job->conversions.target.range;
    config.reference.matrix = job->conversions.target.matrix;
    const int err = vmaf_job_report_open(&job->report, &config, job->messages);
    free(encodes);
    return err;
}

/* How many of the first `n_frames` are in the range that was asked for. */
static uint64_t count_in_range(const VmafSelectionConfig *frames, uint64_t n_frames)
{
    if (frames->end)
        n_frames = MIN(n_frames, frames->end);
    return n_frames - MIN(n_frames, frames->first);
}

static uint64_t estimate_total(const VmafJob *job)
{
    const VmafSelectionConfig *frames = &job->config->frames;
    uint64_t length = vmaf_inputs_length(&job->inputs);
    if (!length)
        length = frames->limit ? frames->limit : frames->end;
    return count_in_range(frames, frames->limit ? MIN(length, frames->limit) : length);
}

static int start(VmafJob *job, VmafSelection *selection, VmafJobProgress *progress)
{
    const VmafJobConfig *config = job->config;
    VmafInputNeeds needs;
    int err = vmaf_contexts_prepare(job, &needs);
    if (err || (err = vmaf_pairs_open(&job->pairs, &job->inputs, config->align)))
        return err;
    *selection = (VmafSelection){config->frames, needs.frames_before, needs.frames_after};
    *progress = (VmafJobProgress){0, estimate_total(job), needs.pictures / 2 * job->inputs.count,
                                  &job->backend};
    if (config->report_path && (err = open_report(job)))
        return err;
    for (unsigned i = 0; i < job->n_encodes && !config->align; i++) {
        if (!(job->encodes[i].order = vmaf_order_check_new()))
            return vmaf_messages_fail_memory(job->messages);
    }
    return 0;
}

/* Crops the current pictures, shows them to those who watch, and submits them. */
static int take_frame(VmafJob *job, const VmafSelection *selection, unsigned index, bool selected)
{
    const bool scored = selected && index % MAX(job->config->context.n_subsample, 1) == 0;
    VmafPicture *ref = job->pairs.pictures;
    int err = vmaf_conversions_crop(&job->conversions, ref, job->messages);
    for (unsigned i = 0; i < job->n_encodes && !err; i++) {
        VmafPicture *dist = &job->pairs.pictures[i + 1];
        if (!dist->ref || (err = vmaf_conversions_crop(&job->conversions, dist, job->messages)))
            continue;
        vmaf_encode_check_order(&job->encodes[i], ref, dist, selection);
        if (scored)
            vmaf_encode_count(&job->encodes[i], ref, dist, index);
        if (scored && job->report)
            err = vmaf_job_report_observe(job->report, i, ref, dist, index);
    }
    return err ? err : vmaf_submit_frame(job, index, selected);
}

/* A mistyped gate is found once one frame has all its scores, rather than hours later. */
static int try_gates(VmafJob *job, const VmafSelection *selection, unsigned index)
{
    const VmafJobConfig *config = job->config;
    int err = 0;
    for (unsigned i = 0; i < job->n_encodes && config->gates.count && !err; i++) {
        VmafEncode *encode = &job->encodes[i];
        if (!encode->judged && encode->n_scored && index - encode->first_scored >= selection->after)
            err = vmaf_encode_judge(encode, !config->no_prediction, &config->gates, job->messages);
    }
    return err;
}

static int fail_nothing_scored(const VmafJob *job, const VmafEncode *encode)
{
    const VmafSelectionConfig *frames = &job->config->frames;
    const unsigned n_frames = job->pairs.n_frames;
    const char *name = encode->input->source.name;
    if (n_frames <= frames->first)
        return vmaf_messages_fail(job->messages, -ENODATA,
                                  "%s has no frames to score: the range starts at frame %u, but "
                                  "the clips end after %u",
                                  name, frames->first, n_frames);
    return vmaf_messages_fail(job->messages, -ENODATA,
                              "%s has no frames to score: sampling, the range or the alignment "
                              "leaves none of the first %u",
                              name, n_frames);
}

/* Flushes the encodes that have ended, or all of them. */
static int flush_encodes(VmafJob *job, bool all)
{
    int err = 0;
    for (unsigned i = 0; i < job->n_encodes && !err; i++) {
        VmafEncode *encode = &job->encodes[i];
        if (encode->flushed || !(all || job->pairs.ended[i]))
            continue;
        encode->flushed = true;
        err = encode->n_scored || vmaf_inputs_stopped(&job->inputs)
                  ? vmaf_messages_relay(job->messages,
                                        vmaf_read_pictures(encode->vmaf, NULL, NULL, 0))
                  : fail_nothing_scored(job, encode);
    }
    return err;
}

/* Returns 1, 0 at the end, or a negative errno. */
static int step(VmafJob *job, VmafSelection *selection)
{
    const unsigned index = job->pairs.n_frames;
    const bool stopped = vmaf_inputs_stopped(&job->inputs);
    if (stopped && index <= selection->config.first)
        return 0;
    /* The neighbours are still read, so that the last frames score as they would have. */
    if (stopped && (!selection->config.end || selection->config.end > index))
        selection->config.end = index;
    if (index >= vmaf_selection_end(selection))
        return 0;

    const VmafFrameUse use = vmaf_selection_use(selection, index);
    int result = vmaf_pairs_next(&job->pairs, use != VMAF_USE_NONE);
    /* Ctrl-C also ends the programs that feed pipes, perhaps in the middle of a frame. */
    if (result <= 0)
        return vmaf_inputs_stopped(&job->inputs) ? 0 : result;
    result = flush_encodes(job, false);
    if (!result && use != VMAF_USE_NONE)
        result = take_frame(job, selection, index, use == VMAF_USE_SCORE);
    if (!result)
        result = try_gates(job, selection, index);
    return result ? result : 1;
}

int vmaf_run_frames(VmafJob *job)
{
    const VmafJobConfig *config = job->config;
    VmafSelection selection;
    VmafJobProgress progress;
    int result = start(job, &selection, &progress);
    if (result)
        return result;
    do {
        progress.done = count_in_range(&selection.config, job->pairs.n_frames);
        if (config->on_progress)
            config->on_progress(config->user, &progress);
        result = step(job, &selection);
    } while (result > 0);
    if (!result)
        result = flush_encodes(job, true);
    if (!result)
        result = vmaf_inputs_check_unchanged(&job->inputs);
    if (result)
        return result;

    job->partial = vmaf_inputs_stopped(&job->inputs);
    for (unsigned i = 0; i < job->n_encodes; i++) {
        if (job->encodes[i].n_scored)
            return 0;
    }
    return vmaf_messages_fail(job->messages, -ECANCELED, "interrupted before the first frame");
}
