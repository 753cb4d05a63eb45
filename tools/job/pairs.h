/* Each reference frame in turn, with the frame that every encode shows in its place. */

#ifndef VMAF_JOB_PAIRS_H
#define VMAF_JOB_PAIRS_H

#include "job/inputs.h"
#include "media/align.h"

typedef struct VmafPairs {
    VmafInputs *inputs;
    VmafAligner *aligner;     /* NULL when frames pair in order */
    unsigned n_frames;        /* given out so far */
    VmafPicture *pictures;    /* one for each input; zeroed where an encode shows nothing */
    bool *ended;              /* for each encode */
    VmafAlignedFrame *frames; /* room for the aligner's answer */
} VmafPairs;

/* Reads nothing. Close `pairs` after a failure too. */
int vmaf_pairs_open(VmafPairs *pairs, VmafInputs *inputs, bool align);

/* Drops the pictures that are left and, if they are `wanted`, sets the next. Returns 1, 0 when the
 * reference or all encodes have ended, or a negative errno. Unequal lengths are a warning. */
int vmaf_pairs_next(VmafPairs *pairs, bool wanted);

/* What was done to pair an encode's frames; all zeros when they pair in order. */
const VmafAlignment *vmaf_pairs_alignment(const VmafPairs *pairs, unsigned encode);

/* Accepts zeroed pairs. */
void vmaf_pairs_close(VmafPairs *pairs);

#endif
