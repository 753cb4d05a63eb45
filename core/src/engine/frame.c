#include "engine/frame.h"

#include "picture/picture.h"

static unsigned history_of(const VmafNeeds *needs, unsigned input)
{
    return input == VMAF_REF ? needs->ref_history : needs->dist_history;
}

static void begin_input(VmafFrameInFlight *frame, unsigned i, const VmafPlan *plan,
                        const VmafPicture *pic)
{
    VmafInput *input = &frame->inputs[i];
    input->planes[VMAF_ON_HOST] = input->planes[VMAF_ON_DEVICE] = 0;
    for (const VmafPlannedPass *p = plan->passes; p < plan->passes + plan->n_passes; p++) {
        const VmafNeeds *needs = &p->pass.needs;
        if (vmaf_pass_runs(&p->pass, frame->role) || history_of(needs, i))
            input->planes[p->place] |= i == VMAF_REF ? needs->ref_planes : needs->dist_planes;
    }
    vmaf_picture_share(&input->submitted, pic);
    const VmafPlace place = vmaf_picture_on_device(pic) ? VMAF_ON_DEVICE : VMAF_ON_HOST;
    if (input->planes[place])
        vmaf_picture_share(&input->at[place][0], pic);
}

void vmaf_frame_begin(VmafFrameInFlight *frame, const VmafPlan *plan, const VmafPicture *ref,
                      const VmafPicture *dist)
{
    begin_input(frame, VMAF_REF, plan, ref);
    begin_input(frame, VMAF_DIST, plan, dist);
}

void vmaf_frame_add_history(VmafFrameInFlight *frame, const VmafPlan *plan,
                            VmafInput history[VMAF_INPUTS])
{
    for (unsigned i = 0; i < VMAF_INPUTS; i++) {
        for (unsigned place = 0; place < VMAF_PLACES; place++) {
            VmafPicture *window = frame->inputs[i].at[place], *earlier = history[i].at[place];
            for (unsigned k = 1; k <= history_of(&plan->needs, i); k++) {
                window[k] = earlier[k];
                vmaf_picture_share(&earlier[k], &window[k - 1]);
            }
        }
    }
}

VmafWindow vmaf_frame_window(const VmafFrameInFlight *frame, unsigned input,
                             const VmafPlannedPass *planned)
{
    const VmafPicture *pictures = frame->inputs[input].at[planned->place];
    VmafWindow window = {{NULL}};
    for (unsigned k = 0; k <= history_of(&planned->pass.needs, input) && pictures[k].ref; k++)
        window.at[k] = &pictures[k];
    return window;
}

void vmaf_inputs_drop(VmafInput inputs[VMAF_INPUTS])
{
    for (VmafInput *input = inputs; input < inputs + VMAF_INPUTS; input++) {
        vmaf_picture_drop(&input->submitted);
        for (unsigned place = 0; place < VMAF_PLACES; place++) {
            for (unsigned k = 0; k <= VMAF_MAX_HISTORY; k++)
                vmaf_picture_drop(&input->at[place][k]);
        }
    }
}
