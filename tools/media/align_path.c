#include "media/align_path.h"

#include <math.h>
#include <sys/param.h>

#include "media/align_sketch.h"

/* Costs are logarithms of a ratio of errors. */
#define TOLERANCE 0.25f /* heavy compression can favour a wrong frame by this much, for long */
#define WITHIN_TOLERANCE 0.02f /* the weight of so small a difference: it only breaks ties */
#define WORST 3.0f             /* one row can cost no more */
#define COPY_WEIGHT 0.02f /* a copy is no new evidence; WORST times this is below REPEAT_MORE */
#define LATE_START 0.8f   /* below an event, so that an offset is not taken for one */
#define REPEAT_MORE 0.1f  /* each repeat after the first */
#define PER_FRAME 0.002f  /* of an offset or a drop: among equals, the shortest wins */
#define OFF_BEAT 0.02f    /* a rate conversion took the farther of two frames */

enum {
    LOOK_AHEAD = 8, /* rows without trouble that settle the one before them */
    WITNESSES = 5,  /* sharply matched rows that do */
};

float vmaf_window_least_error(const VmafWindow *window, int row)
{
    float least = INFINITY;
    for (int c = 0; c < window->n_columns; c++)
        least = MIN(least, window->error[row][c]);
    return least;
}

static float misfit(float error, float least)
{
    const float excess = logf((error + VMAF_SKETCH_NOISE) / (least + VMAF_SKETCH_NOISE));
    return MIN(MAX(excess - TOLERANCE, 0) + excess * WITHIN_TOLERANCE, WORST);
}

/* `nodes` of one row, from column -1 on. Outside the window a row costs what the nearest column
 * does, or the average one: it can hide there only if it matches nothing inside. */
static void add_misfits(VmafPathNode *nodes, const VmafWindow *window, int row)
{
    const int n = window->n_columns;
    const float least = vmaf_window_least_error(window, row),
                weight = window->novel[row] ? 1 : COPY_WEIGHT;
    float total = 0;
    for (int c = 0; c < n; c++) {
        const float cost = weight * misfit(window->error[row][c], least);
        nodes[c].cost += cost;
        total += cost;
    }
    nodes[-1].cost += fminf(total / n, weight * misfit(window->error[row][0], least));
    nodes[n].cost += fminf(total / n, weight * misfit(window->error[row][n - 1], least));
}

static void offer(VmafPathNode *node, float cost, int from, double clock, bool event)
{
    if (cost < node->cost)
        *node = (VmafPathNode){clock, cost, (int16_t)from, event};
}

/* Offers the one or two columns on either side of the clock. */
static void follow_clock(VmafPathNode *next, int n_columns, const double *times, int from,
                         float cost, double clock)
{
    int c = from;
    while (c < n_columns && times[c + 1] <= clock)
        c++;
    if (c == n_columns) {
        offer(&next[c], cost, from, clock, false);
        return;
    }
    const double early = (times[c + 1] - clock) / fmin(times[c + 1] - times[c], 1);
    if (early > 0.19)
        offer(&next[c], cost + (early < VMAF_PATH_SLACK ? OFF_BEAT : 0), from, clock, false);
    if (early < 0.81)
        offer(&next[c + 1], cost + (early < VMAF_PATH_SLACK ? 0 : OFF_BEAT), from, clock, false);
}

static void advance(VmafPathNode *next, const VmafPathNode *nodes, int n_columns,
                    const double *times, double elapsed)
{
    offer(&next[-1], nodes[-1].cost + PER_FRAME, -1, 0, false);
    offer(&next[0], nodes[-1].cost, -1, times[0], false);
    int source = -1; /* the column that it is cheapest to jump from */
    for (int c = 0; c <= n_columns; c++) {
        const VmafPathNode *node = &nodes[c];
        const float jump = nodes[source].cost + PER_FRAME * (c - source);
        if (node->cost < INFINITY)
            follow_clock(next, n_columns, times, c, node->cost, node->clock + elapsed);
        if (c == n_columns)
            break;
        const bool repeating = node->event && node->from == c;
        offer(&next[c], node->cost + (repeating ? REPEAT_MORE : VMAF_PATH_EVENT), c, times[c],
              true);
        offer(&next[c], jump + VMAF_PATH_EVENT, source, times[c], true);
        if (node->cost < jump)
            source = c;
    }
}

