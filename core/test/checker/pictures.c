/* Seeded pictures for the checker, from camera-like to the worst that samples can be. */

#include <math.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "checker.h"
#include "picture/picture.h"

typedef enum Pattern {
    SCENE, /* smooth shading, flat patches, edges and grain */
    NOISE,
    TWO_LEVELS,
    STRIPES, /* also checkerboards */
    FLAT,
    FAINT, /* a level, give or take a few steps */
    SPIKES,
    RAMP,
    PATTERNS,
} Pattern;

typedef enum Damage {
    GRAIN,
    GAIN,
    QUANTISED,
    UNHARMED,
    INVERTED,
    UNRELATED,
    DAMAGES,
} Damage;

unsigned checker_random(uint64_t *seed, unsigned n)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (unsigned)((*seed >> 32) * n >> 32);
}

static int clamp(int value, int peak)
{
    return VMAF_MIN(VMAF_MAX(value, 0), peak);
}

static void set_sample(const VmafPicture *pic, unsigned plane, int x, int y, int value)
{
    void *row = (uint8_t *)pic->data[plane] + y * pic->stride[plane];
    if (pic->bpc > 8)
        ((uint16_t *)row)[x] = (uint16_t)value;
    else
        ((uint8_t *)row)[x] = (uint8_t)value;
}

/* `shape` holds numbers that are drawn once for the plane. */
static int pattern_at(Pattern pattern, const int shape[4], int x, int y, int peak, uint64_t *seed)
{
    const int noise = (int)checker_random(seed, peak + 1);
    switch (pattern) {
    case SCENE: {
        const int patch = ((x + shape[1]) / 37 * 7 + (y + shape[2]) / 23 * 3) % 5;
        const float shading = sinf((float)(x + shape[1]) / 19) * cosf((float)(y + shape[2]) / 11);
        return (int)((float)peak * (0.2F + 0.12F * (float)patch + 0.03F * (float)patch * shading)) +
               noise * patch / 40;
    }
    case NOISE:
        return noise;
    case TWO_LEVELS:
        return noise & 1 ? peak : 0;
    case STRIPES:
        return ((x >> shape[1] % 5) * (shape[3] % 3 != 0) +
                (y >> shape[2] % 5) * (shape[3] % 3 != 1)) &
                       1
                   ? peak
                   : 0;
    case FLAT:
        return shape[0];
    case FAINT:
        return shape[0] + noise % (2 + shape[1] % 8 * (peak / 255));
    case SPIKES:
        return (noise % 29 == 0) != (shape[1] & 1) ? peak : 0;
    default:
        return (shape[0] +
                (x * (shape[1] % 4) + y * (shape[2] % 4)) * (peak / 255) / (1 + shape[3] % 24)) %
               (peak + 1);
    }
}

static void paint(const VmafPicture *pic, Pattern pattern, uint64_t *seed)
{
    const int peak = (1 << pic->bpc) - 1;
    for (unsigned p = 0; p < 3; p++) {
        int shape[4] = {clamp((int)checker_random(seed, 2 * peak) - peak / 2, peak)};
        for (int i = 1; i < 4; i++)
            shape[i] = (int)checker_random(seed, 240);
        for (int y = 0; y < (int)pic->h[p]; y++) {
            for (int x = 0; x < (int)pic->w[p]; x++)
                set_sample(pic, p, x, y, clamp(pattern_at(pattern, shape, x, y, peak, seed), peak));
        }
    }
}

static int damaged(Damage damage, int strength, int value, int peak, uint64_t *seed)
{
    const int step = (1 + strength) * (peak / 255);
    switch (damage) {
    case GRAIN:
        return value + (int)checker_random(seed, 2 * step + 1) - step;
    case GAIN:
        return peak / 2 + (value - peak / 2) * (strength == 15 ? 1000 : 2 + strength) / 8;
    case QUANTISED:
        return value / step * step;
    case INVERTED:
        return peak - value;
    default:
        return value;
    }
}

static void distort(const VmafPicture *pic, const VmafPicture *source, Damage damage, int strength,
                    uint64_t *seed)
{
    const int peak = (1 << pic->bpc) - 1;
    for (unsigned p = 0; p < 3; p++) {
        for (int y = 0; y < (int)pic->h[p]; y++) {
            for (int x = 0; x < (int)pic->w[p]; x++) {
                const int value = vmaf_sample(vmaf_picture_row(source, p, y), x, pic->bpc);
                set_sample(pic, p, x, y, clamp(damaged(damage, strength, value, peak, seed), peak));
            }
        }
    }
}

typedef struct Mappings {
    void *start[3];
    size_t size[3];
} Mappings;

static void unmap(void *user)
{
    Mappings *mappings = user;
    for (unsigned p = 0; p < 3; p++) {
        if (mappings->size[p])
            munmap(mappings->start[p], mappings->size[p]);
    }
    free(mappings);
}

