/* Each encode has an anchor: the last pair that is decided. When the job passes it, a window of
 * frames from there is explained by a path, and widened until the path's start can be trusted. */

#include "media/align.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "libvmaf/frames.h"
#include "media/align_queue.h"
#include "media/align_record.h"

enum {
    WINDOW_MIN = 16
};

/* When an encode's frames are expected. The last two are for rates that are missing or wrong. */
typedef enum Clock {
    BY_TIME,
    IN_ORDER,
    HALVED,
    DOUBLED,
} Clock;

typedef struct Track {
    VmafFrameQueue queue;
    bool timed; /* both rates are known */
    Clock clock;
    bool ended;
    uint64_t start, end; /* the reference frames whose pairs are decided; `end` is 0 at first */
    uint64_t pairs[VMAF_WINDOW_MAX]; /* their frames of the encode, by number modulo the size */
    double lead; /* when the anchor's frame was due, on a timeline that starts at its reference */
    VmafAlignRecord record;
    VmafSketch source; /* the last reference frame that the encode really showed */
    int16_t source_cells[VMAF_SKETCH_MAX_CELLS];
} Track;

/* The window's first frames are the first in the two queues. */
struct VmafAligner {
    VmafMessages *messages;
    VmafFrameQueue reference;
    uint64_t next; /* the reference frame to give out */
    VmafWindow window;
    VmafTimeline timeline;
    VmafPath path;
    VmafPathScratch scratch;
    unsigned n_tracks;
    Track tracks[];
};

/* Rates such as 24 and 23.976 are more often one rate tagged in two ways than a conversion. */
#define SAME_RATE 1e-4
#define SIMILAR_RATE 2e-3

static bool rates_differ(const VmafAligner *aligner, const Track *track, double tolerance)
{
    return track->timed && fabs(aligner->reference.period / track->queue.period - 1) > tolerance;
}

static bool converts_rate(const VmafAligner *aligner, const Track *track)
{
    return track->clock == BY_TIME && rates_differ(aligner, track, SIMILAR_RATE);
}

/* Frames of the encode for each of the reference. */
static double pace(const VmafAligner *aligner, const Track *track)
{
    return converts_rate(aligner, track) ? aligner->reference.period / track->queue.period : 1;
}

int vmaf_aligner_open(VmafAligner **out, const VmafAlignInput *reference,
                      const VmafAlignInput *encodes, unsigned n_encodes, VmafMessages *messages)
{
    VmafAligner *aligner = *out = calloc(1, sizeof(*aligner) + n_encodes * sizeof(Track));
    if (!aligner)
        return vmaf_messages_fail_memory(messages);
    aligner->messages = messages;
    aligner->n_tracks = n_encodes;
    vmaf_queue_init(&aligner->reference, reference);
    for (unsigned i = 0; i < n_encodes; i++) {
        Track *track = &aligner->tracks[i];
        vmaf_queue_init(&track->queue, &encodes[i]);
        track->timed = aligner->reference.period > 0 && track->queue.period > 0;
        const bool retagged =
            rates_differ(aligner, track, SAME_RATE) && !rates_differ(aligner, track, SIMILAR_RATE);
        track->clock = track->timed && !retagged ? BY_TIME : IN_ORDER;
    }
    return 0;
}

static void measure_row(VmafAligner *aligner, VmafQueuedFrame *frame, float *errors)
{
    VmafFrameQueue *reference = &aligner->reference;
    for (int c = 0; c < aligner->window.n_columns; c++) {
        const uint64_t number = reference->first + c;
        float *error = &frame->errors[number % VMAF_WINDOW_MAX];
        if (number >= frame->n_measured) {
            *error = vmaf_sketch_error(&frame->sketch, &vmaf_queue_at(reference, number)->sketch);
            frame->n_measured = number + 1;
        }
        errors[c] = *error;
    }
}

