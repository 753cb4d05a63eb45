#include "vmaf/flags.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "libvmaf/output.h"

static void *field_of(const Flag *flag, Settings *settings)
{
    return (char *)settings + flag->field;
}

static int refuse(const Flag *flag, const char *value, const char *wanted, VmafMessages *messages)
{
    return vmaf_messages_fail(messages, -EINVAL, "--%s takes %s, not \"%s\"", flag->name, wanted,
                              value);
}

/* Decimal, octal or hexadecimal, as in C. A negative number wraps round. */
static bool parse_integer(const char *text, unsigned long long *number)
{
    char *end;
    *number = strtoull(text, &end, 0);
    return end != text && !*end;
}

static int set_number(const Flag *flag, const char *value, Settings *settings,
                      VmafMessages *messages)
{
    unsigned long long number;
    if (!parse_integer(value, &number) || number < flag->min || number > flag->max) {
        char wanted[64];
        snprintf(wanted, sizeof(wanted), "a number from %u to %u", flag->min, flag->max);
        return refuse(flag, value, wanted, messages);
    }
    *(unsigned *)field_of(flag, settings) = number;
    return 0;
}

static int set_mask(const Flag *flag, const char *value, Settings *settings, VmafMessages *messages)
{
    unsigned long long mask;
    if (!parse_integer(value, &mask))
        return refuse(flag, value, "a bit mask, such as 48, 0x30 or -1", messages);
    *(uint64_t *)field_of(flag, settings) = (uint32_t)mask;
    return 0;
}

static int set_path(const Flag *flag, const char *value, Settings *settings, VmafMessages *messages)
{
    *(const char **)field_of(flag, settings) = value;
    return *value ? 0 : refuse(flag, value, "a file name", messages);
}

static int set_pixel_format(const Flag *flag, const char *value, Settings *settings,
                            VmafMessages *messages)
{
    VmafPictureFormat *raw = &settings->job.reading.raw;
    raw->pix_fmt = !strcmp(value, "420")   ? VMAF_PIX_FMT_YUV420P
                   : !strcmp(value, "422") ? VMAF_PIX_FMT_YUV422P
                   : !strcmp(value, "444") ? VMAF_PIX_FMT_YUV444P
                                           : VMAF_PIX_FMT_UNKNOWN;
    return raw->pix_fmt ? 0 : refuse(flag, value, "420, 422 or 444", messages);
}

static int set_depth(const Flag *flag, const char *value, Settings *settings,
                     VmafMessages *messages)
{
    unsigned long long bpc;
    if (!parse_integer(value, &bpc) || (bpc != 8 && bpc != 10 && bpc != 12 && bpc != 16))
        return refuse(flag, value, "8, 10, 12 or 16", messages);
    settings->job.reading.raw.bpc = bpc;
    return 0;
}

static int set_precision(const Flag *flag, const char *value, Settings *settings,
                         VmafMessages *messages)
{
    unsigned long long decimals;
    if (!strcmp(value, "max"))
        settings->job.precision = VMAF_PRECISION_MAX;
    else if (parse_integer(value, &decimals) && decimals <= VMAF_PRECISION_LIMIT)
        settings->job.precision = (int)decimals;
    else
        return refuse(flag, value, "a number from 0 to 17, or max", messages);
    return 0;
}

static int set_backend(const Flag *flag, const char *value, Settings *settings,
                       VmafMessages *messages)
{
    VmafBackendChoice *choice = &settings->job.backend.choice;
    *choice = !strcmp(value, "auto")   ? VMAF_BACKEND_AUTO
              : !strcmp(value, "cpu")  ? VMAF_BACKEND_CPU
              : !strcmp(value, "cuda") ? VMAF_BACKEND_CUDA
                                       : VMAF_BACKEND_DEFAULT;
    settings->show_backend = true;
    return *choice ? 0 : refuse(flag, value, "auto, cpu or cuda", messages);
}

static int add_model(const Flag *flag, const char *value, Settings *settings,
                     VmafMessages *messages)
{
    (void)flag;
    return vmaf_recipe_add_model(&settings->job.recipe, value, messages);
}

static int add_feature(const Flag *flag, const char *value, Settings *settings,
                       VmafMessages *messages)
{
    (void)flag;
    return vmaf_recipe_add_feature(&settings->job.recipe, value, messages);
}

static int add_preset(const Flag *flag, const char *value, Settings *settings,
                      VmafMessages *messages)
{
    return vmaf_recipe_add_preset(&settings->job.recipe, flag->name, value, messages);
}

static int set_switch(const Flag *flag, const char *value, Settings *settings,
                      VmafMessages *messages)
{
    (void)value, (void)messages;
    *(bool *)field_of(flag, settings) = true;
    return 0;
}

/* For a field of an enumerated type. */
static int set_choice(const Flag *flag, const char *value, Settings *settings,
                      VmafMessages *messages)
{
    (void)value, (void)messages;
    memcpy(field_of(flag, settings), &flag->constant, sizeof(flag->constant));
    return 0;
}

#define FIELD(member) .field = offsetof(Settings, member)
#define NUMBER(member, low, high) set_number, FIELD(member), .min = (low), .max = (high)
#define CHOICE(member, choice) set_choice, FIELD(member), .constant = (choice)

