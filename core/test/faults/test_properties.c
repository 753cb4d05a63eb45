/* Any size, depth, format and options give scores or a clear refusal, and the same at any number of
 * threads and with any instruction set.
 *
 * usage: test_properties [--seed N] [--trials N] [EXTRACTOR] */

#include <math.h>
#include <string.h>

#include "feature/registry.h"
#include "libvmaf/output.h"
#include "random.h"
#include "support.h"

enum {
    TEXT_SIZE = 2048
};

typedef struct Trial {
    const VmafExtractor *extractor;
    TestClip clip;
    unsigned n_subsample;
    char options[TEXT_SIZE];
} Trial;

static uint64_t seed = 1, generator;
static unsigned n_trials = 16;

static unsigned below(unsigned n)
{
    return test_random_below(&generator, n);
}

/* The formulas of a clip take no argument of their own. */
static struct Content {
    unsigned peak, ref, dist;
} content;

static unsigned pattern(unsigned kind, unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    uint64_t place = (((uint64_t)frame * 3 + plane) << 40) + ((uint64_t)y << 20) + x;
    const unsigned noise = test_random_below(&place, content.peak + 1);
    switch (kind) {
    case 0:
        return noise;
    case 1:
        return (x + y + frame) % 2 * content.peak;
    case 2:
        return frame % 2 * content.peak;
    case 3: /* dark bands */
        return (16 + (x + frame) / 9 % 40) * (content.peak / 255);
    default:
        return (x * 3 + y * 5 + frame * 7) % 192 * (content.peak / 255) + noise / 8;
    }
}

static unsigned ref(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    return pattern(content.ref, x, y, plane, frame);
}

static unsigned dist(unsigned x, unsigned y, unsigned plane, unsigned frame)
{
    if (content.dist < 5)
        return pattern(content.dist, x, y, plane, frame);
    const unsigned sample = ref(x, y, plane, frame), step = content.dist - 5;
    return step ? sample / (step * step) * (step * step) : content.peak - sample;
}

static void draw_value(const VmafOption *option, char value[32])
{
    unsigned n_choices = 0;
    while (option->choices && option->choices[n_choices])
        n_choices++;
    const double top = fmin(option->max, 1e30), share = below(1000) / 1000.0;
    const double numbers[] = {option->min, top, option->min + share * (top - option->min),
                              option->min + share * share * share * (top - option->min)};
    if (option->type == VMAF_OPTION_BOOL)
        snprintf(value, 32, "%s", below(2) ? "true" : "false");
    else if (n_choices)
        snprintf(value, 32, "%s", option->choices[below(n_choices)]);
    else
        snprintf(value, 32, "%g", numbers[below(VMAF_COUNT(numbers))]);
}

/* Each scale of size comes in turn, so that few trials still have them all. */
static void draw(Trial *trial, unsigned number)
{
    static const unsigned sides[][2] = {{1, 4}, {1, 24}, {16, 64}, {160, 100}};
    const unsigned *side = sides[number % VMAF_COUNT(sides)];
    const VmafPictureFormat format = {1 + below(4), below(3) ? 8 + below(9) : 8,
                                      side[0] + below(side[1]), side[0] + below(side[1])};
    trial->clip = (TestClip){format, ref, dist, 1 + below(side[0] > 100 ? 2 : 5)};
    trial->n_subsample = below(4) ? 1 : 2;
    content = (struct Content){(1U << format.bpc) - 1, below(6), below(10)};

    size_t used = 0;
    trial->options[0] = '\0';
    const unsigned rarity = 2 + below(6);
    for (const VmafOption *o = trial->extractor->options; o && o->name; o++) {
        char value[32];
        if (o->type == VMAF_OPTION_STRING || below(rarity)) /* a string names files to write */
            continue;
        draw_value(o, value);
        used += snprintf(trial->options + used, TEXT_SIZE - used, "%s=%s:", o->name, value);
    }
}

static void print_warning(void *stream, enum VmafLogLevel level, const char *message)
{
    if (level == VMAF_LOG_LEVEL_WARNING)
        fprintf(stream, "%s\n", message);
}

