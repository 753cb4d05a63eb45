#include "media/converter.h"

#include <inttypes.h>
#include <stdlib.h>

#include "libvmaf/trace.h"
#include "media/planar.h"

bool vmaf_conversion_changes(const VmafConversion *conversion, const VmafStreamFacts *facts)
{
    return facts->rgb || !vmaf_format_same(&facts->format, &conversion->format) ||
           (facts->range == VMAF_RANGE_FULL) != (conversion->range == VMAF_RANGE_FULL);
}

static int check_samples(const VmafSource *source, const VmafFrame *frame, uint64_t index)
{
    const VmafPictureFormat *format = &frame->facts.format;
    int err = 0;
    for (unsigned p = 0; p < (frame->mono ? 1 : 3) && !err; p++) {
        const VmafPlaneSize size = vmaf_planar_size(format, p);
        for (unsigned y = 0; y < size.h && !err; y++) {
            const void *row = (const uint8_t *)frame->data[p] + y * frame->stride[p];
            err = vmaf_planar_check_row(source, index, p, row, size.w, format->bpc);
        }
    }
    return err;
}

static int add_neutral_chroma(const VmafSource *source, VmafFrame *frame)
{
    VmafPicture *planes = vmaf_planar_alloc(&frame->facts.format);
    if (!planes)
        return vmaf_messages_fail_memory(source->messages);
    vmaf_planar_copy(planes, 0, frame->data[0], frame->stride[0], planes->bpc);
    vmaf_frame_release(frame);
    for (unsigned p = 0; p < 3; p++) {
        if (p)
            vmaf_planar_fill_neutral(planes, p);
        frame->data[p] = planes->data[p];
        frame->stride[p] = planes->stride[p];
    }
    frame->release = free;
    frame->owner = planes;
    return 0;
}

static int expect_no_change(const VmafConverter *converter, const VmafStreamFacts *facts,
                            uint64_t index)
{
    const VmafSource *source = converter->source;
    if (facts->rgb)
        return vmaf_messages_fail(source->messages, -EINVAL,
                                  "%s: frame %" PRIu64 " is RGB; --convert turns it into YUV",
                                  source->name, index);
    if (vmaf_format_same(&facts->format, &converter->target.format))
        return 0;
    return vmaf_messages_fail(source->messages, -EINVAL,
                              "%s changes from %s to %s at frame %" PRIu64
                              "; --convert brings all frames to one format",
                              source->name, vmaf_format_name(&converter->target.format).text,
                              vmaf_format_name(&facts->format).text, index);
}

static int convert(VmafConverter *converter, VmafFrame *frame, uint64_t index)
{
    const VmafSource *source = converter->source;
    if (!vmaf_conversion_changes(&converter->target, &frame->facts))
        return 0;
    if (!converter->libav && !(converter->libav = vmaf_module_load_to_convert(source)))
        return -ENOTSUP;

    const VmafRange range =
        vmaf_range_begin(vmaf_activity("convert", "io/convert"), (int64_t)index);
    const int err = converter->libav->convert(&converter->scale, frame, &converter->target);
    vmaf_range_end(range);
    if (err == -ENOMEM)
        return vmaf_messages_fail_memory(source->messages);
    if (err)
        return vmaf_messages_fail(source->messages, -EINVAL,
                                  "%s: libswscale cannot convert frame %" PRIu64 " from %s to %s",
                                  source->name, index, vmaf_format_name(&frame->facts.format).text,
                                  vmaf_format_name(&converter->target.format).text);
    return 0;
}

int vmaf_converter_run(VmafConverter *converter, VmafFrame *frame, uint64_t index, VmafPicture *pic)
{
    const VmafSource *source = converter->source;
    int err = frame->unchecked ? check_samples(source, frame, index) : 0;
    if (!err && frame->mono)
        err = add_neutral_chroma(source, frame);
    if (!err)
        err = converter->allowed ? convert(converter, frame, index)
                                 : expect_no_change(converter, &frame->facts, index);
    if (!err)
        err = vmaf_messages_relay(source->messages,
                                  vmaf_picture_wrap(pic, &converter->target.format, frame->data,
                                                    frame->stride, frame->release, frame->owner));
    if (err)
        vmaf_frame_release(frame);
    return err;
}

void vmaf_converter_close(VmafConverter *converter)
{
    if (converter->libav)
        converter->libav->free_scale(converter->scale);
}
