/* Planar YUV with no header: the caller says what it holds. */

#include <inttypes.h>
#include <stdlib.h>

#include "media/av1_framing.h"
#include "media/demuxer.h"
#include "media/planar.h"

/* The geometry may be meant for the other input only, so this one has to fit it. */
static int raw_probe(VmafSource *source, const VmafReaderConfig *config)
{
    const VmafPictureFormat *format = &config->raw;
    if (format->pix_fmt == VMAF_PIX_FMT_UNKNOWN || vmaf_has_signature(source))
        return 0;
    if (!source->seekable)
        return vmaf_av1_identify(source) == VMAF_AV1_NONE;
    uint64_t n_samples = 0;
    for (unsigned p = 0; p < 3; p++) {
        const VmafPlaneSize size = vmaf_planar_size(format, p);
        n_samples += (uint64_t)size.w * size.h;
    }
    return vmaf_source_remaining(source) % (n_samples << (format->bpc > 8)) == 0;
}

static int raw_open(VmafReader *reader, const VmafReaderConfig *config)
{
    reader->format = config->raw;
    int err = vmaf_planar_open(reader, VMAF_PLANAR_PLAIN, config->n_threads);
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

const VmafDemuxer vmaf_demuxer_raw = {raw_probe, raw_open, raw_read, vmaf_planar_close};
