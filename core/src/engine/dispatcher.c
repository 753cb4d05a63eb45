#include "engine/dispatcher.h"

#include "base/log.h"
#include "base/thread.h"

/* Tasks from 0 up are the plan's passes. */
enum {
    TASK_TRANSFER = -2,
    TASK_ENQUEUE = -1,
    TASK_NONE = -3, /* for a plan without passes, so that a worker still finishes each frame */
};

typedef struct Slot {
    VmafFrameInFlight frame;
    unsigned n_begun, n_finished; /* tasks */
    bool transferred, done;
} Slot;

typedef struct Worker {
    VmafDispatcher *dispatcher;
    pthread_t thread;
    void *scratch;
} Worker;

struct VmafDispatcher {
    const VmafPlan *plan;
    VmafAccelerator *accelerator;
    int *tasks; /* those of every frame, in the order they are begun */
    unsigned n_tasks;
    VmafInput history[VMAF_INPUTS];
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

static int run_task(const VmafDispatcher *d, const VmafFrameInFlight *frame, int task,
                    void *scratch)
{
    if (task == TASK_TRANSFER)
        return d->accelerator->ops->transfer(d->accelerator, frame);
    if (task == TASK_ENQUEUE)
        return d->accelerator->ops->enqueue(d->accelerator, frame);
    if (task == TASK_NONE || !vmaf_pass_runs(&d->plan->passes[task].pass, frame->role))
        return 0;
    const VmafPlannedPass *planned = &d->plan->passes[task];
    const VmafWindow dist = vmaf_frame_window(frame, VMAF_DIST, planned);
    const VmafFrame pictures = {frame->index, vmaf_frame_window(frame, VMAF_REF, planned), &dist};
    return vmaf_pass_measure(&planned->pass, &pictures, scratch,
                             frame->sums + planned->sums_offset);
}

static void finish_task(VmafDispatcher *d, Slot *slot, int task, int err)
{
    if (err && slot->frame.position < d->failed_position) {
        d->failed_position = slot->frame.position;
        d->err = err;
        snprintf(d->message, sizeof(d->message), "%s", vmaf_last_error());
    }
    if (task == TASK_TRANSFER) {
        slot->transferred = true;
        while (d->transferred < d->submitted && slot_of(d, d->transferred)->transferred)
            d->transferred++;
        pthread_cond_broadcast(&d->has_transfer);
    }
    if (++slot->n_finished < d->n_tasks)
        return;
    /* Dropping a picture may call its owner's code. */
    pthread_mutex_unlock(&d->lock);
    vmaf_inputs_drop(slot->frame.inputs);
    pthread_mutex_lock(&d->lock);
    slot->done = true;
    pthread_cond_signal(&d->has_result);
}

/* Runs the oldest task that is waiting. The lock is held on entry and exit, but not for the work.
 */
static void run_next_task(VmafDispatcher *d, void *scratch)
{
    Slot *slot = slot_of(d, d->begun);
    const int task = d->tasks[slot->n_begun++];
    d->begun += slot->n_begun == d->n_tasks;

    /* Tasks begin in order, so other workers are already at the transfers that this waits for. */
    while (d->accelerator && task != TASK_TRANSFER && d->transferred <= slot->frame.position)
        vmaf_trace_wait(VMAF_STAGE_WAIT_COPY, slot->frame.index, &d->has_transfer, &d->lock);

    int err = 0;
    if (slot->frame.position < d->failed_position) {
        pthread_mutex_unlock(&d->lock);
        err = run_task(d, &slot->frame, task, scratch);
        pthread_mutex_lock(&d->lock);
    }
    finish_task(d, slot, task, err);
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
            run_next_task(d, worker->scratch);
        else
            pthread_cond_wait(&d->has_task, &d->lock);
    }
    pthread_mutex_unlock(&d->lock);
    return NULL;
}

/* Returns how many of the tasks are passes on the CPU. */
static unsigned list_tasks(VmafDispatcher *d)
{
    if (d->accelerator) {
        d->tasks[d->n_tasks++] = TASK_TRANSFER;
        d->tasks[d->n_tasks++] = TASK_ENQUEUE;
    }
    const unsigned n_before = d->n_tasks;
    for (unsigned i = 0; i < d->plan->n_passes; i++) {
        if (d->plan->passes[i].place == VMAF_ON_HOST)
            d->tasks[d->n_tasks++] = (int)i;
    }
    const unsigned n_on_host = d->n_tasks - n_before;
    if (!d->n_tasks)
        d->tasks[d->n_tasks++] = TASK_NONE;
    return n_on_host;
}

