#include "engine/dispatcher.h"

#include <pthread.h>
#include <signal.h>
#include <string.h>

#include "base/log.h"
#include "picture/picture.h"

enum {
    WINDOW = VMAF_MAX_HISTORY + 1,
    WORKER_STACK_SIZE = 1 << 20,
};

/* Each input's picture, then its earlier ones. */
typedef struct Pictures {
    VmafPicture ref[WINDOW], dist[WINDOW];
} Pictures;

typedef struct Slot {
    VmafMeasuredFrame frame;
    Pictures pictures;
    unsigned next_task, unfinished;
    bool done;
    int err;
    char message[VMAF_MESSAGE_SIZE];
} Slot;

typedef struct Worker {
    VmafDispatcher *dispatcher;
    pthread_t thread;
    void *scratch;
} Worker;

struct VmafDispatcher {
    const VmafPlan *plan;
    Pictures earlier; /* positions from 1 are set, for the next frame */
    Worker *workers;  /* with no threads, one that stands for the caller */
    unsigned n_workers, n_started;

    /* A ring. Frames are counted from the first: taken <= started <= submitted. */
    Slot *slots;
    unsigned n_slots;
    uint64_t taken, started, submitted;

    pthread_mutex_t lock;
    pthread_cond_t has_task, has_result;
    bool stopping;
};

static Slot *slot_of(const VmafDispatcher *d, uint64_t count)
{
    return &d->slots[count % d->n_slots];
}

static void drop_pictures(Pictures *pictures)
{
    for (unsigned k = 0; k < WINDOW; k++) {
        vmaf_picture_drop(&pictures->ref[k]);
        vmaf_picture_drop(&pictures->dist[k]);
    }
}

static VmafWindow window_of(const VmafPicture *pictures, unsigned history)
{
    VmafWindow window = {{NULL}};
    for (unsigned k = 0; k <= history && pictures[k].ref; k++)
        window.at[k] = &pictures[k];
    return window;
}

/* Every frame has a task per pass, and at least one, so that a worker always finishes it. */
static unsigned tasks_per_frame(const VmafDispatcher *d)
{
    return VMAF_MAX(d->plan->n_passes, 1);
}

static int run_task(const VmafDispatcher *d, const Slot *slot, unsigned task, void *scratch)
{
    const VmafPlannedPass *planned = &d->plan->passes[task];
    if (task >= d->plan->n_passes || !vmaf_pass_runs(&planned->pass, slot->frame.role))
        return 0;
    const VmafNeeds *needs = &planned->pass.needs;
    const VmafWindow dist = window_of(slot->pictures.dist, needs->dist_history);
    const VmafFrame frame = {slot->frame.index, window_of(slot->pictures.ref, needs->ref_history),
                             &dist};
    return vmaf_pass_measure(&planned->pass, &frame, scratch,
                             slot->frame.sums + planned->sums_offset);
}

/* Runs the oldest task that is waiting. The lock is held on entry and exit, but not for the work.
 */
static void run_next_task(VmafDispatcher *d, void *scratch)
{
    Slot *slot = slot_of(d, d->started);
    const unsigned task = slot->next_task++;
    d->started += slot->next_task == tasks_per_frame(d);

    pthread_mutex_unlock(&d->lock);
    const int err = run_task(d, slot, task, scratch);
    pthread_mutex_lock(&d->lock);

    if (err && !slot->err) {
        slot->err = err;
        snprintf(slot->message, sizeof(slot->message), "%s", vmaf_last_error());
    }
    if (--slot->unfinished)
        return;
    /* Dropping a picture may call its owner's code. */
    pthread_mutex_unlock(&d->lock);
    drop_pictures(&slot->pictures);
    pthread_mutex_lock(&d->lock);
    slot->done = true;
    pthread_cond_signal(&d->has_result);
}

static void *work(void *argument)
{
    const Worker *worker = argument;
    VmafDispatcher *d = worker->dispatcher;
    pthread_mutex_lock(&d->lock);
    while (!d->stopping) {
        if (d->started == d->submitted) {
            pthread_cond_wait(&d->has_task, &d->lock);
            continue;
        }
        run_next_task(d, worker->scratch);
    }
    pthread_mutex_unlock(&d->lock);
    return NULL;
}

