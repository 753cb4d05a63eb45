#include <libavutil/avstring.h>
#include <pthread.h>

#include "media/libav/internal.h"

/* Up to FFmpeg 5, H.264's frame threads lose the flags that tell of concealed errors. There, the
 * log tells, and a number that travels with each packet says for which frame. */
#define LOSES_ERROR_FLAGS (LIBAVCODEC_VERSION_MAJOR < 60)

static _Thread_local VmafWatch *listener;

/* The log belongs to the process, so a context that writes to it may be somebody else's. */
static VmafWatch *watches;
static pthread_mutex_t watches_lock = PTHREAD_MUTEX_INITIALIZER;

static void note_concealment(void *context, const char *format)
{
#if LOSES_ERROR_FLAGS
    if (!context || *(const AVClass **)context != avcodec_get_class() ||
        !(av_strstart(format, "concealing ", NULL) ||
          av_strstart(format, "error while decoding MB", NULL)))
        return;
    const AVCodecContext *decoder = context;
    pthread_mutex_lock(&watches_lock);
    for (VmafWatch *watch = watches; watch; watch = watch->next) {
        if (watch == decoder->opaque && decoder->reordered_opaque < watch->damaged_packet)
            watch->damaged_packet = decoder->reordered_opaque;
    }
    pthread_mutex_unlock(&watches_lock);
#else
    (void)context;
    (void)format;
#endif
}

VMAF_TOOLS_PRINTF(3, 0)
static void on_log(void *context, int level, const char *format, va_list args)
{
    level &= 0xff; /* the rest is a colour */
    if (level <= AV_LOG_INFO)
        note_concealment(context, format);
    VmafWatch *watch = listener;
    if (!watch || level > AV_LOG_ERROR)
        return;
    vsnprintf(watch->latest, sizeof(watch->latest), format, args);
    watch->latest[strcspn(watch->latest, "\n")] = '\0';
    if (context && context == watch->demuxer && !watch->damaged_byte)
        watch->damaged_byte = avio_tell(watch->demuxer->pb);
}

static void take_over_log(void)
{
    av_log_set_callback(on_log);
}

void vmaf_log_silence(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, take_over_log);
}

void vmaf_watch_start(VmafWatch *watch)
{
    vmaf_log_silence();
    watch->damaged_packet = INT64_MAX;
    pthread_mutex_lock(&watches_lock);
    watch->next = watches;
    watches = watch;
    pthread_mutex_unlock(&watches_lock);
}

void vmaf_watch_stop(VmafWatch *watch)
{
    pthread_mutex_lock(&watches_lock);
    VmafWatch **link = &watches;
    while (*link != watch)
        link = &(*link)->next;
    *link = watch->next;
    pthread_mutex_unlock(&watches_lock);
}

void vmaf_watch_listen(VmafWatch *watch)
{
    listener = watch;
}

void vmaf_watch_number_packet(AVCodecContext *decoder, AVPacket *packet, int64_t number)
{
#if LOSES_ERROR_FLAGS
    (void)packet;
    decoder->reordered_opaque = number;
#else
    (void)decoder;
    packet->opaque = (void *)(intptr_t)number; /* NOLINT(performance-no-int-to-ptr) */
#endif
}

int64_t vmaf_watch_packet_number(const AVFrame *frame)
{
#if LOSES_ERROR_FLAGS
    return frame->reordered_opaque;
#else
    return (intptr_t)frame->opaque;
#endif
}

bool vmaf_watch_is_damaged(const VmafWatch *watch, const AVFrame *frame)
{
#if LOSES_ERROR_FLAGS
    if (frame->reordered_opaque >= watch->damaged_packet)
        return true;
#else
    (void)watch;
#endif
    return frame->decode_error_flags || frame->flags & AV_FRAME_FLAG_CORRUPT;
}
