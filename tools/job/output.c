#include "job/output.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "libvmaf/output.h"

static const char cannot_open[] = "could not open file";

/* Replaces the last part of `path` by `name`. */
static void move_beside(char path[PATH_MAX], const char *name)
{
    const char *slash = strrchr(path, '/');
    const size_t kept = slash && name[0] != '/' ? slash + 1 - path : 0;
    snprintf(path + kept, PATH_MAX - kept, "%s", name);
}

/* Creates a file where the log will be, since permissions say nothing of /proc or network shares.
 * The caller's stat() has ruled out a loop of links. */
static int check_folder(const char *path, VmafMessages *messages)
{
    char trial[PATH_MAX], link[PATH_MAX];
    snprintf(trial, sizeof(trial), "%s", path);
    for (ssize_t length; (length = readlink(trial, link, sizeof(link) - 1)) > 0;) {
        link[length] = '\0';
        move_beside(trial, link);
    }
    move_beside(trial, ".vmaf-XXXXXX");
    const int fd = mkstemp(trial);
    if (fd < 0)
        return vmaf_messages_fail_errno(messages, cannot_open, path);
    unlink(trial);
    close(fd);
    return 0;
}

/* The role in the job of the file that `status` describes, or NULL if it has none. */
static const char *role_of(const struct stat *status, const VmafInputs *inputs,
                           const VmafRecipe *recipe)
{
    for (int i = 0; i < VMAF_INPUT_COUNT; i++) {
        if (vmaf_source_is(&inputs->at[i].source, status))
            return i == VMAF_INPUT_REF ? "the reference input" : "the distorted input";
    }
    for (unsigned i = 0; i < recipe->n_models; i++) {
        struct stat model;
        if (recipe->models[i].path && !stat(recipe->models[i].path, &model) &&
            model.st_dev == status->st_dev && model.st_ino == status->st_ino)
            return "a model";
    }
    return NULL;
}

int vmaf_output_check(const VmafOutputConfig *output, const VmafInputs *inputs,
                      const VmafRecipe *recipe, VmafMessages *messages)
{
    const char *path = output->path;
    if (!path)
        return 0;
    struct stat status;
    if (output->stream ? fstat(fileno(output->stream), &status) : stat(path, &status))
        return errno == ENOENT ? check_folder(path, messages)
                               : vmaf_messages_fail_errno(messages, cannot_open, path);

    /* A terminal or a socket can be read and written at once. */
    const bool duplex = S_ISCHR(status.st_mode) || S_ISSOCK(status.st_mode);
    const char *role = duplex ? NULL : role_of(&status, inputs, recipe);
    if (role)
        return vmaf_messages_fail(messages, -EINVAL, "the output %s is the same file as %s", path,
                                  role);
    if (output->stream)
        return 0;
    if (S_ISDIR(status.st_mode))
        return vmaf_messages_fail(messages, -EISDIR, "%s: %s: %s", cannot_open, path,
                                  strerror(EISDIR));
    if (access(path, W_OK))
        return vmaf_messages_fail_errno(messages, cannot_open, path);
    /* A regular file is replaced by a new one in its folder. */
    return !lstat(path, &status) && S_ISREG(status.st_mode) ? check_folder(path, messages) : 0;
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

int vmaf_output_write(const VmafOutputConfig *output, VmafContext *vmaf, VmafMessages *messages)
{
    if (!output->path)
        return 0;
    const enum VmafOutputFormat format = choose_format(output);
    const int err = output->stream ? vmaf_write_output_stream(vmaf, output->stream, format)
                                   : vmaf_write_output(vmaf, output->path, format);
    return vmaf_messages_relay(messages, err);
}