static void start(VmafPathNode *nodes, const VmafWindow *window, const VmafTimeline *timeline)
{
    offer(&nodes[0], 0, -1, timeline->row[0], false);
    if (window->anchored)
        return;
    offer(&nodes[-1], LATE_START, -1, 0, false);
    for (int c = 1; c < window->n_columns; c++)
        offer(&nodes[c], LATE_START + PER_FRAME * c, -1, timeline->column[c], false);
    add_misfits(nodes, window, 0);
}

/* Viterbi's algorithm, in which each surviving path carries its own clock. */
void vmaf_path_find(VmafPath *path, const VmafWindow *window, const VmafTimeline *timeline,
                    VmafPathScratch *scratch)
{
    const int n = window->n_columns;
    for (int r = 0; r < window->n_rows; r++) {
        VmafPathNode *nodes = scratch->nodes[r] + 1;
        for (int c = -1; c <= n; c++)
            nodes[c] = (VmafPathNode){.cost = INFINITY};
        if (!r) {
            start(nodes, window, timeline);
            continue;
        }
        advance(nodes, scratch->nodes[r - 1] + 1, n, timeline->column,
                timeline->row[r] - timeline->row[r - 1]);
        add_misfits(nodes, window, r);
    }

    const VmafPathNode *last = scratch->nodes[window->n_rows - 1] + 1;
    int column = 0;
    for (int c = 1; c <= n; c++) {
        if (last[c].cost < last[column].cost)
            column = c;
    }
    path->cost = last[column].cost;
    for (int r = window->n_rows - 1; r >= 0; r--) {
        const VmafPathNode *node = &scratch->nodes[r][column + 1];
        path->steps[r] = (VmafStep){column, node->event, node->clock};
        column = node->from;
    }
}

/* The row's match is the best, with far worse ones on both sides: no slope towards a better one
 * outside the window. */
static bool is_sharp(const VmafWindow *window, int row, int column)
{
    const float *errors = window->error[row];
    bool before = false, after = window->last_column;
    for (int c = 0; c < window->n_columns; c++)
        *(c < column ? &before : &after) |= vmaf_sketch_better(errors[column], errors[c], 3);
    return before && after &&
           !vmaf_sketch_better(vmaf_window_least_error(window, row), errors[column], 1.1f);
}

/* Rows up to one that is followed by enough sharp matches, and mostly by such. */
static int rows_witnessed(const VmafPath *path, const VmafWindow *window)
{
    int n_sharp = 0, n_blunt = 0;
    for (int r = window->n_rows - 1; r >= 0; r--) {
        const int column = path->steps[r].column;
        if (column < 0 || column == window->n_columns || !window->novel[r])
            continue;
        ++*(is_sharp(window, r, column) ? &n_sharp : &n_blunt);
        if (n_sharp >= WITNESSES && n_sharp > n_blunt)
            return r + 1;
    }
    return 0;
}

/* The two are hardly the same picture, though one of them has something to see. */
static bool is_stranger(const VmafWindow *window, int row, int column)
{
    const float own = window->row_variance[row], other = window->column_variance[column];
    return MAX(own, other) > 16 && (window->error[row][column] > own / 4 || own < other / 16);
}

/* The error leaps, and no cut in the reference is the reason. */
static bool is_surprise(const VmafPath *path, const VmafWindow *window, int row)
{
    const int column = path->steps[row].column, previous = path->steps[row - 1].column;
    const float error = window->error[row][column];
    return vmaf_sketch_better(window->error[row - 1][previous], error, 3) &&
           !vmaf_sketch_better(error, window->error[row][previous], 3);
}

/* Rows that follow the clock from the anchor, well before anything casts doubt on it. */
static int rows_untroubled(const VmafPath *path, const VmafWindow *window)
{
    float doubt = 0;
    int r = 1;
    for (; r < window->n_rows; r++) {
        const int column = path->steps[r].column;
        if (column == window->n_columns)
            return window->last_column ? r : r - LOOK_AHEAD;
        doubt += misfit(window->error[r][column], vmaf_window_least_error(window, r));
        if (path->steps[r].event || doubt > VMAF_PATH_EVENT / 2 || is_stranger(window, r, column) ||
            is_surprise(path, window, r))
            return r - LOOK_AHEAD;
    }
    return window->last_row ? r : r - LOOK_AHEAD;
}

int vmaf_path_settled(const VmafPath *path, const VmafWindow *window)
{
    if (window->last_row && window->last_column)
        return window->n_rows;
    const int witnessed = rows_witnessed(path, window);
    const int untroubled = window->anchored ? rows_untroubled(path, window) : 0;
    return MAX(witnessed, untroubled);
}
