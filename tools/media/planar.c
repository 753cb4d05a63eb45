#include "media/planar.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "libvmaf/frames.h"
#include "media/mapping.h"
#include "media/team.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "stored words are used as samples");

enum {
    /* Rows that need a second look are read so many bytes at a time, to find them still in cache.
     */
    CHUNK_SIZE = 256 << 10,
    ALIGNMENT = 64,
    MIN_TEAM = 4,
    MIN_SLICE_SIZE = 128 << 10, /* worth waking a thread for */
    MIN_MAPPED_SIZE = 1 << 20,  /* of luma; less is copied faster than it is mapped */
};

typedef struct StoredPlane {
    unsigned w, h;
    size_t row_size; /* in bytes */
} StoredPlane;

typedef struct Planar {
    VmafPlanarLayout layout;
    unsigned n_planes;
    StoredPlane planes[4];
    VmafTeam *team; /* NULL with one slice */
    unsigned n_slices;
    uint8_t *chunks; /* one for each, for rows that cannot go straight into the picture */
} Planar;

/* One frame's reading. A slice is a band of every plane. */
typedef struct Reading {
    const VmafReader *reader;
    VmafPicture *pic;
    unsigned planes;
    VmafSource *source;
    unsigned slice, n_slices;
} Reading;

VmafPlaneSize vmaf_planar_size(const VmafPictureFormat *format, unsigned plane)
{
    const bool chroma = plane == 1 || plane == 2;
    const unsigned shift_x = chroma && format->pix_fmt != VMAF_PIX_FMT_YUV444P;
    const unsigned shift_y = chroma && format->pix_fmt == VMAF_PIX_FMT_YUV420P;
    return (VmafPlaneSize){(format->w + shift_x) >> shift_x, (format->h + shift_y) >> shift_y};
}

VmafPicture *vmaf_planar_alloc(const VmafPictureFormat *format)
{
    VmafPicture shape = {.pix_fmt = format->pix_fmt, .bpc = format->bpc};
    size_t offsets[4] = {roundup(sizeof(shape), ALIGNMENT)};
    for (unsigned p = 0; p < 3; p++) {
        const VmafPlaneSize size = vmaf_planar_size(format, p);
        shape.w[p] = size.w;
        shape.h[p] = size.h;
        shape.stride[p] = roundup(size.w << (format->bpc > 8), ALIGNMENT);
        offsets[p + 1] = offsets[p] + shape.stride[p] * size.h + ALIGNMENT;
    }
    VmafPicture *pic = aligned_alloc(ALIGNMENT, offsets[3]);
    if (!pic)
        return NULL;
    *pic = shape;
    for (unsigned p = 0; p < 3; p++)
        pic->data[p] = (uint8_t *)pic + offsets[p];
    return pic;
}

int vmaf_planar_open(VmafReader *reader, VmafPlanarLayout layout, unsigned n_threads)
{
    Planar *planar = reader->state = calloc(1, sizeof(*planar));
    if (!planar)
        return vmaf_messages_fail_memory(reader->source->messages);
    planar->layout = layout;
    planar->n_planes = layout == VMAF_PLANAR_MONO ? 1 : layout == VMAF_PLANAR_ALPHA ? 4 : 3;

    const VmafPictureFormat *format = &reader->format;
    for (unsigned p = 0; p < planar->n_planes; p++) {
        VmafPlaneSize size = vmaf_planar_size(format, p);
        if (p && layout == VMAF_PLANAR_411)
            size.w = (size.w + 1) / 2;
        planar->planes[p] = (StoredPlane){size.w, size.h, (size_t)size.w << (format->bpc > 8)};
    }
    const unsigned most = MIN(n_threads / 2, vmaf_planar_frame_size(reader) / MIN_SLICE_SIZE);
    planar->n_slices = reader->source->seekable && most >= MIN_TEAM ? most : 1;
    if (!(planar->chunks = malloc((size_t)planar->n_slices * CHUNK_SIZE)) ||
        (planar->n_slices > 1 && !(planar->team = vmaf_team_new(planar->n_slices))))
        return vmaf_messages_fail_memory(reader->source->messages);
    return 0;
}

