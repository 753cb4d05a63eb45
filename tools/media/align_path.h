/* The cheapest explanation of a window of frames: for each frame of an encode (a row), the
 * reference frame (a column) that it was made from. */

#ifndef VMAF_MEDIA_ALIGN_PATH_H
#define VMAF_MEDIA_ALIGN_PATH_H

#include "media/align.h"

enum {
    VMAF_WINDOW_MAX = VMAF_ALIGN_REACH + 24
};

/* The cost of a drop or a repeat. A frame that is off by a factor of e in its error costs 1. */
#define VMAF_PATH_EVENT 1.0f

typedef struct VmafWindow {
    int n_rows, n_columns;
    bool anchored;               /* row 0 is known to show column 0 */
    bool last_row, last_column;  /* the input ends with the window */
    bool novel[VMAF_WINDOW_MAX]; /* the row is no mere copy of an earlier one */
    float error[VMAF_WINDOW_MAX][VMAF_WINDOW_MAX];
    float row_variance[VMAF_WINDOW_MAX], column_variance[VMAF_WINDOW_MAX];
} VmafWindow;

float vmaf_window_least_error(const VmafWindow *window, int row);

/* When frames are due, in reference frames of nominal length after column 0. Each list has one
 * more entry than there are frames: the end of the last. */
typedef struct VmafTimeline {
    double row[VMAF_WINDOW_MAX + 1], column[VMAF_WINDOW_MAX + 1];
} VmafTimeline;

typedef struct VmafStep {
    int column;   /* -1 before the window, and n_columns after it */
    bool event;   /* the clock did not lead here */
    double clock; /* when the row is due; an event sets it to the column's time */
} VmafStep;

typedef struct VmafPath {
    VmafStep steps[VMAF_WINDOW_MAX];
    float cost;
} VmafPath;

typedef struct VmafPathNode {
    double clock;
    float cost;
    int16_t from;
    bool event;
} VmafPathNode;

typedef struct VmafPathScratch {
    VmafPathNode nodes[VMAF_WINDOW_MAX][VMAF_WINDOW_MAX + 2];
} VmafPathScratch;

/* A frame that is due this little before a column is taken to belong to it. */
#define VMAF_PATH_SLACK 0.45

void vmaf_path_find(VmafPath *path, const VmafWindow *window, const VmafTimeline *timeline,
                    VmafPathScratch *scratch);

/* How many of the first rows a wider window is unlikely to place differently. */
int vmaf_path_settled(const VmafPath *path, const VmafWindow *window);

#endif
