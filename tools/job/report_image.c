#include "job/report_image.h"

#include <setjmp.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include "job/report_page.h"

/* From samples to JPEG's own full-range BT.601, by way of RGB. */
typedef struct Matrix {
    float black, luma_gain, grey;
    float y_u, y_v, cb_u, cb_v, cr_u, cr_v;
} Matrix;

typedef struct Painter {
    const VmafPicture *picture;
    VmafImageView view;
    Matrix matrix;
    uint32_t *columns; /* sums of the luma under one row of the image */
    uint8_t *pixels;

    struct jpeg_compress_struct jpeg;
    struct jpeg_error_mgr errors;
    jmp_buf escape;
    FILE *stream;
} Painter;

static unsigned at_most(unsigned value, unsigned limit)
{
    return value < limit ? value : limit;
}

/* An untagged stream is taken as players take it: by its size. */
static Matrix matrix_of(const VmafStreamFacts *facts, unsigned bpc)
{
    const bool sd = facts->matrix == VMAF_MATRIX_BT601 || facts->matrix == VMAF_MATRIX_BT470BG ||
                    (!facts->matrix && (facts->rgb || facts->format.h <= 576));
    const bool uhd = facts->matrix == VMAF_MATRIX_BT2020, full = facts->range == VMAF_RANGE_FULL;
    const float kr = sd ? 0.299f : uhd ? 0.2627f : 0.2126f;
    const float kb = sd ? 0.114f : uhd ? 0.0593f : 0.0722f;
    const float step = (float)(1 << (bpc - 8)), peak = (float)((1 << bpc) - 1);
    const float chroma_gain = 255 / (full ? peak : 224 * step);
    const float r_v = 2 * (1 - kr) * chroma_gain, b_u = 2 * (1 - kb) * chroma_gain;
    const float g_u = -kb * b_u / (1 - kr - kb), g_v = -kr * r_v / (1 - kr - kb);
    const float y_u = 0.587f * g_u + 0.114f * b_u, y_v = 0.587f * g_v + 0.299f * r_v;
    return (Matrix){
        .black = full ? 0 : 16 * step,
        .luma_gain = 255 / (full ? peak : 219 * step),
        .grey = 128 * step,
        .y_u = y_u,
        .y_v = y_v,
        .cb_u = (b_u - y_u) / 1.772f,
        .cb_v = -y_v / 1.772f,
        .cr_u = -y_u / 1.402f,
        .cr_v = (r_v - y_v) / 1.402f,
    };
}

static const uint8_t *row_of(const VmafPicture *picture, int plane, unsigned y)
{
    return (const uint8_t *)picture->data[plane] +
           picture->stride[plane] * (ptrdiff_t)at_most(y, picture->h[plane] - 1);
}

static inline unsigned sample_of(const uint8_t *row, unsigned x, bool wide)
{
    return wide ? ((const uint16_t *)row)[x] : row[x];
}

/* Past the picture's edges, its last row and column repeat. */
static void sum_columns(const Painter *p, unsigned top)
{
    const size_t count = (size_t)p->view.w * p->view.shrink;
    const size_t inside = at_most(count, p->picture->w[0] - p->view.x);
    uint32_t *restrict columns = memset(p->columns, 0, count * sizeof(uint32_t));
    for (unsigned y = top; y < top + p->view.shrink; y++) {
        const uint8_t *bytes = row_of(p->picture, 0, y);
        if (p->picture->bpc > 8) {
            for (size_t x = 0; x < inside; x++)
                columns[x] += ((const uint16_t *)bytes)[p->view.x + x];
        } else {
            for (size_t x = 0; x < inside; x++)
                columns[x] += bytes[p->view.x + x];
        }
    }
    for (size_t x = inside; x < count; x++)
        columns[x] = columns[x - 1];
}

static inline uint8_t to_byte(float value)
{
    const int rounded = (int)(value + 0.5f);
    return (uint8_t)(rounded < 0 ? 0 : rounded > 255 ? 255 : rounded);
}