void vmaf_planar_close(void *state)
{
    Planar *planar = state;
    if (planar) {
        vmaf_team_free(planar->team);
        free(planar->chunks);
    }
    free(planar);
}

uint64_t vmaf_planar_frame_size(const VmafReader *reader)
{
    const Planar *planar = reader->state;
    uint64_t size = 0;
    for (unsigned p = 0; p < planar->n_planes; p++)
        size += (uint64_t)planar->planes[p].row_size * planar->planes[p].h;
    return size;
}

/* The bitwise OR of the samples. The lanes keep several vectors independent of each other. */
static unsigned bits_used(const uint16_t *samples, size_t count)
{
    typedef uint16_t Lane __attribute__((vector_size(16), aligned(2), may_alias));
    enum {
        WIDTH = sizeof(Lane) / 2,
        STEP = 4 * WIDTH,
        PREFETCH_SIZE = 4096, /* the hardware stops at the end of a page */
    };
    Lane a = {0}, b = {0}, c = {0}, d = {0};
    size_t x = 0;
    for (; x + STEP <= count; x += STEP) {
        const Lane *lanes = (const Lane *)(samples + x);
        __builtin_prefetch((const char *)lanes + PREFETCH_SIZE, 0, 1);
        a |= lanes[0];
        b |= lanes[1];
        c |= lanes[2];
        d |= lanes[3];
    }
    a |= b | c | d;
    unsigned bits = 0;
    for (int i = 0; i < WIDTH; i++)
        bits |= a[i];
    for (; x < count; x++)
        bits |= samples[x];
    return bits;
}

int vmaf_planar_check_row(const VmafSource *source, uint64_t index, unsigned plane,
                          const uint16_t *row, unsigned w, unsigned bpc)
{
    static const char *const names[] = {"Y", "Cb", "Cr", "alpha"};
    const unsigned limit = (1u << bpc) - 1;
    if (bits_used(row, w) <= limit)
        return 0;
    unsigned sample = 0; /* a mapped row can change between two looks at it */
    for (unsigned x = 0; x < w && sample <= limit; x++)
        sample = ((const volatile uint16_t *)row)[x];
    if (sample <= limit)
        return 0;
    return vmaf_messages_fail(source->messages, -ERANGE,
                              "%s: frame %" PRIu64 " has a %s sample of %u, but the range of %u "
                              "bits ends at %u; is the bit depth right?",
                              source->name, index, names[plane], sample, bpc, limit);
}

/* Sample x of a 4:1:1 chroma row at twice its width. The taps are Q7, for offsets -1 to 2. */
static unsigned upsample_411(const uint8_t *row, int w, int x)
{
    static const int taps[2][4] = {{1, 110, 18, -1}, {-3, 50, 86, -5}};
    int sum = 64;
    for (int i = 0; i < 4; i++)
        sum += taps[x & 1][i] * row[MIN(MAX(x / 2 + i - 1, 0), w - 1)];
    return MIN(MAX(sum, 0) >> 7, 255);
}

static uint8_t *picture_row(const VmafPicture *pic, unsigned plane, unsigned y)
{
    return (uint8_t *)pic->data[plane] + y * pic->stride[plane];
}

static void put_sample(void *row, unsigned x, unsigned bpc, unsigned value)
{
    if (bpc > 8)
        ((uint16_t *)row)[x] = value;
    else
        ((uint8_t *)row)[x] = value;
}

