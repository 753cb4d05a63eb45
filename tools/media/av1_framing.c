#include "media/av1_framing.h"

#include <math.h>
#include <string.h>
#include <sys/param.h>

enum {
    IVF_HEADER_SIZE = 32,
    IVF_FRAME_HEADER_SIZE = 12,
    RATE_FRAMES = 64,     /* whose timestamps give the frame rate... */
    RATE_BYTES = 4 << 20, /* ...as far as they lie within this many bytes */
    MAX_PIECE_SIZE = 1 << 30,

    OBU_SEQUENCE_HEADER = 1,
    OBU_TEMPORAL_DELIMITER = 2,
    OBU_FORBIDDEN = 0x80,
    OBU_HAS_EXTENSION = 4,
    OBU_HAS_SIZE = 2,
};

/* Looks ahead in a source. After an error it reads zeros. */
typedef struct Cursor {
    VmafSource *source;
    size_t offset;
    int err;
} Cursor;

static uint64_t take_bytes(Cursor *cursor, unsigned count)
{
    const uint8_t *bytes;
    if (cursor->err ||
        (cursor->err = vmaf_source_peek(cursor->source, cursor->offset + count, &bytes)))
        return 0;
    uint64_t value = 0;
    for (unsigned i = 0; i < count; i++)
        value |= (uint64_t)bytes[cursor->offset++] << 8 * i;
    return value;
}

static uint64_t take_leb128(Cursor *cursor)
{
    uint64_t value = 0;
    for (unsigned i = 0; i < 8; i++) {
        const uint64_t byte = take_bytes(cursor, 1);
        value |= (byte & 0x7f) << 7 * i;
        if (byte < 0x80)
            return value;
    }
    cursor->err = -EBADMSG;
    return 0;
}

/* An Annex B size, which with what it measures must fit in the `room` that it is taken from. */
static uint64_t take_nested_size(Cursor *cursor, uint64_t *room)
{
    const size_t start = cursor->offset;
    const uint64_t size = take_leb128(cursor), total = cursor->offset - start + size;
    if (!cursor->err && (!size || total > *room))
        cursor->err = -EBADMSG;
    *room -= MIN(total, *room);
    return size;
}

static unsigned obu_type(unsigned header)
{
    return header >> 3; /* no type, if the forbidden bit is set */
}

/* Each of these three leaves the cursor at the start of the piece, and returns its size. */

static uint64_t find_ivf_frame(VmafAv1Framing *framing, Cursor *cursor, int64_t *timestamp)
{
    const uint64_t size = take_bytes(cursor, 4);
    *timestamp = (int64_t)take_bytes(cursor, 8);
    framing->n_units++;
    return size;
}

static uint64_t find_obu(VmafAv1Framing *framing, Cursor *cursor)
{
    const size_t start = cursor->offset;
    const unsigned header = take_bytes(cursor, 1);
    if (!cursor->err && (header & (OBU_FORBIDDEN | OBU_HAS_SIZE)) != OBU_HAS_SIZE)
        cursor->err = -EBADMSG;
    if (header & OBU_HAS_EXTENSION)
        take_bytes(cursor, 1);
    const uint64_t payload = take_leb128(cursor), size = cursor->offset - start + payload;
    framing->n_units += obu_type(header) == OBU_TEMPORAL_DELIMITER;
    cursor->offset = start;
    return size;
}

static uint64_t find_annex_b_obu(VmafAv1Framing *framing, Cursor *cursor)
{
    if (!framing->frame_left && !framing->unit_left) {
        framing->unit_left = take_leb128(cursor);
        framing->n_units++;
    }
    if (!framing->frame_left)
        framing->frame_left = take_nested_size(cursor, &framing->unit_left);
    return take_nested_size(cursor, &framing->frame_left);
}

/* A stream starts with an empty temporal delimiter and a sequence header. */
static bool starts_as(VmafSource *source, uint64_t (*find)(VmafAv1Framing *, Cursor *))
{
    static const unsigned types[] = {OBU_TEMPORAL_DELIMITER, OBU_SEQUENCE_HEADER};
    VmafAv1Framing framing = {0};
    Cursor cursor = {source};
    for (unsigned i = 0; i < 2; i++) {
        const uint64_t size = find(&framing, &cursor);
        if (obu_type(take_bytes(&cursor, 1)) != types[i] || (!i && size > 3))
            return false;
        cursor.offset += size - 1;
    }
    return true;
}

VmafAv1Kind vmaf_av1_identify(VmafSource *source)
{
    const uint8_t *start;
    if (!vmaf_source_peek(source, 12, &start) && !memcmp(start, "DKIF", 4))
        return memcmp(start + 8, "AV01", 4) ? VMAF_AV1_NONE : VMAF_AV1_IVF;
    if (starts_as(source, find_obu))
        return VMAF_AV1_OBU;
    return starts_as(source, find_annex_b_obu) ? VMAF_AV1_ANNEX_B : VMAF_AV1_NONE;
}

