/* What a context computes: its requests, and the passes that serve them. */

#ifndef VMAF_ENGINE_PLAN_H
#define VMAF_ENGINE_PLAN_H

#include "feature/request.h"

typedef struct VmafPlannedRequest {
    VmafRequest request;
    unsigned pass, variant; /* once the plan is open */
} VmafPlannedRequest;

typedef struct VmafPlannedPass {
    VmafPass pass;
    size_t sums_offset; /* within a frame's sums */
} VmafPlannedPass;

/* All zeros is an empty plan. */
typedef struct VmafPlan {
    VmafPlannedRequest *requests; /* in order of registration */
    unsigned n_requests;

    /* The rest is set while the plan is open. */
    VmafPictureFormat format;
    VmafPlannedPass *passes;
    unsigned n_passes;
    VmafNeeds needs; /* of all passes together; without `outputs` */
    unsigned frames_before;
} VmafPlan;

/* The request for the same extractor whose scores have the same names, or NULL. */
const VmafRequest *vmaf_plan_find(const VmafPlan *plan, const VmafRequest *request);

/* Takes over `request` on success. */
int vmaf_plan_add(VmafPlan *plan, const VmafRequest *request);

/* Drops all but the first `n_requests` of a plan that is not open. */
void vmaf_plan_truncate(VmafPlan *plan, unsigned n_requests);

/* Groups the requests into passes and sets those up. After a failure the plan is as it was. */
int vmaf_plan_open(VmafPlan *plan, const VmafPictureFormat *format, VmafIsa isa);
void vmaf_plan_close(VmafPlan *plan);

#endif