const Flag flags[] = {
    {"reference", 'r', "FILE", "the source video, Y4M or raw YUV; - is standard input", set_path,
     FIELD(job.inputs.reference), .heading = "Inputs"},
    {"distorted", 'd', "FILE", "the video to be scored", set_path,
     FIELD(distorted)},
    {"width", 'w', "N", "of raw input", NUMBER(job.reading.raw.w, 1, VMAF_MAX_DIMENSION)},
    {"height", 'h', "N", "of raw input", NUMBER(job.reading.raw.h, 1, VMAF_MAX_DIMENSION)},
    {"pixel_format", 'p', "FMT", "of raw input: 420, 422 or 444", set_pixel_format},
    {"bitdepth", 'b', "N", "of raw input: 8, 10, 12 or 16", set_depth},
    {"frame_cnt", 0, "N", "stop after N pairs", NUMBER(job.frames.limit, 0, UINT_MAX)},
    {"frame_skip_ref", 0, "N", "discard the first N reference frames",
     NUMBER(job.inputs.skip_reference, 0, UINT_MAX)},
    {"frame_skip_dist", 0, "N", "discard the first N distorted frames",
     NUMBER(job.inputs.skip_distorted, 0, UINT_MAX)},
    {"subsample", 0, "N", "score every Nth frame", NUMBER(job.context.n_subsample, 0, UINT_MAX)},

    {"model", 'm', "MODEL",
     "version=NAME or path=FILE, then any of\n"
     ":name=NAME :enable_transform :disable_clip\n"
     ":EXTRACTOR.OPTION=VALUE\n"
     "repeatable; the default is version=vmaf_v0.6.1",
     add_model, .heading = "Metrics"},
    {"feature", 0, "FEATURE", "EXTRACTOR[=OPTION=VALUE[:OPTION=VALUE]...]; repeatable",
     add_feature},
    {"aom_ctc", 0, "VERSION", "the AOM common test conditions, v1.0 to v7.0", add_preset},
    {"nflx_ctc", 0, "VERSION", "Netflix's common test conditions, v1.0", add_preset},
    {"no_prediction", 'n', NULL, "extract features only, with no default model", set_switch,
     FIELD(job.no_prediction)},

    {"output", 'o', "FILE",
     "write a log of every frame; - is standard output\n"
     "without it, the mean scores are printed",
     set_path, FIELD(job.output.path), .heading = "Output"},
    {"xml", 0, NULL, "log as XML (default, unless FILE ends as one below)",
     CHOICE(job.output.format, VMAF_OUTPUT_FORMAT_XML)},
    {"json", 0, NULL, "log as JSON", CHOICE(job.output.format, VMAF_OUTPUT_FORMAT_JSON)},
    {"csv", 0, NULL, "log as CSV", CHOICE(job.output.format, VMAF_OUTPUT_FORMAT_CSV)},
    {"sub", 0, NULL, "log as subtitles", CHOICE(job.output.format, VMAF_OUTPUT_FORMAT_SUB)},
    {"precision", 0, "N|max", "decimals in scores (default 6); max loses nothing", set_precision,
     .added = true},
    {"quiet", 'q', NULL, "show no progress on a terminal", set_switch, FIELD(quiet)},

    {"threads", 0, "N", "worker threads (default: one per core); 0 starts none",
     NUMBER(job.context.n_threads, 0, VMAF_JOB_MAX_THREADS), .heading = "Speed"},
    {"cpumask", 0, "MASK", "turn instruction sets off: 16 AVX-512, 8 AVX2, -1 all", set_mask,
     FIELD(job.context.cpumask)},
    {"backend", 0, "NAME",
     "auto (default): the GPU if it works, or else the CPU\n"
     "cpu, or cuda, which fails without a working GPU",
     set_backend, .added = true},
    {"device", 0, "N", "the GPU to use (default 0)", NUMBER(job.backend.device, 0, INT_MAX),
     .added = true},
    {"no_cuda", 0, NULL, "stay on the CPU, as --backend cpu does",
     CHOICE(job.backend.choice, VMAF_BACKEND_CPU), .added = true},
    {"gpumask", 0, "MASK", "anything but 0 keeps work off the GPU", set_mask,
     FIELD(job.context.gpumask)},
    {"profile", 0, NULL, "print where the time went, and what limits the run", set_switch,
     FIELD(profile), .added = true},

    {"list-features", 0, NULL, "list the extractors and their options",
     CHOICE(command, COMMAND_LIST_FEATURES), .added = true, .heading = "Information"},
    {"list-models", 0, NULL, "list the models, and which are installed",
     CHOICE(command, COMMAND_LIST_MODELS), .added = true},
    {"version", 'v', NULL, "print the version", CHOICE(command, COMMAND_VERSION)},
    {"help", 0, NULL, "print this text", CHOICE(command, COMMAND_HELP), .added = true},
    {0},
};

void print_help(FILE *stream)
{
    enum {
        COLUMN = 28
    };
    fputs("Usage: vmaf -r REFERENCE -d DISTORTED [options]\n\n"
          "Scores the quality of a video against its source.\n",
          stream);
    for (const Flag *flag = flags; flag->name; flag++) {
        if (flag->heading)
            fprintf(stream, "\n%s:\n", flag->heading);
        int used =
            flag->letter ? fprintf(stream, "  -%c, ", flag->letter) : fprintf(stream, "      ");
        used += fprintf(stream, "--%s %s", flag->name, flag->value ? flag->value : "");
        for (const char *line = flag->help; *line; used = 0) {
            const int length = (int)strcspn(line, "\n");
            fprintf(stream, "%*s%.*s\n", COLUMN - used, "", length, line);
            line += length + (line[length] == '\n');
        }
    }
}
