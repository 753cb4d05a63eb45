#include "engine/plan.h"

#include <string.h>

#include "base/log.h"

VmafPlannedRequest *vmaf_plan_find(const VmafPlan *plan, const VmafRequest *request)
{
    for (unsigned i = 0; i < plan->n_requests; i++) {
        const VmafRequest *other = &plan->requests[i].request;
        if (other->extractor == request->extractor && !strcmp(other->suffix, request->suffix))
            return &plan->requests[i];
    }
    return NULL;
}

int vmaf_plan_add(VmafPlan *plan, const VmafRequest *request)
{
    VmafPlannedRequest *requests =
        realloc(plan->requests, (plan->n_requests + 1) * sizeof(*requests));
    if (!requests)
        return vmaf_fail_memory();
    plan->requests = requests;
    requests[plan->n_requests++] = (VmafPlannedRequest){*request};
    return 0;
}

void vmaf_plan_truncate(VmafPlan *plan, unsigned n_requests)
{
    while (plan->n_requests > n_requests)
        vmaf_request_clear(&plan->requests[--plan->n_requests].request);
    if (!plan->n_requests) {
        free(plan->requests);
        plan->requests = NULL;
    }
}

/* The pass of an earlier request that `planned` can join, or the number of a new one. */
static unsigned choose_pass(const VmafPlan *plan, const VmafPlannedRequest *planned)
{
    for (const VmafPlannedRequest *other = plan->requests; other < planned; other++) {
        if (plan->passes[other->pass].pass.setup.n_variants < VMAF_MAX_VARIANTS &&
            other->twin == planned->twin &&
            vmaf_requests_share_pass(&other->request, &planned->request))
            return other->pass;
    }
    return plan->n_passes;
}

static void group_requests(VmafPlan *plan, VmafIsa isa)
{
    for (unsigned i = 0; i < plan->n_requests; i++) {
        VmafPlannedRequest *planned = &plan->requests[i];
        planned->pass = choose_pass(plan, planned);
        VmafPass *pass = &plan->passes[planned->pass].pass;
        if (planned->pass == plan->n_passes) {
            const VmafExtractor *extractor = planned->request.extractor;
            plan->passes[plan->n_passes++] = (VmafPlannedPass){
                .pass = {extractor, {plan->format, isa, .n_dist = 1}},
                .name = planned->twin ? planned->twin : extractor->name,
                .place = planned->twin ? VMAF_ON_DEVICE : VMAF_ON_HOST,
            };
        }
        planned->variant = pass->setup.n_variants++;
        pass->setup.options[planned->variant] = planned->request.options;
    }
}

static void add_needs(VmafPlan *plan, VmafPlannedPass *planned)
{
    const VmafNeeds *own = &planned->pass.needs;
    VmafNeeds *all = &plan->needs;
    planned->sums_offset = all->sums_size;
    all->sums_size += vmaf_round_up(own->sums_size * planned->pass.setup.n_dist, VMAF_ALIGNMENT);
    all->ref_planes |= own->ref_planes;
    all->dist_planes |= own->dist_planes;
    all->ref_history = VMAF_MAX(all->ref_history, own->ref_history);
    all->dist_history = VMAF_MAX(all->dist_history, own->dist_history);
    all->reach_before = VMAF_MAX(all->reach_before, own->reach_before);
    all->reach_after = VMAF_MAX(all->reach_after, own->reach_after);
    plan->frames_before = VMAF_MAX(
        plan->frames_before, own->reach_before + VMAF_MAX(own->ref_history, own->dist_history));
}

/* Requests that can share a pass write the same bytes, so they may share files too. */
static int check_files(const VmafPlan *plan)
{
    for (unsigned i = 1; i < plan->n_requests; i++) {
        for (unsigned k = 0; k < i; k++) {
            const VmafRequest *a = &plan->requests[k].request, *b = &plan->requests[i].request;
            const VmafOption *option = vmaf_requests_share_folder(a, b);
            const char *name = a->extractor->name;
            if (option && !vmaf_requests_share_pass(a, b) &&
                a->extractor->names_clash(a->options, b->options, &plan->format))
                return vmaf_fail(-EEXIST,
                                 "%s%s and %s%s would overwrite each other's files in \"%s\"; "
                                 "give each its own %s",
                                 name, a->suffix, name, b->suffix,
                                 vmaf_option_text(option, b->options), option->name);
        }
    }
    return 0;
}

int vmaf_plan_open(VmafPlan *plan, const VmafPictureFormat *format, VmafIsa isa)
{
    if (!(plan->passes = calloc(plan->n_requests + 1, sizeof(*plan->passes))))
        return vmaf_fail_memory();
    plan->format = *format;
    group_requests(plan, isa);
    int err = check_files(plan); /* before a pass empties any */
    for (unsigned i = 0; i < plan->n_passes && !err; i++) {
        if (!(err = vmaf_pass_open(&plan->passes[i].pass)))
            add_needs(plan, &plan->passes[i]);
    }
    if (!err) /* two names of a new folder can be matched only now that it exists */
        err = check_files(plan);
    if (err)
        vmaf_plan_close(plan);
    return err;
}

void vmaf_plan_close(VmafPlan *plan)
{
    for (unsigned i = 0; i < plan->n_passes; i++)
        vmaf_pass_close(&plan->passes[i].pass);
    free(plan->passes);
    *plan = (VmafPlan){plan->requests, plan->n_requests};
}
