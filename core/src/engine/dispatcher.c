#include "engine/dispatcher.h"

#include "base/log.h"
#include "base/thread.h"
#include "engine/task.h"

/* A submission's steps are the GPU's, if there is one, and then the tasks. With neither it has one
 * that does nothing, so that a worker still finishes it. */
enum {
    STEP_TRANSFER = -2,
    STEP_ENQUEUE = -1,
};

typedef struct Slot {
    VmafFrameInFlight *frames; /* one for each plan */
    uint64_t position;
    unsigned index;
    int n_begun, n_finished; /* steps */
    bool transferred, done;
} Slot;

/* What is kept of a plan. */
typedef struct Seat {
    const VmafPlan *plan;
    VmafInput history[VMAF_INPUTS];
} Seat;

typedef struct Worker {
    VmafDispatcher *dispatcher;
    pthread_t thread;
    void *scratch;
} Worker;

struct VmafDispatcher {
    Seat *seats;
    unsigned n_plans;
    VmafAccelerator *accelerator;
    VmafTasks tasks;
    int first_step, n_steps;
    Worker *workers; /* with no threads, one that stands for the caller */
    unsigned n_workers, n_threads;

    /* A ring. Each count is of the frames, from the first, that have all got so far. */
    Slot *slots;
    unsigned n_slots;
    uint64_t submitted, begun, transferred, taken;

    pthread_mutex_t lock;
    pthread_cond_t has_task, has_transfer, has_result;
    bool stopping;

    /* The earliest frame that failed. Later ones are not worked on. */
    uint64_t failed_position;
    int err;
    char message[VMAF_MESSAGE_SIZE];
};

static Slot *slot_of(const VmafDispatcher *d, uint64_t position)
{
    return &d->slots[position % d->n_slots];
}

static int run_step(const VmafDispatcher *d, const Slot *slot, int step, void *scratch)
{
    if (step == STEP_TRANSFER)
        return d->accelerator->ops->transfer(d->accelerator, slot->frames);
    if (step == STEP_ENQUEUE)
        return d->accelerator->ops->enqueue(d->accelerator, slot->frames);
    return d->tasks.count ? vmaf_task_run(&d->tasks.list[step], slot->frames, scratch) : 0;
}

static void drop_pictures(const VmafDispatcher *d, const Slot *slot)
{
    for (unsigned p = 0; p < d->n_plans; p++)
        vmaf_inputs_drop(slot->frames[p].inputs);
}

static void finish_step(VmafDispatcher *d, Slot *slot, int step, int err)
{
    if (err && slot->position < d->failed_position) {
        d->failed_position = slot->position;
        d->err = err;
        snprintf(d->message, sizeof(d->message), "%s", vmaf_last_error());
    }
    if (step == STEP_TRANSFER) {
        slot->transferred = true;
        while (d->transferred < d->submitted && slot_of(d, d->transferred)->transferred)
            d->transferred++;
        pthread_cond_broadcast(&d->has_transfer);
    }
    if (++slot->n_finished < d->n_steps)
        return;
    /* Dropping a picture may call its owner's code. */
    pthread_mutex_unlock(&d->lock);
    drop_pictures(d, slot);
    pthread_mutex_lock(&d->lock);
    slot->done = true;
    pthread_cond_signal(&d->has_result);
}

/* Runs the oldest step that is waiting. The lock is held on entry and exit, but not for the work.
 */
static void run_next_step(VmafDispatcher *d, void *scratch)
{
    Slot *slot = slot_of(d, d->begun);
    const int step = d->first_step + slot->n_begun++;
    d->begun += slot->n_begun == d->n_steps;

    /* Steps begin in order, so other workers are already at the transfers that this waits for. */
    while (d->accelerator && step != STEP_TRANSFER && d->transferred <= slot->position)
        vmaf_trace_wait(VMAF_STAGE_WAIT_COPY, slot->index, &d->has_transfer, &d->lock);

    int err = 0;
    if (slot->position < d->failed_position) {
        pthread_mutex_unlock(&d->lock);
        err = run_step(d, slot, step, scratch);
        pthread_mutex_lock(&d->lock);
    }
    finish_step(d, slot, step, err);
}

