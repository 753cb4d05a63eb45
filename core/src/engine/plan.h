/* What a context computes: its requests, and the passes that serve them. */

#ifndef VMAF_ENGINE_PLAN_H
#define VMAF_ENGINE_PLAN_H

#include "feature/request.h"

typedef enum VmafPlace {
    VMAF_ON_HOST,
    VMAF_ON_DEVICE,
    VMAF_PLACES,
} VmafPlace;

typedef struct VmafPlannedRequest {
    VmafRequest request;
    bool needs_device; /* it was asked for by its twin's name */
    const char *twin;  /* the name of the twin that is to serve it, or NULL; set before opening */
    unsigned pass, variant; /* once the plan is open */
} VmafPlannedRequest;

typedef struct VmafPlannedPass {
    VmafPass pass;
    const char *name; /* the extractor's or its twin's */
    VmafPlace place;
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
    VmafNeeds needs; /* of all passes together; without `outputs` and scratch */
    unsigned frames_before;
} VmafPlan;

/* The request for the same extractor whose scores have the same names, or NULL. */
VmafPlannedRequest *vmaf_plan_find(const VmafPlan *plan, const VmafRequest *request);

/* Takes over `request` on success. */
int vmaf_plan_add(VmafPlan *plan, const VmafRequest *request);

/* Drops all but the first `n_requests` of a plan that is not open. */
void vmaf_plan_truncate(VmafPlan *plan, unsigned n_requests);

/* Groups the requests into passes and sets those up. After a failure the plan is as it was. */
int vmaf_plan_open(VmafPlan *plan, const VmafPictureFormat *format, VmafIsa isa);
void vmaf_plan_close(VmafPlan *plan);

#endif