static void measure_window(VmafAligner *aligner, VmafFrameQueue *queue)
{
    VmafWindow *window = &aligner->window;
    VmafFrameQueue *reference = &aligner->reference;
    for (int c = 0; c < window->n_columns; c++)
        window->column_variance[c] =
            vmaf_queue_at(reference, reference->first + c)->sketch.variance;
    const VmafSketch *last_novel = NULL;
    for (int r = 0; r < window->n_rows; r++) {
        VmafQueuedFrame *frame = vmaf_queue_at(queue, queue->first + r);
        measure_row(aligner, frame, window->error[r]);
        window->row_variance[r] = frame->sketch.variance;
        /* A copy is far nearer to its original than to any frame of the reference. */
        window->novel[r] = !last_novel || vmaf_sketch_error(&frame->sketch, last_novel) >
                                              vmaf_window_least_error(window, r) / 4 + 1e-3f;
        if (window->novel[r])
            last_novel = &frame->sketch;
    }
}

/* The inputs are read in turn, so that one producer can feed both. */
static int fill_window(VmafAligner *aligner, Track *track, int size)
{
    VmafFrameQueue *reference = &aligner->reference, *queue = &track->queue;
    VmafWindow *window = &aligner->window;
    window->n_rows = window->n_columns = 0;
    for (int i = 0; i < size; i++) {
        const int column = vmaf_queue_reach(reference, reference->first + i);
        const int row = column < 0 ? column : vmaf_queue_reach(queue, queue->first + i);
        if (row < 0)
            return row;
        window->n_columns += column;
        window->n_rows += row;
    }
    window->anchored = track->end;
    window->last_column = window->n_columns < size;
    window->last_row = window->n_rows < size;
    measure_window(aligner, queue);
    return 0;
}

/* `step` is the length of a frame, or 0 to go by the timestamps. */
static void list_times(double *times, int count, VmafFrameQueue *queue, double step, double unit)
{
    const double first = vmaf_queue_at(queue, queue->first)->time;
    for (int i = 0; i < count; i++)
        times[i] = step ? i * step : (vmaf_queue_at(queue, queue->first + i)->time - first) / unit;
    times[count] = times[count - 1] + (step ? step : queue->period / unit);
}

static float find_path(VmafAligner *aligner, Track *track, Clock clock)
{
    static const double steps[] = {[BY_TIME] = 0, [IN_ORDER] = 1, [HALVED] = 2, [DOUBLED] = 0.5};
    const double unit = aligner->reference.period;
    const VmafWindow *window = &aligner->window;
    VmafTimeline *timeline = &aligner->timeline;
    list_times(timeline->column, window->n_columns, &aligner->reference, clock != BY_TIME, unit);
    list_times(timeline->row, window->n_rows, &track->queue, steps[clock], unit);
    for (int r = 0; r <= window->n_rows && clock == track->clock; r++)
        timeline->row[r] += track->lead;
    vmaf_path_find(&aligner->path, window, timeline, &aligner->scratch);
    return aligner->path.cost;
}

/* Timestamps can lie, so the pictures may choose another clock. */
static void explain_window(VmafAligner *aligner, Track *track)
{
    float to_beat = find_path(aligner, track, track->clock) - 2.5f * VMAF_PATH_EVENT;
    if (to_beat <= 0)
        return;
    /* In a clip that is under way and has its rate, a burst of drops is no change of rate. */
    const Clock last = track->timed && track->end ? IN_ORDER : DOUBLED;
    Clock best = track->clock;
    for (Clock clock = track->timed ? BY_TIME : IN_ORDER; clock <= last; clock++) {
        const float cost = clock == track->clock ? INFINITY : find_path(aligner, track, clock);
        if (cost < to_beat) {
            to_beat = cost;
            best = clock;
        }
    }
    if (best != track->clock)
        track->lead = 0;
    track->clock = best;
    find_path(aligner, track, best);
}

/* Decides the pair of the next reference frame, which becomes the anchor. */
static void add_pair(Track *track, int row, double lead)
{
    track->pairs[track->end++ % VMAF_WINDOW_MAX] = track->queue.first + row;
    track->lead = lead;
}

