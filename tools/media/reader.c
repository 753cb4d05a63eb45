#include "media/reader.h"

#include <inttypes.h>
#include <math.h>

#include "media/converter.h"
#include "media/demuxer.h"
#include "media/feed.h"

/* libav comes last, so that it is loaded only for what the others leave. */
static const VmafDemuxer *const demuxers[] = {&vmaf_demuxer_y4m, &vmaf_demuxer_raw,
                                              &vmaf_demuxer_av1, &vmaf_demuxer_libav};

static int open_as(VmafReader *reader, const VmafDemuxer *demuxer, const VmafReaderConfig *config)
{
    reader->demuxer = demuxer;
    const int err = demuxer->open(reader, config);
    reader->facts.format = reader->format;
    if (!err && reader->facts.interlaced)
        vmaf_messages_warn(reader->source->messages,
                           "%s is interlaced; both fields are scored as one frame",
                           reader->source->name);
    return err;
}

int vmaf_reader_open(VmafReader *reader, VmafSource *source, const VmafReaderConfig *config)
{
    *reader = (VmafReader){.source = source};
    for (size_t i = 0; i < VMAF_TOOLS_COUNT(demuxers); i++) {
        const int match = demuxers[i]->probe(source, config);
        if (match < 0)
            return match;
        if (match)
            return open_as(reader, demuxers[i], config);
    }
    /* Raw YUV of the wrong length, as its first read will say. */
    return open_as(reader, &vmaf_demuxer_raw, config);
}

static bool has_feed(const VmafReader *reader)
{
    return reader->demuxer->read == vmaf_feed_read;
}

int vmaf_reader_convert(VmafReader *reader, const VmafConversion *conversion)
{
    const bool changes = vmaf_conversion_changes(conversion, &reader->facts);
    if (changes && !vmaf_module_load_to_convert(reader->source))
        return -ENOTSUP;
    const int err = changes && !has_feed(reader) ? vmaf_feed_adopt(reader) : 0;
    if (!err && has_feed(reader))
        vmaf_feed_convert(reader, conversion);
    return err ? err : changes;
}

static int read_stored(VmafReader *reader, VmafPicture *pic, unsigned planes)
{
    const VmafPictureFormat *format = &reader->format;
    if (pic && !pic->data[0] &&
        vmaf_picture_alloc(pic, format->pix_fmt, format->bpc, format->w, format->h))
        return vmaf_messages_fail_memory(reader->source->messages);
    const int result = reader->demuxer->read(reader, pic, planes);
    if (result == -ENODATA)
        return vmaf_messages_fail(
            reader->source->messages, result, "%s: frame %" PRIu64 " is truncated (read as %s)",
            reader->source->name, reader->index, vmaf_format_name(&reader->format).text);
    const VmafStreamFacts *facts = &reader->facts;
    if (result > 0)
        reader->time =
            facts->rate_num ? (double)reader->index * facts->rate_den / facts->rate_num : NAN;
    return result;
}

int vmaf_reader_read(VmafReader *reader, VmafPicture *pic, unsigned planes)
{
    const int result = (has_feed(reader) ? vmaf_feed_read : read_stored)(reader, pic, planes);
    reader->index += result > 0;
    return result;
}

void vmaf_reader_close(VmafReader *reader)
{
    if (reader->demuxer)
        reader->demuxer->close(reader->state);
    *reader = (VmafReader){0};
}

VmafFormatName vmaf_format_name(const VmafPictureFormat *format)
{
    static const char *const chroma[] = {
        [VMAF_PIX_FMT_UNKNOWN] = "unknown", [VMAF_PIX_FMT_YUV420P] = "4:2:0",
        [VMAF_PIX_FMT_YUV422P] = "4:2:2",   [VMAF_PIX_FMT_YUV444P] = "4:4:4",
        [VMAF_PIX_FMT_YUV400P] = "4:0:0",
    };
    VmafFormatName name;
    snprintf(name.text, sizeof(name.text), "%ux%u %s %u-bit", format->w, format->h,
             chroma[format->pix_fmt], format->bpc);
    return name;
}
