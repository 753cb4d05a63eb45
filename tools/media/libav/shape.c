#include <libavutil/imgutils.h>
#include <libavutil/intreadwrite.h>
#include <sys/param.h>

#include "media/libav/internal.h"

enum {
    TILE = 64 /* pixels; the rows that one tile of a transposition reads stay in cache */
};

/* The flips apply after the transposition. */
typedef struct Turn {
    bool transpose, flip_x, flip_y;
} Turn;

/* The decoder has applied the codec's own cropping. libavformat knows a container's from 7.1. */
static int crop(const VmafContainer *container, AVFrame *frame)
{
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 19, 100)
    const uint8_t *edges = vmaf_container_side_data(container, AV_PKT_DATA_FRAME_CROPPING, 16);
    if (edges) {
        frame->crop_top = AV_RL32(edges);
        frame->crop_bottom = AV_RL32(edges + 4);
        frame->crop_left = AV_RL32(edges + 8);
        frame->crop_right = AV_RL32(edges + 12);
        return av_frame_apply_cropping(frame, AV_FRAME_CROP_UNALIGNED);
    }
#endif
    (void)container, (void)frame;
    return 0;
}

/* The matrix takes (x, y) to (m[0] x + m[3] y, m[1] x + m[4] y). Its scale is ignored. */
static int find_turn(const VmafContainer *container, const AVFrame *frame, Turn *turn)
{
    int32_t m[9];
    const AVFrameSideData *own = av_frame_get_side_data(frame, AV_FRAME_DATA_DISPLAYMATRIX);
    const void *matrix =
        own && own->size >= sizeof(m)
            ? own->data
            : vmaf_container_side_data(container, AV_PKT_DATA_DISPLAYMATRIX, sizeof(m));
    *turn = (Turn){0};
    if (!matrix)
        return 0;
    memcpy(m, matrix, sizeof(m));
    const int64_t straight = llabs(m[0]) + llabs(m[4]), across = llabs(m[1]) + llabs(m[3]);
    if (MIN(straight, across) * 57 > MAX(straight, across)) /* off by over a degree */
        return AVERROR(EDOM);
    *turn =
        across > straight ? (Turn){true, m[3] < 0, m[1] < 0} : (Turn){false, m[0] < 0, m[4] < 0};
    return 0;
}

static inline void gather(uint8_t *to, const uint8_t *from, ptrdiff_t step, int count, size_t size)
{
    for (int x = 0; x < count; x++)
        memcpy(to + x * size, from + x * step, size);
}

/* Fills a plane of `w` by `h` pixels, of `size` bytes each. */
static void turn_plane(AVFrame *to, const AVFrame *from, int plane, int w, int h, int size,
                       Turn turn)
{
    ptrdiff_t step_x = turn.transpose ? from->linesize[plane] : size;
    ptrdiff_t step_y = turn.transpose ? size : from->linesize[plane];
    const uint8_t *origin =
        from->data[plane] + turn.flip_x * (w - 1) * step_x + turn.flip_y * (h - 1) * step_y;
    step_x = turn.flip_x ? -step_x : step_x;
    step_y = turn.flip_y ? -step_y : step_y;

    const int strip = turn.transpose ? TILE : w;
    for (int x = 0; x < w; x += strip) {
        const int count = MIN(strip, w - x);
        for (ptrdiff_t y = 0; y < h; y++) {
            uint8_t *row = to->data[plane] + y * to->linesize[plane] + (ptrdiff_t)x * size;
            const uint8_t *first = origin + y * step_y + x * step_x;
            if (size == 1)
                gather(row, first, step_x, count, 1);
            else if (size == 2)
                gather(row, first, step_x, count, 2);
            else
                gather(row, first, step_x, count, size);
        }
    }
}

static int turn_upright(AVFrame **frame, Turn turn)
{
    const AVFrame *from = *frame;
    AVFrame *to = av_frame_alloc();
    if (!to)
        return AVERROR(ENOMEM);
    to->format = from->format;
    to->width = turn.transpose ? from->height : from->width;
    to->height = turn.transpose ? from->width : from->height;
    const int err = av_frame_get_buffer(to, 0);
    if (err < 0) {
        av_frame_free(&to);
        return err;
    }

    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(from->format);
    int sizes[4];
    av_image_fill_max_pixsteps(sizes, NULL, format);
    for (int p = 0; p < av_pix_fmt_count_planes(from->format); p++) {
        const bool chroma = p == 1 || p == 2;
        turn_plane(to, from, p, AV_CEIL_RSHIFT(to->width, chroma ? format->log2_chroma_w : 0),
                   AV_CEIL_RSHIFT(to->height, chroma ? format->log2_chroma_h : 0), sizes[p], turn);
    }
    av_frame_free(frame);
    *frame = to;
    return 0;
}

