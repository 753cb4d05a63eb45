/* The inside of a VmafContext, for the files that implement its public functions. */

#ifndef VMAF_ENGINE_CONTEXT_H
#define VMAF_ENGINE_CONTEXT_H

#include "engine/collector.h"
#include "engine/crew.h"
#include "picture/picture_pool.h"

struct VmafContext {
    VmafCrew *crew; /* `alone`, or its ladder's */
    unsigned seat;  /* among the crew's members */
    VmafCrew alone;
    VmafContext *self; /* with the next, the arrays of `alone` */
    VmafOffer offer;

    VmafConfiguration config; /* with n_subsample at least 1 */
    VmafLog log;
    VmafFeatureDictionary *warnings; /* those given so far, as keys */
    int precision;

    VmafPlan plan;
    VmafAccelerator *accelerator; /* NULL without a GPU */
    bool has_pool;
    VmafPicturePool *pool;    /* NULL when the accelerator has it */
    VmafCollector *collector; /* NULL until the format is fixed */

    VmafScoreTable table;
    VmafSeries submitted;         /* has a value at each index accepted for scoring */
    double first_time, last_time; /* in seconds: of the first submission, and the latest result */
    bool flushed;
};

/* Begins a public call by taking the lock. Refuses a NULL context, or a false `has_arguments`, in
 * which case the call must return the result at once. */
#define vmaf_enter(vmaf, has_arguments)                 \
    ((vmaf) && (has_arguments)                          \
         ? (pthread_mutex_lock(&(vmaf)->crew->lock), 0) \
         : (vmaf_log_result((vmaf) ? &(vmaf)->log : NULL, vmaf_fail_null()), -EINVAL))

/* Ends a public call: logs `err` if it is an error, unlocks, and returns it. */
int vmaf_leave(VmafContext *vmaf, int err);

/* Logs a warning, unless the context has given the same one before. */
void vmaf_warn_once(VmafContext *vmaf, const char *format, ...) VMAF_PRINTF(2, 3);

/* Refuses a context that has a GPU already, or has begun. */
int vmaf_check_backend_can_change(const VmafContext *vmaf);

/* Chooses the CPU or the GPU for each request of the plan. */
int vmaf_place_requests(VmafContext *vmaf);

/* Sets up the extractors for a format, or checks it against the one they have. */
int vmaf_open_plan(VmafContext *vmaf, const VmafPictureFormat *format);

/* The same, and starts the workers. */
int vmaf_fix_format(VmafContext *vmaf, const VmafPictureFormat *format);

/* Enlarges the pool, if any, by the pictures that an open plan keeps as history. */
void vmaf_pool_allow_for_history(const VmafContext *vmaf);

/* Checks a pair, and makes it the context's part of its crew's next submission. */
int vmaf_offer(VmafContext *vmaf, const VmafPicture *ref, VmafPicture *dist, unsigned index,
               bool scored);

/* Submits the offers and takes their distorted pictures or, if `err` is an error, only withdraws
 * them and returns it. */
int vmaf_submit_offers(VmafCrew *crew, int err, const VmafPicture *ref, unsigned index);

/* Takes a context that is being closed out of its ladder. */
void vmaf_ladder_leave(VmafContext *vmaf);

/* Moves the oldest frame in flight into the score table. Returns 1 if it did, 0 if there is none
 * (or, without `wait`, if it is not finished), and otherwise the context's failure. */
int vmaf_collect_next(VmafContext *vmaf, bool wait);

/* The same for every frame in flight; 0 on success. */
int vmaf_collect_all(VmafContext *vmaf, bool wait);

#endif
