/* Packets to frames. No frame is given out that the decoder had to guess at. */

#include <libavutil/avstring.h>
#include <math.h>
#include <sys/param.h>

#include "media/libav/internal.h"

enum {
    MAX_THREADS = 16, /* libavcodec advises no more */
    MAX_DELAY = 256, /* packets between a frame's own and its delivery; far more than any codec's */
};

typedef struct Decoding {
    VmafWatch watch;
    VmafContainer container;
    AVCodecContext *decoder;
    AVPacket *packet;
    VmafScale *scale;
    int64_t n_packets;
    uint64_t n_frames, coded_bytes;
    uint64_t bytes_up_to[MAX_DELAY]; /* the latest packets, by their numbers */
    int64_t last_shown;              /* the latest packet whose frame has been given out */
    /* After a fault in the container, the frames that are due by the last whole packet are still
     * given out. A later one might belong behind a frame that is missing. */
    int fault;
    int64_t last_dts;
} Decoding;

static int open_decoder(Decoding *decoding, const VmafReaderConfig *config)
{
    const VmafSource *source = decoding->container.source;
    const AVStream *stream = decoding->container.stream;
    const enum AVCodecID id = stream->codecpar->codec_id;
    const AVCodec *codec = avcodec_find_decoder(id);
    if (!codec)
        return vmaf_messages_fail(source->messages, -ENOTSUP,
                                  "%s: this libavcodec has no decoder for its codec (%s)",
                                  source->name, avcodec_get_name(id));
    if (config->no_film_grain && id == AV_CODEC_ID_AV1 && strcmp(codec->name, "libdav1d") != 0)
        return vmaf_messages_fail(source->messages, -ENOTSUP,
                                  "%s: --no_film_grain needs a libavcodec with libdav1d",
                                  source->name);
    AVCodecContext *decoder = decoding->decoder = avcodec_alloc_context3(codec);
    if (!decoder || avcodec_parameters_to_context(decoder, stream->codecpar) < 0)
        return vmaf_messages_fail_memory(source->messages);

    decoder->opaque = &decoding->watch;
    decoder->pkt_timebase = stream->time_base;
    decoder->flags |= AV_CODEC_FLAG_UNALIGNED; /* or a crop on the left is rounded */
#ifdef AV_CODEC_FLAG_COPY_OPAQUE
    decoder->flags |= AV_CODEC_FLAG_COPY_OPAQUE;
#endif
    decoder->max_pixels = (int64_t)VMAF_MAX_DIMENSION * VMAF_MAX_DIMENSION;
    decoder->thread_count = (int)MIN(MAX(config->n_threads, 1), MAX_THREADS);
    if (config->no_film_grain)
        decoder->export_side_data |= AV_CODEC_EXPORT_DATA_FILM_GRAIN;
    /* When strict, TIFF refuses tags that it does not know, and H.264 sound streams that were cut
     * at an open GOP. Damage to H.264 shows as concealment instead, which slice threads turn off.
     */
    const bool strict = id != AV_CODEC_ID_H264 && id != AV_CODEC_ID_TIFF;
    decoder->err_recognition = AV_EF_CRCCHECK | (strict ? AV_EF_EXPLODE : 0);
    if (id == AV_CODEC_ID_H264)
        decoder->thread_type = FF_THREAD_FRAME;

    const int err = avcodec_open2(decoder, codec, NULL);
    if (err < 0)
        return vmaf_messages_fail(source->messages, -EINVAL, "%s: cannot decode its %s: %s",
                                  source->name, avcodec_get_name(id), av_err2str(err));
    return 0;
}

static AVRational frame_rate(const Decoding *decoding)
{
    const VmafContainer *container = &decoding->container;
    const AVRational rate = vmaf_container_has_clock(container)
                                ? av_guess_frame_rate(container->demuxer, container->stream, NULL)
                                : decoding->decoder->framerate;
    return rate.num > 0 && rate.den > 0 ? rate : (AVRational){0, 0};
}

static uint64_t estimate_length(const Decoding *decoding)
{
    const AVStream *stream = decoding->container.stream;
    const double seconds = stream->duration > 0
                               ? (double)stream->duration * av_q2d(stream->time_base)
                               : (double)decoding->container.demuxer->duration / AV_TIME_BASE;
    const double count = round(seconds * av_q2d(frame_rate(decoding)));
    /* An edit list shortens the duration, and not the number of stored frames. */
    if (count > 0 && count < UINT32_MAX && (stream->nb_frames <= 0 || count < stream->nb_frames))
        return (uint64_t)count;
    return MAX(stream->nb_frames, 0);
}

int vmaf_decode_open(void **state, VmafSource *source, const VmafReaderConfig *config,
                     uint64_t *n_frames)
{
    Decoding *decoding = *state = av_mallocz(sizeof(*decoding));
    if (!decoding)
        return vmaf_messages_fail_memory(source->messages);
    vmaf_watch_start(&decoding->watch);
    if (!(decoding->packet = av_packet_alloc()))
        return vmaf_messages_fail_memory(source->messages);
    vmaf_watch_listen(&decoding->watch);
    int err = vmaf_container_open(&decoding->container, source, &decoding->watch);
    vmaf_watch_listen(NULL);
    if (!err)
        err = open_decoder(decoding, config);
    if (!err)
        *n_frames = estimate_length(decoding);
    return err;
}

