/* Where the work runs. An addition to the libvmaf 3 interface, present in every build. */

#ifndef LIBVMAF_BACKEND_H
#define LIBVMAF_BACKEND_H

#include <stdbool.h>

#include "libvmaf.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Whether the library was built with CUDA; the machine may still have no driver. */
VMAF_API bool vmaf_has_cuda(void);

/* Moves the context's extractors to the primary CUDA context of GPU `device`. Call it before the
 * first picture and before making a pool, whose pictures are then page-locked. Scores do not
 * change. Without CUDA, a driver or that GPU it gives -EINVAL, and the context stays usable on the
 * CPU. */
VMAF_API int vmaf_use_cuda(VmafContext *vmaf, unsigned device);

/* One run of an extractor over each frame; requests such as VMAF's and VMAF NEG's share one. */
typedef struct VmafPassInfo {
    const char *name; /* such as "vif" or "vif_cuda"; static */
    bool on_gpu;
    const char *processor; /* the GPU's name or the instruction set; lives as long as the context */
} VmafPassInfo;

/* Describes pass `position`, counting from 0. Passes exist once the format is fixed. Past the last:
 * -ENOENT, with no message. */
VMAF_API int vmaf_pass_info(VmafContext *vmaf, unsigned position, VmafPassInfo *info);

#ifdef __cplusplus
}
#endif

#endif
