#include "engine/task.h"

#include <string.h>

#include "base/log.h"

static bool passes_equal(const VmafPass *a, const VmafPass *b)
{
    if (a->extractor != b->extractor || a->setup.isa != b->setup.isa ||
        a->setup.n_variants != b->setup.n_variants)
        return false;
    for (const VmafOption *option = a->extractor->options; option && option->name; option++) {
        for (unsigned v = 0; v < a->setup.n_variants; v++) {
            if (!vmaf_option_equal(option, a->setup.options[v], b->setup.options[v]))
                return false;
        }
    }
    return true;
}

static void add_pass(VmafTasks *tasks, unsigned plan, const VmafPlannedPass *planned)
{
    VmafTask *task = tasks->list;
    while (task->n_sharers && (task->n_sharers == VMAF_MAX_SHARERS ||
                               !passes_equal(&task->sharers[0].planned->pass, &planned->pass)))
        task++;
    tasks->count += !task->n_sharers;
    task->sharers[task->n_sharers].plan = plan;
    task->sharers[task->n_sharers++].planned = planned;
    tasks->scratch_size = VMAF_MAX(tasks->scratch_size, planned->pass.needs.scratch_size);
}

static void add_passes(VmafTasks *tasks, const VmafPlan *const *plans, unsigned n_plans, bool first)
{
    for (unsigned p = 0; p < n_plans; p++) {
        for (unsigned i = 0; i < plans[p]->n_passes; i++) {
            const VmafPlannedPass *planned = &plans[p]->passes[i];
            if (planned->place == VMAF_ON_HOST && planned->pass.needs.goes_first == first)
                add_pass(tasks, p, planned);
        }
    }
}

/* A joint pass keeps its sums after its scratch. */
static size_t sums_offset(const VmafPass *joint)
{
    return vmaf_round_up(joint->needs.scratch_size, VMAF_ALIGNMENT);
}

static int open_joint_pass(VmafTasks *tasks, VmafTask *task)
{
    const VmafPass *own = &task->sharers[0].planned->pass;
    task->joint = (VmafPass){own->extractor, own->setup};
    task->joint.setup.n_dist = task->n_sharers;
    const int err = vmaf_pass_open(&task->joint);
    const size_t size = sums_offset(&task->joint) + task->n_sharers * own->needs.sums_size;
    tasks->scratch_size = VMAF_MAX(tasks->scratch_size, size);
    return err;
}

int vmaf_tasks_open(VmafTasks *tasks, const VmafPlan *const *plans, unsigned n_plans)
{
    size_t n_passes = 0;
    for (unsigned p = 0; p < n_plans; p++)
        n_passes += plans[p]->n_passes;
    *tasks = (VmafTasks){calloc(n_passes + 1, sizeof(VmafTask))};
    if (!tasks->list)
        return vmaf_fail_memory();
    add_passes(tasks, plans, n_plans, true);
    add_passes(tasks, plans, n_plans, false);
    int err = 0;
    for (VmafTask *task = tasks->list; task->n_sharers && !err; task++)
        err = task->n_sharers > 1 ? open_joint_pass(tasks, task) : 0;
    return err;
}

void vmaf_tasks_close(VmafTasks *tasks)
{
    for (unsigned i = 0; i < tasks->count; i++)
        vmaf_pass_close(&tasks->list[i].joint);
    free(tasks->list);
}

/* What one sharer reads and writes. */
typedef struct Share {
    const VmafPass *pass;
    VmafFrame pictures;
    uint8_t *sums;
} Share;

/* A plan that has missed a frame has other earlier references than the rest. */
static bool same_pictures(const VmafWindow *a, const VmafWindow *b)
{
    for (unsigned k = 0; k <= VMAF_MAX_HISTORY; k++) {
        if ((a->at[k] ? a->at[k]->data[0] : NULL) != (b->at[k] ? b->at[k]->data[0] : NULL))
            return false;
    }
    return true;
}

static int run_jointly(const VmafPass *joint, const Share *shares, void *scratch)
{
    uint8_t *sums = (uint8_t *)scratch + sums_offset(joint);
    const size_t size = joint->needs.sums_size;
    const int err = vmaf_pass_measure(joint, &shares[0].pictures, scratch, sums);
    for (unsigned i = 0; i < joint->setup.n_dist; i++)
        memcpy(shares[i].sums, sums + i * size, size);
    return err;
}

int vmaf_task_run(const VmafTask *task, const VmafFrameInFlight *frames, void *scratch)
{
    VmafWindow dists[VMAF_MAX_SHARERS];
    Share shares[VMAF_MAX_SHARERS];
    unsigned n = 0;
    bool in_step = true;
    for (unsigned i = 0; i < task->n_sharers; i++) {
        const VmafFrameInFlight *frame = &frames[task->sharers[i].plan];
        const VmafPlannedPass *planned = task->sharers[i].planned;
        if (frame->role == VMAF_FRAME_ABSENT || !vmaf_pass_runs(&planned->pass, frame->role))
            continue;
        dists[n] = vmaf_frame_window(frame, VMAF_DIST, planned);
        shares[n] = (Share){
            &planned->pass,
            {frame->index, vmaf_frame_window(frame, VMAF_REF, planned), &dists[n]},
            frame->sums + planned->sums_offset,
        };
        in_step &= same_pictures(&shares[0].pictures.ref, &shares[n].pictures.ref);
        n++;
    }
    if (task->joint.state && n == task->n_sharers && in_step)
        return run_jointly(&task->joint, shares, scratch);
    int err = 0;
    for (unsigned i = 0; i < n && !err; i++)
        err = vmaf_pass_measure(shares[i].pass, &shares[i].pictures, scratch, shares[i].sums);
    return err;
}
