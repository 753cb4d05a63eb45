/* The kernel checker: runs every variant of an extractor's kernels against its C reference. */

#ifndef VMAF_TEST_CHECKER_H
#define VMAF_TEST_CHECKER_H

#include "feature/request.h"

enum {
    CHECKER_MAX_DIST = 4,
    CHECKER_FRAMES = VMAF_MAX_HISTORY + 1,
};

typedef struct CheckerOptions {
    const VmafExtractor *extractor;
    uint64_t seed;
    unsigned repeat, thin; /* each case has its runs times `repeat`, divided by `thin` */
    const char *only;      /* the name of one variant, or NULL */
    /* For timing. */
    unsigned depth, n_dist;
    const char *inputs[2];
    char **option_sets;
    unsigned n_option_sets;
} CheckerOptions;

/* Both return the exit status. */
int checker_check(const CheckerOptions *options);
int checker_bench(const CheckerOptions *options);

/* pictures.c */

/* A number from 0 to n - 1. */
unsigned checker_random(uint64_t *seed, unsigned n);

/* pictures[0] is the reference and the rest are distorted; each has its frame and earlier ones. */
typedef struct CheckerClip {
    VmafPictureFormat format;
    unsigned n_dist;
    VmafPicture pictures[1 + CHECKER_MAX_DIST][CHECKER_FRAMES];
} CheckerClip;

/* Fills a clip whose format and n_dist are set. With `extreme`, content and memory layout are drawn
 * from the hardest cases, and planes touch an unreadable page; otherwise they are ordinary. */
void checker_generate(CheckerClip *clip, uint64_t *seed, bool extreme);

/* The same from three frames of two 4:2:0 Y4M files, which also give the format. */
bool checker_load(CheckerClip *clip, const char *const paths[2], unsigned first_frame);

/* Sets some samples above the bit depth. */
void checker_spoil(CheckerClip *clip, uint64_t *seed);
void checker_release(CheckerClip *clip);

/* trial.c */

/* One variant of one pass, ready to run on a clip. */
typedef struct CheckerTrial {
    VmafRequest requests[VMAF_MAX_VARIANTS];
    VmafPass pass;
    void *scratch;
    uint8_t *sums;
    struct CheckerDevice *device; /* for the CUDA variant */
    size_t sums_size;             /* for all distorted pictures */
} CheckerTrial;

/* Variants are the instruction sets, of which 0 is the C reference, and then the CUDA twin. */
enum {
    CHECKER_CUDA = VMAF_ISA_COUNT,
    CHECKER_VARIANTS,
};

/* CUDA runs only when it is asked for. */
bool checker_variant_selected(const CheckerOptions *options, unsigned variant);
const char *checker_variant_name(unsigned variant);

/* Why this machine cannot run the variant, or NULL. */
const char *checker_variant_missing(unsigned variant);

/* What opening gives for options that a twin leaves to the CPU. */
#define CHECKER_LEFT_TO_CPU (-EXDEV)

/* An option set is "key=value:key=value", or "-". The trial needs closing even after a failure. */
int checker_trial_open(CheckerTrial *trial, const VmafExtractor *extractor,
                       char *const *option_sets, unsigned n_option_sets, const CheckerClip *clip,
                       unsigned variant);
int checker_trial_run(CheckerTrial *trial, const CheckerClip *clip);
void checker_trial_close(CheckerTrial *trial);

/* device.c, or no_device.c in a build without CUDA: the CUDA variant of the three calls above. */
int checker_device_open(CheckerTrial *trial, const CheckerClip *clip);
int checker_device_run(CheckerTrial *trial, const CheckerClip *clip);
void checker_device_close(CheckerTrial *trial);

/* The pictures of one input that a pass with this much history reads. */
VmafWindow checker_window(const VmafPicture *pictures, unsigned history);

#endif
