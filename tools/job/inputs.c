#include "job/inputs.h"

#include <inttypes.h>
#include <sys/param.h>

static int agree_on_format(VmafInputs *inputs, bool mixed_depths)
{
    const VmafInput *ref = &inputs->at[VMAF_INPUT_REF], *dist = &inputs->at[VMAF_INPUT_DIST];
    const VmafPictureFormat *a = &ref->reader.format, *b = &dist->reader.format;
    if (a->w != b->w || a->h != b->h || a->pix_fmt != b->pix_fmt ||
        (a->bpc != b->bpc && !mixed_depths))
        return vmaf_messages_fail(inputs->messages, -EINVAL,
                                  "videos are incompatible: %s is %s, but %s is %s",
                                  ref->source.name, vmaf_format_name(a).text, dist->source.name,
                                  vmaf_format_name(b).text);
    inputs->format = *a;
    inputs->format.bpc = MAX(a->bpc, b->bpc);
    return 0;
}

static int open_sources(VmafInputs *inputs, const VmafInputConfig *configs)
{
    for (int i = 0; i < VMAF_INPUT_COUNT; i++) {
        const int err = vmaf_source_open(&inputs->at[i].source, configs[i].path, inputs->messages);
        if (err)
            return err;
        inputs->at[i].skip = configs[i].skip;
        inputs->at[i].reading =
            vmaf_activity(i == VMAF_INPUT_REF ? "read reference" : "read distorted", "io/read");
    }
    /* Two users of standard input would share one position, even in a regular file. */
    const VmafSource *ref = &inputs->at[VMAF_INPUT_REF].source;
    const VmafSource *dist = &inputs->at[VMAF_INPUT_DIST].source;
    if (vmaf_source_is(ref, &dist->status) &&
        (S_ISFIFO(ref->status.st_mode) || (ref->is_stdin && dist->is_stdin)))
        return vmaf_messages_fail(inputs->messages, -EINVAL,
                                  "%s cannot be both the reference and the distorted input",
                                  ref->name);
    return 0;
}

int vmaf_inputs_open(VmafInputs *inputs, const VmafInputConfig configs[VMAF_INPUT_COUNT],
                     const VmafReaderConfig *reading, bool mixed_depths, VmafMessages *messages)
{
    *inputs = (VmafInputs){.messages = messages};
    /* Both are opened before either is read: a producer may open all its pipes before it writes. */
    int err = open_sources(inputs, configs);
    for (int i = 0; i < VMAF_INPUT_COUNT && !err; i++) {
        err = vmaf_reader_open(&inputs->at[i].reader, &inputs->at[i].source, reading);
        if (err)
            vmaf_messages_set_error(messages, "problem with %s file: %s",
                                    i == VMAF_INPUT_REF ? "reference" : "distorted",
                                    messages->error);
    }
    return err ? err : agree_on_format(inputs, mixed_depths);
}

uint64_t vmaf_inputs_length(const VmafInputs *inputs)
{
    uint64_t length = 0;
    for (const VmafInput *input = inputs->at; input < inputs->at + VMAF_INPUT_COUNT; input++) {
        const uint64_t left = input->reader.n_frames - MIN(input->reader.n_frames, input->skip);
        if (left && (!length || left < length))
            length = left;
    }
    return length;
}

static int read_frame(VmafInput *input, VmafPicture *picture)
{
    while (input->reader.index < input->skip) {
        const int result = vmaf_reader_read(&input->reader, NULL, 0);
        if (result <= 0)
            return result;
    }
    return vmaf_reader_read(&input->reader, picture, input->planes);
}

static int fail_no_frames(const VmafInput *input, VmafMessages *messages)
{
    if (!input->reader.index)
        return vmaf_messages_fail(messages, -ENODATA, "%s has no frames", input->source.name);
    return vmaf_messages_fail(messages, -ENODATA,
                              "%s has no frames left: it has %" PRIu64 ", and %u are to be skipped",
                              input->source.name, input->reader.index, input->skip);
}

int vmaf_inputs_read(VmafInputs *inputs, VmafPicture pictures[VMAF_INPUT_COUNT])
{
    const VmafInput *ended = NULL, *longer = NULL;
    for (int i = 0; i < VMAF_INPUT_COUNT; i++) {
        const VmafRange range = vmaf_range_begin(inputs->at[i].reading, inputs->n_pairs);
        const int result = read_frame(&inputs->at[i], &pictures[i]);
        vmaf_range_end(range);
        if (result < 0)
            return result;
        if (!result && !inputs->n_pairs)
            return fail_no_frames(&inputs->at[i], inputs->messages);
        *(result ? &longer : &ended) = &inputs->at[i];
    }
    if (ended && longer)
        vmaf_messages_warn(inputs->messages, "\"%s\" ended before \"%s\". Frames in common: %u",
                           ended->source.name, longer->source.name, inputs->n_pairs);
    inputs->n_pairs += !ended;
    return !ended;
}

void vmaf_inputs_close(VmafInputs *inputs)
{
    for (int i = 0; i < VMAF_INPUT_COUNT; i++) {
        vmaf_reader_close(&inputs->at[i].reader);
        vmaf_source_close(&inputs->at[i].source);
    }
}
