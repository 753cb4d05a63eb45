/* Finding and loading the modules, and the demuxers that stand for them. */

#include "media/module.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/auxv.h>
#include <sys/param.h>
#include <unistd.h>

#include "media/av1_framing.h"
#include "media/config.h"
#include "media/demuxer.h"
#include "media/feed.h"

#define QUOTED(text) #text
#define NAME_OF(symbol) QUOTED(symbol)

enum {
    PROBE_SIZE = 256 << 10
};

typedef struct Module {
    const char *name; /* in its file's name, and of its build option */
    const char *symbol;
    bool built;
} Module;

static const Module dav1d_module = {"dav1d", NAME_OF(VMAF_DAV1D_SYMBOL), VMAF_HAVE_DAV1D};
static const Module libav_module = {"libav", NAME_OF(VMAF_LIBAV_SYMBOL), VMAF_HAVE_LIBAV};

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

static const void *load_from(const Module *module, const char *path, VmafMessages *messages)
{
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    const void *exported = handle ? dlsym(handle, module->symbol) : NULL;
    if (!exported)
        vmaf_messages_set_error(messages, "could not be loaded: %s", dlerror());
    return exported;
}

/* With NULL, the message continues a sentence that has named the libraries. */
static const void *load(const Module *module, VmafMessages *messages)
{
    if (!module->built) {
        vmaf_messages_set_error(messages, "this build lacks (-D%s=enabled)", module->name);
        return NULL;
    }
    char folder[PATH_MAX];
    const bool located = find_own_folder(folder);
    for (size_t i = 0; i < VMAF_TOOLS_COUNT(places) && located; i++) {
        char path[2 * PATH_MAX];
        snprintf(path, sizeof(path), "%s/%s/vmaf-%s.so", folder, places[i], module->name);
        if (!access(path, F_OK))
            return load_from(module, path, messages);
    }
    vmaf_messages_set_error(messages, "could not be loaded: vmaf-%s.so is not in %s/%s",
                            module->name, located ? folder : "the program's folder",
                            VMAF_MODULE_INSTALLED);
    return NULL;
}

const VmafLibav *vmaf_module_load_to_convert(const VmafSource *source)
{
    const VmafLibav *libav = load(&libav_module, source->messages);
    if (!libav)
        vmaf_messages_set_error(source->messages, "converting %s needs libswscale, which %s",
                                source->name, source->messages->error);
    return libav;
}

static int av1_probe(VmafSource *source, const VmafReaderConfig *config)
{
    (void)config;
    return vmaf_av1_identify(source) != VMAF_AV1_NONE;
}

static int av1_open(VmafReader *reader, const VmafReaderConfig *config)
{
    const VmafSource *source = reader->source;
    const VmafDecoder *dav1d = load(&dav1d_module, source->messages);
    if (dav1d)
        return vmaf_feed_open(reader, config, dav1d);
    return vmaf_messages_fail(source->messages, -ENOTSUP, "%s is AV1 and needs libdav1d, which %s",
                              source->name, source->messages->error);
}

const VmafDemuxer vmaf_demuxer_av1 = {av1_probe, av1_open, vmaf_feed_read, vmaf_feed_close};

/* Takes whatever is left, except a file that may be raw YUV of another geometry than was given. */
static int libav_probe(VmafSource *source, const VmafReaderConfig *config)
{
    if (config->raw.pix_fmt == VMAF_PIX_FMT_UNKNOWN || vmaf_has_signature(source))
        return 1;
    const VmafLibav *libav = load(&libav_module, source->messages);
    if (!libav)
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
    const VmafLibav *libav = load(&libav_module, source->messages);
    if (libav)
        return vmaf_feed_open(reader, config, &libav->decoder);
    return vmaf_messages_fail(source->messages, -ENOTSUP,
                              "%s is not Y4M; if it is raw YUV, give its --width, --height, "
                              "--pixel_format and --bitdepth. Other formats need libavformat and "
                              "libavcodec, which %s",
                              source->name, source->messages->error);
}

const VmafDemuxer vmaf_demuxer_libav = {libav_probe, libav_open, vmaf_feed_read, vmaf_feed_close};
