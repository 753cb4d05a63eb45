#include "vmaf/flags.h"

#include <ctype.h>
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

static int add_distorted(const Flag *flag, const char *value, Settings *settings,
                         VmafMessages *messages)
{
    VmafInputsConfig *inputs = &settings->job.inputs;
    const char **grown = realloc(inputs->distorted, (inputs->n_distorted + 1) * sizeof(*grown));
    if (!grown)
        return vmaf_messages_fail_memory(messages);
    inputs->distorted = grown;
    grown[inputs->n_distorted++] = value;
    return *value ? 0 : refuse(flag, value, "a file name", messages);
}

/* Matches text such as "64x48" with a form such as "#x#", where # is a decimal number. */
static bool parse_form(const char *text, const char *form, unsigned max, unsigned *numbers)
{
    for (; *form; form++) {
        if (*form != '#') {
            if (*text++ != *form)
                return false;
            continue;
        }
        char *end;
        const unsigned long long number = strtoull(text, &end, 10);
        if (!isdigit((unsigned char)*text) || number > max)
            return false;
        *numbers++ = number;
        text = end;
    }
    return !*text;
}

static int set_size(const Flag *flag, const char *value, Settings *settings, VmafMessages *messages)
{
    unsigned n[2];
    if (!parse_form(value, "#x#", VMAF_MAX_DIMENSION, n) || !n[0] || !n[1])
        return refuse(flag, value, "WxH, such as 1920x1080, with sides up to 16384", messages);
    settings->job.conversion.w = n[0];
    settings->job.conversion.h = n[1];
    return 0;
}

static int set_crop(const Flag *flag, const char *value, Settings *settings, VmafMessages *messages)
{
    unsigned n[4];
    if (!(parse_form(value, "#x#+#+#", VMAF_MAX_DIMENSION, n) ||
          parse_form(value, "#:#:#:#", VMAF_MAX_DIMENSION, n)) ||
        !n[0] || !n[1])
        return refuse(flag, value, "WxH+X+Y or W:H:X:Y, such as 1920x800+0+140", messages);
    settings->job.conversion.crop = (VmafRegion){n[0], n[1], n[2], n[3]};
    return 0;
}

static int set_range(const Flag *flag, const char *value, Settings *settings,
                     VmafMessages *messages)
{
    unsigned n[2] = {0};
    const bool open = parse_form(value, "#:", UINT_MAX, n);
    const bool closed = !open && (parse_form(value, "#:#", UINT_MAX, n) ||
                                  parse_form(value, ":#", UINT_MAX, n + 1));
    if (!open && !(closed && n[0] < n[1]))
        return refuse(flag, value, "A:B with A below B, or A: or :B", messages);
    settings->job.frames.first = n[0];
    settings->job.frames.end = n[1];
    return 0;
}

static int set_scaler(const Flag *flag, const char *value, Settings *settings,
                      VmafMessages *messages)
{
    for (VmafScaler scaler = 0; scaler < VMAF_SCALER_COUNT; scaler++) {
        settings->job.conversion.scaler = scaler;
        if (!strcmp(value, vmaf_scaler_name(scaler)))
            return 0;
    }
    return refuse(flag, value, "bicubic, bilinear, lanczos, spline, area or neighbor", messages);
}

