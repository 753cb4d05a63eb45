/* Frames a second on GPU 0, with no file or decoder in the way. */

#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <time.h>

#include "clip.h"
#include "job/job.h"
#include "libvmaf/output.h"

static const char usage[] =
    "usage: gpu_bench [--width N] [--height N] [--depth N] [--frames N] [--threads N]\n"
    "                 [--memory device|decoder|preallocated|pinned|pageable]\n"
    "                 [--no_cuda] [--output FILE.csv]\n"
    "                 [--model MODEL]... [--feature FEATURE]... [--aom_ctc VERSION]\n";

typedef struct Bench {
    Clip clip;
    unsigned n_frames; /* timed; a tenth as many go before them */
    VmafConfiguration context;
    bool on_cpu;
    const char *output;
    VmafRecipe recipe;
    VmafMetrics metrics;
    VmafMessages messages;
    VmafContext *vmaf;
} Bench;

static int parse_count(Bench *b, const char *text, unsigned least, unsigned *count)
{
    char *end;
    const unsigned long number = strtoul(text, &end, 10);
    if (end == text || *end || number < least || number > 1 << 24)
        return vmaf_messages_fail(&b->messages, -EINVAL, "\"%s\" is not a usable number", text);
    *count = number;
    return 0;
}

static int parse_memory(Bench *b, const char *text)
{
    static const char *const names[] = {[CLIP_DEVICE] = "device",
                                        [CLIP_DECODER] = "decoder",
                                        [CLIP_PREALLOCATED] = "preallocated",
                                        [CLIP_PINNED] = "pinned",
                                        [CLIP_PAGEABLE] = "pageable"};
    for (unsigned i = 0; i < VMAF_TOOLS_COUNT(names); i++) {
        b->clip.memory = (ClipMemory)i;
        if (!strcmp(text, names[i]))
            return 0;
    }
    return vmaf_messages_fail(&b->messages, -EINVAL, "there is no memory \"%s\"", text);
}

static int parse_flag(Bench *b, int flag, const char *value)
{
    switch (flag) {
    case 'w':
        return parse_count(b, value, 1, &b->clip.format.w);
    case 'h':
        return parse_count(b, value, 1, &b->clip.format.h);
    case 'b':
        return parse_count(b, value, 8, &b->clip.format.bpc);
    case 'n':
        return parse_count(b, value, 1, &b->n_frames);
    case 't':
        return parse_count(b, value, 0, &b->context.n_threads);
    case 'M':
        return parse_memory(b, value);
    case 'c':
        b->on_cpu = true;
        return 0;
    case 'o':
        b->output = value;
        return 0;
    case 'm':
        return vmaf_recipe_add_model(&b->recipe, value, &b->messages);
    case 'f':
        return vmaf_recipe_add_feature(&b->recipe, value, &b->messages);
    case 'a':
        return vmaf_recipe_add_preset(&b->recipe, "aom_ctc", value, &b->messages);
    default:
        return vmaf_messages_fail(&b->messages, -EINVAL, "%s", usage);
    }
}

static int parse(Bench *b, int argc, char **argv)
{
    static const struct option flags[] = {
        {"width", required_argument, NULL, 'w'},   {"height", required_argument, NULL, 'h'},
        {"depth", required_argument, NULL, 'b'},   {"frames", required_argument, NULL, 'n'},
        {"threads", required_argument, NULL, 't'}, {"memory", required_argument, NULL, 'M'},
        {"no_cuda", no_argument, NULL, 'c'},       {"output", required_argument, NULL, 'o'},
        {"model", required_argument, NULL, 'm'},   {"feature", required_argument, NULL, 'f'},
        {"aom_ctc", required_argument, NULL, 'a'}, {0},
    };
    int err = 0;
    for (int flag; !err && (flag = getopt_long(argc, argv, "", flags, NULL)) != -1;)
        err = parse_flag(b, flag, optarg);
    if (b->on_cpu)
        b->clip.memory = CLIP_PAGEABLE;
    b->clip.n_frames = MIN(b->n_frames, CLIP_MAX_FRAMES);
    return !err && optind < argc ? parse_flag(b, '?', NULL) : err;
}

static int set_up(Bench *b)
{
    int err = vmaf_init(&b->vmaf, b->context);
    if (!err && !b->on_cpu)
        err = vmaf_use_cuda(b->vmaf, 0);
    if (!err)
        err = vmaf_set_output_precision(b->vmaf, VMAF_PRECISION_MAX);
    if (!(err = vmaf_messages_relay(&b->messages, err)))
        err = vmaf_metrics_register(&b->metrics, b->vmaf, &b->recipe, !b->recipe.n_features,
                                    &b->messages);
    if (!err)
        err = vmaf_messages_relay(&b->messages, vmaf_prepare(b->vmaf, &b->clip.format, NULL));
    return err ? err : clip_open(&b->clip, b->vmaf, &b->messages);
}

/* The time covers submission, the flush and the models' predictions. */
static int measure(Bench *b)
{
    const unsigned warm_up = b->n_frames / 10, total = warm_up + b->n_frames;
    struct timespec start = {0}, end;
    int err = 0;
    for (unsigned index = 0; index < total && !err; index++) {
        if (index == warm_up)
            clock_gettime(CLOCK_MONOTONIC, &start);
        err = clip_submit(&b->clip, b->vmaf, index);
    }
    if (!err)
        err = vmaf_read_pictures(b->vmaf, NULL, NULL, 0);
    if ((err = vmaf_messages_relay(&b->messages, err)) ||
        (err = vmaf_metrics_predict(&b->metrics, b->vmaf, &b->messages)))
        return err;
    clock_gettime(CLOCK_MONOTONIC, &end);

    const double seconds =
        (double)(end.tv_sec - start.tv_sec) + (double)(end.tv_nsec - start.tv_nsec) * 1e-9;
    VmafBackend backend;
    vmaf_backend_summarise(&backend, b->vmaf);
    printf("backend: %s\nfps: %.1f\n", backend.summary, b->n_frames / seconds);
    if (b->output)
        err = vmaf_write_output(b->vmaf, b->output, VMAF_OUTPUT_FORMAT_CSV);
    return vmaf_messages_relay(&b->messages, err);
}

static void warn(void *unused, const char *line)
{
    (void)unused;
    fprintf(stderr, "gpu_bench: %s\n", line);
}

int main(int argc, char **argv)
{
    Bench b = {
        .clip.format = {VMAF_PIX_FMT_YUV420P, 8, 1920, 1080},
        .n_frames = 1000,
        .context.n_threads = vmaf_job_default_threads(),
        .messages.warn = warn,
    };
    int err = parse(&b, argc, argv);
    if (err || (err = set_up(&b)) || (err = measure(&b)))
        warn(NULL, b.messages.error);
    clip_close(&b.clip);
    if (b.vmaf)
        vmaf_close(b.vmaf);
    vmaf_metrics_clear(&b.metrics);
    vmaf_recipe_clear(&b.recipe);
    return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
