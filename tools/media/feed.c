#include "media/feed.h"

#include <inttypes.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "libvmaf/trace.h"
#include "media/converter.h"
#include "media/demuxer.h"
#include "media/planar.h"
#include "media/stored.h"

enum {
    QUEUE_SIZE = 2,
    LONGEST_HOLD = 3600, /* seconds; a longer gap between timestamps is a change of clock */
};

typedef struct Delivery {
    int result; /* of the read; nothing follows 0 or an error */
    VmafPicture picture;
    VmafPictureFormat stored;
    bool full_range;
    double time;
    uint64_t coded_bytes;
    const char *warning;
} Delivery;

typedef struct Feed {
    /* The thread's, once it runs. The reader takes the error when it is told of it. */
    VmafSource source;
    VmafMessages messages;
    const VmafDecoder *decoder;
    void *state;
    VmafConverter converter;
    VmafFrame first;
    bool holds_first;
    uint64_t index;      /* of the frame in the making */
    double period;       /* of the frame rate, or NAN */
    double origin, time; /* the timestamp that stands for 0, and the latest frame's time */

    pthread_t thread;
    bool running;
    pthread_mutex_t lock; /* guards the rest */
    pthread_cond_t changed;
    Delivery queue[QUEUE_SIZE];
    unsigned head, count;
    bool closing;
} Feed;

static double frame_period(const VmafStreamFacts *facts)
{
    return facts->rate_num ? (double)facts->rate_den / facts->rate_num : NAN;
}

/* Times never go back. Where streams were joined and the clock jumps, the frame rate bridges it. */
static double place_in_time(Feed *feed, double timestamp)
{
    const double step = timestamp - feed->origin - feed->time;
    if (feed->index && step > 0 && step < LONGEST_HOLD)
        return feed->time = timestamp - feed->origin;
    if (feed->index)
        feed->time += isnan(feed->period) ? 0 : feed->period;
    else
        feed->time = isnan(timestamp) && isnan(feed->period) ? NAN : 0;
    if (!isnan(timestamp))
        feed->origin = timestamp - feed->time;
    return feed->time;
}

static int decode(Feed *feed, VmafFrame *frame)
{
    const int result = feed->decoder->next(feed->state, frame);
    if (result == -EBADMSG)
        return vmaf_messages_fail(&feed->messages, -EINVAL,
                                  "%s: cannot decode frame %" PRIu64 ": %s", feed->source.name,
                                  feed->index, feed->messages.error);
    const VmafPictureFormat *format = &frame->facts.format;
    if (result <= 0 || (format->w <= VMAF_MAX_DIMENSION && format->h <= VMAF_MAX_DIMENSION))
        return result;
    vmaf_frame_release(frame);
    return vmaf_messages_fail(
        &feed->messages, -EINVAL, "%s: frame %" PRIu64 " is %ux%u, but a side can be at most %d",
        feed->source.name, feed->index, format->w, format->h, VMAF_MAX_DIMENSION);
}

static Delivery make_delivery(Feed *feed, VmafActivity *decoding)
{
    VmafFrame frame = {0};
    Delivery delivery = {.result = 1};
    if (feed->holds_first) {
        frame = feed->first;
        feed->holds_first = false;
    } else {
        const VmafRange range = vmaf_range_begin(decoding, (int64_t)feed->index);
        delivery.result = decode(feed, &frame);
        vmaf_range_end(range);
    }
    delivery.coded_bytes = frame.coded_bytes;
    if (delivery.result <= 0)
        return delivery;

    delivery.time = place_in_time(feed, frame.time);
    delivery.warning = frame.warning;
    delivery.stored = frame.facts.format;
    delivery.full_range = frame.facts.range == VMAF_RANGE_FULL;
    const int err = vmaf_converter_run(&feed->converter, &frame, feed->index++, &delivery.picture);
    delivery.result = err ? err : 1;
    return delivery;
}

static void *run(void *user)
{
    Feed *feed = user;
    vmaf_trace_name_thread("decoder");
    VmafActivity *decoding = vmaf_activity("decode", "io/decode");
    for (bool more = true; more;) {
        const Delivery delivery = make_delivery(feed, decoding);
        pthread_mutex_lock(&feed->lock);
        feed->queue[(feed->head + feed->count++) % QUEUE_SIZE] = delivery;
        pthread_cond_broadcast(&feed->changed);
        while (feed->count == QUEUE_SIZE && !feed->closing)
            pthread_cond_wait(&feed->changed, &feed->lock);
        more = delivery.result > 0 && !feed->closing;
        pthread_mutex_unlock(&feed->lock);
    }
    return NULL;
}

/* The last delivery stays in the queue, to answer every later read. */
static Delivery take_delivery(Feed *feed)
{
    pthread_mutex_lock(&feed->lock);
    while (!feed->count)
        pthread_cond_wait(&feed->changed, &feed->lock);
    const Delivery delivery = feed->queue[feed->head];
    if (delivery.result > 0) {
        feed->head = (feed->head + 1) % QUEUE_SIZE;
        feed->count--;
        pthread_cond_broadcast(&feed->changed);
    }
    pthread_mutex_unlock(&feed->lock);
    return delivery;
}

static int relay(const VmafReader *reader, int err)
{
    const Feed *feed = reader->state;
    return vmaf_messages_fail(reader->source->messages, err, "%s", feed->messages.error);
}

