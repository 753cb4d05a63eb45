/* The table of activities, and the ranges that feed both the profile and NVTX. */

#include "base/trace.h"

#include <stdatomic.h>
#include <string.h>
#include <time.h>

#include "base/log.h"
#include "base/trace_nvtx.h"

/* A constant false without NVTX, so that no call to it is compiled. */
#define NVTX_IS_ON (VMAF_HAVE_NVTX && annotating)

enum {
    TEXT_SIZE = 64
};

struct VmafActivity {
    char name[TEXT_SIZE], category[TEXT_SIZE];
    bool detail;
    unsigned number;
    atomic_ullong calls, nanoseconds;
};

static VmafActivity activities[VMAF_MAX_ACTIVITIES]; /* the stages come first */
static atomic_uint n_activities;
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;
static bool annotating;
static atomic_bool profiling;

/* What the thread's finished ranges have been charged, in nanoseconds. */
static _Thread_local uint64_t charged;

static VmafActivity *add(const char *name, const char *category, bool detail)
{
    if (n_activities == VMAF_MAX_ACTIVITIES || strlen(name) >= TEXT_SIZE ||
        strlen(category) >= TEXT_SIZE)
        return NULL;
    VmafActivity *activity = &activities[n_activities];
    memcpy(activity->name, name, strlen(name) + 1);
    memcpy(activity->category, category, strlen(category) + 1);
    activity->detail = detail;
    activity->number = n_activities;
    if (NVTX_IS_ON)
        vmaf_nvtx_define(activity->number, activity->name, activity->category, detail);
    n_activities++;
    return activity;
}

static void add_stages(void)
{
    static const struct {
        const char *name, *category;
    } stages[VMAF_STAGES] = {
        [VMAF_STAGE_SET_UP] = {"set up", "engine"},
        [VMAF_STAGE_WAIT_PICTURE] = {"wait for picture", "wait"},
        [VMAF_STAGE_WAIT_SLOT] = {"wait for slot", "wait"},
        [VMAF_STAGE_WAIT_COPY] = {"wait for copy", "wait"},
        [VMAF_STAGE_UPLOAD] = {"upload", "copy"},
        [VMAF_STAGE_DOWNLOAD] = {"download", "copy"},
        [VMAF_STAGE_DRAIN] = {"drain", "wait/cuda"},
        [VMAF_STAGE_COLLECT] = {"collect", "score"},
        [VMAF_STAGE_PREDICT] = {"predict", "score"},
        [VMAF_STAGE_WRITE] = {"write", "io/write"},
        [VMAF_STAGE_FETCH] = {"fetch", "pool"},
    };
    annotating = VMAF_HAVE_NVTX && vmaf_nvtx_open();
    for (unsigned i = 0; i < VMAF_STAGES; i++)
        add(stages[i].name, stages[i].category, i != VMAF_STAGE_FETCH);
}

static void set_up(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, add_stages);
}

static VmafActivity *find_or_add(const char *name, const char *category, bool detail)
{
    set_up();
    pthread_mutex_lock(&adding);
    VmafActivity *found = NULL;
    for (VmafActivity *a = activities; a < activities + n_activities && !found; a++) {
        if (a->detail == detail && !strcmp(a->name, name) && !strcmp(a->category, category))
            found = a;
    }
    if (!found)
        found = add(name, category, detail);
    pthread_mutex_unlock(&adding);
    return found;
}

VmafActivity *vmaf_activity(const char *name, const char *category)
{
    return name && category ? find_or_add(name, category, true) : NULL;
}

VmafActivity *vmaf_trace_extractor(const char *name, const char *category)
{
    return find_or_add(name, category, false);
}

/* A clock that is put back by each range as it ends, so that the ranges around that one leave its
 * time out. */
static uint64_t uncharged_time(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec - charged;
}

/* A start of 0 means that the range is not timed. */
static VmafRange start_timer(VmafActivity *activity)
{
    return (VmafRange){activity, vmaf_profile_is_on() ? uncharged_time() : 0};
}

VmafRange vmaf_range_begin(VmafActivity *activity, int64_t frame)
{
    if (!activity)
        return (VmafRange){0};
    if (NVTX_IS_ON)
        vmaf_nvtx_push(activity->number, frame);
    return start_timer(activity);
}

void vmaf_range_end(VmafRange range)
{
    if (range.start) {
        const uint64_t own = uncharged_time() - range.start;
        charged += own;
        vmaf_profile_add(range.activity, own);
    }
    if (range.activity && NVTX_IS_ON)
        vmaf_nvtx_pop(range.activity->number);
}

VmafRange vmaf_trace_stage(VmafStage stage, int64_t frame)
{
    set_up();
    return vmaf_range_begin(&activities[stage], frame);
}

void vmaf_trace_wait(VmafStage stage, int64_t frame, pthread_cond_t *condition,
                     pthread_mutex_t *lock)
{
    const VmafRange range = vmaf_trace_stage(stage, frame);
    pthread_cond_wait(condition, lock);
    vmaf_range_end(range);
}

VmafRange vmaf_trace_fetch(unsigned picture)
{
    set_up();
    if (NVTX_IS_ON)
        vmaf_nvtx_push_fetch(VMAF_STAGE_FETCH, picture);
    return start_timer(&activities[VMAF_STAGE_FETCH]);
}

void vmaf_trace_name_thread(const char *name)
{
    set_up();
    if (NVTX_IS_ON && name)
        vmaf_nvtx_name_thread(name);
}

void vmaf_trace_name_stream(struct CUstream_st *stream, const char *name)
{
    set_up();
    if (NVTX_IS_ON)
        vmaf_nvtx_name_stream(stream, name);
}

bool vmaf_profile_is_on(void)
{
    return atomic_load_explicit(&profiling, memory_order_relaxed);
}

void vmaf_profile_enable(bool on)
{
    for (unsigned i = 0; i < n_activities && on; i++) {
        activities[i].calls = 0;
        activities[i].nanoseconds = 0;
    }
    profiling = on;
}

void vmaf_profile_add(VmafActivity *activity, uint64_t nanoseconds)
{
    if (!activity || !vmaf_profile_is_on())
        return;
    activity->calls++;
    activity->nanoseconds += nanoseconds;
}

int vmaf_profile_entry(unsigned position, VmafProfileEntry *entry)
{
    if (!entry)
        return vmaf_log_result(NULL, vmaf_fail_null());
    if (position >= n_activities)
        return -ENOENT;
    const VmafActivity *activity = &activities[position];
    *entry = (VmafProfileEntry){activity->name, activity->category, activity->calls,
                                (double)activity->nanoseconds / 1e9};
    return 0;
}
