/* Turns the pairs that the aligner gives out into lists of dropped and repeated frames. */

#ifndef VMAF_MEDIA_ALIGN_RECORD_H
#define VMAF_MEDIA_ALIGN_RECORD_H

#include "media/align.h"

typedef struct VmafAlignRecord {
    VmafAlignment alignment;
    bool started;
    uint64_t shown; /* the encode's frame in the last pair */
    double owed;    /* frames of the encode that were due by then, less those that came */
} VmafAlignRecord;

/* Takes the pair of each reference frame in turn. `pace` is the encode's frames for each of the
 * reference; `frozen` says that a new frame has an old picture. Returns 0 or -ENOMEM. */
int vmaf_align_record_add(VmafAlignRecord *record, uint64_t ref, uint64_t frame, double pace,
                          bool frozen);

void vmaf_align_record_free(VmafAlignRecord *record);

#endif
