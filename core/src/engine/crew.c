#include "engine/context.h"

int vmaf_crew_start(VmafCrew *crew)
{
    const VmafPlan **plans = calloc(crew->size, sizeof(const VmafPlan *));
    if (!plans)
        return vmaf_fail_memory();
    unsigned n_threads = 0;
    for (unsigned i = 0; i < crew->size; i++) {
        plans[i] = &crew->members[i]->plan;
        n_threads = VMAF_MAX(n_threads, crew->members[i]->config.n_threads);
    }
    const int err = vmaf_dispatcher_create(&crew->dispatcher, plans, crew->size,
                                           crew->members[0]->accelerator, n_threads);
    free(plans);
    return err;
}

void vmaf_crew_stop(VmafCrew *crew)
{
    vmaf_dispatcher_destroy(crew->dispatcher);
    pthread_mutex_destroy(&crew->lock);
}

int vmaf_crew_keep_failure(VmafCrew *crew, int err)
{
    if (err && !crew->failure) {
        crew->failure = err;
        snprintf(crew->failure_message, sizeof(crew->failure_message), "%s", vmaf_last_error());
    }
    return crew->failure ? vmaf_fail(crew->failure, "%s", crew->failure_message) : 0;
}