static int new_feed(Feed **made, VmafSource *source, const VmafDecoder *decoder)
{
    Feed *feed = *made = calloc(1, sizeof(*feed));
    if (!feed)
        return vmaf_messages_fail_memory(source->messages);
    feed->decoder = decoder;
    feed->converter.source = &feed->source;
    feed->origin = NAN;
    pthread_mutex_init(&feed->lock, NULL);
    pthread_cond_init(&feed->changed, NULL);
    return vmaf_source_hand_over(source, &feed->source, &feed->messages);
}

int vmaf_feed_open(VmafReader *reader, const VmafReaderConfig *config, const VmafDecoder *decoder)
{
    Feed *feed;
    int result = new_feed(&feed, reader->source, decoder);
    reader->state = feed;
    if (result)
        return result;
    result = decoder->open(&feed->state, &feed->source, config, &reader->n_frames);
    if (!result && !(result = decode(feed, &feed->first)))
        result =
            vmaf_messages_fail(&feed->messages, -ENODATA, "%s has no frames", feed->source.name);
    if (result < 0)
        return relay(reader, result);
    feed->holds_first = true;
    reader->facts = feed->first.facts;
    reader->format = feed->converter.target.format = reader->facts.format;
    feed->period = frame_period(&reader->facts);
    return 0;
}

int vmaf_feed_adopt(VmafReader *reader)
{
    static const VmafDemuxer adopted = {.read = vmaf_feed_read, .close = vmaf_feed_close};
    Feed *feed;
    int err = new_feed(&feed, reader->source, &vmaf_decoder_stored);
    if (!err && vmaf_stored_open(&feed->state, reader, &feed->source))
        err = vmaf_messages_fail_memory(reader->source->messages);
    if (err) {
        vmaf_feed_close(feed);
        return err;
    }
    feed->period = frame_period(&reader->facts);
    reader->demuxer = &adopted;
    reader->state = feed;
    return 0;
}

void vmaf_feed_convert(VmafReader *reader, const VmafConversion *conversion)
{
    Feed *feed = reader->state;
    feed->converter.allowed = true;
    feed->converter.target = *conversion;
    reader->format = conversion->format;
}

/* Takes the reference in `made`. */
static void hand_over(VmafPicture *made, VmafPicture *pic, unsigned planes)
{
    if (pic && (!pic->ref || pic->bpc == made->bpc)) {
        vmaf_picture_unref(pic);
        *pic = *made;
        return;
    }
    for (unsigned p = 0; pic && p < 3; p++) {
        if (planes >> p & 1)
            vmaf_planar_copy(pic, p, made->data[p], made->stride[p], made->bpc);
    }
    vmaf_picture_unref(made);
}

static void note_changes(VmafReader *reader, const Delivery *delivery)
{
    const Feed *feed = reader->state;
    if (!reader->changed_at && !vmaf_format_same(&delivery->stored, &reader->facts.format)) {
        reader->changed_at = reader->index;
        reader->changed_to = delivery->stored;
    }
    if (reader->range_changed_at ||
        delivery->full_range == (reader->facts.range == VMAF_RANGE_FULL))
        return;
    reader->range_changed_at = reader->index;
    if (!feed->converter.allowed)
        vmaf_messages_warn(
            reader->source->messages,
            "%s changes to %s range at frame %" PRIu64 "; --convert brings all frames to one range",
            reader->source->name, delivery->full_range ? "full" : "limited", reader->index);
}

int vmaf_feed_read(VmafReader *reader, VmafPicture *pic, unsigned planes)
{
    Feed *feed = reader->state;
    const VmafSource *source = reader->source;
    const int err = feed->running ? 0 : pthread_create(&feed->thread, NULL, run, feed);
    if (err)
        return vmaf_messages_fail(source->messages, -err, "could not start a thread for %s: %s",
                                  source->name, strerror(err));
    feed->running = true;

    Delivery delivery = take_delivery(feed);
    if (delivery.result < 0)
        return relay(reader, delivery.result);
    reader->coded_bytes = delivery.coded_bytes;
    if (!delivery.result)
        return 0;
    reader->time = delivery.time;
    note_changes(reader, &delivery);
    if (delivery.warning)
        vmaf_messages_warn(source->messages, "%s, at frame %" PRIu64 ": %s", source->name,
                           reader->index, delivery.warning);
    hand_over(&delivery.picture, pic, planes);
    return 1;
}

void vmaf_feed_close(void *state)
{
    Feed *feed = state;
    if (!feed)
        return;
    if (feed->running) {
        pthread_mutex_lock(&feed->lock);
        feed->closing = true;
        pthread_cond_broadcast(&feed->changed);
        pthread_mutex_unlock(&feed->lock);
        vmaf_source_interrupt(&feed->source);
        pthread_join(feed->thread, NULL);
    }
    for (unsigned i = 0; i < feed->count; i++)
        vmaf_picture_unref(&feed->queue[(feed->head + i) % QUEUE_SIZE].picture);
    if (feed->holds_first)
        vmaf_frame_release(&feed->first);
    vmaf_converter_close(&feed->converter);
    if (feed->state)
        feed->decoder->close(feed->state);
    vmaf_source_close(&feed->source);
    pthread_cond_destroy(&feed->changed);
    pthread_mutex_destroy(&feed->lock);
    free(feed);
}