/* Workers block the signals that are sent to a process, which are the host program's business. */
static int start_workers(VmafDispatcher *d, unsigned n_threads)
{
    sigset_t blocked, previous;
    sigfillset(&blocked);
    static const int faults[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGPROF};
    for (unsigned i = 0; i < VMAF_COUNT(faults); i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, WORKER_STACK_SIZE);
    int err = 0;
    while (d->n_started < n_threads && !err) {
        Worker *worker = &d->workers[d->n_started];
        err = pthread_create(&worker->thread, &attributes, work, worker);
        d->n_started += !err;
    }
    pthread_attr_destroy(&attributes);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    return err ? vmaf_fail(-err, "cannot start thread %u of %u: %s", d->n_started + 1, n_threads,
                           strerror(err))
               : 0;
}

static int allocate(VmafDispatcher *d, unsigned n_threads)
{
    const unsigned n_workers = VMAF_MAX(n_threads, 1), n_slots = n_threads + 1;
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

int vmaf_dispatcher_create(VmafDispatcher **dispatcher, const VmafPlan *plan, unsigned n_threads)
{
    VmafDispatcher *d = malloc(sizeof(*d));
    if (!d)
        return vmaf_fail_memory();
    *d = (VmafDispatcher){
        .plan = plan,
        .lock = PTHREAD_MUTEX_INITIALIZER,
        .has_task = PTHREAD_COND_INITIALIZER,
        .has_result = PTHREAD_COND_INITIALIZER,
    };
    int err = allocate(d, n_threads);
    if (!err && n_threads)
        err = start_workers(d, n_threads);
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
    for (unsigned i = 0; i < d->n_started; i++)
        pthread_join(d->workers[i].thread, NULL);

    for (unsigned i = 0; i < d->n_workers; i++)
        free(d->workers[i].scratch);
    for (unsigned i = 0; i < d->n_slots; i++) {
        drop_pictures(&d->slots[i].pictures);
        free(d->slots[i].frame.sums);
    }
    drop_pictures(&d->earlier);
    pthread_cond_destroy(&d->has_result);
    pthread_cond_destroy(&d->has_task);
    pthread_mutex_destroy(&d->lock);
    free(d->slots);
    free(d->workers);
    free(d);
}

bool vmaf_dispatcher_full(const VmafDispatcher *dispatcher)
{
    return dispatcher->submitted - dispatcher->taken == dispatcher->n_slots;
}

/* Gives `window` the picture and its predecessors, and moves those on by one frame. */
static void advance(VmafPicture *window, VmafPicture *earlier, const VmafPicture *pic,
                    unsigned history)
{
    vmaf_picture_share(&window[0], pic);
    for (unsigned k = 1; k <= history; k++) {
        window[k] = earlier[k];
        vmaf_picture_share(&earlier[k], &window[k - 1]);
    }
}

void vmaf_dispatcher_submit(VmafDispatcher *dispatcher, const VmafPicture *ref,
                            const VmafPicture *dist, unsigned index, VmafFrameRole role)
{
    VmafDispatcher *d = dispatcher;
    Slot *slot = slot_of(d, d->submitted);
    slot->frame.index = index;
    slot->frame.role = role;
    slot->next_task = 0;
    slot->unfinished = tasks_per_frame(d);
    slot->done = false;
    slot->err = 0;
    advance(slot->pictures.ref, d->earlier.ref, ref, d->plan->needs.ref_history);
    advance(slot->pictures.dist, d->earlier.dist, dist, d->plan->needs.dist_history);

    pthread_mutex_lock(&d->lock);
    d->submitted++;
    for (unsigned task = 0; task < tasks_per_frame(d); task++) {
        if (d->n_started)
            pthread_cond_signal(&d->has_task);
        else
            run_next_task(d, d->workers[0].scratch);
    }
    pthread_mutex_unlock(&d->lock);
}

int vmaf_dispatcher_take(VmafDispatcher *dispatcher, bool wait, const VmafMeasuredFrame **frame)
{
    VmafDispatcher *d = dispatcher;
    *frame = NULL;
    if (d->taken == d->submitted)
        return 0;

    const Slot *slot = slot_of(d, d->taken);
    pthread_mutex_lock(&d->lock);
    while (wait && !slot->done)
        pthread_cond_wait(&d->has_result, &d->lock);
    const bool done = slot->done;
    pthread_mutex_unlock(&d->lock);
    if (!done)
        return 0;

    d->taken++;
    if (slot->err)
        return vmaf_fail(slot->err, "%s", slot->message);
    *frame = &slot->frame;
    return 0;
}

void vmaf_dispatcher_forget(VmafDispatcher *dispatcher)
{
    drop_pictures(&dispatcher->earlier);
}