static bool is_rgb(const AVPixFmtDescriptor *format)
{
    return format->flags & (AV_PIX_FMT_FLAG_RGB | AV_PIX_FMT_FLAG_PAL) ||
           !strncmp(format->name, "xyz", 3);
}

/* The poorest of our formats that loses nothing. On its side, 4:2:2 needs 4:4:4. */
static void describe_format(const AVFrame *frame, Turn turn, VmafFrame *shown)
{
    const AVPixFmtDescriptor *format = av_pix_fmt_desc_get(frame->format);
    VmafStreamFacts *facts = &shown->facts;
    facts->rgb = is_rgb(format);
    shown->mono = !facts->rgb && format->nb_components < 3;
    if (shown->mono || (format->log2_chroma_w && format->log2_chroma_h))
        facts->format.pix_fmt = VMAF_PIX_FMT_YUV420P;
    else if (format->log2_chroma_w && !turn.transpose)
        facts->format.pix_fmt = VMAF_PIX_FMT_YUV422P;
    else
        facts->format.pix_fmt = VMAF_PIX_FMT_YUV444P;
    const int depth = format->flags & AV_PIX_FMT_FLAG_BAYER ? av_get_bits_per_pixel(format)
                                                            : format->comp[0].depth;
    facts->format.bpc = MIN(MAX(depth, 8), 16);

    facts->matrix = facts->rgb ? 0 : vmaf_code_point(frame->colorspace);
    if (frame->color_range == AVCOL_RANGE_JPEG || !strncmp(format->name, "yuvj", 4))
        facts->range = VMAF_RANGE_FULL;
    else if (frame->color_range == AVCOL_RANGE_MPEG)
        facts->range = VMAF_RANGE_LIMITED;
}

/* The format that the frame must be brought to, which may be its own. */
static enum AVPixelFormat usable_format(const AVFrame *frame, const VmafFrame *shown)
{
    const AVPixFmtDescriptor *have = av_pix_fmt_desc_get(frame->format);
    const VmafPictureFormat *format = &shown->facts.format;
    if (have->flags & AV_PIX_FMT_FLAG_PAL) /* libswscale would take BT.601 for any matrix */
        return AV_PIX_FMT_RGB24;
    if (shown->facts.rgb) /* it goes to libswscale as it is, unless its pixels cannot be moved */
        return have->flags & (AV_PIX_FMT_FLAG_BITSTREAM | AV_PIX_FMT_FLAG_BAYER)
                   ? vmaf_planar_format("gbrp", format->bpc)
                   : frame->format;

    const enum AVPixelFormat planar =
        vmaf_planar_format(shown->mono ? "gray" : vmaf_yuv_layout(format->pix_fmt), format->bpc);
    const AVPixFmtDescriptor *want = av_pix_fmt_desc_get(planar);
    /* Alpha in a plane of its own, and the J of a full-range format, change nothing. */
    const bool same = want && have->log2_chroma_w == want->log2_chroma_w &&
                      have->log2_chroma_h == want->log2_chroma_h &&
                      (have->flags & ~AV_PIX_FMT_FLAG_ALPHA) == want->flags &&
                      !memcmp(have->comp, want->comp, want->nb_components * sizeof(*want->comp));
    return same ? frame->format : planar;
}

int vmaf_shape(const VmafContainer *container, VmafScale **scale, AVFrame **frame, VmafFrame *shown)
{
    Turn turn;
    int err = find_turn(container, *frame, &turn);
    if (err)
        return err;
    describe_format(*frame, turn, shown);
    const enum AVPixelFormat format = usable_format(*frame, shown);
    if (format != (*frame)->format)
        err = vmaf_scale_repack(scale, frame, format);
    if (!err)
        err = crop(container, *frame);
    /* Rows that are stored bottom up are put in order too, as a copy to a GPU needs them. */
    if (!err && (turn.transpose || turn.flip_x || turn.flip_y || (*frame)->linesize[0] < 0))
        err = turn_upright(frame, turn);
    shown->facts.format.w = (*frame)->width;
    shown->facts.format.h = (*frame)->height;
    shown->packing = shown->facts.rgb ? av_get_pix_fmt_name((*frame)->format) : NULL;
    return err;
}
