/* Contexts that share a dispatcher, and their life together. */

#include "libvmaf/ladder.h"

#include "engine/context.h"
#include "picture/picture.h"

/* The crew of a ladder, with its arrays. */
static VmafCrew *crew_create(unsigned size)
{
    VmafCrew *crew =
        calloc(1, sizeof(VmafCrew) + size * (sizeof(VmafOffer) + sizeof(VmafContext *)));
    if (crew) {
        *crew = (VmafCrew){PTHREAD_MUTEX_INITIALIZER, .offers = (VmafOffer *)(crew + 1)};
        crew->members = (VmafContext **)(crew->offers + size);
    }
    return crew;
}

static int check_list(VmafContext *const *contexts, unsigned count)
{
    for (unsigned i = 0; i < count; i++) {
        if (!contexts[i])
            return vmaf_fail(-EINVAL, "context %u of the ladder is NULL", i);
        for (unsigned k = 0; k < i; k++) {
            if (contexts[k] == contexts[i])
                return vmaf_fail(-EINVAL, "contexts %u and %u of the ladder are the same", k, i);
        }
    }
    return 0;
}

/* The option by which one of the plan's requests has the same folder as `request`, or NULL. */
static const VmafOption *shared_folder(const VmafPlan *plan, const VmafRequest *request)
{
    const VmafOption *option = NULL;
    for (unsigned r = 0; r < plan->n_requests && !option; r++)
        option = vmaf_requests_share_folder(&plan->requests[r].request, request);
    return option;
}

static int check_folders(VmafContext *const *contexts, unsigned count)
{
    for (unsigned i = 1; i < count; i++) {
        const VmafPlan *plan = &contexts[i]->plan;
        for (unsigned r = 0; r < plan->n_requests; r++) {
            const VmafRequest *request = &plan->requests[r].request;
            for (unsigned k = 0; k < i; k++) {
                const VmafOption *option = shared_folder(&contexts[k]->plan, request);
                if (option)
                    return vmaf_fail(-EEXIST,
                                     "%s takes one encode at a time, since encodes %u and %u "
                                     "would overwrite each other's files in \"%s\"",
                                     option->name, k, i,
                                     vmaf_option_text(option, request->options));
            }
        }
    }
    return 0;
}

static int enlist(VmafCrew *crew, VmafContext *vmaf, const VmafPictureFormat *format)
{
    if (vmaf->crew != &vmaf->alone)
        return vmaf_fail(-EINVAL, "the context is already in a ladder");
    if (vmaf->first_time != 0 || vmaf->flushed)
        return vmaf_fail(-EINVAL, "a context must join a ladder before its first picture");
    if (vmaf->accelerator)
        return vmaf_fix_format(vmaf, format);
    crew->members[crew->size++] = vmaf;
    return vmaf_open_plan(vmaf, format);
}

static void take_over(VmafCrew *crew)
{
    for (unsigned i = 0; i < crew->size; i++) {
        VmafContext *vmaf = crew->members[i];
        vmaf_dispatcher_destroy(vmaf->alone.dispatcher);
        vmaf->alone.dispatcher = NULL;
        vmaf->crew = crew;
        vmaf->seat = i;
    }
    crew->n_open = crew->size;
}

int vmaf_ladder_join(VmafContext *const *contexts, unsigned count, const VmafPictureFormat *format)
{
    if (!contexts || !format)
        return vmaf_log_result(NULL, vmaf_fail_null());
    int err = check_list(contexts, count);
    if (err || !count)
        return vmaf_log_result(NULL, err);
    if ((err = check_folders(contexts, count)))
        return vmaf_log_result(&contexts[0]->log, err);
    VmafCrew *crew = crew_create(count);
    if (!crew)
        return vmaf_log_result(&contexts[0]->log, vmaf_fail_memory());

    const VmafRange range = vmaf_trace_stage(VMAF_STAGE_SET_UP, VMAF_NO_FRAME);
    for (unsigned i = 0; i < count && !err; i++)
        err = vmaf_log_result(&contexts[i]->log, enlist(crew, contexts[i], format));
    if (!err) /* two names of a new folder can be matched only now that it exists */
        err = vmaf_log_result(&contexts[0]->log, check_folders(contexts, count));
    if (!err && crew->size)
        err = vmaf_log_result(&contexts[0]->log, vmaf_crew_start(crew));
    vmaf_range_end(range);

    if (!err && crew->size)
        take_over(crew);
    else
        free(crew);
    return err;
}

void vmaf_ladder_leave(VmafContext *vmaf)
{
    VmafCrew *crew = vmaf->crew;
    pthread_mutex_lock(&crew->lock);
    crew->members[vmaf->seat] = NULL;
    const bool last = --crew->n_open == 0;
    if (!last)
        vmaf_dispatcher_forget(crew->dispatcher, vmaf->seat);
    pthread_mutex_unlock(&crew->lock);
    if (last) {
        vmaf_crew_stop(crew);
        free(crew);
    }
}

/* A picture that the library did not make counts, so that it is refused. */
static bool is_present(const VmafPicture *pic)
{
    return pic->ref || pic->data[0];
}

/* Submits the pictures of contexts[0] and of those that it is joined with. */
static int submit_crew(VmafContext *const *contexts, unsigned count, const VmafPicture *ref,
                       VmafPicture *dist, unsigned index, bool scored)
{
    VmafCrew *crew = contexts[0]->crew;
    pthread_mutex_lock(&crew->lock);
    int err = 0;
    for (unsigned i = 0; i < count && !err; i++) {
        if (contexts[i]->crew == crew && is_present(&dist[i]))
            err = vmaf_offer(contexts[i], ref, &dist[i], index, scored);
    }
    return vmaf_leave(contexts[0], vmaf_submit_offers(crew, err, ref, index));
}

static int submit_all(VmafContext *const *contexts, unsigned count, VmafPicture *ref,
                      VmafPicture *dist, unsigned index, bool scored)
{
    int err = vmaf_log_result(NULL, check_list(contexts, count));
    for (unsigned i = 0; i < count && !err; i++) {
        if (is_present(&dist[i]))
            err = submit_crew(contexts + i, count - i, ref, dist + i, index, scored);
    }
    if (!err)
        vmaf_picture_drop(ref);
    return err;
}

int vmaf_ladder_read_pictures(VmafContext *const *contexts, unsigned count, VmafPicture *ref,
                              VmafPicture *dist, unsigned index)
{
    if (!contexts || !ref || !dist)
        return vmaf_log_result(NULL, vmaf_fail_null());
    return submit_all(contexts, count, ref, dist, index, true);
}

int vmaf_ladder_read_context_pictures(VmafContext *const *contexts, unsigned count,
                                      VmafPicture *ref, VmafPicture *dist, unsigned index)
{
    if (!contexts || !ref || !dist)
        return vmaf_log_result(NULL, vmaf_fail_null());
    return submit_all(contexts, count, ref, dist, index, false);
}
