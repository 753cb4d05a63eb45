/* The frames of one input that have been read ahead. */

#ifndef VMAF_MEDIA_ALIGN_QUEUE_H
#define VMAF_MEDIA_ALIGN_QUEUE_H

#include "media/align_path.h"
#include "media/align_sketch.h"

typedef struct VmafQueuedFrame {
    VmafPicture picture;
    double time; /* in seconds; it always rises */
    VmafSketch sketch;
    int16_t cells[VMAF_SKETCH_MAX_CELLS];
    /* Against the reference frames before `n_measured`, by their number modulo the array's size. */
    float errors[VMAF_WINDOW_MAX];
    uint64_t n_measured;
} VmafQueuedFrame;

typedef struct VmafFrameQueue {
    VmafAlignInput input;
    double period;       /* nominal, in seconds; 0 when unknown */
    uint64_t first, end; /* the numbers of the frames held */
    bool ended;          /* there is no frame `end` */
    double stamp, time;  /* of the last frame read: as the input gave it, and as queued */
    VmafQueuedFrame frames[VMAF_WINDOW_MAX];
} VmafFrameQueue;

/* `queue` is zeroed. */
void vmaf_queue_init(VmafFrameQueue *queue, const VmafAlignInput *input);

/* Reads up to frame `number`, which is less than VMAF_WINDOW_MAX past the first held. Returns 1, 0
 * when there is no such frame, or a negative errno. */
int vmaf_queue_reach(VmafFrameQueue *queue, uint64_t number);

/* Lets go of the frames before `number`, which is at most `end`. */
void vmaf_queue_trim(VmafFrameQueue *queue, uint64_t number);

static inline VmafQueuedFrame *vmaf_queue_at(VmafFrameQueue *queue, uint64_t number)
{
    return &queue->frames[number % VMAF_WINDOW_MAX];
}

#endif