static void copy_row(VmafPicture *pic, unsigned plane, unsigned y, const void *from, unsigned bpc)
{
    const unsigned w = pic->w[plane], shift = pic->bpc - bpc;
    void *row = picture_row(pic, plane, y);
    if (!shift) {
        memcpy(row, from, (size_t)w << (bpc > 8));
    } else if (bpc > 8) {
        for (unsigned x = 0; x < w; x++)
            ((uint16_t *)row)[x] = ((const uint16_t *)from)[x] << shift;
    } else {
        for (unsigned x = 0; x < w; x++)
            ((uint16_t *)row)[x] = ((const uint8_t *)from)[x] << shift;
    }
}

void vmaf_planar_copy(VmafPicture *pic, unsigned plane, const void *rows, ptrdiff_t stride,
                      unsigned bpc)
{
    for (unsigned y = 0; y < pic->h[plane] && pic->w[plane]; y++)
        copy_row(pic, plane, y, (const uint8_t *)rows + y * stride, bpc);
}

/* Brings a stored row to the picture's width and depth. */
static void convert_row(const VmafReader *reader, const void *stored, VmafPicture *pic,
                        unsigned plane, unsigned y)
{
    const Planar *planar = reader->state;
    if (!plane || planar->layout != VMAF_PLANAR_411) {
        copy_row(pic, plane, y, stored, reader->format.bpc);
        return;
    }
    const int stored_w = (int)planar->planes[plane].w;
    const unsigned shift = pic->bpc - reader->format.bpc;
    void *row = picture_row(pic, plane, y);
    for (unsigned x = 0; x < pic->w[plane]; x++)
        put_sample(row, x, pic->bpc, upsample_411(stored, stored_w, (int)x) << shift);
}

void vmaf_planar_fill_neutral(VmafPicture *pic, unsigned plane)
{
    const unsigned w = pic->w[plane], bpc = pic->bpc;
    for (unsigned y = 0; y < pic->h[plane]; y++) {
        void *row = picture_row(pic, plane, y);
        for (unsigned x = 0; x < w; x++)
            put_sample(row, x, bpc, 1u << (bpc - 1));
    }
}

/* Reads rows `first` to `end` - 1 of a plane, which come next, and drops them if `pic` is NULL. */
static int read_rows(const Reading *r, unsigned plane, unsigned first, unsigned end,
                     VmafPicture *pic)
{
    const VmafReader *reader = r->reader;
    const Planar *planar = reader->state;
    const StoredPlane *stored = &planar->planes[plane];
    const bool check = r->pic && reader->format.bpc % 8;
    if (first >= end)
        return 0;
    if (!pic && !check && r->source->seekable)
        return vmaf_source_skip(r->source, (uint64_t)stored->row_size * (end - first));

    const bool direct = pic && pic->w[plane] == stored->w && pic->bpc == reader->format.bpc &&
                        !(plane && planar->layout == VMAF_PLANAR_411);
    const ptrdiff_t stride = direct ? pic->stride[plane] : (ptrdiff_t)stored->row_size;
    const unsigned step = direct && !check ? end - first : CHUNK_SIZE / stored->row_size;
    uint8_t *chunk = planar->chunks + (size_t)r->slice * CHUNK_SIZE;
    int err = 0;
    for (unsigned y = first; y < end && !err; y += step) {
        const unsigned count = MIN(step, end - y);
        uint8_t *rows = direct ? picture_row(pic, plane, y) : chunk;
        err = vmaf_source_read_rows(r->source, rows, stride, stored->row_size, count);
        for (unsigned i = 0; i < count && !err; i++) {
            const void *row = rows + i * stride;
            if (check)
                err = vmaf_planar_check_row(r->source, reader->index, plane, row, stored->w,
                                            reader->format.bpc);
            if (pic && !direct)
                convert_row(reader, row, pic, plane, y + i);
        }
    }
    return err;
}

