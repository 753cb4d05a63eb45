#include "media/align_record.h"

#include <math.h>
#include <stdlib.h>

/* A steady conversion of rate never owes a whole frame. The margin is for rounding. */
#define WHOLE_FRAME 0.999

static int append(VmafFrameRuns *list, uint64_t frame)
{
    const size_t n = list->n_runs;
    if (!n || list->runs[n - 1].first + list->runs[n - 1].count != frame) {
        /* The capacity is the next power of two. */
        VmafFrameRun *runs =
            n & (n - 1) ? list->runs : realloc(list->runs, (n ? 2 * n : 1) * sizeof(*runs));
        if (!runs)
            return -ENOMEM;
        list->runs = runs;
        runs[list->n_runs++] = (VmafFrameRun){.first = frame};
    }
    list->runs[list->n_runs - 1].count++;
    list->n_frames++;
    return 0;
}

int vmaf_align_record_add(VmafAlignRecord *record, uint64_t ref, uint64_t frame, double pace,
                          bool frozen)
{
    VmafAlignment *alignment = &record->alignment;
    const uint64_t previous = record->shown;
    record->shown = frame;
    if (!record->started) {
        record->started = true;
        alignment->offset = (int)ref - (int)frame;
        return 0;
    }

    record->owed += pace - (double)(frame - previous);
    if (frame == previous) {
        if (pace < 1 && record->owed < WHOLE_FRAME)
            return 0;
        record->owed -= pace;
        return append(&alignment->dropped, ref);
    }
    /* At a higher rate, any of the frames made from one reference frame may have been chosen. */
    const double limit = WHOLE_FRAME * fmax(pace, 1);
    int err = 0;
    for (uint64_t f = previous + 1; f < frame && record->owed <= -limit && !err; f++) {
        record->owed++;
        err = append(&alignment->repeated, f);
    }
    record->owed = fmin(fmax(record->owed, -limit), limit);
    if (frozen && !err)
        err = append(&alignment->repeated, frame);
    return frozen && !err ? append(&alignment->dropped, ref) : err;
}

void vmaf_align_record_free(VmafAlignRecord *record)
{
    free(record->alignment.dropped.runs);
    free(record->alignment.repeated.runs);
}
