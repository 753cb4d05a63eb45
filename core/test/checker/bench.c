/* Times each variant on 1080p pictures, or on frames of given files, and compares their sums. */

#include <math.h>
#include <time.h>

#include "base/log.h"
#include "checker.h"
#include "picture/picture.h"

enum {
    MAX_CLIPS = 4,
    FRAMES_APART = 15,
    MAX_ROUNDS = 25,
};

static const double ENOUGH_MS = 150; /* for each variant and clip */

/* The time of a GPU, which may be waited for asleep, does not count as the thread's. */
static double clock_ms(unsigned variant)
{
    struct timespec now;
    clock_gettime(variant == CHECKER_CUDA ? CLOCK_MONOTONIC : CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

/* Adds the best time to *ms, and the sums to *digest. */
static int time_clip(const CheckerOptions *o, const CheckerClip *clip, unsigned variant, double *ms,
                     uint64_t *digest)
{
    CheckerTrial trial;
    int err =
        checker_trial_open(&trial, o->extractor, o->option_sets, o->n_option_sets, clip, variant);
    double best = INFINITY, spent = 0;
    for (unsigned round = 0; round < MAX_ROUNDS && spent < ENOUGH_MS && !err; round++) {
        const double start = clock_ms(variant);
        err = checker_trial_run(&trial, clip);
        const double elapsed = clock_ms(variant) - start;
        best = fmin(best, elapsed);
        spent += elapsed;
    }
    *ms += best;
    for (size_t i = 0; i < trial.sums_size && !err; i++)
        *digest = (*digest ^ trial.sums[i]) * 0x100000001b3U;
    checker_trial_close(&trial);
    return err;
}

static unsigned make_clips(const CheckerOptions *o, CheckerClip *clips)
{
    uint64_t seed = o->seed;
    unsigned n = 0;
    for (; n < (o->inputs[0] ? MAX_CLIPS : 1); n++) {
        clips[n] = (CheckerClip){{VMAF_PIX_FMT_YUV420P, o->depth, 1920, 1080}, o->n_dist};
        if (!o->inputs[0]) {
            checker_generate(&clips[n], &seed, false);
        } else if (!checker_load(&clips[n], o->inputs, n * FRAMES_APART)) {
            checker_release(&clips[n]);
            break;
        }
    }
    return n;
}

int checker_bench(const CheckerOptions *options)
{
    CheckerClip clips[MAX_CLIPS];
    const unsigned n_clips = make_clips(options, clips);
    int err =
        n_clips ? 0 : vmaf_fail(-EINVAL, "the inputs are not 4:2:0 Y4M files of three frames");
    double first_ms = 0;
    uint64_t first_digest = 0;
    for (unsigned variant = 0; variant < CHECKER_VARIANTS && !err; variant++) {
        const char *name = checker_variant_name(variant);
        if (checker_variant_missing(variant) || !checker_variant_selected(options, variant))
            continue;
        double ms = 0;
        uint64_t digest = 0;
        for (unsigned i = 0; i < n_clips && !err; i++)
            err = time_clip(options, &clips[i], variant, &ms, &digest);
        if (first_ms == 0) {
            first_ms = ms;
            first_digest = digest;
        }
        if (!err)
            printf("%-14s %s  %-10s %9.3f ms %7.1fx\n", options->extractor->name,
                   vmaf_format_text(&clips[0].format).text, name, ms / n_clips, first_ms / ms);
        if (!err && digest != first_digest)
            err = vmaf_fail(-EINVAL, "the sums of %s differ from the reference's", name);
    }
    for (unsigned i = 0; i < n_clips; i++)
        checker_release(&clips[i]);
    if (err)
        fprintf(stderr, "checker: %s\n", vmaf_last_error());
    return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