/* The warnings and the log with every digit, or the cause of a refusal. The caller frees it. */
static char *outcome(const Trial *trial, unsigned n_threads, uint64_t cpumask, int *err)
{
    VmafContext *vmaf;
    assert_ok(vmaf_init(&vmaf, (VmafConfiguration){0, n_threads, trial->n_subsample, cpumask}));
    VmafFeatureDictionary *dict = test_options(trial->options);
    if ((*err = vmaf_use_feature(vmaf, trial->extractor->name, dict)))
        vmaf_feature_dictionary_free(&dict);
    else
        *err = vmaf_prepare(vmaf, &trial->clip.format, NULL);

    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    assert_ok(vmaf_set_log_handler(vmaf, VMAF_LOG_LEVEL_WARNING, print_warning, stream));
    if (*err) {
        fputs(vmaf_last_error(), stream);
    } else {
        for (unsigned frame = 0; frame < trial->clip.n_frames; frame++)
            assert_ok(test_submit(vmaf, &trial->clip, frame));
        assert_ok(vmaf_read_pictures(vmaf, NULL, NULL, 0));
        assert_ok(vmaf_set_output_precision(vmaf, VMAF_PRECISION_MAX));
        assert_ok(vmaf_write_output_stream(vmaf, stream, VMAF_OUTPUT_FORMAT_CSV));
    }
    fclose(stream);
    vmaf_close(vmaf);
    return text;
}

/* ADM has no value for 0 / 0, or for a power that overflows, and says so. */
static bool is_declared_undefined(const Trial *trial, const char *text)
{
    return strstr(text, "is not a number") &&
           (strstr(trial->options, "adm_noise_weight=0:") || strstr(trial->options, "adm_p_norm="));
}

/* Prints what is wrong, if anything. Counts the trial if it was scored. */
static bool holds(const Trial *trial, unsigned *n_scored)
{
    static const uint64_t masks[] = {0, 32, 48};
    const char *name = trial->extractor->name, *fault = NULL;
    int err, other_err;
    char *text = outcome(trial, 0, UINT64_MAX, &err);
    if (err && (err != -EINVAL || strncmp(text, name, strlen(name)) != 0))
        fault = "the refusal does not name the extractor";
    else if (!err && trial->extractor->outputs[0].name && !strstr(text, "\n0,"))
        fault = "there are no scores";
    else if (!err && strstr(text, "nan") && !is_declared_undefined(trial, text))
        fault = "a score is not a number";
    for (unsigned i = 0; i < VMAF_COUNT(masks) && !fault; i++) {
        char *other = outcome(trial, (i + trial->clip.format.w) % 3 * 2, masks[i], &other_err);
        if (other_err != err || strcmp(other, text) != 0)
            fault = "threads or the instruction set change the outcome";
        free(other);
    }
    if (fault) {
        const VmafPictureFormat *f = &trial->clip.format;
        fprintf(stderr, "%s: %ux%u, format %d, %u bits, patterns %u and %u, %s=%s\n%s\n", fault,
                f->w, f->h, f->pix_fmt, f->bpc, content.ref, content.dist, name, trial->options,
                text);
    }
    *n_scored += !err;
    free(text);
    return !fault;
}

static void any_input_gives_the_same_scores_or_refusal(void **state)
{
    Trial trial = {*state};
    unsigned n_scored = 0, n_faults = 0, number = 0;
    generator = seed;
    for (const char *c = trial.extractor->name; *c; c++)
        generator = generator * 31 + (unsigned char)*c;
    /* An extractor that refuses everything must not pass. */
    for (; number < n_trials || (n_scored < 2 && number < 500); number++) {
        draw(&trial, number);
        n_faults += !holds(&trial, &n_scored);
    }
    print_message("# %s: %u scored, %u refused\n", trial.extractor->name, n_scored,
                  number - n_scored);
    assert_int_equal(n_faults, 0);
    assert_true(n_scored >= 2);
}

int main(int argc, char **argv)
{
    const char *only = NULL;
    for (int i = 1; i < argc; i++) {
        if (!strcmp(argv[i], "--seed") && i + 1 < argc)
            seed = strtoull(argv[++i], NULL, 0);
        else if (!strcmp(argv[i], "--trials") && i + 1 < argc)
            n_trials = (unsigned)strtoul(argv[++i], NULL, 0);
        else
            only = argv[i];
    }
    struct CMUnitTest tests[64];
    unsigned n_tests = 0;
    const VmafExtractor *extractor;
    for (unsigned i = 0; i < VMAF_COUNT(tests) && (extractor = vmaf_extractor_at(i)); i++) {
        if (!only || !strcmp(only, extractor->name))
            tests[n_tests++] =
                (struct CMUnitTest){extractor->name, any_input_gives_the_same_scores_or_refusal,
                                    .initial_state = (void *)extractor};
    }
    return !n_tests || _cmocka_run_group_tests("properties", tests, n_tests, NULL, NULL);
}