/* The row from `row` to `limit` that is on screen `elapsed` after the first of them came. */
static int row_on_screen(const VmafTimeline *timeline, int row, int limit, double elapsed)
{
    const double time = timeline->row[row] + elapsed + VMAF_PATH_SLACK;
    while (row < limit && timeline->row[row + 1] <= time)
        row++;
    return row;
}

/* Of the rows from `row` on that share its column: the first, unless another is clearly better. */
static int best_row(const VmafAligner *aligner, int row)
{
    const VmafWindow *window = &aligner->window;
    const VmafStep *steps = aligner->path.steps;
    const int column = steps[row].column;
    for (int r = row + 1; r < window->n_rows && steps[r].column == column && !steps[r].event; r++) {
        if (vmaf_sketch_better(window->error[r][column], window->error[row][column], 1.1f))
            row = r;
    }
    return row;
}

/* Pairs each column that the first `n_rows` rows reach with a row made from it, and the columns in
 * between with what was on screen meanwhile. Returns whether it decided any. */
static bool follow_path(VmafAligner *aligner, Track *track, int n_rows)
{
    const VmafStep *steps = aligner->path.steps;
    const VmafTimeline *timeline = &aligner->timeline;
    const double *times = timeline->column;
    const uint64_t end = track->end;
    int from = 0;
    for (int r = 0; r < n_rows && steps[r].column < aligner->window.n_columns; r++) {
        const int column = steps[r].column, previous = track->end ? steps[from].column : -1;
        if (column == previous)
            continue;
        if (!track->end)
            track->start = track->end = column;
        for (int c = previous + 1; previous >= 0 && c < column; c++)
            add_pair(track, row_on_screen(timeline, from, r - 1, times[c] - times[previous]), 0);
        from = r = best_row(aligner, r);
        add_pair(track, r, steps[r].clock - times[column]);
    }
    return track->end != end;
}

/* Decides one pair by the clock alone. */
static void coast(VmafAligner *aligner, Track *track)
{
    const VmafTimeline *timeline = &aligner->timeline;
    const int n_rows = aligner->window.n_rows;
    if (!track->end) {
        add_pair(track, 0, 0);
        return;
    }
    const double time = timeline->column[1];
    const int row =
        row_on_screen(timeline, 0, n_rows - !aligner->window.last_row, time - timeline->row[0]);
    track->ended = row == n_rows;
    if (!track->ended)
        add_pair(track, row, timeline->row[row] - time);
}

/* Decides at least the next pair, or that the encode has ended. */
static int plan(VmafAligner *aligner, Track *track)
{
    const VmafWindow *window = &aligner->window;
    const Clock clock = track->clock;
    const double lead = track->lead;
    for (int size = WINDOW_MIN;; size = size < VMAF_WINDOW_MAX / 3 ? 2 * size : VMAF_WINDOW_MAX) {
        /* A window that proved too narrow has no say in the clock. */
        track->clock = clock;
        track->lead = lead;
        const int err = fill_window(aligner, track, size);
        track->ended = !window->n_rows;
        if (err || track->ended)
            return err;
        explain_window(aligner, track);
        if (follow_path(aligner, track, vmaf_path_settled(&aligner->path, window)))
            return 0;
        if (size == VMAF_WINDOW_MAX || (window->last_row && window->last_column) ||
            (window->anchored && window->n_rows == 1))
            break;
    }
    /* There is nothing more to learn: trust the path, for as few rows as will do. */
    for (int n_rows = WINDOW_MIN; n_rows < window->n_rows + WINDOW_MIN; n_rows += WINDOW_MIN) {
        if (follow_path(aligner, track, MIN(n_rows, window->n_rows)))
            return 0;
    }
    coast(aligner, track);
    return 0;
}

/* Below this, a picture may be nothing but grain, which no encode has to keep. */
#define FLAT_VARIANCE 25