/* Returns 0 or an AVERROR. */
static int send_packet(Decoding *decoding)
{
    AVPacket *packet = decoding->packet;
    const int result = vmaf_container_read(&decoding->container, packet);
    if (result <= 0) {
        decoding->fault = result;
        return avcodec_send_packet(decoding->decoder, NULL);
    }
    /* What an edit list cuts away is decoded, but neither shown nor counted. */
    if (!(packet->flags & AV_PKT_FLAG_DISCARD))
        decoding->coded_bytes += packet->size;
    decoding->last_dts = packet->dts;
    decoding->bytes_up_to[++decoding->n_packets % MAX_DELAY] = decoding->coded_bytes;
    vmaf_watch_number_packet(decoding->decoder, packet, decoding->n_packets);
    return avcodec_send_packet(decoding->decoder, packet);
}

static int fail_decoding(const Decoding *decoding, int err)
{
    VmafMessages *messages = decoding->container.source->messages;
    if (decoding->fault)
        return decoding->fault;
    if (err == AVERROR(ENOMEM))
        return vmaf_messages_fail_memory(messages);
    if (err == AVERROR_PATCHWELCOME || err == AVERROR(ENOSYS))
        return vmaf_messages_fail(messages, -EBADMSG,
                                  "the stream is damaged, or uses what this libavcodec lacks");
    return vmaf_messages_fail(messages, -EBADMSG, "the stream is damaged");
}

static int receive_frame(Decoding *decoding, AVFrame *frame)
{
    int err;
    while ((err = avcodec_receive_frame(decoding->decoder, frame)) == AVERROR(EAGAIN)) {
        if ((err = send_packet(decoding)) < 0)
            break;
    }
    if (err == AVERROR_EOF)
        return decoding->fault;
    if (err < 0 || vmaf_watch_is_damaged(&decoding->watch, frame))
        return fail_decoding(decoding, err);
    const bool early = decoding->last_dts != AV_NOPTS_VALUE && frame->pts > decoding->last_dts;
    return decoding->fault && early ? decoding->fault : 1;
}

static void describe_stream(Decoding *decoding, const AVFrame *decoded, VmafFrame *frame)
{
    VmafContainer *container = &decoding->container;
    VmafStreamFacts *facts = &frame->facts;
    const AVRational rate = frame_rate(decoding);
    facts->rate_num = rate.num;
    facts->rate_den = rate.den;
    facts->transfer = vmaf_code_point(decoded->color_trc);
#ifdef AV_FRAME_FLAG_INTERLACED
    facts->interlaced = decoded->flags & AV_FRAME_FLAG_INTERLACED;
#else
    facts->interlaced = decoded->interlaced_frame;
#endif
    av_strlcpy(facts->codec, avcodec_get_name(decoding->decoder->codec_id), sizeof(facts->codec));

    const int64_t stamp = decoded->best_effort_timestamp;
    frame->time = stamp != AV_NOPTS_VALUE && vmaf_container_has_clock(container)
                      ? (double)stamp * av_q2d(container->stream->time_base)
                      : NAN;
    frame->warning = container->warning;
    container->warning = NULL;
}

/* What the frames up to this one needed, however far the decoder's threads have read ahead. */
static uint64_t bytes_needed(Decoding *decoding, const AVFrame *decoded)
{
    const int64_t packet = decoding->last_shown =
        MAX(decoding->last_shown, vmaf_watch_packet_number(decoded));
    const bool known = packet && decoding->n_packets - packet < MAX_DELAY;
    return known ? decoding->bytes_up_to[packet % MAX_DELAY] : decoding->coded_bytes;
}

static int next_frame(Decoding *decoding, AVFrame **decoded, VmafFrame *frame)
{
    const VmafSource *source = decoding->container.source;
    const int result = receive_frame(decoding, *decoded);
    frame->coded_bytes = result > 0 ? bytes_needed(decoding, *decoded) : decoding->coded_bytes;
    if ((!result || result == -EBADMSG) && !decoding->n_frames && decoding->container.unsure)
        return vmaf_messages_fail(source->messages, -EINVAL, VMAF_UNKNOWN_KIND, source->name);
    if (result <= 0)
        return result;

    describe_stream(decoding, *decoded, frame);
    const char *format = av_get_pix_fmt_name((*decoded)->format);
    const int err = vmaf_shape(&decoding->container, &decoding->scale, decoded, frame);
    if (err == AVERROR(ENOMEM))
        return vmaf_messages_fail_memory(source->messages);
    if (err == AVERROR(ERANGE))
        return vmaf_messages_fail(source->messages, -EBADMSG, "its cropping leaves nothing");
    if (err == AVERROR(EDOM))
        return vmaf_messages_fail(
            source->messages, -EBADMSG,
            "it is to be shown at an angle that is no multiple of 90 degrees");
    if (err)
        return vmaf_messages_fail(source->messages, -EBADMSG,
                                  "libswscale cannot read its pixel format, %s", format);
    frame->unchecked = !frame->facts.rgb && frame->facts.format.bpc % 8 &&
                       decoding->decoder->codec_id == AV_CODEC_ID_RAWVIDEO;
    decoding->n_frames++;
    return 1;
}

int vmaf_decode_next(void *state, VmafFrame *frame)
{
    Decoding *decoding = state;
    AVFrame *decoded = av_frame_alloc();
    if (!decoded)
        return vmaf_messages_fail_memory(decoding->container.source->messages);
    vmaf_watch_listen(&decoding->watch);
    const int result = next_frame(decoding, &decoded, frame);
    vmaf_watch_listen(NULL);
    if (result > 0)
        vmaf_frame_adopt(frame, decoded);
    else
        av_frame_free(&decoded);
    return result;
}

void vmaf_decode_close(void *state)
{
    Decoding *decoding = state;
    avcodec_free_context(&decoding->decoder);
    av_packet_free(&decoding->packet);
    vmaf_container_close(&decoding->container);
    vmaf_scale_free(decoding->scale);
    vmaf_watch_stop(&decoding->watch);
    av_free(decoding);
}