/* Takes the source through the whole frame. */
static int read_slice(const Reading *r)
{
    const Planar *planar = r->reader->state;
    int err = 0;
    for (unsigned p = 0; p < planar->n_planes && !err; p++) {
        const uint64_t row_size = planar->planes[p].row_size;
        const unsigned h = planar->planes[p].h;
        const unsigned first = h * r->slice / r->n_slices, end = h * (r->slice + 1) / r->n_slices;
        const unsigned kept = r->pic && (r->planes >> p & 1) && r->pic->w[p] ? r->pic->h[p] : 0;
        if ((err = first ? vmaf_source_skip(r->source, row_size * first) : 0) ||
            (err = read_rows(r, p, first, MIN(kept, end), r->pic)) ||
            (err = read_rows(r, p, MAX(kept, first), end, NULL)))
            break;
        err = end < h ? vmaf_source_skip(r->source, row_size * (h - end)) : 0;
    }
    return err;
}

static int read_slice_apart(void *user, unsigned slice)
{
    Reading reading = *(const Reading *)user;
    VmafMessages dropped;
    VmafSource source = vmaf_source_fork(reading.source, &dropped);
    reading.source = &source;
    reading.slice = slice;
    reading.n_slices = ((const Planar *)reading.reader->state)->n_slices;
    return read_slice(&reading);
}

/* Whether the next frame can be a picture where it lies. A team copies faster than one maps. */
static bool can_map(const VmafReader *reader, const VmafPicture *pic)
{
    const Planar *planar = reader->state;
    return reader->may_map && !planar->team && planar->layout == VMAF_PLANAR_PLAIN &&
           pic->bpc == reader->format.bpc && (pic->bpc == 8 || reader->source->position % 2 == 0) &&
           planar->planes->row_size * planar->planes->h >= MIN_MAPPED_SIZE;
}

/* Returns 1, or 0 if the frame must be read instead. */
static int map_frame(VmafReader *reader, VmafPicture *pic, unsigned planes)
{
    const Planar *planar = reader->state;
    const size_t size = vmaf_planar_frame_size(reader);
    const bool check = reader->format.bpc % 8;
    const size_t urgent = check || planes > 1 ? size : planar->planes->row_size * planar->planes->h;
    const uint8_t *bytes;
    void *mapping = vmaf_mapping_open(reader->source, size, urgent, &bytes);
    if (!mapping)
        return 0;

    void *data[3];
    ptrdiff_t stride[3];
    int err = vmaf_source_skip(reader->source, size);
    for (unsigned p = 0; p < 3; p++) {
        const StoredPlane *stored = &planar->planes[p];
        data[p] = (void *)bytes;
        stride[p] = (ptrdiff_t)stored->row_size;
        for (unsigned y = 0; y < stored->h && check && !err; y++)
            err = vmaf_planar_check_row(reader->source, reader->index, p,
                                        (const uint16_t *)data[p] + (size_t)y * stored->w,
                                        stored->w, reader->format.bpc);
        bytes += stored->row_size * stored->h;
    }
    VmafPicture mapped;
    if (err || (err = vmaf_messages_relay(reader->source->messages,
                                          vmaf_picture_wrap(&mapped, &reader->format, data, stride,
                                                            vmaf_mapping_close, mapping)))) {
        vmaf_mapping_close(mapping);
        return err;
    }
    vmaf_picture_unref(pic);
    *pic = mapped;
    return 1;
}

int vmaf_planar_read(VmafReader *reader, VmafPicture *pic, unsigned planes)
{
    const Planar *planar = reader->state;
    const int mapped = pic && can_map(reader, pic) ? map_frame(reader, pic, planes) : 0;
    if (mapped)
        return mapped;
    Reading whole = {reader, pic, planes, reader->source, .n_slices = 1};
    /* After a team's failure, reading alone finds the first fault and words it. */
    const int err = pic && planar->team && vmaf_team_run(planar->team, read_slice_apart, &whole)
                        ? vmaf_source_skip(reader->source, vmaf_planar_frame_size(reader))
                        : read_slice(&whole);
    if (err)
        return err;
    for (unsigned p = planar->n_planes; pic && p < 3; p++) {
        if (planes >> p & 1)
            vmaf_planar_fill_neutral(pic, p);
    }
    return 1;
}
