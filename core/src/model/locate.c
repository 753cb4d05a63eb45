#include "model/locate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/log.h"
#include "libvmaf/catalog.h"
#include "model/model_folders.h"

const VmafNamedModel *vmaf_named_model(const char *name)
{
    for (const VmafNamedModel *model = vmaf_named_models; model->name; model++) {
        if (!strcmp(model->name, name))
            return model;
    }
    return NULL;
}

/* Looks in the folder that is the first `length` bytes of `root` followed by `below`. */
static bool find_in_folder(const VmafNamedModel *model, const char *root, size_t length,
                           const char *below, char path[PATH_MAX])
{
    const char *slash = strrchr(model->path, '/');
    const char *files[] = {model->path, slash ? slash + 1 : NULL};

    for (size_t i = 0; length && i < VMAF_COUNT(files) && files[i]; i++) {
        struct stat status;
        if (snprintf(path, PATH_MAX, "%.*s%s/%s", (int)length, root, below, files[i]) < PATH_MAX &&
            !stat(path, &status) && S_ISREG(status.st_mode))
            return true;
    }
    return false;
}

static bool find_in_list(const VmafNamedModel *model, const char *folders, char path[PATH_MAX])
{
    while (folders && *folders) {
        const size_t length = strcspn(folders, ":");
        if (find_in_folder(model, folders, length, "", path))
            return true;
        folders += length + (folders[length] == ':');
    }
    return false;
}

static bool find_in_user_data(const VmafNamedModel *model, char path[PATH_MAX])
{
    const char *data = getenv("XDG_DATA_HOME");
    if (data && *data)
        return find_in_folder(model, data, strlen(data), "/vmaf/model", path);

    const char *home = getenv("HOME");
    return home && find_in_folder(model, home, strlen(home), "/.local/share/vmaf/model", path);
}

bool vmaf_model_locate(const VmafNamedModel *model, char path[PATH_MAX])
{
    return find_in_list(model, getenv("VMAF_MODEL_PATH"), path) || find_in_user_data(model, path) ||
           find_in_list(model, VMAF_SYSTEM_MODEL_PATH, path);
}

int vmaf_model_info(unsigned position, VmafModelInfo *info)
{
    if (!info)
        return vmaf_fail_null();

    const VmafNamedModel *model = vmaf_named_models;
    for (unsigned i = 0; i < position && model->name; i++)
        model++;
    if (!model->name)
        return vmaf_fail(-ENOENT, "there is no model at position %u", position);

    char path[PATH_MAX];
    *info = (VmafModelInfo){
        .name = model->name,
        .help = model->help,
        .collection = strstr(model->name, "_b_") != NULL,
        .embedded = model->size > 0,
        .available = model->size > 0 || vmaf_model_locate(model, path),
    };
    return 0;
}