static void *work(void *argument)
{
    const Worker *worker = argument;
    VmafDispatcher *d = worker->dispatcher;
    char name[32];
    snprintf(name, sizeof(name), "vmaf worker %td", worker - d->workers);
    vmaf_trace_name_thread(name);

    pthread_mutex_lock(&d->lock);
    while (!d->stopping) {
        if (d->begun < d->submitted)
            run_next_step(d, worker->scratch);
        else
            pthread_cond_wait(&d->has_task, &d->lock);
    }
    pthread_mutex_unlock(&d->lock);
    return NULL;
}

static int allocate_slot(const VmafDispatcher *d, Slot *slot)
{
    for (unsigned p = 0; p < d->n_plans; p++) {
        if (!(slot->frames[p].sums = vmaf_aligned_alloc(d->seats[p].plan->needs.sums_size)))
            return vmaf_fail_memory();
    }
    return 0;
}

static int allocate(VmafDispatcher *d, unsigned n_workers, unsigned n_slots)
{
    if (!(d->workers = calloc(n_workers, sizeof(Worker))) ||
        !(d->slots = calloc(n_slots, sizeof(Slot))))
        return vmaf_fail_memory();
    for (; d->n_workers < n_workers; d->n_workers++) {
        d->workers[d->n_workers].dispatcher = d;
        if (!(d->workers[d->n_workers].scratch = vmaf_aligned_alloc(d->tasks.scratch_size)))
            return vmaf_fail_memory();
    }
    int err = 0;
    while (d->n_slots < n_slots && !err) {
        if (!(d->slots[d->n_slots].frames = calloc(d->n_plans, sizeof(VmafFrameInFlight))))
            return vmaf_fail_memory();
        err = allocate_slot(d, &d->slots[d->n_slots++]);
    }
    return err;
}

static int start(VmafDispatcher *d, const VmafPlan *const *plans, unsigned n_plans,
                 unsigned n_threads)
{
    if (!(d->seats = calloc(n_plans, sizeof(Seat))))
        return vmaf_fail_memory();
    for (; d->n_plans < n_plans; d->n_plans++)
        d->seats[d->n_plans].plan = plans[d->n_plans];
    int err = vmaf_tasks_open(&d->tasks, plans, n_plans);
    if (err)
        return err;
    d->first_step = d->accelerator ? STEP_TRANSFER : 0;
    d->n_steps = VMAF_MAX((int)d->tasks.count - d->first_step, 1);

    if (!d->tasks.count && d->accelerator)
        n_threads = VMAF_MIN(n_threads, VMAF_ACCELERATOR_THREADS);
    const unsigned n_slots = VMAF_MAX(n_threads + 1, d->accelerator ? VMAF_ACCELERATOR_SLOTS : 1U);
    err = allocate(d, VMAF_MAX(n_threads, 1), n_slots);
    if (!err && d->accelerator)
        err = d->accelerator->ops->start(d->accelerator, plans[0], n_slots);
    while (!err && d->n_threads < n_threads) {
        Worker *worker = &d->workers[d->n_threads];
        err = vmaf_thread_start(&worker->thread, work, worker);
        d->n_threads += !err;
    }
    return err;
}

int vmaf_dispatcher_create(VmafDispatcher **dispatcher, const VmafPlan *const *plans,
                           unsigned n_plans, VmafAccelerator *accelerator, unsigned n_threads)
{
    VmafDispatcher *d = malloc(sizeof(*d));
    if (!d)
        return vmaf_fail_memory();
    *d = (VmafDispatcher){
        .accelerator = accelerator,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_task = PTHREAD_COND_INITIALIZER,
        .has_transfer = PTHREAD_COND_INITIALIZER,
        .has_result = PTHREAD_COND_INITIALIZER,
        .failed_position = UINT64_MAX,
    };
    const int err = start(d, plans, n_plans, n_threads);
    if (err)
        vmaf_dispatcher_destroy(d);
    else
        *dispatcher = d;
    return err;
}

