/* libswscale, set up as FFmpeg's scale filter sets it up when given both ranges and the flags
 * accurate_rnd and bitexact. */

#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libswscale/swscale.h>

#include "media/libav/internal.h"

enum {
    ALIGNMENT = 64 /* vector code writes beyond the end of a row */
};

typedef struct Side {
    int w, h, format, full_range;
} Side;

/* All ints, to be compared as bytes. */
typedef struct Plan {
    Side from, to;
    int matrix, scaler;
} Plan;

struct VmafScale {
    Plan plan;
    struct SwsContext *context;
    AVBufferPool *pool;
};

enum AVPixelFormat vmaf_planar_format(const char *layout, unsigned bpc)
{
    char name[32];
    snprintf(name, sizeof(name), "%s%.0u", layout, bpc > 8 ? bpc : 0);
    return av_get_pix_fmt(name);
}

const char *vmaf_yuv_layout(enum VmafPixelFormat pix_fmt)
{
    return pix_fmt == VMAF_PIX_FMT_YUV420P   ? "yuv420p"
           : pix_fmt == VMAF_PIX_FMT_YUV422P ? "yuv422p"
                                             : "yuv444p";
}

static void release_planes(void *owner)
{
    AVFrame *planes = owner;
    av_frame_free(&planes);
}

void vmaf_frame_adopt(VmafFrame *frame, AVFrame *planes)
{
    for (int p = 0; p < 4; p++) {
        frame->data[p] = planes->data[p];
        frame->stride[p] = planes->linesize[p];
    }
    frame->release = release_planes;
    frame->owner = planes;
}

void vmaf_scale_free(VmafScale *scale)
{
    if (!scale)
        return;
    sws_freeContext(scale->context);
    av_buffer_pool_uninit(&scale->pool);
    av_free(scale);
}

static int set_up(VmafScale *scale, const Plan *plan)
{
    static const int scalers[VMAF_SCALER_COUNT] = {
        [VMAF_SCALER_BICUBIC] = SWS_BICUBIC, [VMAF_SCALER_BILINEAR] = SWS_BILINEAR,
        [VMAF_SCALER_LANCZOS] = SWS_LANCZOS, [VMAF_SCALER_SPLINE] = SWS_SPLINE,
        [VMAF_SCALER_AREA] = SWS_AREA,       [VMAF_SCALER_NEIGHBOR] = SWS_POINT,
    };
    const Side *from = &plan->from, *to = &plan->to;
    const struct {
        const char *name;
        int value;
    } options[] = {
        {"srcw", from->w},
        {"srch", from->h},
        {"src_format", from->format},
        {"src_range", from->full_range},
        {"dstw", to->w},
        {"dsth", to->h},
        {"dst_format", to->format},
        {"dst_range", to->full_range},
        {"sws_flags", scalers[plan->scaler] | SWS_ACCURATE_RND | SWS_BITEXACT},
    };
    const int size = av_image_get_buffer_size(to->format, to->w, to->h, ALIGNMENT);
    if (size < 0 || from->format == AV_PIX_FMT_NONE)
        return AVERROR(EINVAL);
    scale->pool = av_buffer_pool_init((size_t)size + ALIGNMENT, NULL);
    scale->context = sws_alloc_context();
    int err = scale->pool && scale->context ? 0 : AVERROR(ENOMEM);
    for (size_t i = 0; i < VMAF_TOOLS_COUNT(options) && err >= 0; i++)
        err = av_opt_set_int(scale->context, options[i].name, options[i].value, 0);
    if (err < 0 || (err = sws_init_context(scale->context, NULL, NULL)) < 0)
        return err;

    /* Its result only tells whether the matrix mattered. */
    const int *matrix = sws_getCoefficients(plan->matrix ? plan->matrix : SWS_CS_ITU601);
    sws_setColorspaceDetails(scale->context, matrix, from->full_range, matrix, to->full_range, 0,
                             1 << 16, 1 << 16);
    scale->plan = *plan;
    return 0;
}

static int follow_plan(VmafScale **scale, const Plan *plan)
{
    if (*scale && !memcmp(&(*scale)->plan, plan, sizeof(*plan)))
        return 0;
    vmaf_log_silence();
    vmaf_scale_free(*scale);
    *scale = av_mallocz(sizeof(**scale));
    return *scale ? set_up(*scale, plan) : AVERROR(ENOMEM);
}

static int run(VmafScale **scale, const Plan *plan, const uint8_t *const data[4],
               const int stride[4], AVFrame **made)
{
    int err = follow_plan(scale, plan);
    if (err)
        return err;
    AVFrame *frame = av_frame_alloc();
    if (!frame || !(frame->buf[0] = av_buffer_pool_get((*scale)->pool))) {
        av_frame_free(&frame);
        return AVERROR(ENOMEM);
    }
    frame->format = plan->to.format;
    frame->width = plan->to.w;
    frame->height = plan->to.h;
    av_image_fill_arrays(frame->data, frame->linesize, frame->buf[0]->data, frame->format,
                         frame->width, frame->height, ALIGNMENT);
    err = sws_scale((*scale)->context, data, stride, 0, plan->from.h, frame->data, frame->linesize);
    if (err < 0)
        av_frame_free(&frame);
    *made = frame;
    return err < 0 ? err : 0;
}

int vmaf_scale_repack(VmafScale **scale, AVFrame **frame, enum AVPixelFormat format)
{
    const AVFrame *from = *frame;
    /* libswscale takes grey and the J formats for full range, whatever it is told. */
    const Plan plan = {
        .from = {from->width, from->height, from->format, true},
        .to = {from->width, from->height, format, true},
    };
    AVFrame *made;
    const int err = run(scale, &plan, (const uint8_t *const *)from->data, from->linesize, &made);
    if (err)
        return err;
    av_frame_free(frame);
    *frame = made;
    return 0;
}

static Side yuv_side(const VmafPictureFormat *format, VmafSampleRange range)
{
    return (Side){(int)format->w, (int)format->h,
                  vmaf_planar_format(vmaf_yuv_layout(format->pix_fmt), format->bpc),
                  range == VMAF_RANGE_FULL};
}

int vmaf_scale_convert(VmafScale **scale, VmafFrame *frame, const VmafConversion *conversion)
{
    const VmafStreamFacts *facts = &frame->facts;
    Plan plan = {
        .from = yuv_side(&facts->format, facts->range),
        .to = yuv_side(&conversion->format, conversion->range),
        .matrix = facts->rgb ? (int)conversion->matrix : 0, /* libswscale numbers them as H.273 */
        .scaler = conversion->scaler,
    };
    if (facts->rgb)
        plan.from.format = frame->packing ? av_get_pix_fmt(frame->packing)
                                          : vmaf_planar_format("gbrp", facts->format.bpc);
    const uint8_t *data[4];
    int stride[4];
    for (int p = 0; p < 4; p++) {
        data[p] = frame->data[p];
        stride[p] = (int)frame->stride[p];
    }
    AVFrame *made;
    const int err = run(scale, &plan, data, stride, &made);
    if (err)
        return err;
    vmaf_frame_release(frame);
    vmaf_frame_adopt(frame, made);
    return 0;
}
