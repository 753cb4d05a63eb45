/* The module that decodes AV1 outside a container. */

#include <dav1d/dav1d.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "media/av1_framing.h"
#include "media/module.h"

typedef struct Av1 {
    VmafAv1Framing framing;
    Dav1dContext *context;
    /* What the decoder has not taken yet. Two fields that it hands on to the picture hold the
     * temporal unit (`offset`) and the bytes up to here (`duration`). */
    Dav1dData data;
    uint64_t coded_bytes;
    bool ended; /* nothing more will be sent */
    /* Threads find faults out of order, so the pictures before the earliest are drained first. */
    int fault;
    int64_t faulty_unit;
} Av1;

static int av1_open(void **state, VmafSource *source, const VmafReaderConfig *config,
                    uint64_t *n_frames)
{
    Av1 *av1 = *state = calloc(1, sizeof(*av1));
    if (!av1)
        return vmaf_messages_fail_memory(source->messages);
    av1->faulty_unit = INT64_MAX;
    const int err = vmaf_av1_framing_open(&av1->framing, source);
    if (err)
        return err;
    *n_frames = av1->framing.n_frames;

    Dav1dSettings settings;
    dav1d_default_settings(&settings);
    settings.n_threads = (int)MIN(MAX(config->n_threads, 1), DAV1D_MAX_THREADS);
    settings.apply_grain = !config->no_film_grain;
    settings.all_layers = 0;
    settings.frame_size_limit = VMAF_MAX_DIMENSION * VMAF_MAX_DIMENSION;
    settings.logger.callback = NULL;
    return dav1d_open(&av1->context, &settings) ? vmaf_messages_fail_memory(source->messages) : 0;
}

static void note_fault(Av1 *av1, int err, int64_t unit)
{
    av1->ended = true;
    if (!av1->fault || unit < av1->faulty_unit) {
        av1->fault = err;
        av1->faulty_unit = unit;
    }
}

static void note_decoder_fault(Av1 *av1, int err)
{
    Dav1dDataProps props = {0};
    dav1d_get_decode_error_data_props(av1->context, &props);
    if (err == DAV1D_ERR(ENOMEM))
        err = vmaf_messages_fail_memory(av1->framing.source->messages);
    note_fault(av1, err == -ENOMEM ? err : -EBADMSG, props.offset);
    dav1d_data_props_unref(&props);
    dav1d_data_unref(&av1->data);
}

/* Returns 1, 0 at the end, or what vmaf_av1_framing_next() does. */
static int read_piece(Av1 *av1)
{
    VmafSource *source = av1->framing.source;
    VmafAv1Piece piece;
    const int result = vmaf_av1_framing_next(&av1->framing, &piece);
    if (result <= 0)
        return result;
    uint8_t *bytes = dav1d_data_create(&av1->data, piece.size);
    if (!bytes)
        return vmaf_messages_fail_memory(source->messages);
    av1->data.m.timestamp = piece.timestamp;
    av1->data.m.offset = (int64_t)piece.unit;
    av1->coded_bytes += piece.size;
    av1->data.m.duration = (int64_t)av1->coded_bytes;
    const int err = vmaf_source_read_rows(source, bytes, (ptrdiff_t)piece.size, piece.size, 1);
    if (err)
        dav1d_data_unref(&av1->data);
    return err ? err : 1;
}

static void send_piece(Av1 *av1)
{
    int result = av1->data.sz ? 1 : read_piece(av1);
    av1->ended = result <= 0;
    if (result < 0)
        note_fault(av1, result, INT64_MAX);
    if (!av1->ended && (result = dav1d_send_data(av1->context, &av1->data)) &&
        result != DAV1D_ERR(EAGAIN))
        note_decoder_fault(av1, result);
}

static void release_picture(void *owner)
{
    dav1d_picture_unref(owner);
    free(owner);
}

