/* Where the time goes. An addition to the libvmaf 3 interface, present in every build.
 *
 * A range is a stretch of one thread's time. It is counted while the profile is on and, in a build
 * with -Denable_nvtx=true, shown by Nsight Systems. Everything here belongs to the process, not to
 * a context, and is thread-safe. */

#ifndef LIBVMAF_TRACE_H
#define LIBVMAF_TRACE_H

#include <stdbool.h>
#include <stdint.h>

#include "api.h"

#ifdef __cplusplus
extern "C" {
#endif

/* What ranges of one name have in common. */
typedef struct VmafActivity VmafActivity;

#define VMAF_MAX_ACTIVITIES 256 /* the library's own included */

/* Finds or makes an activity, which lasts as long as the process: keep it rather than ask again.
 * Slashes in the category form a hierarchy, as in "io/read". Both texts are copied. Gives NULL if
 * either is NULL or over 63 bytes, or if there is no room for another. */
VMAF_API VmafActivity *vmaf_activity(const char *name, const char *category);

/* The members are private. */
typedef struct VmafRange {
    VmafActivity *activity;
    uint64_t start;
} VmafRange;

#define VMAF_NO_FRAME (-1)

/* `frame` is an index or VMAF_NO_FRAME. The range of a NULL activity does nothing. */
VMAF_API VmafRange vmaf_range_begin(VmafActivity *activity, int64_t frame);

/* A thread ends its own ranges, the latest first. */
VMAF_API void vmaf_range_end(VmafRange range);

/* Names the calling thread's row in a timeline. */
VMAF_API void vmaf_trace_name_thread(const char *name);

/* Turns the profile on, from zero, or off, which keeps its counts. The GPU is timed only for
 * contexts whose format is fixed while it is on. */
VMAF_API void vmaf_profile_enable(bool on);

typedef struct VmafProfileEntry {
    const char *name, *category; /* they last as long as the process */
    uint64_t calls;
    /* Summed over threads, without the ranges nested inside. In the categories under "gpu" it is
     * the device's time between two events, summed over streams. */
    double seconds;
} VmafProfileEntry;

/* Describes activity `position`, counting from 0. Past the last: -ENOENT, with no message. */
VMAF_API int vmaf_profile_entry(unsigned position, VmafProfileEntry *entry);

#ifdef __cplusplus
}
#endif

#endif
