/* Compares each variant's sums with the C reference's, and reports in TAP.
 *
 * cases/NAME.txt has lines of the form RUNS MINWxMINH MAXWxMAXH OPTIONS..., where each OPTIONS is
 * one option set of the pass. Every run draws a size, a format and content. */

#include <inttypes.h>
#include <string.h>

#include "base/log.h"
#include "checker.h"
#include "picture/picture.h"

enum {
    MAX_DRAWS = 50, /* of a format, until the extractor accepts one */
    MAX_REPORTS = 5,
};

typedef struct Case {
    unsigned line, runs, min_w, min_h, max_w, max_h;
    char *option_sets[VMAF_MAX_VARIANTS];
    unsigned n_option_sets;
} Case;

typedef struct Tally {
    unsigned runs, failures[CHECKER_VARIANTS];
} Tally;

static bool parse_case(char *text, Case *c)
{
    unsigned *const numbers[] = {&c->runs, &c->min_w, &c->min_h, &c->max_w, &c->max_h};
    for (unsigned i = 0; i < VMAF_COUNT(numbers); i++)
        *numbers[i] = strtoul(text + (*text == 'x'), &text, 10);
    char *rest;
    for (char *set = strtok_r(text, " \t\n", &rest); set; set = strtok_r(NULL, " \t\n", &rest)) {
        if (c->n_option_sets == VMAF_MAX_VARIANTS)
            return false;
        c->option_sets[c->n_option_sets++] = set;
    }
    return c->runs && c->min_w && c->min_h && c->min_w <= c->max_w && c->min_h <= c->max_h;
}

static CheckerClip draw_format(const Case *c, uint64_t *seed)
{
    static const unsigned depths[] = {8, 8, 8, 8, 8, 10, 10, 10, 12, 16, 16, 9, 11, 13, 14, 15};
    CheckerClip clip = {0};
    clip.format.pix_fmt = VMAF_PIX_FMT_YUV420P + checker_random(seed, 4);
    clip.format.bpc = depths[checker_random(seed, VMAF_COUNT(depths))];
    clip.format.w = c->min_w + checker_random(seed, c->max_w - c->min_w + 1);
    clip.format.h = c->min_h + checker_random(seed, c->max_h - c->min_h + 1);
    clip.n_dist = checker_random(seed, 2) ? 1 : 1 + checker_random(seed, 3);
    return clip;
}

/* Describes the first difference between the sums of `variant` and `want`; NULL if there is none.
 */
static const char *compare(const CheckerOptions *o, const Case *c, const CheckerClip *clip,
                           unsigned variant, const uint8_t *want)
{
    static char text[VMAF_MESSAGE_SIZE];
    CheckerTrial trial;
    text[0] = '\0';
    const int err =
        checker_trial_open(&trial, o->extractor, c->option_sets, c->n_option_sets, clip, variant);
    if (err == CHECKER_LEFT_TO_CPU)
        want = NULL;
    else if (err || checker_trial_run(&trial, clip))
        snprintf(text, sizeof(text), "%s", vmaf_last_error());
    for (size_t at = 0; want && at < trial.sums_size && !text[0]; at += 8) {
        uint64_t a = 0, b = 0;
        memcpy(&a, trial.sums + at, VMAF_MIN(8, trial.sums_size - at));
        memcpy(&b, want + at, VMAF_MIN(8, trial.sums_size - at));
        if (a != b)
            snprintf(text, sizeof(text), "at byte %zu, sums have %#" PRIx64 ", not %#" PRIx64, at,
                     a, b);
    }
    checker_trial_close(&trial);
    return text[0] ? text : NULL;
}

static void record(const Case *c, const CheckerClip *clip, unsigned variant, const char *fault,
                   Tally *tally)
{
    if (fault && tally->failures[variant]++ < MAX_REPORTS)
        printf("# %s, line %u, run %u, %s, %u distorted: %s\n", checker_variant_name(variant),
               c->line, tally->runs, vmaf_format_text(&clip->format).text, clip->n_dist, fault);
}