static int add_gate(const Flag *flag, const char *value, Settings *settings, VmafMessages *messages)
{
    return vmaf_gates_add(&settings->job.gates, value, flag->constant, messages);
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
    {"reference", 'r', "FILE", "the source video or image; - is standard input", set_path,
     FIELD(job.inputs.reference), .heading = "Inputs"},
    {"distorted", 'd', "FILE", "the video to be scored; repeat it for several", add_distorted},
    {"width", 'w', "N", "of raw input", NUMBER(job.reading.raw.w, 1, VMAF_MAX_DIMENSION)},
    {"height", 'h', "N", "of raw input", NUMBER(job.reading.raw.h, 1, VMAF_MAX_DIMENSION)},
    {"pixel_format", 'p', "FMT", "of raw input: 420, 422 or 444", set_pixel_format},
    {"bitdepth", 'b', "N", "of raw input: 8, 10, 12 or 16", set_depth},
    {"no_film_grain", 0, NULL, "decode without adding the stream's film grain", set_switch,
     FIELD(job.reading.no_film_grain), .added = true},

    {"convert", 0, NULL,
     "bring encodes to the reference's size and range, and\n"
     "all inputs to the richest depth and chroma format",
     set_switch, FIELD(job.conversion.convert), .added = true, .heading = "Conversion"},
    {"scaler", 0, "NAME", "bicubic (default), bilinear, lanczos, spline, area\nor neighbor",
     set_scaler, .added = true},
    {"size", 0, "WxH", "--convert, with every input scaled to this size", set_size, .added = true},
    {"crop", 0, "WxH+X+Y", "score only this region, after any scaling", set_crop, .added = true},

    {"align", 0, NULL, "find the offset, and follow dropped and repeated\nframes and other rates",
     set_switch, FIELD(job.align), .added = true, .heading = "Frames"},
    {"frames", 0, "A:B", "score frames A to B-1, exactly as a full run does", set_range,
     .added = true},
    {"frame_cnt", 0, "N", "stop after N pairs", NUMBER(job.frames.limit, 0, UINT_MAX)},
    {"frame_skip_ref", 0, "N", "discard the first N reference frames",
     NUMBER(job.inputs.skip_reference, 0, UINT_MAX)},
    {"frame_skip_dist", 0, "N", "discard the first N distorted frames",
     NUMBER(job.inputs.skip_distorted, 0, UINT_MAX)},
    {"subsample", 0, "N", "score every Nth frame", NUMBER(job.context.n_subsample, 0, UINT_MAX)},
    {"sample", 0, "N",
     "score one frame in N at uneven positions, and give a\n95% interval for the mean",
     NUMBER(job.frames.sample, 1, UINT_MAX), .added = true},
    {"seed", 0, "N", "picks other frames for --sample (default 0)",
     NUMBER(job.frames.seed, 0, UINT_MAX), .added = true},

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
     "{name} in FILE stands for the encode's name\n"
     "without -o, the mean scores are printed",
     set_path, FIELD(job.output.path), .heading = "Output"},
    {"xml", 0, NULL, "log as XML (default, unless FILE ends as one below)",
     CHOICE(job.output.format, VMAF_OUTPUT_FORMAT_XML)},
    {"json", 0, NULL, "log as JSON", CHOICE(job.output.format, VMAF_OUTPUT_FORMAT_JSON)},
    {"csv", 0, NULL, "log as CSV", CHOICE(job.output.format, VMAF_OUTPUT_FORMAT_CSV)},
    {"sub", 0, NULL, "log as subtitles", CHOICE(job.output.format, VMAF_OUTPUT_FORMAT_SUB)},
    {"precision", 0, "N|max", "decimals in scores (default 6); max loses nothing", set_precision,
     .added = true},
    {"summary", 0, "FILE", "write the pooled scores and a record of the run as JSON", set_path,
     FIELD(job.summary_path), .added = true},
    {"report", 0, "FILE", "write an HTML page with plots and the worst moments", set_path,
     FIELD(job.report_path), .added = true},
    {"table", 0, NULL, "show the table of results even without a terminal", set_switch,
     FIELD(show_table), .added = true},
    {"quiet", 'q', NULL, "show no progress, table or notes", set_switch, FIELD(quiet)},

    {"fail-below", 0, "GATE",
     "exit with 3 if a pooled score is below a limit, as in\nvmaf.mean=90 or vmaf.p5=80; "
     "repeatable",
     add_gate, .added = true, .heading = "Gates"},
    {"fail-above", 0, "GATE", "or above one, as in cambi.max=5", add_gate, .constant = true,
     .added = true},
    {"strict", 0, NULL, "exit with 3 after any warning", set_switch, FIELD(job.gates.strict),
     .added = true},

    {"threads", 0, "N", "worker threads (default: one per core); 0 starts none",
     NUMBER(job.context.n_threads, 0, VMAF_JOB_MAX_THREADS), .heading = "Speed"},
    {"cpumask", 0, "MASK",
     "turn instruction sets off: 32 the Ice Lake additions to AVX-512,\n"
     "16 AVX-512, 8 AVX2, 1 NEON, -1 all",
     set_mask, FIELD(job.context.cpumask)},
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
    fputs("Usage: vmaf -r REFERENCE -d DISTORTED [-d DISTORTED]... [options]\n\n"
          "Scores the quality of videos against their source.\n",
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
