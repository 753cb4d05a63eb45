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

int vmaf_plan_open(VmafPlan *plan, const VmafPictureFormat *format, VmafIsa isa)
{
    if (!(plan->passes = calloc(plan->n_requests + 1, sizeof(*plan->passes))))
        return vmaf_fail_memory();
    plan->format = *format;
    group_requests(plan, isa);
    for (unsigned i = 0; i < plan->n_passes; i++) {
        const int err = vmaf_pass_open(&plan->passes[i].pass);
        if (err) {
            vmaf_plan_close(plan);
            return err;
        }
        add_needs(plan, &plan->passes[i]);
    }
    return 0;
}

void vmaf_plan_close(VmafPlan *plan)
{
    for (unsigned i = 0; i < plan->n_passes; i++)
        vmaf_pass_close(&plan->passes[i].pass);
    free(plan->passes);
    *plan = (VmafPlan){plan->requests, plan->n_requests};
}