static int allocate(VmafDispatcher *d, unsigned n_workers, unsigned n_slots)
{
    if (!(d->workers = calloc(n_workers, sizeof(Worker))) ||
        !(d->slots = calloc(n_slots, sizeof(Slot))))
        return vmaf_fail_memory();
    for (; d->n_workers < n_workers; d->n_workers++) {
        d->workers[d->n_workers].dispatcher = d;
        if (!(d->workers[d->n_workers].scratch = vmaf_aligned_alloc(d->plan->needs.scratch_size)))
            return vmaf_fail_memory();
    }
    for (; d->n_slots < n_slots; d->n_slots++) {
        if (!(d->slots[d->n_slots].frame.sums = vmaf_aligned_alloc(d->plan->needs.sums_size)))
            return vmaf_fail_memory();
    }
    return 0;
}

static int start(VmafDispatcher *d, unsigned n_threads)
{
    if (!(d->tasks = calloc(d->plan->n_passes + 2, sizeof(int))))
        return vmaf_fail_memory();
    if (!list_tasks(d) && d->accelerator)
        n_threads = VMAF_MIN(n_threads, VMAF_ACCELERATOR_THREADS);
    const unsigned n_slots = VMAF_MAX(n_threads + 1, d->accelerator ? VMAF_ACCELERATOR_SLOTS : 0U);
    int err = allocate(d, VMAF_MAX(n_threads, 1), n_slots);
    if (!err && d->accelerator)
        err = d->accelerator->ops->start(d->accelerator, d->plan, n_slots);
    while (!err && d->n_threads < n_threads) {
        Worker *worker = &d->workers[d->n_threads];
        err = vmaf_thread_start(&worker->thread, work, worker);
        d->n_threads += !err;
    }
    return err;
}

int vmaf_dispatcher_create(VmafDispatcher **dispatcher, const VmafPlan *plan,
                           VmafAccelerator *accelerator, unsigned n_threads)
{
    VmafDispatcher *d = malloc(sizeof(*d));
    if (!d)
        return vmaf_fail_memory();
    *d = (VmafDispatcher){
        .plan = plan,
        .accelerator = accelerator,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_task = PTHREAD_COND_INITIALIZER,
        .has_transfer = PTHREAD_COND_INITIALIZER,
        .has_result = PTHREAD_COND_INITIALIZER,
        .failed_position = UINT64_MAX,
    };
    const int err = start(d, n_threads);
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
        vmaf_inputs_drop(d->slots[i].frame.inputs);
        free(d->slots[i].frame.sums);
    }
    vmaf_inputs_drop(d->history);
    pthread_cond_destroy(&d->has_result);
    pthread_cond_destroy(&d->has_transfer);
    pthread_cond_destroy(&d->has_task);
    pthread_mutex_destroy(&d->lock);
    free(d->slots);
    free(d->workers);
    free(d->tasks);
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

int vmaf_dispatcher_submit(VmafDispatcher *dispatcher, const VmafPicture *ref,
                           const VmafPicture *dist, unsigned index, VmafFrameRole role)
{
    VmafDispatcher *d = dispatcher;
    Slot *slot = slot_of(d, d->submitted);
    *slot = (Slot){{d->submitted, index, role, .sums = slot->frame.sums}};
    vmaf_frame_begin(&slot->frame, d->plan, ref, dist);
    const int err = d->accelerator ? d->accelerator->ops->admit(d->accelerator, &slot->frame) : 0;
    if (err) {
        vmaf_inputs_drop(slot->frame.inputs);
        return err;
    }
    vmaf_frame_add_history(&slot->frame, d->plan, d->history);

    pthread_mutex_lock(&d->lock);
    d->submitted++;
    for (unsigned i = 0; i < d->n_tasks; i++) {
        if (d->n_threads)
            pthread_cond_signal(&d->has_task);
        else
            run_next_task(d, d->workers[0].scratch);
    }
    pthread_mutex_unlock(&d->lock);
    return 0;
}

int vmaf_dispatcher_take(VmafDispatcher *dispatcher, bool wait, const VmafFrameInFlight **frame)
{
    VmafDispatcher *d = dispatcher;
    *frame = NULL;
    if (d->taken == d->submitted)
        return 0;

    const Slot *slot = slot_of(d, d->taken);
    pthread_mutex_lock(&d->lock);
    while (wait && !slot->done)
        vmaf_trace_wait(VMAF_STAGE_WAIT_SLOT, slot->frame.index, &d->has_result, &d->lock);
    int result = slot->done && d->taken == d->failed_position ? vmaf_fail(d->err, "%s", d->message)
                                                              : slot->done;
    pthread_mutex_unlock(&d->lock);

    if (result > 0 && d->accelerator)
        result = d->accelerator->ops->drain(d->accelerator, &slot->frame, wait);
    if (result <= 0)
        return result;
    d->taken++;
    *frame = &slot->frame;
    return 0;
}

void vmaf_dispatcher_forget(VmafDispatcher *dispatcher)
{
    vmaf_inputs_drop(dispatcher->history);
}
