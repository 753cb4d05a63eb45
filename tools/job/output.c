#include "job/output.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "libvmaf/output.h"

/* Ways to name "x264/720p.mp4". The first that tells all encodes apart is used. */
typedef enum Naming {
    STEM,        /* 720p */
    FOLDER_STEM, /* x264_720p */
    FILE_NAME,   /* 720p.mp4 */
    NUMBERED,    /* 1_720p */
} Naming;

/* NULL when out of memory. */
static char *make_name(const VmafInput *input, unsigned number, Naming naming)
{
    const char *path = input->source.is_stdin ? "stdin" : input->path;
    const char *file = basename(path), *dot = strrchr(file, '.'), *start = file;
    const int stem =
        (int)(dot && dot > file && naming != FILE_NAME ? (size_t)(dot - file) : strlen(file));
    if (naming == FOLDER_STEM && start > path) {
        for (start--; start > path && start[-1] != '/';)
            start--;
    }
    char *name;
    const int size = naming == NUMBERED ? asprintf(&name, "%u_%.*s", number, stem, file)
                     : start < file
                         ? asprintf(&name, "%.*s_%.*s", (int)(file - start - 1), start, stem, file)
                         : asprintf(&name, "%.*s", stem, file);
    return size < 0 ? NULL : name;
}

static bool name_encodes(VmafOutputs *outputs, const VmafInputs *inputs)
{
    bool distinct = false;
    for (Naming naming = STEM; !distinct; naming++) {
        distinct = true;
        for (unsigned i = 0; i < outputs->n_encodes; i++) {
            free(outputs->names[i]);
            if (!(outputs->names[i] = make_name(&inputs->at[i + 1], i + 1, naming)))
                return false;
            for (unsigned k = 0; k < i; k++)
                distinct &= strcmp(outputs->names[k], outputs->names[i]) != 0;
        }
    }
    return true;
}

/* A NULL `name` leaves the pattern as it is. Returns false when out of memory. */
static bool set_path(char **path, const char *pattern, const char *name)
{
    size_t size;
    FILE *stream = pattern ? open_memstream(path, &size) : NULL;
    if (!stream)
        return !pattern;
    for (const char *field; name && (field = strstr(pattern, VMAF_NAME_FIELD));) {
        fprintf(stream, "%.*s%s", (int)(field - pattern), pattern, name);
        pattern = field + strlen(VMAF_NAME_FIELD);
    }
    fputs(pattern, stream);
    /* Closing allocates too, and glibc reports that failure only by a NULL result. */
    const bool failed = ferror(stream);
    return !fclose(stream) && !failed && *path;
}

int vmaf_outputs_plan(VmafOutputs *outputs, const VmafOutputConfig *log, const char *summary_path,
                      const char *report_path, const VmafInputs *inputs, VmafMessages *messages)
{
    const unsigned count = inputs->count - 1;
    *outputs = (VmafOutputs){log, count, calloc(count, sizeof(char *)),
                             calloc(VMAF_FILE_LOGS + count, sizeof(char *))};
    bool done = outputs->names && outputs->paths && name_encodes(outputs, inputs) &&
                set_path(&outputs->paths[VMAF_FILE_SUMMARY], summary_path, NULL) &&
                set_path(&outputs->paths[VMAF_FILE_REPORT], report_path, NULL);
    for (unsigned i = 0; i < count && done; i++)
        done = set_path(&outputs->paths[VMAF_FILE_LOGS + i], log->path, outputs->names[i]);
    return done ? 0 : vmaf_messages_fail_memory(messages);
}

static FILE *stream_of(const VmafOutputs *outputs, unsigned file)
{
    return file >= VMAF_FILE_LOGS ? outputs->log->stream : NULL;
}

static bool same_file(const struct stat *a, const struct stat *b)
{
    return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

/* Where an output goes: a file, or a name that a folder does not have yet. */
typedef struct Place {
    struct stat status;
    const char *name; /* empty for a file */
} Place;

static bool find_place(const VmafOutputs *outputs, unsigned file, Place *place)
{
    const char *path = outputs->paths[file];
    FILE *stream = stream_of(outputs, file);
    place->name = "";
    if (!path || stream)
        return path && !fstat(fileno(stream), &place->status);
    if (!stat(path, &place->status))
        return true;
    place->name = basename(path);
    char folder[PATH_MAX];
    snprintf(folder, sizeof(folder), "%.*s.", (int)(place->name - path), path);
    return !stat(folder, &place->status);
}

/* The role that the place of an output already has in the job, or NULL if it has none. */
static const char *role_of(const VmafOutputs *outputs, unsigned file, const VmafInputs *inputs,
                           const VmafRecipe *recipe)
{
    Place place, other;
    /* A terminal or a socket can be read and written at once, and /dev/null by everyone. */
    if (!find_place(outputs, file, &place) || S_ISCHR(place.status.st_mode) ||
        S_ISSOCK(place.status.st_mode))
        return NULL;
    for (unsigned i = 0; i < inputs->count; i++) {
        if (vmaf_source_is(&inputs->at[i].source, &place.status))
            return i ? "the distorted input" : "the reference input";
    }
    for (unsigned i = 0; i < recipe->n_models; i++) {
        const char *model = recipe->models[i].path;
        if (model && !stat(model, &other.status) && same_file(&other.status, &place.status))
            return "a model";
    }
    for (unsigned i = 0; i < file; i++) {
        if (find_place(outputs, i, &other) && same_file(&other.status, &place.status) &&
            !strcmp(other.name, place.name))
            return i == VMAF_FILE_SUMMARY  ? "the summary"
                   : i == VMAF_FILE_REPORT ? "the report"
                                           : "another encode's log";
    }
    return NULL;
}

static bool asks_for_heat_maps(const VmafRecipeEntry *entries, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (vmaf_recipe_entry_sets(&entries[i], "cambi", "heatmaps_path") ||
            vmaf_recipe_entry_sets(&entries[i], "cambi_cuda", "heatmaps_path"))
            return true;
    }
    return false;
}

