#include "job/pairs.h"

#include <stdlib.h>

enum {
    MISSING_SHARE =
        5 /* a late start is an offset, until it costs more than one frame in this many */
};

/* A search reads far ahead, so it has to notice a stop by itself. */
static int read_for_aligner(void *user, VmafPicture *picture, double *time)
{
    VmafInput *input = user;
    const int result =
        vmaf_inputs_stopped(input->all) ? -ECANCELED : vmaf_input_read(input, picture);
    *time = input->reader.time;
    return result;
}

static int open_aligner(VmafPairs *pairs)
{
    VmafInputs *inputs = pairs->inputs;
    VmafMessages *messages = &inputs->warnings->messages;
    VmafAlignInput *sources = calloc(inputs->count, sizeof(*sources));
    if (!sources)
        return vmaf_messages_fail_memory(messages);
    for (unsigned i = 0; i < inputs->count; i++) {
        const VmafStreamFacts *facts = &inputs->at[i].reader.facts;
        sources[i] =
            (VmafAlignInput){read_for_aligner, &inputs->at[i], facts->rate_num, facts->rate_den};
    }
    const int err =
        vmaf_aligner_open(&pairs->aligner, sources, sources + 1, inputs->count - 1, messages);
    free(sources);
    return err;
}

int vmaf_pairs_open(VmafPairs *pairs, VmafInputs *inputs, bool align)
{
    *pairs = (VmafPairs){
        .inputs = inputs,
        .pictures = calloc(inputs->count, sizeof(*pairs->pictures)),
        .ended = calloc(inputs->count - 1, sizeof(*pairs->ended)),
        .frames = calloc(inputs->count - 1, sizeof(*pairs->frames)),
    };
    if (!pairs->pictures || !pairs->ended || !pairs->frames)
        return vmaf_messages_fail_memory(&inputs->warnings->messages);
    return align ? open_aligner(pairs) : 0;
}

static void drop_pictures(VmafPairs *pairs)
{
    for (unsigned i = 0; pairs->pictures && i < pairs->inputs->count; i++) {
        if (pairs->pictures[i].ref)
            vmaf_picture_unref(&pairs->pictures[i]);
    }
}

/* Ctrl-C also ends the programs that feed pipes, which says nothing of their clips' lengths. */
static void warn_of_lengths(const VmafPairs *pairs, unsigned i, bool encode_is_shorter)
{
    const VmafInput *ref = pairs->inputs->at, *dist = ref + i;
    const int offset = vmaf_pairs_alignment(pairs, i - 1)->offset;
    if (!vmaf_inputs_stopped(pairs->inputs))
        vmaf_warn_about(pairs->inputs->warnings, i,
                        "\"%s\" ended before \"%s\". Frames in common: %u",
                        (encode_is_shorter ? dist : ref)->source.name,
                        (encode_is_shorter ? ref : dist)->source.name,
                        pairs->n_frames - (offset > 0 ? offset : 0));
}

static int next_in_order(VmafPairs *pairs, bool wanted)
{
    VmafInputs *inputs = pairs->inputs;
    const int has_ref = vmaf_input_read(inputs->at, wanted ? pairs->pictures : NULL);
    for (unsigned i = 1; i < inputs->count && has_ref >= 0; i++) {
        if (pairs->ended[i - 1])
            continue;
        const int has_dist =
            vmaf_input_read(&inputs->at[i], wanted && has_ref ? &pairs->pictures[i] : NULL);
        if (has_dist < 0)
            return has_dist;
        if (has_dist != has_ref)
            warn_of_lengths(pairs, i, has_ref);
        pairs->ended[i - 1] = !has_ref || !has_dist;
    }
    return has_ref;
}

/* Alignment always finds pairs. At an encode's end, says if they cannot stand for the clip. */
static void warn_of_poor_alignment(const VmafPairs *pairs, unsigned i)
{
    const VmafInput *ref = pairs->inputs->at, *dist = ref + i;
    const VmafAlignment *alignment = vmaf_pairs_alignment(pairs, i - 1);
    const unsigned missing = alignment->offset > 0 ? alignment->offset : 0;
    if (vmaf_inputs_stopped(pairs->inputs))
        return;
    if (alignment->n_unmatched > (pairs->n_frames - missing) / 2)
        vmaf_warn_about(pairs->inputs->warnings, i,
                        "most frames of %s match no frame of %s: it is another clip, or more than "
                        "%d frames away",
                        dist->source.name, ref->source.name, VMAF_ALIGN_REACH);
    else if (missing > pairs->n_frames / MISSING_SHARE)
        vmaf_warn_about(pairs->inputs->warnings, i,
                        "%s lacks the first %u frames of %s. Frames in common: %u",
                        dist->source.name, missing, ref->source.name, pairs->n_frames - missing);
}

static int next_aligned(VmafPairs *pairs)
{
    const int has_ref = vmaf_aligner_next(pairs->aligner, pairs->pictures, pairs->frames);
    for (unsigned i = 1; i < pairs->inputs->count && has_ref >= 0; i++) {
        if (pairs->ended[i - 1])
            continue;
        pairs->ended[i - 1] = !has_ref || pairs->frames[i - 1].pairing == VMAF_PAIRING_ENDED;
        if (has_ref)
            pairs->pictures[i] = pairs->frames[i - 1].picture;
        if (has_ref ? pairs->ended[i - 1] : vmaf_pairs_alignment(pairs, i - 1)->outlasts)
            warn_of_lengths(pairs, i, has_ref);
        if (pairs->ended[i - 1])
            warn_of_poor_alignment(pairs, i);
    }
    return has_ref;
}

int vmaf_pairs_next(VmafPairs *pairs, bool wanted)
{
    drop_pictures(pairs);
    int result = pairs->aligner ? next_aligned(pairs) : next_in_order(pairs, wanted);
    unsigned n_ended = 0;
    for (unsigned i = 0; i < pairs->inputs->count - 1; i++)
        n_ended += pairs->ended[i];
    if (result > 0 && n_ended == pairs->inputs->count - 1)
        result = 0;
    if (result <= 0 || !wanted)
        drop_pictures(pairs);
    pairs->n_frames += result > 0;
    return result;
}

const VmafAlignment *vmaf_pairs_alignment(const VmafPairs *pairs, unsigned encode)
{
    static const VmafAlignment in_order = {0};
    return pairs->aligner ? vmaf_aligner_record(pairs->aligner, encode) : &in_order;
}

void vmaf_pairs_close(VmafPairs *pairs)
{
    drop_pictures(pairs);
    vmaf_aligner_close(pairs->aligner);
    free(pairs->pictures);
    free(pairs->ended);
    free(pairs->frames);
    *pairs = (VmafPairs){0};
}
