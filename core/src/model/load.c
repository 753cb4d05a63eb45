/* The public loaders: from a name or a path to models. */

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/c_locale.h"
#include "base/log.h"
#include "libvmaf/catalog.h"
#include "model/locate.h"
#include "model/parse.h"

#define MAX_MEGABYTES 16
#define MAX_SIZE ((size_t)MAX_MEGABYTES << 20)
#define FIRST_READ_SIZE ((size_t)32 << 10) /* holds any official single model */

typedef enum Kind {
    SINGLE,
    COLLECTION,
    EITHER,
} Kind;

typedef struct Load {
    VmafModelConfig cfg;
    Kind kind;
    VmafModel *model;
    VmafModelCollection *collection;
} Load;

/* Does not ask for the size, which a pipe lacks. The caller frees *text either way. */
static int read_stream(FILE *stream, char **text, size_t *size)
{
    for (size_t capacity = FIRST_READ_SIZE; *size <= MAX_SIZE;
         capacity = VMAF_MIN(2 * capacity, MAX_SIZE + 1)) {
        char *grown = realloc(*text, capacity);
        if (!grown)
            return vmaf_fail_memory();
        *text = grown;
        *size += fread(grown + *size, 1, capacity - *size, stream);
        if (*size < capacity)
            return ferror(stream) ? vmaf_fail(-EINVAL, "%s", strerror(errno)) : 0;
    }
    return vmaf_fail(-EINVAL, "larger than the limit of %d MB", MAX_MEGABYTES);
}

static int load_text(Load *load, const char *text, size_t size)
{
    const locale_t locale = vmaf_c_locale_enter();
    const int err = vmaf_model_parse(&load->model, &load->collection, &load->cfg, text, size);
    vmaf_c_locale_leave(locale);
    if (err)
        return err;

    if (load->kind == SINGLE && load->collection)
        return vmaf_fail(-EINVAL, "a bootstrap collection, where a single model is needed");
    if (load->kind == COLLECTION && !load->collection)
        return vmaf_fail(-EINVAL, "a single model, where a bootstrap collection is needed");
    return 0;
}

static int blame(const char *source, int err)
{
    return err ? vmaf_fail(err, "model %s: %s", source, vmaf_last_error()) : 0;
}

static int load_file(Load *load, const char *path)
{
    FILE *stream = fopen(path, "rbe");
    const int cause = errno;
    if (!stream)
        return vmaf_fail(vmaf_open_error(cause), "cannot open model %s: %s", path, strerror(cause));

    char *text = NULL;
    size_t size = 0;
    int err = read_stream(stream, &text, &size);
    fclose(stream);
    if (!err)
        err = load_text(load, text, size);
    free(text);
    return blame(path, err);
}

static int load_named(Load *load, const char *name)
{
    const VmafNamedModel *named = vmaf_named_model(name);
    if (!named)
        return vmaf_fail(-EINVAL, "unknown model \"%s\"; `vmaf --list-models` gives the names",
                         name);
    if (named->size)
        return blame(name, load_text(load, named->json, named->size));

    char path[PATH_MAX];
    if (!vmaf_model_locate(named, path))
        return vmaf_fail(-EINVAL,
                         "model %s is not installed: set VMAF_MODEL_PATH to a folder that has "
                         "%s.json from github.com/Netflix/vmaf or, with the Python package, run "
                         "`python -m vmaf models --download`",
                         name, name);
    return load_file(load, path);
}

/* `collection` is used unless `kind` is SINGLE, and `path` when `version` is NULL. */
static int load_model(Kind kind, VmafModel **model, VmafModelCollection **collection,
                      const VmafModelConfig *cfg, const char *version, const char *path)
{
    Load load = {
        .cfg = {.name = cfg && cfg->name ? cfg->name : "vmaf", .flags = cfg ? cfg->flags : 0},
        .kind = kind,
    };
    int err;
    if (!model || (!collection && kind != SINGLE) || (!version && !path))
        err = vmaf_fail_null();
    else
        err = version ? load_named(&load, version) : load_file(&load, path);

    if (err) {
        vmaf_model_destroy(load.model);
        vmaf_model_collection_destroy(load.collection);
    }
    if (model)
        *model = err ? NULL : load.model;
    if (collection)
        *collection = err ? NULL : load.collection;
    return vmaf_log_result(NULL, err);
}

int vmaf_model_load(VmafModel **model, VmafModelConfig *cfg, const char *version)
{
    return load_model(SINGLE, model, NULL, cfg, version, NULL);
}

int vmaf_model_load_from_path(VmafModel **model, VmafModelConfig *cfg, const char *path)
{
    return load_model(SINGLE, model, NULL, cfg, NULL, path);
}

int vmaf_model_collection_load(VmafModel **model, VmafModelCollection **model_collection,
                               VmafModelConfig *cfg, const char *version)
{
    return load_model(COLLECTION, model, model_collection, cfg, version, NULL);
}

int vmaf_model_collection_load_from_path(VmafModel **model, VmafModelCollection **model_collection,
                                         VmafModelConfig *cfg, const char *path)
{
    return load_model(COLLECTION, model, model_collection, cfg, NULL, path);
}

int vmaf_model_load_any(VmafModel **model, VmafModelCollection **model_collection,
                        VmafModelConfig *cfg, const char *version, const char *path)
{
    return load_model(EITHER, model, model_collection, cfg, version, path);
}