/* The timestamps of the first frames, less that of the very first, for as long as they rise. */
static unsigned peek_timestamps(VmafSource *source, double stamps[RATE_FRAMES])
{
    Cursor cursor = {source};
    uint64_t first = 0;
    unsigned count = 0;
    for (; count < RATE_FRAMES && cursor.offset < RATE_BYTES; count++) {
        const uint64_t size = take_bytes(&cursor, 4), stamp = take_bytes(&cursor, 8);
        first = count ? first : stamp;
        stamps[count] = (double)(stamp - first);
        if (cursor.err || stamp - first > UINT32_MAX ||
            (count && stamps[count] <= stamps[count - 1]))
            break;
        cursor.offset += size;
    }
    return count;
}

/* In ticks: how far the timestamps stray from a grid of this period. */
static double misfit(const double *stamps, unsigned count, double period)
{
    double worst = 0;
    for (unsigned i = 0; i < count; i++)
        worst = fmax(worst, fabs(remainder(stamps[i], period)));
    return worst;
}

/* The header's rate is only that of the clock: often a tick a frame, but a millisecond in a file
 * taken from WebM, where 29.97 frames a second come as steps of 33 and 34. */
static void find_rate(VmafAv1Framing *framing, uint32_t clock_num, uint32_t clock_den)
{
    double stamps[RATE_FRAMES];
    const unsigned count = peek_timestamps(framing->source, stamps);
    double step = count > 1 ? INFINITY : 1, n_steps = 0;
    for (unsigned i = 1; i < count; i++)
        step = fmin(step, stamps[i] - stamps[i - 1]);
    if (clock_den * step > INT32_MAX || clock_num > INT32_MAX)
        return;
    framing->rate_num = clock_num;
    framing->rate_den = clock_den * (uint32_t)step;
    double best = misfit(stamps, count, step);
    if (count < 2 || best == 0)
        return;

    for (unsigned i = 1; i < count; i++)
        n_steps += round((stamps[i] - stamps[i - 1]) / step);
    const double whole = round(n_steps / (stamps[count - 1] * framing->tick));
    for (unsigned den = 1000; den <= 1001 && whole >= 1 && whole <= 1000; den++) {
        const double error = misfit(stamps, count, den / (1000 * whole * framing->tick));
        if (error < best) {
            best = error;
            framing->rate_num = 1000 * (unsigned)whole;
            framing->rate_den = den;
        }
    }
}

int vmaf_av1_framing_open(VmafAv1Framing *framing, VmafSource *source)
{
    *framing = (VmafAv1Framing){.source = source, .kind = vmaf_av1_identify(source)};
    if (framing->kind == VMAF_AV1_NONE)
        return vmaf_messages_fail(source->messages, -EINVAL, "%s is not AV1", source->name);
    if (framing->kind != VMAF_AV1_IVF)
        return 0;

    Cursor cursor = {source, .offset = 16};
    const uint32_t clock_num = take_bytes(&cursor, 4), clock_den = take_bytes(&cursor, 4);
    const uint64_t claimed = take_bytes(&cursor, 4);
    take_bytes(&cursor, 4);
    const int err = cursor.err ? cursor.err : vmaf_source_skip(source, IVF_HEADER_SIZE);
    if (err == -ENODATA)
        return vmaf_messages_fail(source->messages, err, "%s: the IVF header is truncated",
                                  source->name);
    if (err)
        return err;
    /* A writer that cannot seek leaves a placeholder. */
    if (claimed <= vmaf_source_remaining(source) / IVF_FRAME_HEADER_SIZE)
        framing->n_frames = claimed;
    if (clock_num && clock_den) {
        framing->tick = (double)clock_den / clock_num;
        find_rate(framing, clock_num, clock_den);
    }
    return 0;
}

int vmaf_av1_framing_next(VmafAv1Framing *framing, VmafAv1Piece *piece)
{
    VmafSource *source = framing->source;
    const uint8_t *first;
    int err = vmaf_source_peek(source, 1, &first);
    if (err)
        return err == -ENODATA && !framing->unit_left && !framing->frame_left ? 0 : err;

    Cursor cursor = {source};
    int64_t timestamp = 0;
    const uint64_t size = framing->kind == VMAF_AV1_IVF
                              ? find_ivf_frame(framing, &cursor, &timestamp)
                          : framing->kind == VMAF_AV1_OBU ? find_obu(framing, &cursor)
                                                          : find_annex_b_obu(framing, &cursor);
    if ((err = cursor.err ? cursor.err : vmaf_source_skip(source, cursor.offset)))
        return err;
    if (!size || size > MAX_PIECE_SIZE)
        return -EBADMSG;
    *piece = (VmafAv1Piece){size, framing->n_units - 1, timestamp};
    return 1;
}