/* Each plane begins or ends at an unreadable page, and its rows are a few samples apart or none. */
static void allocate_guarded(VmafPicture *pic, const VmafPictureFormat *format, uint64_t *seed)
{
    const size_t page = sysconf(_SC_PAGESIZE), sample = vmaf_sample_size(format->bpc);
    Mappings *mappings = calloc(1, sizeof(*mappings));
    void *data[3] = {NULL};
    ptrdiff_t stride[3] = {0};
    for (unsigned p = 0; p < 3 && vmaf_plane_width(format, p) && vmaf_plane_height(format, p);
         p++) {
        const size_t row = vmaf_plane_width(format, p) * sample;
        stride[p] = (ptrdiff_t)(row + checker_random(seed, 2) * checker_random(seed, 70) * sample);
        const size_t size = stride[p] * (vmaf_plane_height(format, p) - 1) + row,
                     usable = vmaf_round_up(size, page);
        mappings->size[p] = usable + 2 * page;
        mappings->start[p] =
            mmap(NULL, mappings->size[p], PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
        uint8_t *first = (uint8_t *)mappings->start[p] + page;
        mprotect(first, usable, PROT_READ | PROT_WRITE);
        memset(first, 0xee, usable);
        data[p] = checker_random(seed, 2) ? first : first + usable - size;
    }
    vmaf_picture_wrap(pic, format, data, stride, unmap, mappings);
}

static void allocate_plain(VmafPicture *pic, const VmafPictureFormat *format)
{
    vmaf_picture_alloc(pic, format->pix_fmt, format->bpc, format->w, format->h);
}

void checker_generate(CheckerClip *clip, uint64_t *seed, bool extreme)
{
    for (unsigned k = 0; k < CHECKER_FRAMES; k++) {
        for (unsigned i = 0; i <= clip->n_dist; i++) {
            VmafPicture *pic = &clip->pictures[i][k];
            if (extreme)
                allocate_guarded(pic, &clip->format, seed);
            else
                allocate_plain(pic, &clip->format);
            const Damage damage = !i ? UNRELATED : extreme ? checker_random(seed, DAMAGES) : GRAIN;
            if (damage == UNRELATED)
                paint(pic,
                      extreme && checker_random(seed, 4) ? checker_random(seed, PATTERNS) : SCENE,
                      seed);
            else
                distort(pic, &clip->pictures[0][k], damage,
                        extreme ? (int)checker_random(seed, 16) : 2, seed);
        }
    }
}

static bool read_frame(FILE *file, const VmafPicture *pic)
{
    char line[256];
    bool ok = fgets(line, sizeof(line), file);
    for (unsigned p = 0; p < 3; p++) {
        for (unsigned y = 0; y < pic->h[p] && ok; y++)
            ok = fread((uint8_t *)pic->data[p] + y * pic->stride[p], vmaf_sample_size(pic->bpc),
                       pic->w[p], file) == pic->w[p];
    }
    return ok;
}

static bool load_input(CheckerClip *clip, VmafPicture *pictures, FILE *file, unsigned first_frame)
{
    char header[256];
    if (!fgets(header, sizeof(header), file) || !strstr(header, " W") || !strstr(header, " H"))
        return false;
    const char *depth = strstr(header, " C420p1");
    clip->format = (VmafPictureFormat){
        VMAF_PIX_FMT_YUV420P, depth ? strtoul(depth + 6, NULL, 10) : 8,
        strtoul(strstr(header, " W") + 2, NULL, 10), strtoul(strstr(header, " H") + 2, NULL, 10)};
    bool ok = !vmaf_format_check(&clip->format);
    for (unsigned k = 0; k < CHECKER_FRAMES && ok; k++)
        allocate_plain(&pictures[k], &clip->format);
    for (unsigned skipped = 0; skipped < first_frame && ok; skipped++)
        ok = read_frame(file, &pictures[0]);
    for (unsigned k = CHECKER_FRAMES; k-- && ok;)
        ok = read_frame(file, &pictures[k]);
    return ok;
}

bool checker_load(CheckerClip *clip, const char *const paths[2], unsigned first_frame)
{
    bool ok = true;
    for (unsigned i = 0; i <= clip->n_dist && ok; i++) {
        FILE *file = fopen(paths[i > 0], "rb");
        ok = file && load_input(clip, clip->pictures[i], file, first_frame);
        if (file)
            fclose(file);
    }
    return ok;
}

void checker_spoil(CheckerClip *clip, uint64_t *seed)
{
    for (unsigned i = 0; i <= clip->n_dist; i++) {
        for (unsigned k = 0; k < CHECKER_FRAMES; k++) {
            VmafPicture wide = clip->pictures[i][k];
            wide.bpc = wide.bpc > 8 ? 16 : 8;
            paint(&wide, checker_random(seed, PATTERNS), seed);
        }
    }
}

void checker_release(CheckerClip *clip)
{
    for (unsigned i = 0; i <= clip->n_dist; i++) {
        for (unsigned k = 0; k < CHECKER_FRAMES; k++)
            vmaf_picture_drop(&clip->pictures[i][k]);
    }
}
