/* YUV4MPEG2: a line of tags, then frames that each follow a line starting with FRAME. */

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "media/demuxer.h"
#include "media/planar.h"

static const char signature[] = "YUV4MPEG";
static const char marker[] = "FRAME";

enum {
    SIGNATURE_SIZE = sizeof(signature) - 1,
    MARKER_SIZE = sizeof(marker) - 1,
    MAX_LINE = 1 << 16,
};

typedef struct ColourSpace {
    const char *tag;
    bool deep; /* the tag is followed by a depth from 9 to 16 */
    enum VmafPixelFormat pix_fmt;
    VmafPlanarLayout layout;
} ColourSpace;

static const ColourSpace colour_spaces[] = {
    {"420", false, VMAF_PIX_FMT_YUV420P},
    {"420jpeg", false, VMAF_PIX_FMT_YUV420P},
    {"420mpeg2", false, VMAF_PIX_FMT_YUV420P},
    {"420paldv", false, VMAF_PIX_FMT_YUV420P},
    {"420p", true, VMAF_PIX_FMT_YUV420P},
    {"422", false, VMAF_PIX_FMT_YUV422P},
    {"422p", true, VMAF_PIX_FMT_YUV422P},
    {"444", false, VMAF_PIX_FMT_YUV444P},
    {"444p", true, VMAF_PIX_FMT_YUV444P},
    {"444alpha", false, VMAF_PIX_FMT_YUV444P, VMAF_PLANAR_ALPHA},
    {"411", false, VMAF_PIX_FMT_YUV422P, VMAF_PLANAR_411},
    {"mono", false, VMAF_PIX_FMT_YUV420P, VMAF_PLANAR_MONO},
    {"mono", true, VMAF_PIX_FMT_YUV420P, VMAF_PLANAR_MONO},
};

/* Peeks at the line whose newline comes no sooner than byte `least`. Returns its size with the
 * newline, or a negative errno. */
static int peek_line(VmafSource *source, int least, const uint8_t **line)
{
    for (int size = least + 1; size <= MAX_LINE; size++) {
        const int err = vmaf_source_peek(source, size, line);
        if (err)
            return err;
        if ((*line)[size - 1] == '\n')
            return size;
    }
    return vmaf_messages_fail(source->messages, -EINVAL,
                              "%s: a Y4M header line is longer than the limit of %d bytes",
                              source->name, MAX_LINE);
}

/* The decimal number that is all of `text`, or 0 unless it is from `min` to `max`. */
static unsigned number_within(const char *text, long min, long max)
{
    char *end;
    const long value = strtol(text, &end, 10);
    return *end || value < min || value > max ? 0 : value;
}

static int parse_side(const VmafSource *source, const char *tag, const char *what, unsigned *side)
{
    *side = number_within(tag + 1, 1, VMAF_MAX_DIMENSION);
    if (*side)
        return 0;
    return vmaf_messages_fail(source->messages, -EINVAL,
                              "%s: the Y4M %s must be from 1 to %d, not \"%s\"", source->name, what,
                              VMAF_MAX_DIMENSION, tag + 1);
}

static int parse_colour_space(VmafReader *reader, const char *name, VmafPlanarLayout *layout)
{
    for (size_t i = 0; i < VMAF_TOOLS_COUNT(colour_spaces); i++) {
        const ColourSpace *space = &colour_spaces[i];
        const size_t length = strlen(space->tag);
        if (strncmp(name, space->tag, length) != 0)
            continue;
        const char *rest = name + length;
        reader->format.bpc = space->deep ? number_within(rest, 9, 16) : *rest ? 0 : 8;
        reader->format.pix_fmt = space->pix_fmt;
        *layout = space->layout;
        if (reader->format.bpc)
            return 0;
    }
    return vmaf_messages_fail(reader->source->messages, -EINVAL,
                              "%s: unknown Y4M colour space \"C%s\"", reader->source->name, name);
}

/* Anything but two positive numbers leaves the rate unknown, as the format's own "0:0" does. */
static void parse_rate(VmafStreamFacts *facts, const char *text)
{
    char *end;
    const long num = strtol(text, &end, 10);
    const unsigned den = *end == ':' ? number_within(end + 1, 1, INT32_MAX) : 0;
    if (den && num > 0 && num <= INT32_MAX) {
        facts->rate_num = num;
        facts->rate_den = den;
    }
}

