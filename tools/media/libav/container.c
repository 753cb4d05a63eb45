/* libavformat sees the source's bytes and nothing else: no name, no protocol and no other file. */

#include <libavutil/avstring.h>
#include <libavutil/opt.h>

#include "media/libav/internal.h"

enum {
    BUFFER_SIZE = 64 << 10,
    /* A break is flagged on the packet before it, and a parser holds back one more. */
    BREAK_REACH = 3,
};

/* Refused by name only for a clear message: they could open nothing anyway. */
static const char lists_of_files[] = "concat,dash,hls,imf,sdp";

static int read_bytes(void *user, uint8_t *bytes, int size)
{
    VmafContainer *container = user;
    const int got = (int)vmaf_source_read_some(container->source, bytes, size);
    if (got == -ENODATA)
        return AVERROR_EOF;
    if (got < 0)
        container->read_error = got;
    return got;
}

static int64_t known_size(const VmafContainer *container)
{
    const VmafSource *source = container->source;
    const uint64_t end = source->seekable ? (uint64_t)source->status.st_size : source->position;
    return (int64_t)(end - container->start);
}

/* libavformat turns every other kind of seek into these two. */
static int64_t seek_bytes(void *user, int64_t offset, int whence)
{
    VmafContainer *container = user;
    if (whence == AVSEEK_SIZE)
        return known_size(container);
    if (whence != SEEK_SET || offset < 0)
        return AVERROR(EINVAL);
    const int err = vmaf_source_seek(container->source, container->start + offset);
    return err ? err : offset;
}

static int open_nothing(AVFormatContext *demuxer, AVIOContext **io, const char *url, int flags,
                        AVDictionary **options)
{
    (void)demuxer, (void)io, (void)url, (void)flags, (void)options;
    return AVERROR(EPERM);
}

static bool is_format(const VmafContainer *container, const char *name)
{
    return av_match_name(name, container->demuxer->iformat->name);
}

bool vmaf_container_recognises(const uint8_t *start, size_t size)
{
    vmaf_log_silence();
    AVProbeData probe = {"", av_mallocz(size + AVPROBE_PADDING_SIZE), (int)size};
    int score = 0;
    if (probe.buf) {
        memcpy(probe.buf, start, size);
        av_probe_input_format3(&probe, 1, &score);
    }
    av_free(probe.buf);
    return score > AVPROBE_SCORE_RETRY;
}

static int fail_open(const VmafContainer *container, int err)
{
    const VmafSource *source = container->source;
    if (container->read_error)
        return container->read_error;
    if (err == AVERROR(ENOMEM))
        return vmaf_messages_fail_memory(source->messages);
    if (container->unsure)
        return vmaf_messages_fail(source->messages, -EINVAL, VMAF_UNKNOWN_KIND, source->name);
    if (err == AVERROR_STREAM_NOT_FOUND)
        return vmaf_messages_fail(source->messages, -EINVAL, "%s has no video", source->name);
    const char *logged = container->watch->latest;
    return vmaf_messages_fail(source->messages, -EINVAL, "%s is damaged or incomplete: %s",
                              source->name, *logged ? logged : av_err2str(err));
}

static int open_demuxer(VmafContainer *container, const AVInputFormat *format)
{
    AVFormatContext *demuxer = avformat_alloc_context();
    /* Demuxers that open files without `io_open` still obey the list. */
    if (!demuxer || av_opt_set(demuxer, "protocol_whitelist", "none", 0) < 0) {
        avformat_free_context(demuxer);
        return AVERROR(ENOMEM);
    }
    demuxer->pb = container->io;
    demuxer->io_open = open_nothing;
    container->demuxer = demuxer;
    int err = avformat_open_input(&container->demuxer, "", format, NULL);
    if (err < 0)
        return err;
    if (is_format(container, "matroska"))
        container->watch->demuxer = demuxer;
    if ((err = avformat_find_stream_info(demuxer, NULL)) < 0)
        return err;

    const int index = av_find_best_stream(demuxer, AVMEDIA_TYPE_VIDEO, -1, -1, NULL, 0);
    if (index < 0)
        return index;
    container->stream = demuxer->streams[index];
    for (unsigned i = 0; i < demuxer->nb_streams; i++) {
        if (demuxer->streams[i] != container->stream)
            demuxer->streams[i]->discard = AVDISCARD_ALL;
    }
    return 0;
}

/* Such an image comes as a stream for each tile. */
static bool is_tiled(const AVFormatContext *demuxer)
{
#if LIBAVFORMAT_VERSION_MAJOR >= 61
    for (unsigned i = 0; i < demuxer->nb_stream_groups; i++) {
        if (demuxer->stream_groups[i]->type == AV_STREAM_GROUP_PARAMS_TILE_GRID)
            return true;
    }
#endif
    (void)demuxer;
    return false;
}

int vmaf_container_open(VmafContainer *container, VmafSource *source, VmafWatch *watch)
{
    *container = (VmafContainer){.source = source, .watch = watch, .start = source->position};
    uint8_t *buffer = av_malloc(BUFFER_SIZE);
    if (buffer)
        container->io = avio_alloc_context(buffer, BUFFER_SIZE, 0, container, read_bytes, NULL,
                                           source->seekable ? seek_bytes : NULL);
    if (!container->io) {
        av_free(buffer);
        return vmaf_messages_fail_memory(source->messages);
    }

    const AVInputFormat *format = NULL;
    const int score = av_probe_input_buffer2(container->io, &format, "", NULL, 0, 0);
    container->unsure = score <= AVPROBE_SCORE_RETRY;
    if (score < 0)
        return fail_open(container, score);
    if (av_match_name(format->name, lists_of_files))
        return vmaf_messages_fail(source->messages, -EINVAL,
                                  "%s is a list of other files or addresses (%s), which are never "
                                  "opened; give the video itself",
                                  source->name, format->name);
    const int err = open_demuxer(container, format);
    if (err)
        return fail_open(container, err);
    if (is_tiled(container->demuxer))
        return vmaf_messages_fail(source->messages, -ENOTSUP,
                                  "%s is an image made of tiles, which cannot be read",
                                  source->name);
    return 0;
}

