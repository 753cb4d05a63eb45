/* Planar YUV with no header: the caller says what it holds. */

#include <inttypes.h>
#include <stdlib.h>

#include "media/demuxer.h"
#include "media/planar.h"

static int raw_probe(VmafSource *source, const VmafReaderConfig *config)
{
    (void)source;
    return config->raw.pix_fmt != VMAF_PIX_FMT_UNKNOWN;
}

static int raw_open(VmafReader *reader, const VmafReaderConfig *config)
{
    reader->format = config->raw;
    int err = vmaf_planar_open(reader, VMAF_PLANAR_PLAIN);
    if (err)
        return err;
    const uint64_t frame_size = vmaf_planar_frame_size(reader);
    reader->n_frames = vmaf_source_remaining(reader->source) / frame_size;

    /* A producer that feeds two pipes in turn finishes this frame before it starts on the other
     * pipe, which is probed next. */
    const uint8_t *frame;
    if (!reader->source->seekable)
        err = vmaf_source_peek(reader->source, frame_size, &frame);
    return err == -ENODATA ? 0 : err;
}

static int check_length(const VmafReader *reader)
{
    const uint64_t size = vmaf_source_remaining(reader->source);
    const uint64_t frame_size = vmaf_planar_frame_size(reader);
    if (size % frame_size == 0)
        return 0;
    return vmaf_messages_fail(reader->source->messages, -EINVAL,
                              "%s: its %" PRIu64 " bytes are not a multiple of the %" PRIu64
                              " of a %s frame; the geometry is wrong, or frame %" PRIu64
                              " is truncated",
                              reader->source->name, size, frame_size,
                              vmaf_format_name(&reader->format).text, size / frame_size);
}

static int raw_read(VmafReader *reader, VmafPicture *pic, unsigned planes)
{
    const uint8_t *first;
    int err = reader->index ? 0 : check_length(reader);
    if (!err)
        err = vmaf_source_peek(reader->source, 1, &first);
    if (err)
        return err == -ENODATA ? 0 : err;
    return vmaf_planar_read(reader, pic, planes);
}

const VmafDemuxer vmaf_demuxer_raw = {raw_probe, raw_open, raw_read, free};