/* With `want` NULL the variants only have to survive the clip. */
static void compare_variants(const CheckerOptions *o, const Case *c, const CheckerClip *clip,
                             const uint8_t *want, Tally *tally)
{
    for (unsigned variant = want ? 1 : 0; variant < CHECKER_VARIANTS; variant++) {
        if (checker_variant_selected(o, variant) && !checker_variant_missing(variant))
            record(c, clip, variant, compare(o, c, clip, variant, want), tally);
    }
}

/* The last distorted picture of a ladder must measure the same on its own. */
static void compare_with_pair(const CheckerOptions *o, const Case *c, const CheckerClip *ladder,
                              const CheckerTrial *reference, Tally *tally)
{
    if (ladder->n_dist == 1 || !checker_variant_selected(o, 0))
        return;
    CheckerClip pair = *ladder;
    memcpy(pair.pictures[1], ladder->pictures[ladder->n_dist], sizeof(pair.pictures[1]));
    pair.n_dist = 1;
    const uint8_t *want = reference->sums + reference->sums_size - reference->pass.needs.sums_size;
    record(c, ladder, 0, compare(o, c, &pair, 0, want), tally);
}

static int run_once(const CheckerOptions *o, const Case *c, uint64_t seed, Tally *tally)
{
    CheckerClip clip;
    CheckerTrial reference = {0};
    int err = -EINVAL;
    for (unsigned draw = 0; draw < MAX_DRAWS && err == -EINVAL; draw++) {
        checker_trial_close(&reference);
        clip = draw_format(c, &seed);
        err = checker_trial_open(&reference, o->extractor, c->option_sets, c->n_option_sets, &clip,
                                 0);
    }
    if (!err) {
        checker_generate(&clip, &seed, true);
        if (!(err = checker_trial_run(&reference, &clip))) {
            compare_variants(o, c, &clip, reference.sums, tally);
            compare_with_pair(o, c, &clip, &reference, tally);
        }
        if (!err && clip.format.bpc % 8 && !checker_random(&seed, 6)) {
            checker_spoil(&clip, &seed);
            compare_variants(o, c, &clip, NULL, tally);
        }
        checker_release(&clip);
    }
    checker_trial_close(&reference);
    tally->runs++;
    return err;
}

static int run_file(const CheckerOptions *o, FILE *file, Tally *tally)
{
    char text[2048];
    for (unsigned line = 1; fgets(text, sizeof(text), file); line++) {
        text[strcspn(text, "#")] = '\0';
        if (!text[strspn(text, " \t\n")])
            continue;
        Case c = {line};
        int err = parse_case(text, &c) ? 0 : vmaf_fail(-EINVAL, "not a case");
        for (unsigned run = 0; run < vmaf_divide_up((size_t)c.runs * o->repeat, o->thin) && !err;
             run++)
            err = run_once(o, &c, (o->seed * 1000003 + tally->runs) * 0x9e3779b97f4a7c15U, tally);
        if (err)
            return vmaf_fail(err, "line %u: %s", line, vmaf_last_error());
    }
    return tally->runs ? 0 : vmaf_fail(-EINVAL, "there are no cases");
}

int checker_check(const CheckerOptions *options)
{
    char path[4096];
    snprintf(path, sizeof(path), "%s/%s.txt", CHECKER_CASES, options->extractor->name);
    FILE *file = fopen(path, "r");
    Tally tally = {0};
    const int err = file ? run_file(options, file, &tally) : vmaf_fail(-ENOENT, "cannot be opened");
    if (file)
        fclose(file);
    if (err) {
        printf("Bail out! %s: %s\n", path, vmaf_last_error());
        return EXIT_FAILURE;
    }

    unsigned n_tests = 0, n_failed = 0;
    for (unsigned variant = 0; variant < CHECKER_VARIANTS; variant++) {
        if (!checker_variant_selected(options, variant))
            continue;
        const char *missing = checker_variant_missing(variant);
        printf("%s %u - %s, %s: %s, %u runs%s%s\n", tally.failures[variant] ? "not ok" : "ok",
               ++n_tests, options->extractor->name, checker_variant_name(variant),
               variant ? "equals the reference" : "a ladder equals its pairs", tally.runs,
               missing ? " # SKIP " : "", missing ? missing : "");
        n_failed += tally.failures[variant] > 0;
    }
    printf("1..%u\n", n_tests);
    return n_failed || !n_tests ? EXIT_FAILURE : EXIT_SUCCESS;
}