/* Chroma is taken from the middle of each pixel's samples. */
static void paint_row(const Painter *p, unsigned row)
{
    const VmafPicture *picture = p->picture;
    const VmafImageView view = p->view;
    const Matrix m = p->matrix;
    const unsigned top = view.y + row * view.shrink, middle = view.shrink / 2;
    const unsigned chroma_w = picture->h[1] ? picture->w[1] : 0;
    const unsigned shift_x = chroma_w < picture->w[0], shift_y = picture->h[1] < picture->h[0];
    const uint8_t *cb = chroma_w ? row_of(picture, 1, (top + middle) >> shift_y) : NULL;
    const uint8_t *cr = chroma_w ? row_of(picture, 2, (top + middle) >> shift_y) : NULL;
    const float share = 1 / (float)(view.shrink * view.shrink);
    const bool wide = picture->bpc > 8;
    sum_columns(p, top);

    const uint32_t *column = p->columns;
    uint8_t *restrict pixel = p->pixels;
    for (unsigned x = 0; x < view.w; x++, pixel += 3) {
        uint32_t sum = 0;
        for (unsigned i = 0; i < view.shrink; i++)
            sum += *column++;
        const unsigned at = at_most((view.x + x * view.shrink + middle) >> shift_x, chroma_w - 1);
        const float u = cb ? (float)sample_of(cb, at, wide) - m.grey : 0;
        const float v = cr ? (float)sample_of(cr, at, wide) - m.grey : 0;
        pixel[0] = to_byte(((float)sum * share - m.black) * m.luma_gain + m.y_u * u + m.y_v * v);
        pixel[1] = to_byte(128 + m.cb_u * u + m.cb_v * v);
        pixel[2] = to_byte(128 + m.cr_u * u + m.cr_v * v);
    }
}

/* By default libjpeg prints its error and exits. */
static void escape(j_common_ptr jpeg)
{
    longjmp(((Painter *)jpeg->client_data)->escape, 1);
}

/* An image at the picture's own scale is for looking at artefacts, so it must add few. */
static bool compress(Painter *p)
{
    p->jpeg.err = jpeg_std_error(&p->errors);
    p->errors.error_exit = escape;
    p->jpeg.client_data = p;
    if (setjmp(p->escape))
        return false;
    jpeg_create_compress(&p->jpeg);
    jpeg_stdio_dest(&p->jpeg, p->stream);
    p->jpeg.image_width = p->view.w;
    p->jpeg.image_height = p->view.h;
    p->jpeg.input_components = 3;
    p->jpeg.in_color_space = JCS_YCbCr;
    jpeg_set_defaults(&p->jpeg);
    jpeg_set_quality(&p->jpeg, p->view.shrink == 1 ? 97 : 85, TRUE);
    jpeg_start_compress(&p->jpeg, TRUE);
    for (unsigned row = 0; row < p->view.h; row++) {
        paint_row(p, row);
        jpeg_write_scanlines(&p->jpeg, &p->pixels, 1);
    }
    jpeg_finish_compress(&p->jpeg);
    return true;
}

json_t *vmaf_image_jpeg(const VmafPicture *picture, const VmafImageView *view,
                        const VmafStreamFacts *colour)
{
    char *bytes = NULL;
    size_t size = 0;
    Painter p = {picture, *view, matrix_of(colour, picture->bpc),
                 calloc((size_t)view->w * view->shrink, sizeof(uint32_t)), calloc(view->w, 3)};
    p.stream = open_memstream(&bytes, &size);
    bool made = p.columns && p.pixels && p.stream && compress(&p);
    jpeg_destroy_compress(&p.jpeg);
    if (p.stream && fclose(p.stream))
        made = false;
    json_t *image = made ? vmaf_page_bytes(bytes, size) : NULL;
    free(bytes);
    free(p.columns);
    free(p.pixels);
    return image;
}
