/* The video formats whose framing is parsed here. */

#include <unistd.h>

#include "fuzz.h"
#include "media/av1_framing.h"
#include "media/demuxer.h"
#include "picture/picture.h"

enum {
    MAX_SAMPLES = 1 << 20 /* larger frames are only skipped, to save time */
};

typedef struct Reading {
    int result;
    uint64_t n_frames, hash;
} Reading;

static uint64_t hash_picture(uint64_t hash, const VmafPicture *pic)
{
    for (unsigned p = 0; p < 3; p++) {
        for (unsigned y = 0; y < pic->h[p]; y++) {
            for (unsigned x = 0; x < pic->w[p]; x++) {
                const int sample = vmaf_sample(vmaf_picture_row(pic, p, y), x, pic->bpc);
                fuzz_require(sample >> pic->bpc == 0);
                hash = hash * 31 + sample;
            }
        }
    }
    return hash;
}

static Reading read_y4m(VmafSource *source)
{
    /* Other formats would go to decoders that are not ours. */
    const VmafReaderConfig config = {0};
    VmafReader reader = {0};
    Reading reading = {vmaf_demuxer_y4m.probe(source, &config)};
    if (reading.result > 0 && !(reading.result = vmaf_reader_open(&reader, source, &config))) {
        const bool small = (uint64_t)reader.format.w * reader.format.h <= MAX_SAMPLES;
        do {
            VmafPicture pic = {0};
            reading.result = vmaf_reader_read(&reader, small ? &pic : NULL, VMAF_PLANES_ALL);
            if (reading.result > 0)
                reading = (Reading){1, reading.n_frames + 1, hash_picture(reading.hash, &pic)};
            vmaf_picture_drop(&pic);
        } while (reading.result > 0);
    }
    fuzz_require(!reading.result || source->messages->error[0]);
    vmaf_reader_close(&reader);
    return reading;
}

static Reading read_av1(VmafSource *source)
{
    static uint8_t bytes[FUZZ_MAX_SIZE + 1];
    VmafAv1Framing framing;
    Reading reading = {vmaf_av1_framing_open(&framing, source)};
    fuzz_require(!reading.result || source->messages->error[0]);
    fuzz_require(!framing.rate_num == !framing.rate_den && framing.tick >= 0);
    reading.hash = (uint64_t)framing.rate_num << 32 | framing.rate_den;

    VmafAv1Piece piece;
    while (!reading.result && (reading.result = vmaf_av1_framing_next(&framing, &piece)) > 0) {
        fuzz_require(piece.size && piece.unit + 1 >= reading.n_frames &&
                     piece.unit < FUZZ_MAX_SIZE);
        const size_t size = VMAF_MIN(piece.size, sizeof(bytes));
        if ((reading.result = vmaf_source_read_rows(source, bytes, 0, size, 1)))
            break;
        reading.n_frames = piece.unit + 1;
        reading.hash = (reading.hash * 31 + size) * 31 + bytes[size - 1] + piece.timestamp;
    }
    return reading;
}

/* A file and a pipe must give the same frames and the same verdict. */
static bool read_both_ways(Reading (*read_all)(VmafSource *), const uint8_t *data, size_t size)
{
    Reading readings[2];
    for (unsigned as_pipe = 0; as_pipe < 2; as_pipe++) {
        const FuzzFile file = fuzz_file(data, size, as_pipe);
        VmafMessages messages = {0};
        VmafSource source;
        fuzz_require(!vmaf_source_open(&source, file.path, &messages));
        readings[as_pipe] = read_all(&source);
        vmaf_source_close(&source);
        close(file.fd);
    }
    const Reading *file = &readings[0], *pipe = &readings[1];
    fuzz_require(file->n_frames == pipe->n_frames && file->hash == pipe->hash);
    fuzz_require(!file->result == !pipe->result);
    return !file->result && file->n_frames;
}

bool fuzz_av1(const uint8_t *data, size_t size)
{
    return read_both_ways(read_av1, data, size);
}

bool fuzz_y4m(const uint8_t *data, size_t size)
{
    return read_both_ways(read_y4m, data, size);
}
