/* The syntax is that of getopt_long(), which cannot rank prefixes or name the nearest flag. */

#include "vmaf/arguments.h"

#include <stdlib.h>
#include <string.h>

#include "job/nearest.h"
#include "libvmaf/output.h"

/* libvmaf takes -c with a value and does nothing with it. */
static const Flag ignored = {.letter = 'c', .value = "ANY"};

typedef struct Parser {
    char **args; /* the words still to be parsed */
    Settings *settings;
    VmafMessages *messages;
} Parser;

static int fail_unknown(const char *kind, const char *word, VmafMessages *messages)
{
    const char *bare = word + strspn(word, "-");
    VmafNearest nearest = {bare, strcspn(bare, "=")};
    for (const Flag *flag = flags; flag->name; flag++)
        vmaf_nearest_offer(&nearest, flag->name);
    const char *likely = vmaf_nearest_likely(&nearest);
    if (likely)
        return vmaf_messages_fail(messages, -EINVAL, "%s \"%s\"; did you mean --%s?", kind, word,
                                  likely);
    if (bare != word)
        return vmaf_messages_fail(messages, -EINVAL,
                                  "%s \"%s\"; the nearest is --%s, and --help lists them all", kind,
                                  word, nearest.name);
    return vmaf_messages_fail(messages, -EINVAL,
                              "%s \"%s\"; inputs follow -r and -d, and --help lists the flags",
                              kind, word);
}

/* `value` is what was attached to the flag, or NULL. */
static int apply(Parser *parser, const Flag *flag, const char *word, const char *value)
{
    if (flag->value && !value && !*parser->args)
        return vmaf_messages_fail(parser->messages, -EINVAL, "%s needs a value; see --help", word);
    if (flag->value && !value)
        value = *parser->args++;
    if (!flag->value && value)
        return vmaf_messages_fail(parser->messages, -EINVAL, "--%s takes no value", flag->name);
    return flag->handler ? flag->handler(flag, value, parser->settings, parser->messages) : 0;
}

/* The first flag from `flag` on that starts with `prefix`, among the added ones or the others. */
static const Flag *next_match(const Flag *flag, const char *prefix, size_t length, bool added)
{
    for (; flag->name; flag++) {
        if (flag->added == added && !strncmp(flag->name, prefix, length))
            return flag;
    }
    return NULL;
}

static int parse_long(Parser *parser, const char *word)
{
    const char *name = word + 2;
    const size_t length = strcspn(name, "=");
    const char *value = name[length] ? name + length + 1 : NULL;
    for (const Flag *flag = flags; flag->name; flag++) {
        if (strlen(flag->name) == length && !strncmp(flag->name, name, length))
            return apply(parser, flag, word, value);
    }
    const Flag *flag = next_match(flags, name, length, false);
    if (!flag)
        flag = next_match(flags, name, length, true);
    if (!flag || !length)
        return fail_unknown("unknown flag", word, parser->messages);
    const Flag *rival = next_match(flag + 1, name, length, flag->added);
    if (rival)
        return vmaf_messages_fail(parser->messages, -EINVAL,
                                  "\"%s\" is ambiguous; it could be --%s or --%s", word, flag->name,
                                  rival->name);
    return apply(parser, flag, word, value);
}

static const Flag *find_letter(char letter)
{
    for (const Flag *flag = flags; flag->name; flag++) {
        if (flag->letter == letter)
            return flag;
    }
    return letter == ignored.letter ? &ignored : NULL;
}

static int parse_letters(Parser *parser, const char *word)
{
    int err = 0;
    for (const char *c = word + 1; *c && !err && parser->settings->command == COMMAND_SCORE; c++) {
        const Flag *flag = find_letter(*c);
        if (!flag)
            return fail_unknown("unknown flag", word, parser->messages);
        if (flag->value)
            return apply(parser, flag, word, c[1] ? c + 1 : NULL);
        err = apply(parser, flag, word, NULL);
    }
    return err;
}

static int check_complete(const VmafJobConfig *job, VmafMessages *messages)
{
    if (!job->inputs.reference)
        return vmaf_messages_fail(messages, -EINVAL, "-r/--reference is required; see --help");
    if (!job->inputs.n_distorted)
        return vmaf_messages_fail(messages, -EINVAL, "-d/--distorted is required; see --help");

    const VmafPictureFormat *raw = &job->reading.raw;
    const bool any = raw->w || raw->h || raw->pix_fmt || raw->bpc;
    if (any && !(raw->w && raw->h && raw->pix_fmt && raw->bpc))
        return vmaf_messages_fail(messages, -EINVAL, "raw input also needs%s%s%s%s",
                                  raw->w ? "" : " --width", raw->h ? "" : " --height",
                                  raw->pix_fmt ? "" : " --pixel_format",
                                  raw->bpc ? "" : " --bitdepth");
    return 0;
}

static int check_together(const VmafJobConfig *job, VmafMessages *messages)
{
    if (job->inputs.n_distorted > 1 && job->output.path &&
        !strstr(job->output.path, VMAF_NAME_FIELD))
        return vmaf_messages_fail(messages, -EINVAL,
                                  "each of the %u encodes needs a log of its own: put {name} in "
                                  "-o, as in -o '{name}.json', or use --summary",
                                  job->inputs.n_distorted);
    if (job->frames.sample > 1 && job->context.n_subsample > 1)
        return vmaf_messages_fail(messages, -EINVAL, "give --sample or --subsample, not both");
    return 0;
}

static bool is_dash(const char *path)
{
    return path && !strcmp(path, "-");
}

static void direct_dashes(Settings *settings)
{
    VmafJobConfig *job = &settings->job;
    if (is_dash(job->output.path)) {
        job->output.path = "standard output";
        job->output.stream = stdout;
    }
    const char **paths[] = {&job->summary_path, &job->report_path};
    for (size_t i = 0; i < VMAF_TOOLS_COUNT(paths); i++) {
        if (is_dash(*paths[i]))
            *paths[i] = "/dev/stdout";
        settings->stdout_taken |= *paths[i] && !strcmp(*paths[i], "/dev/stdout");
    }
}

int parse_arguments(char **args, Settings *settings, VmafMessages *messages)
{
    *settings = (Settings){
        .job = {.precision = VMAF_PRECISION_DEFAULT, .context.n_threads = VMAF_JOB_AUTO_THREADS},
    };
    Parser parser = {args, settings, messages};
    bool flags_ended = false;
    while (*parser.args) {
        const char *word = *parser.args++;
        int err = 0;
        if (flags_ended || word[0] != '-' || !word[1])
            err = fail_unknown("stray word", word, messages);
        else if (!strcmp(word, "--"))
            flags_ended = true;
        else
            err = word[1] == '-' ? parse_long(&parser, word) : parse_letters(&parser, word);
        if (err || settings->command != COMMAND_SCORE)
            return err;
    }
    direct_dashes(settings);
    const int err = check_complete(&settings->job, messages);
    return err ? err : check_together(&settings->job, messages);
}

void clear_settings(Settings *settings)
{
    vmaf_recipe_clear(&settings->job.recipe);
    free(settings->job.inputs.distorted);
}
