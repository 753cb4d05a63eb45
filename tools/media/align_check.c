#include <stdlib.h>
#include <sys/param.h>

#include "media/align.h"
#include "media/align_sketch.h"

enum {
    COLUMNS = 24,
    ROWS = 12,
    HISTORY = VMAF_ALIGN_REACH + 1,
    NEARBY = 4,          /* frames either way that every frame is compared with */
    FAR_EVERY = 8,       /* one frame in this many is compared with the whole history */
    VOTES = 3,           /* frames that must match another better, */
    SPAN = 2 * FAR_EVERY /* each at most this far from the one before */
};

/* How much smaller the error against the other frame must be. Heavy compression makes a frame
 * resemble its predecessors, but by less than this. */
#define FAR_BETTER 2.0f

typedef struct Pair {
    VmafSketch ref, dist;
    float error;
    bool voted;
    int16_t ref_cells[COLUMNS * ROWS], dist_cells[COLUMNS * ROWS];
} Pair;

struct VmafOrderCheck {
    uint64_t n_pairs;
    unsigned n_votes;
    uint64_t last_vote; /* when it was cast */
    VmafMismatch first;
    Pair pairs[HISTORY];
};

VmafOrderCheck *vmaf_order_check_new(void)
{
    return calloc(1, sizeof(VmafOrderCheck));
}

static Pair *pair_at(VmafOrderCheck *check, uint64_t frame)
{
    return &check->pairs[frame % HISTORY];
}

typedef struct Candidate {
    VmafMismatch mismatch;
    float gain;
} Candidate;

static void consider(VmafOrderCheck *check, uint64_t frame, int shift, Candidate *best)
{
    const Pair *own = pair_at(check, frame);
    if (own->voted || !vmaf_sketch_better(0, own->error, best->gain))
        return;
    const float error = vmaf_sketch_error(&own->dist, &pair_at(check, frame + shift)->ref);
    const float gain = (own->error + VMAF_SKETCH_NOISE) / (error + VMAF_SKETCH_NOISE);
    if (gain > best->gain)
        *best = (Candidate){{frame, shift}, gain};
}

/* The newest pair's frames are each compared with the earlier frames of the other input. */
static Candidate best_mismatch(VmafOrderCheck *check, uint64_t now)
{
    const uint64_t reach = now % FAR_EVERY ? NEARBY : VMAF_ALIGN_REACH;
    Candidate best = {.gain = FAR_BETTER};
    for (int distance = 1; distance <= (int)MIN(reach, now); distance++) {
        consider(check, now, -distance, &best);
        consider(check, now - distance, distance, &best);
    }
    return best;
}

bool vmaf_order_check_add(VmafOrderCheck *check, const VmafPicture *ref, const VmafPicture *dist,
                          VmafMismatch *mismatch)
{
    /* Few rows, so that few cache lines and pages are touched. */
    static const VmafSketchGrid grid = {COLUMNS, ROWS, .patch_w = 8, .patch_h = 1};
    if (check->n_votes == VOTES)
        return false;
    const uint64_t now = check->n_pairs++;
    Pair *pair = pair_at(check, now);
    pair->ref = vmaf_sketch_draw(ref, &grid, pair->ref_cells);
    pair->dist = vmaf_sketch_draw(dist, &grid, pair->dist_cells);
    pair->error = vmaf_sketch_error(&pair->dist, &pair->ref);
    pair->voted = false;

    const Candidate best = best_mismatch(check, now);
    if (!best.mismatch.shift)
        return false;
    pair_at(check, best.mismatch.frame)->voted = true;
    if (now - check->last_vote > SPAN)
        check->n_votes = 0;
    if (!check->n_votes++)
        check->first = best.mismatch;
    check->last_vote = now;
    if (check->n_votes < VOTES)
        return false;
    *mismatch = check->first;
    return true;
}

void vmaf_order_check_free(VmafOrderCheck *check)
{
    free(check);
}