/* Broadcasts and bare streams can be cut and joined anywhere. */
static bool can_be_spliced(const VmafContainer *container)
{
    const enum AVCodecID codec = container->stream->codecpar->codec_id;
    return container->demuxer->iformat->flags & (AVFMT_TS_DISCONT | AVFMT_NOTIMESTAMPS) &&
           (codec == AV_CODEC_ID_H264 || codec == AV_CODEC_ID_HEVC ||
            codec == AV_CODEC_ID_MPEG2VIDEO || codec == AV_CODEC_ID_MPEG1VIDEO ||
            codec == AV_CODEC_ID_MPEG4);
}

static int fail_read(const VmafContainer *container, const char *cause)
{
    const VmafSource *source = container->source;
    const bool needs_seeking =
        !source->seekable && !container->started && is_format(container, "mov");
    return vmaf_messages_fail(source->messages, -EBADMSG, "%s",
                              needs_seeking
                                  ? "an MP4 file can only come through a pipe if its index "
                                    "is at the start (-movflags +faststart)"
                                  : cause);
}

static bool index_exceeds_file(const VmafContainer *container)
{
    AVStream *stream = container->stream;
    const AVIndexEntry *last =
        avformat_index_get_entry(stream, avformat_index_get_entries_count(stream) - 1);
    return last && is_format(container, "mov") && last->pos > known_size(container) - last->size;
}

static int end_reading(const VmafContainer *container, int err)
{
    if (err == AVERROR(ENOMEM))
        return vmaf_messages_fail_memory(container->source->messages);
    const int64_t damaged_byte = container->watch->damaged_byte;
    if (index_exceeds_file(container) || (damaged_byte && damaged_byte >= known_size(container)))
        return fail_read(container, "the stream is truncated");
    if (err != AVERROR_EOF || damaged_byte || container->suspense)
        return fail_read(container, "the stream is damaged");
    return 0;
}

/* Returns 0 or an error. */
static int check_packet(VmafContainer *container, const AVPacket *packet)
{
    const int64_t damaged_byte = container->watch->damaged_byte;
    const bool corrupt = packet->flags & AV_PKT_FLAG_CORRUPT;
    if (damaged_byte && packet->pos >= damaged_byte)
        return fail_read(container, "the stream is damaged");
    if (corrupt && !is_format(container, "mpegts"))
        return fail_read(container, "the stream is truncated");

    /* The packet counters of a transport stream also jump where two whole streams were joined. */
    if (container->suspense && packet->flags & AV_PKT_FLAG_KEY) {
        container->suspense = 0;
        container->warning =
            "the stream was joined near here, or has lost frames before a key frame";
    }
    if (container->suspense && !--container->suspense)
        return fail_read(container, "packets are missing");
    if (corrupt && !container->suspense)
        container->suspense = BREAK_REACH;
    return 0;
}

/* Cameras and phones append previews, gain maps or a short film to a JPEG, and say so inside it. */
static bool is_photo_with_extras(const VmafContainer *container, const AVPacket *packet)
{
    static const struct {
        const char *bytes;
        size_t size;
    } marks[] = {{"MPF\0MM", 6}, {"MPF\0II", 6}, {"MotionPhoto", 11}, {"MicroVideo", 10}};
    for (size_t i = 0; i < VMAF_TOOLS_COUNT(marks) && is_format(container, "jpeg_pipe"); i++) {
        if (memmem(packet->data, packet->size, marks[i].bytes, marks[i].size))
            return true;
    }
    return false;
}

int vmaf_container_read(VmafContainer *container, AVPacket *packet)
{
    while (!container->ended) {
        av_packet_unref(packet);
        int err = av_read_frame(container->demuxer, packet);
        if (container->read_error) /* libavformat still hands out the part that it got */
            return container->read_error;
        if (err < 0)
            return end_reading(container, err);
        /* An empty packet is a frame that the encoder dropped. */
        if (packet->stream_index != container->stream->index || !packet->size)
            continue;
        if (!container->started && !(packet->flags & AV_PKT_FLAG_KEY) &&
            can_be_spliced(container)) {
            container->warning = "what comes before the first key frame is left out";
            continue;
        }
        if ((err = check_packet(container, packet)))
            return err;
        container->ended = !container->started && is_photo_with_extras(container, packet);
        container->started = true;
        return 1;
    }
    return 0;
}

bool vmaf_container_has_clock(const VmafContainer *container)
{
    const AVInputFormat *format = container->demuxer->iformat;
    return !(format->flags & AVFMT_NOTIMESTAMPS) && !strstr(format->name, "_pipe");
}

const void *vmaf_container_side_data(const VmafContainer *container, enum AVPacketSideDataType type,
                                     size_t size)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
    const AVCodecParameters *parameters = container->stream->codecpar;
    const AVPacketSideData *found =
        av_packet_side_data_get(parameters->coded_side_data, parameters->nb_coded_side_data, type);
    return found && found->size >= size ? found->data : NULL;
#else
    size_t found_size = 0;
    const uint8_t *found = av_stream_get_side_data(container->stream, type, &found_size);
    return found_size >= size ? found : NULL;
#endif
}

void vmaf_container_close(VmafContainer *container)
{
    avformat_close_input(&container->demuxer);
    if (container->io)
        av_freep(&container->io->buffer);
    avio_context_free(&container->io);
}