int vmaf_outputs_check(const VmafOutputs *outputs, const VmafInputs *inputs,
                       const VmafRecipe *recipe, VmafMessages *messages)
{
    if (outputs->n_encodes > 1 && (asks_for_heat_maps(recipe->models, recipe->n_models) ||
                                   asks_for_heat_maps(recipe->features, recipe->n_features)))
        return vmaf_messages_fail(messages, -EEXIST,
                                  "heatmaps_path takes one encode at a time, since the maps of %u "
                                  "would overwrite each other",
                                  outputs->n_encodes);
    int err = 0;
    for (unsigned file = 0; file < VMAF_FILE_LOGS + outputs->n_encodes && !err; file++) {
        const char *path = outputs->paths[file], *role = role_of(outputs, file, inputs, recipe);
        if (role)
            return vmaf_messages_fail(messages, -EINVAL, "the output %s is the same file as %s",
                                      path, role);
        if (path && !stream_of(outputs, file))
            err = vmaf_messages_relay(messages, vmaf_check_writable(path));
    }
    return err;
}

/* An open descriptor, such as /dev/stdout, is written in place and replaces nothing. */
static bool would_replace(const char *path)
{
    static const char *const descriptors[] = {"/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/"};
    for (size_t i = 0; i < VMAF_TOOLS_COUNT(descriptors); i++) {
        if (!strncmp(path, descriptors[i], strlen(descriptors[i])))
            return false;
    }
    struct stat status;
    return !stat(path, &status) && S_ISREG(status.st_mode) && status.st_size;
}

int vmaf_outputs_step_aside(VmafOutputs *outputs, VmafMessages *messages)
{
    for (unsigned file = 0; file < VMAF_FILE_LOGS + outputs->n_encodes; file++) {
        char **path = &outputs->paths[file], *beside;
        if (!*path || stream_of(outputs, file) || !would_replace(*path))
            continue;
        if (asprintf(&beside, "%s.partial", *path) < 0)
            return vmaf_messages_fail_memory(messages);
        free(*path);
        *path = beside;
    }
    return 0;
}

static enum VmafOutputFormat choose_format(const VmafOutputConfig *output)
{
    static const char *const extensions[] = {
        [VMAF_OUTPUT_FORMAT_JSON] = ".json",
        [VMAF_OUTPUT_FORMAT_CSV] = ".csv",
        [VMAF_OUTPUT_FORMAT_SUB] = ".sub",
    };
    if (output->format != VMAF_OUTPUT_FORMAT_NONE)
        return output->format;
    const char *dot = strrchr(output->path, '.');
    for (size_t i = 0; dot && i < VMAF_TOOLS_COUNT(extensions); i++) {
        if (extensions[i] && !strcasecmp(dot, extensions[i]))
            return (enum VmafOutputFormat)i;
    }
    return VMAF_OUTPUT_FORMAT_XML;
}

int vmaf_outputs_write_log(const VmafOutputs *outputs, unsigned encode, VmafContext *vmaf,
                           VmafMessages *messages)
{
    const char *path = outputs->paths[VMAF_FILE_LOGS + encode];
    if (!path)
        return 0;
    const enum VmafOutputFormat format = choose_format(outputs->log);
    FILE *stream = outputs->log->stream;
    return vmaf_messages_relay(messages, stream ? vmaf_write_output_stream(vmaf, stream, format)
                                                : vmaf_write_output(vmaf, path, format));
}

void vmaf_outputs_clear(VmafOutputs *outputs)
{
    for (unsigned i = 0; outputs->names && i < outputs->n_encodes; i++)
        free(outputs->names[i]);
    for (unsigned i = 0; outputs->paths && i < VMAF_FILE_LOGS + outputs->n_encodes; i++)
        free(outputs->paths[i]);
    free(outputs->names);
    free(outputs->paths);
    *outputs = (VmafOutputs){0};
}
