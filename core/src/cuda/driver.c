#include "cuda/driver.h"

#include <dlfcn.h>
#include <pthread.h>
#include <string.h>

#include "base/log.h"

#define TEXT(name) #name
#define SYMBOL(name) {TEXT(name), offsetof(VmafCudaDriver, name)},

VmafCudaDriver vmaf_cu;
static char load_failure[VMAF_MESSAGE_SIZE / 2];

/* The driver is never unloaded: it has threads of its own. */
static void load(void)
{
    static const struct {
        const char *name;
        size_t offset;
    } symbols[] = {VMAF_CUDA_FUNCTIONS(SYMBOL)};

    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        snprintf(load_failure, sizeof(load_failure), "no NVIDIA driver was found (%s)", dlerror());
    for (unsigned i = 0; i < VMAF_COUNT(symbols) && !load_failure[0]; i++) {
        void *function = dlsym(library, symbols[i].name);
        memcpy((char *)&vmaf_cu + symbols[i].offset, &function, sizeof(function));
        if (!function)
            snprintf(load_failure, sizeof(load_failure),
                     "the NVIDIA driver is too old: it lacks %s", symbols[i].name);
    }
}

int vmaf_cuda_load_driver(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (load_failure[0])
        return vmaf_fail(-EINVAL, "%s", load_failure);
    return VMAF_CU(cuInit, 0) ? -EINVAL : 0;
}

int vmaf_cuda_check(CUresult result, const char *call)
{
    if (result == CUDA_SUCCESS)
        return 0;
    const char *text = NULL;
    vmaf_cu.cuGetErrorString(result, &text);
    return vmaf_fail(result == CUDA_ERROR_OUT_OF_MEMORY ? -ENOMEM : -EIO, "CUDA error %d in %s: %s",
                     (int)result, call, text ? text : "unknown error");
}
