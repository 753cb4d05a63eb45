/* Finding and loading the module, and the demuxer that stands for it. */

#include "media/module.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/param.h>
#include <unistd.h>

#include "media/config.h"
#include "media/demuxer.h"
#include "media/feed.h"

#define QUOTED(text) #text
#define NAME_OF(symbol) QUOTED(symbol)

enum {
    PROBE_SIZE = 256 << 10
};

/* From the folder of the program or extension that holds this code: in a wheel, in the build tree,
 * and after installation. No working directory or search path is consulted. */
static const char *const places[] = {".", "media", VMAF_MODULE_INSTALLED};

/* Returns false if the folder cannot be told. */
static bool find_own_folder(char folder[PATH_MAX])
{
    Dl_info own, program;
    if (!dladdr((const void *)places, &own))
        return false;
    /* For the program, the loader only knows the name by which it was started. */
    const bool in_program =
        dladdr((const void *)getauxval(AT_PHDR), &program) && program.dli_fbase == own.dli_fbase;
    if (!realpath(in_program ? "/proc/self/exe" : own.dli_fname, folder))
        return false;
    *strrchr(folder, '/') = '\0';
    return true;
}

static int load_from(const VmafLibav **libav, const char *path, VmafMessages *messages)
{
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    *libav = handle ? dlsym(handle, NAME_OF(VMAF_LIBAV_SYMBOL)) : NULL;
    if (*libav)
        return 0;
    return vmaf_messages_fail(messages, -ENOTSUP, "could not be loaded: %s", dlerror());
}

/* The message continues a sentence that has named the libraries. */
static int load(const VmafLibav **libav, VmafMessages *messages)
{
    if (!VMAF_HAVE_LIBAV)
        return vmaf_messages_fail(messages, -ENOTSUP, "this build lacks (-Dlibav=enabled)");
    char folder[PATH_MAX];
    if (!find_own_folder(folder))
        return vmaf_messages_fail(messages, -ENOTSUP,
                                  "could not be loaded: the place of %s is "
                                  "unknown",
                                  VMAF_MODULE_FILE);
    for (size_t i = 0; i < VMAF_TOOLS_COUNT(places); i++) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof(path), "%s/%s/%s", folder, places[i], VMAF_MODULE_FILE);
        if (!access(path, F_OK))
            return load_from(libav, path, messages);
    }
    return vmaf_messages_fail(messages, -ENOTSUP, "could not be loaded: %s is not in %s/%s",
                              VMAF_MODULE_FILE, folder, VMAF_MODULE_INSTALLED);
}

int vmaf_module_load_to_convert(const VmafLibav **libav, const VmafSource *source)
{
    const int err = load(libav, source->messages);
    if (err)
        vmaf_messages_set_error(source->messages, "converting %s needs libswscale, which %s",
                                source->name, source->messages->error);
    return err;
}

/* Takes whatever is left, except a file that may be raw YUV of another geometry than was given. */
static int libav_probe(VmafSource *source, const VmafReaderConfig *config)
{
    if (config->raw.pix_fmt == VMAF_PIX_FMT_UNKNOWN || vmaf_has_signature(source))
        return 1;
    const VmafLibav *libav;
    if (load(&libav, source->messages))
        return 0;
    const size_t size = MIN(vmaf_source_remaining(source), PROBE_SIZE);
    const uint8_t *start;
    const int err = vmaf_source_peek(source, size, &start);
    return err ? err : libav->recognises(start, size);
}

static int libav_open(VmafReader *reader, const VmafReaderConfig *config)
{
    VmafSource *source = reader->source;
    const uint8_t *first;
    if (vmaf_source_peek(source, 1, &first))
        return vmaf_messages_fail(source->messages, -EINVAL, "%s is empty", source->name);
    const VmafLibav *libav;
    const int err = load(&libav, source->messages);
    if (!err)
        return vmaf_feed_open(reader, config, &libav->decoder);
    return vmaf_messages_fail(source->messages, err,
                              "%s is not Y4M; if it is raw YUV, give its --width, --height, "
                              "--pixel_format and --bitdepth. Other formats need libavformat and "
                              "libavcodec, which %s",
                              source->name, source->messages->error);
}

const VmafDemuxer vmaf_demuxer_libav = {libav_probe, libav_open, vmaf_feed_read, vmaf_feed_close};
