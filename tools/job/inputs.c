#include "job/inputs.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "media/mapping.h"

/* Two users of standard input would share one position, even in a regular file. */
static int check_unshared(const VmafInputs *inputs, unsigned i)
{
    const VmafSource *source = &inputs->at[i].source;
    for (unsigned k = 0; k < i; k++) {
        const VmafSource *earlier = &inputs->at[k].source;
        if (vmaf_source_is(earlier, &source->status) &&
            (S_ISFIFO(source->status.st_mode) || (source->is_stdin && earlier->is_stdin)))
            return vmaf_messages_fail(source->messages, -EINVAL, "%s cannot be %s", earlier->name,
                                      k ? "two distorted inputs"
                                        : "both the reference and the distorted input");
    }
    return 0;
}

static int open_source(VmafInputs *inputs, unsigned i, const VmafInputsConfig *config)
{
    VmafInput *input = &inputs->at[i];
    *input = (VmafInput){
        .all = inputs,
        .path = i ? config->distorted[i - 1] : config->reference,
        .skip = i ? config->skip_distorted : config->skip_reference,
        .reading = vmaf_activity(i ? "read distorted" : "read reference", "io/read"),
    };
    const int err = vmaf_source_open(&input->source, input->path, &inputs->warnings->messages);
    input->source.stop = inputs->stop;
    return err ? err : check_unshared(inputs, i);
}

int vmaf_inputs_open(VmafInputs *inputs, const VmafInputsConfig *config,
                     const VmafReaderConfig *reading, const atomic_bool *stop,
                     VmafWarnings *warnings)
{
    VmafMessages *messages = &warnings->messages;
    *inputs = (VmafInputs){.warnings = warnings, .stop = stop};
    if (!config->reference || !config->n_distorted)
        return vmaf_messages_fail(messages, -EINVAL, "a job needs a reference and an encode");
    if (!(inputs->at = calloc((size_t)config->n_distorted + 1, sizeof(*inputs->at))))
        return vmaf_messages_fail_memory(messages);
    inputs->count = config->n_distorted + 1;

    /* All are opened before any is read: a producer may open all its pipes before it writes. */
    int err = 0;
    for (unsigned i = 0; i < inputs->count && !err; i++)
        err = open_source(inputs, i, config);
    for (unsigned i = 0; i < inputs->count && !err; i++) {
        warnings->input = i;
        err = vmaf_reader_open(&inputs->at[i].reader, &inputs->at[i].source, reading);
        if (err)
            vmaf_messages_set_error(messages, "problem with %s file: %s",
                                    i ? "distorted" : "reference", messages->error);
    }
    warnings->input = 0;
    return err;
}

bool vmaf_inputs_stopped(const VmafInputs *inputs)
{
    return inputs->stop && atomic_load(inputs->stop);
}

static uint64_t length_of(const VmafInput *input)
{
    return input->reader.n_frames - MIN(input->reader.n_frames, input->skip);
}

uint64_t vmaf_inputs_length(const VmafInputs *inputs)
{
    const uint64_t reference = length_of(inputs->at);
    uint64_t longest = 0;
    for (unsigned i = 1; i < inputs->count; i++)
        longest = MAX(longest, length_of(&inputs->at[i]));
    return reference && longest ? MIN(reference, longest) : MAX(reference, longest);
}

static int read_frame(VmafInput *input, VmafPicture *picture)
{
    while (input->reader.index < input->skip) {
        const int result = vmaf_inputs_stopped(input->all)
                               ? -ECANCELED
                               : vmaf_reader_read(&input->reader, NULL, 0);
        if (result <= 0)
            return result;
    }
    return vmaf_reader_read(&input->reader, picture, picture ? input->planes : 0);
}

static int fail_no_frames(const VmafInput *input, VmafMessages *messages)
{
    if (!input->reader.index)
        return vmaf_messages_fail(messages, -ENODATA, "%s has no frames", input->source.name);
    return vmaf_messages_fail(messages, -ENODATA,
                              "%s has no frames left: it has %" PRIu64 ", and %u are to be skipped",
                              input->source.name, input->reader.index, input->skip);
}

static bool keep_time(VmafInputs *inputs, size_t index)
{
    if (index == inputs->times_capacity) {
        const size_t capacity = MAX(2 * index, 256);
        double *grown = realloc(inputs->times, capacity * sizeof(*grown));
        if (!grown)
            return false;
        inputs->times = grown;
        inputs->times_capacity = capacity;
    }
    inputs->times[index] = inputs->at->reader.time;
    return true;
}

int vmaf_input_read(VmafInput *input, VmafPicture *picture)
{
    VmafInputs *inputs = input->all;
    VmafMessages *messages = &inputs->warnings->messages;
    const uint64_t index = input->reader.index - MIN(input->reader.index, input->skip);
    int result = picture ? vmaf_fetch_preallocated_picture(inputs->pool, picture) : 0;
    if (result)
        return vmaf_messages_relay(messages, result);

    inputs->warnings->input = input - inputs->at;
    const VmafRange range = vmaf_range_begin(input->reading, (int64_t)index);
    result = read_frame(input, picture);
    vmaf_range_end(range);
    inputs->warnings->input = 0;

    if (!result && !index)
        result = fail_no_frames(input, messages);
    if (result > 0 && input == inputs->at && !keep_time(inputs, index))
        result = vmaf_messages_fail_memory(messages);
    if (result <= 0 && picture && picture->ref)
        vmaf_picture_unref(picture);
    return result;
}

int vmaf_inputs_check_unchanged(const VmafInputs *inputs)
{
    for (unsigned i = 0; i < inputs->count; i++) {
        const VmafSource *source = &inputs->at[i].source;
        const int err = vmaf_mapping_check(source);
        if (err)
            return err;
        if (vmaf_source_was_rewritten(source))
            vmaf_warn_about(inputs->warnings, i,
                            "%s was modified while it was being scored, so the scores may mix its "
                            "old and new frames",
                            source->name);
    }
    return 0;
}

double vmaf_input_bitrate(const VmafInput *input)
{
    const VmafReader *reader = &input->reader;
    const VmafStreamFacts *facts = &reader->facts;
    if (!reader->coded_bytes || !reader->index)
        return NAN;
    /* The last frame lasts as long as the mean one. Timestamps are often rounded to milliseconds,
     * so the stated rate is taken wherever they agree with it. */
    const double steps = (double)(reader->index - 1);
    const double stated = facts->rate_num ? (double)facts->rate_den / facts->rate_num : NAN;
    const bool steady = fabs(reader->time - steps * stated) < stated / 2;
    const double seconds = (steps + 1) * (steady ? stated : reader->time / steps);
    return (double)reader->coded_bytes * 8 / 1000 / seconds;
}

void vmaf_inputs_close(VmafInputs *inputs)
{
    for (unsigned i = 0; i < inputs->count; i++) {
        vmaf_reader_close(&inputs->at[i].reader);
        vmaf_source_close(&inputs->at[i].source);
    }
    free(inputs->at);
    free(inputs->times);
    *inputs = (VmafInputs){0};
}
