#include "job/backend.h"

#include <stdio.h>
#include <string.h>

/* How the library's cause starts on a machine that has nothing to do with CUDA. */
static const char no_driver[] = "no NVIDIA driver";

size_t vmaf_backend_base_length(const char *name)
{
    const char *last = strrchr(name, '_');
    return last && !strcmp(last, "_cuda") ? (size_t)(last - name) : strlen(name);
}

int vmaf_backend_choose(VmafBackend *backend, const VmafBackendConfig *config,
                        const VmafRecipe *recipe, uint64_t gpumask, VmafMessages *messages)
{
    VmafBackendChoice choice = config->choice;
    if (choice == VMAF_BACKEND_DEFAULT && config->device)
        choice = VMAF_BACKEND_AUTO;
    if (gpumask || (choice == VMAF_BACKEND_DEFAULT && !vmaf_has_cuda()))
        choice = VMAF_BACKEND_CPU;
    for (unsigned i = 0; i < recipe->n_features; i++) {
        const char *name = recipe->features[i].name;
        if (!name[vmaf_backend_base_length(name)])
            continue;
        if (config->choice == VMAF_BACKEND_CPU)
            return vmaf_messages_fail(messages, -EINVAL,
                                      "%s needs the CUDA backend, which is turned off", name);
        choice = VMAF_BACKEND_CUDA;
    }
    *backend = (VmafBackend){.choice = choice, .has_gpu = choice != VMAF_BACKEND_CPU};
    return 0;
}

bool vmaf_backend_fall_back(VmafBackend *backend, VmafMessages *messages)
{
    if (backend->choice == VMAF_BACKEND_CUDA) {
        vmaf_messages_set_error(messages, "the CUDA backend cannot be used: %s", messages->error);
        return false;
    }
    backend->has_gpu = false;
    memcpy(backend->fallback, messages->error, sizeof(backend->fallback));
    if (backend->choice == VMAF_BACKEND_AUTO ||
        strncmp(backend->fallback, no_driver, strlen(no_driver)) != 0)
        vmaf_messages_warn(messages, "falling back to the CPU: %s", backend->fallback);
    return true;
}

static void append(VmafBackend *backend, const char *before, const char *text)
{
    const size_t used = strlen(backend->summary);
    snprintf(backend->summary + used, sizeof(backend->summary) - used, "%s%s", before, text);
}

/* Appends a list such as "cuda (NVIDIA H100): adm_cuda, vif_cuda". */
static void list_passes(VmafBackend *backend, VmafContext *vmaf, bool on_gpu)
{
    bool first = true;
    VmafPassInfo pass;
    for (unsigned i = 0; !vmaf_pass_info(vmaf, i, &pass); i++) {
        if (pass.on_gpu != on_gpu)
            continue;
        if (first) {
            append(backend, backend->summary[0] ? "; " : "", on_gpu ? "cuda" : "cpu");
            append(backend, " (", pass.processor);
        }
        append(backend, first ? "): " : ", ", pass.name);
        first = false;
    }
}

void vmaf_backend_summarise(VmafBackend *backend, VmafContext *vmaf)
{
    backend->summary[0] = '\0';
    list_passes(backend, vmaf, true);
    backend->uses_gpu = backend->summary[0];
    list_passes(backend, vmaf, false);
    if (!backend->summary[0])
        append(backend, "", "none, since nothing is measured");
}
