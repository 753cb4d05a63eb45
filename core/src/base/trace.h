/* The library's own ranges. Each ends with vmaf_range_end(); doc/profiling.md lists them. */

#ifndef VMAF_BASE_TRACE_H
#define VMAF_BASE_TRACE_H

#include <pthread.h>

#include "libvmaf/trace.h"

typedef enum VmafStage {
    VMAF_STAGE_SET_UP,
    VMAF_STAGE_WAIT_PICTURE,
    VMAF_STAGE_WAIT_SLOT,
    VMAF_STAGE_WAIT_COPY,
    VMAF_STAGE_UPLOAD,
    VMAF_STAGE_DOWNLOAD,
    VMAF_STAGE_DRAIN,
    VMAF_STAGE_COLLECT,
    VMAF_STAGE_PREDICT,
    VMAF_STAGE_WRITE,
    VMAF_STAGE_FETCH, /* only through vmaf_trace_fetch() */
    VMAF_STAGES,
} VmafStage;

VmafRange vmaf_trace_stage(VmafStage stage, int64_t frame);

/* pthread_cond_wait(), as a range of its own. */
void vmaf_trace_wait(VmafStage stage, int64_t frame, pthread_cond_t *condition,
                     pthread_mutex_t *lock);

/* The two kinds of range that users capture by name, and so are outside the library's domain: an
 * extractor's, and "fetch idx <picture> <counter>". */
VmafActivity *vmaf_trace_extractor(const char *name, const char *category);
VmafRange vmaf_trace_fetch(unsigned picture);

struct CUstream_st;
void vmaf_trace_name_stream(struct CUstream_st *stream, const char *name);

bool vmaf_profile_is_on(void);

/* Counts a call that was timed elsewhere. Accepts NULL. */
void vmaf_profile_add(VmafActivity *activity, uint64_t nanoseconds);

#endif