void vmaf_dispatcher_destroy(VmafDispatcher *dispatcher)
{
    VmafDispatcher *d = dispatcher;
    if (!d)
        return;
    pthread_mutex_lock(&d->lock);
    d->stopping = true;
    pthread_cond_broadcast(&d->has_task);
    pthread_mutex_unlock(&d->lock);
    for (unsigned i = 0; i < d->n_threads; i++)
        pthread_join(d->workers[i].thread, NULL);
    if (d->accelerator)
        d->accelerator->ops->stop(d->accelerator);

    for (unsigned i = 0; i < d->n_workers; i++)
        free(d->workers[i].scratch);
    for (unsigned i = 0; i < d->n_slots; i++) {
        drop_pictures(d, &d->slots[i]);
        for (unsigned p = 0; p < d->n_plans; p++)
            free(d->slots[i].frames[p].sums);
        free(d->slots[i].frames);
    }
    for (unsigned p = 0; p < d->n_plans; p++)
        vmaf_inputs_drop(d->seats[p].history);
    vmaf_tasks_close(&d->tasks);
    pthread_cond_destroy(&d->has_result);
    pthread_cond_destroy(&d->has_transfer);
    pthread_cond_destroy(&d->has_task);
    pthread_mutex_destroy(&d->lock);
    free(d->slots);
    free(d->workers);
    free(d->seats);
    free(d);
}

unsigned vmaf_dispatcher_depth(const VmafDispatcher *dispatcher)
{
    return dispatcher->n_slots;
}

bool vmaf_dispatcher_full(const VmafDispatcher *dispatcher)
{
    return dispatcher->submitted - dispatcher->taken == dispatcher->n_slots;
}

static int begin_frame(const VmafDispatcher *d, Seat *seat, VmafFrameInFlight *frame,
                       const VmafPicture *ref, const VmafPicture *dist)
{
    vmaf_frame_begin(frame, seat->plan, ref, dist);
    const int err = d->accelerator ? d->accelerator->ops->admit(d->accelerator, frame) : 0;
    if (err)
        vmaf_inputs_drop(frame->inputs);
    else
        vmaf_frame_add_history(frame, seat->plan, seat->history);
    return err;
}

int vmaf_dispatcher_submit(VmafDispatcher *dispatcher, const VmafPicture *ref,
                           const VmafOffer *offers, unsigned index)
{
    VmafDispatcher *d = dispatcher;
    Slot *slot = slot_of(d, d->submitted);
    *slot = (Slot){slot->frames, d->submitted, index};
    for (unsigned p = 0; p < d->n_plans; p++) {
        VmafFrameInFlight *frame = &slot->frames[p];
        *frame = (VmafFrameInFlight){d->submitted, index, offers[p].role, .sums = frame->sums};
        const int err = frame->role == VMAF_FRAME_ABSENT
                            ? 0
                            : begin_frame(d, &d->seats[p], frame, ref, offers[p].dist);
        if (err) /* from the GPU, so there is no other plan to undo */
            return err;
    }

    pthread_mutex_lock(&d->lock);
    d->submitted++;
    for (int i = 0; i < d->n_steps; i++) {
        if (d->n_threads)
            pthread_cond_signal(&d->has_task);
        else
            run_next_step(d, d->workers[0].scratch);
    }
    pthread_mutex_unlock(&d->lock);
    return 0;
}

/* With the lock held. */
static void wait_until_done(VmafDispatcher *d, const Slot *slot)
{
    while (!slot->done)
        vmaf_trace_wait(VMAF_STAGE_WAIT_SLOT, slot->index, &d->has_result, &d->lock);
}

int vmaf_dispatcher_take(VmafDispatcher *dispatcher, bool wait, const VmafFrameInFlight **frames)
{
    VmafDispatcher *d = dispatcher;
    *frames = NULL;
    if (d->taken == d->submitted)
        return 0;

    const Slot *slot = slot_of(d, d->taken);
    pthread_mutex_lock(&d->lock);
    if (wait)
        wait_until_done(d, slot);
    int result = slot->done && d->taken == d->failed_position ? vmaf_fail(d->err, "%s", d->message)
                                                              : slot->done;
    pthread_mutex_unlock(&d->lock);

    if (result > 0 && d->accelerator)
        result = d->accelerator->ops->drain(d->accelerator, slot->frames, wait);
    if (result <= 0)
        return result;
    d->taken++;
    *frames = slot->frames;
    return 0;
}

void vmaf_dispatcher_forget(VmafDispatcher *dispatcher, unsigned plan)
{
    VmafDispatcher *d = dispatcher;
    pthread_mutex_lock(&d->lock);
    for (uint64_t position = d->taken; position < d->submitted; position++)
        wait_until_done(d, slot_of(d, position));
    pthread_mutex_unlock(&d->lock);
    vmaf_inputs_drop(d->seats[plan].history);
}