static int parse_tag(VmafReader *reader, const char *tag, VmafPlanarLayout *layout)
{
    const VmafSource *source = reader->source;
    switch (tag[0]) {
    case 'W':
        return parse_side(source, tag, "width", &reader->format.w);
    case 'H':
        return parse_side(source, tag, "height", &reader->format.h);
    case 'C':
        return parse_colour_space(reader, tag + 1, layout);
    case 'I':
        reader->facts.interlaced = tag[1] && strchr("tbm", tag[1]);
        return 0;
    case 'F':
        parse_rate(&reader->facts, tag + 1);
        return 0;
    case 'X':
        if (!strcmp(tag, "XCOLORRANGE=LIMITED"))
            reader->facts.range = VMAF_RANGE_LIMITED;
        else if (!strcmp(tag, "XCOLORRANGE=FULL"))
            reader->facts.range = VMAF_RANGE_FULL;
        return 0;
    default:
        return 0;
    }
}

static int parse_header(VmafReader *reader, char *header, VmafPlanarLayout *layout)
{
    const VmafSource *source = reader->source;
    char *rest;
    const char *version = strtok_r(header, " \r\n", &rest);
    if (strcmp(version + SIGNATURE_SIZE, "2") != 0)
        vmaf_messages_warn(source->messages, "%s starts with \"%s\"; reading it as YUV4MPEG2",
                           source->name, version);

    reader->format = (VmafPictureFormat){.pix_fmt = VMAF_PIX_FMT_YUV420P, .bpc = 8};
    for (const char *tag; (tag = strtok_r(NULL, " \r\n", &rest));) {
        const int err = parse_tag(reader, tag, layout);
        if (err)
            return err;
    }
    if (reader->format.w && reader->format.h)
        return 0;
    return vmaf_messages_fail(source->messages, -EINVAL, "%s: the Y4M header has no %s",
                              source->name, reader->format.w ? "height" : "width");
}

static int y4m_probe(VmafSource *source, const VmafReaderConfig *config)
{
    (void)config;
    const uint8_t *start;
    const int err = vmaf_source_peek(source, SIGNATURE_SIZE, &start);
    if (err)
        return err == -ENODATA ? 0 : err;
    return !memcmp(start, signature, SIGNATURE_SIZE);
}

static int y4m_open(VmafReader *reader, const VmafReaderConfig *config)
{
    VmafSource *source = reader->source;
    const uint8_t *line;
    const int size = peek_line(source, SIGNATURE_SIZE, &line);
    if (size == -ENODATA)
        return vmaf_messages_fail(source->messages, size, "%s: the Y4M header is truncated",
                                  source->name);
    if (size < 0)
        return size;

    char *header = strndup((const char *)line, size);
    if (!header)
        return vmaf_messages_fail_memory(source->messages);
    VmafPlanarLayout layout = VMAF_PLANAR_PLAIN;
    int err = parse_header(reader, header, &layout);
    free(header);
    if (!err)
        err = vmaf_source_skip(source, size);
    if (!err)
        err = vmaf_planar_open(reader, layout, config->n_threads);
    if (!err)
        reader->n_frames =
            vmaf_source_remaining(source) / (MARKER_SIZE + 1 + vmaf_planar_frame_size(reader));
    return err;
}

static int y4m_read(VmafReader *reader, VmafPicture *pic, unsigned planes)
{
    VmafSource *source = reader->source;
    const uint8_t *line;
    int err = vmaf_source_peek(source, MARKER_SIZE + 1, &line);
    if (err)
        return err == -ENODATA ? 0 : err;
    if (memcmp(line, marker, MARKER_SIZE) != 0 ||
        (line[MARKER_SIZE] != '\n' && line[MARKER_SIZE] != ' '))
        return vmaf_messages_fail(source->messages, -EINVAL,
                                  "%s: frame %" PRIu64 " does not start with the marker FRAME",
                                  source->name, reader->index);

    const int size = peek_line(source, MARKER_SIZE, &line);
    err = size < 0 ? size : vmaf_source_skip(source, size);
    return err ? err : vmaf_planar_read(reader, pic, planes);
}

const VmafDemuxer vmaf_demuxer_y4m = {y4m_probe, y4m_open, y4m_read, vmaf_planar_close};
