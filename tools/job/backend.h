/* Where a job is asked to run, and where it does. */

#ifndef VMAF_JOB_BACKEND_H
#define VMAF_JOB_BACKEND_H

#include "job/recipe.h"
#include "libvmaf/backend.h"

typedef enum VmafBackendChoice {
    VMAF_BACKEND_DEFAULT, /* as auto, but the lack of CUDA or of a driver is not worth a warning */
    VMAF_BACKEND_AUTO,    /* the GPU, or the CPU with a warning */
    VMAF_BACKEND_CPU,
    VMAF_BACKEND_CUDA, /* the GPU, or an error */
} VmafBackendChoice;

typedef struct VmafBackendConfig {
    VmafBackendChoice choice;
    unsigned device;
} VmafBackendConfig;

typedef struct VmafBackend {
    VmafBackendChoice choice;      /* after the recipe and the mask have had their say */
    bool has_gpu;                  /* the context has one, or is about to ask for one */
    bool uses_gpu;                 /* an extractor runs on it; set when the run starts */
    char fallback[VMAF_LINE_SIZE]; /* why the GPU was given up; empty if it was not */
    char summary[VMAF_LINE_SIZE];  /* what runs where, in a line; set when the run starts */
} VmafBackend;

/* Decides whether to ask for a GPU. A recipe that names a twin needs one. */
int vmaf_backend_choose(VmafBackend *backend, const VmafBackendConfig *config,
                        const VmafRecipe *recipe, uint64_t gpumask, VmafMessages *messages);

/* Gives the GPU up because of the error in `messages`. Returns false if the choice forbids it. */
bool vmaf_backend_fall_back(VmafBackend *backend, VmafMessages *messages);

/* Sets the summary from a context whose format is fixed. */
void vmaf_backend_summarise(VmafBackend *backend, VmafContext *vmaf);

/* The length of an extractor's name without the suffix that names its twin. */
size_t vmaf_backend_base_length(const char *name);

#endif