static int record_pair(VmafAligner *aligner, Track *track, uint64_t number)
{
    const VmafQueuedFrame *ref = vmaf_queue_at(&aligner->reference, aligner->next);
    const VmafSketch *sketch = &vmaf_queue_at(&track->queue, number)->sketch;
    VmafAlignRecord *record = &track->record;
    const bool held = record->started && number == record->shown;
    const float error = vmaf_sketch_error(sketch, &ref->sketch);
    const bool frozen = record->started && !held &&
                        vmaf_sketch_better(vmaf_sketch_error(sketch, &track->source), error, 3);
    if (!held && !frozen && sketch->variance > FLAT_VARIANCE && error > sketch->variance / 2)
        record->alignment.n_unmatched++;
    if (!held && !frozen) {
        track->source = ref->sketch;
        track->source.cells = memcpy(track->source_cells, ref->cells, sizeof(ref->cells));
    }
    record->alignment.by_time = converts_rate(aligner, track);
    if (vmaf_align_record_add(record, aligner->next, number, pace(aligner, track), frozen))
        return vmaf_messages_fail_memory(aligner->messages);
    return 0;
}

/* Leaves the picture to the caller. */
static int pair_next(VmafAligner *aligner, Track *track, VmafAlignedFrame *frame)
{
    const int err = !track->ended && aligner->next == track->end ? plan(aligner, track) : 0;
    *frame = (VmafAlignedFrame){.pairing = VMAF_PAIRING_NOT_STARTED};
    if (err || aligner->next < track->start)
        return err;
    if (track->ended) {
        frame->pairing = VMAF_PAIRING_ENDED;
        vmaf_queue_trim(&track->queue, track->queue.end);
        return 0;
    }
    frame->pairing = VMAF_PAIRING_SHOWN;
    frame->index = track->pairs[aligner->next % VMAF_WINDOW_MAX];
    vmaf_queue_trim(&track->queue, frame->index);
    return record_pair(aligner, track, frame->index);
}

static int note_leftovers(VmafAligner *aligner)
{
    for (Track *track = aligner->tracks; track < aligner->tracks + aligner->n_tracks; track++) {
        const double in_last_pair = fmin(ceil(pace(aligner, track)), VMAF_WINDOW_MAX - 1);
        const int more = vmaf_queue_reach(&track->queue, track->queue.first + (int)in_last_pair);
        if (more < 0)
            return more;
        track->record.alignment.outlasts = more;
    }
    return 0;
}

int vmaf_aligner_next(VmafAligner *aligner, VmafPicture *ref, VmafAlignedFrame *frames)
{
    VmafFrameQueue *reference = &aligner->reference;
    const int result = vmaf_queue_reach(reference, aligner->next);
    if (result <= 0)
        return result ? result : note_leftovers(aligner);
    for (unsigned i = 0; i < aligner->n_tracks; i++) {
        const int err = pair_next(aligner, &aligner->tracks[i], &frames[i]);
        if (err)
            return err;
    }
    for (unsigned i = 0; i < aligner->n_tracks; i++) {
        if (frames[i].pairing == VMAF_PAIRING_SHOWN)
            vmaf_picture_ref(&frames[i].picture,
                             &vmaf_queue_at(&aligner->tracks[i].queue, frames[i].index)->picture);
    }
    vmaf_picture_ref(ref, &vmaf_queue_at(reference, aligner->next)->picture);
    vmaf_queue_trim(reference, aligner->next++);
    return 1;
}

const VmafAlignment *vmaf_aligner_record(const VmafAligner *aligner, unsigned encode)
{
    return &aligner->tracks[encode].record.alignment;
}

void vmaf_aligner_close(VmafAligner *aligner)
{
    if (!aligner)
        return;
    vmaf_queue_trim(&aligner->reference, aligner->reference.end);
    for (Track *track = aligner->tracks; track < aligner->tracks + aligner->n_tracks; track++) {
        vmaf_queue_trim(&track->queue, track->queue.end);
        vmaf_align_record_free(&track->record);
    }
    free(aligner);
}