static void find_rate(const Av1 *av1, const Dav1dSequenceHeader *header, VmafStreamFacts *facts)
{
    const uint64_t ticks =
        (uint64_t)(uint32_t)header->num_units_in_tick * header->num_ticks_per_picture;
    if (av1->framing.rate_num) {
        facts->rate_num = av1->framing.rate_num;
        facts->rate_den = av1->framing.rate_den;
    } else if (header->timing_info_present && header->equal_picture_interval && ticks &&
               ticks <= INT32_MAX && (uint32_t)header->time_scale <= INT32_MAX) {
        facts->rate_num = header->time_scale;
        facts->rate_den = ticks;
    }
}

static void describe(const Av1 *av1, Dav1dPicture *picture, VmafFrame *frame)
{
    static const enum VmafPixelFormat formats[] = {
        [DAV1D_PIXEL_LAYOUT_I400] = VMAF_PIX_FMT_YUV420P,
        [DAV1D_PIXEL_LAYOUT_I420] = VMAF_PIX_FMT_YUV420P,
        [DAV1D_PIXEL_LAYOUT_I422] = VMAF_PIX_FMT_YUV422P,
        [DAV1D_PIXEL_LAYOUT_I444] = VMAF_PIX_FMT_YUV444P,
    };
    const Dav1dSequenceHeader *header = picture->seq_hdr;
    const Dav1dPictureParameters *p = &picture->p;
    frame->facts = (VmafStreamFacts){
        .format = {formats[p->layout], p->bpc, p->w, p->h},
        .range = header->color_range ? VMAF_RANGE_FULL : VMAF_RANGE_LIMITED,
        .matrix = vmaf_code_point(header->mtrx),
        .transfer = vmaf_code_point(header->trc),
        .rgb = header->mtrx == DAV1D_MC_IDENTITY && p->layout == DAV1D_PIXEL_LAYOUT_I444,
        .codec = "av1",
    };
    find_rate(av1, header, &frame->facts);
    frame->mono = p->layout == DAV1D_PIXEL_LAYOUT_I400;
    for (int i = 0; i < 3; i++) {
        frame->data[i] = picture->data[i];
        frame->stride[i] = picture->stride[i > 0];
    }
    frame->time = av1->framing.tick > 0 ? (double)picture->m.timestamp * av1->framing.tick : NAN;
    frame->release = release_picture;
    frame->owner = picture;
}

/* Returns false when no picture is left. */
static bool get_picture(Av1 *av1, Dav1dPicture *picture)
{
    /* The decoder waits for its threads only when asked twice with nothing sent in between. */
    for (int idle = 0; idle < 2;) {
        if (!av1->ended)
            send_piece(av1);
        const int err = dav1d_get_picture(av1->context, picture);
        if (!err && picture->m.offset < av1->faulty_unit)
            return true;
        if (!err)
            dav1d_picture_unref(picture);
        else if (err != DAV1D_ERR(EAGAIN))
            note_decoder_fault(av1, err);
        else
            idle += av1->ended;
    }
    return false;
}

static int av1_next(void *state, VmafFrame *frame)
{
    Av1 *av1 = state;
    VmafMessages *messages = av1->framing.source->messages;
    Dav1dPicture *picture = calloc(1, sizeof(*picture));
    if (!picture)
        return vmaf_messages_fail_memory(messages);
    const bool got = get_picture(av1, picture);
    frame->coded_bytes = got ? (uint64_t)picture->m.duration : av1->coded_bytes;
    if (got) {
        describe(av1, picture, frame);
        return 1;
    }
    free(picture);
    if (av1->fault == -ENODATA || av1->fault == -EBADMSG)
        return vmaf_messages_fail(messages, -EBADMSG, "the stream is %s",
                                  av1->fault == -ENODATA ? "truncated" : "damaged");
    return av1->fault;
}

static void av1_close(void *state)
{
    Av1 *av1 = state;
    dav1d_data_unref(&av1->data);
    if (av1->context)
        dav1d_close(&av1->context);
    free(av1);
}

VMAF_MODULE_EXPORT const VmafDecoder VMAF_DAV1D_SYMBOL = {av1_open, av1_next, av1_close};
