#include "media/align_queue.h"

#include <math.h>
#include <sys/param.h>

void vmaf_queue_init(VmafFrameQueue *queue, const VmafAlignInput *input)
{
    queue->input = *input;
    queue->period = input->rate_num ? (double)input->rate_den / input->rate_num : 0;
}

/* Patches are large enough to average out grain and lost detail, and small enough to feel motion.
 */
static VmafSketchGrid grid_for(const VmafPicture *pic)
{
    const unsigned side = MIN(MAX(MIN(pic->w[0], pic->h[0]) / 128, 4), 16);
    return (VmafSketchGrid){MIN(pic->w[0] / 2 + 1, VMAF_SKETCH_MAX_COLUMNS),
                            MIN(pic->h[0] / 2 + 1, VMAF_SKETCH_MAX_ROWS), side, side};
}

static int read_frame(VmafFrameQueue *queue)
{
    VmafPicture picture = {0};
    double stamp = NAN;
    const int result = queue->input.read(queue->input.user, &picture, &stamp);
    if (result <= 0) {
        if (picture.ref)
            vmaf_picture_unref(&picture);
        queue->ended = !result;
        return result;
    }
    /* Timestamps that are missing, stand still or start again give way to the nominal rate. */
    queue->time += stamp > queue->stamp ? stamp - queue->stamp : queue->period;
    queue->stamp = stamp;

    VmafQueuedFrame *frame = vmaf_queue_at(queue, queue->end++);
    const VmafSketchGrid grid = grid_for(&picture);
    frame->picture = picture;
    frame->time = queue->time;
    frame->sketch = vmaf_sketch_draw(&picture, &grid, frame->cells);
    frame->n_measured = 0;
    return 1;
}

int vmaf_queue_reach(VmafFrameQueue *queue, uint64_t number)
{
    while (queue->end <= number) {
        const int result = queue->ended ? 0 : read_frame(queue);
        if (result <= 0)
            return result;
    }
    return 1;
}

void vmaf_queue_trim(VmafFrameQueue *queue, uint64_t number)
{
    for (; queue->first < number; queue->first++)
        vmaf_picture_unref(&vmaf_queue_at(queue, queue->first)->picture);
}
