/* The CPU work of one frame, cut into tasks. A task is one pass, or the equal passes of several
 * plans, which it runs as one so that they share the reference's work. */

#ifndef VMAF_ENGINE_TASK_H
#define VMAF_ENGINE_TASK_H

#include "engine/frame.h"

enum {
    VMAF_MAX_SHARERS = 16
};

typedef struct VmafTask {
    struct {
        unsigned plan;
        const VmafPlannedPass *planned; /* valid while the plan has frames */
    } sharers[VMAF_MAX_SHARERS];
    unsigned n_sharers;
    VmafPass joint; /* for them all; open when there are several, and the extractor agrees */
} VmafTask;

typedef struct VmafTasks {
    VmafTask *list;
    unsigned count;
    size_t scratch_size;
} VmafTasks;

/* The plans are open, and have one format. Close the tasks after a failure too. */
int vmaf_tasks_open(VmafTasks *tasks, const VmafPlan *const *plans, unsigned n_plans);
void vmaf_tasks_close(VmafTasks *tasks);

/* `frames` has a frame for each plan. */
int vmaf_task_run(const VmafTask *task, const VmafFrameInFlight *frames, void *scratch);

#endif
