/* Picks the moments of one encode that the report shows, in one pass and bounded memory. */

#ifndef VMAF_JOB_REPORT_WATCH_H
#define VMAF_JOB_REPORT_WATCH_H

#include "job/report.h"

typedef enum VmafMomentKind {
    VMAF_MOMENT_FRAME,   /* by the model's score */
    VMAF_MOMENT_STRETCH, /* by the mean over a second: the model's, or else that of worst_block */
    VMAF_MOMENT_BLOCK,   /* by worst_block */
    VMAF_MOMENT_KINDS
} VmafMomentKind;

enum {
    VMAF_MOMENTS_MAX = 6, /* of one kind */
    VMAF_WATCH_HALVES = 3 /* a second overlaps this many half-seconds */
};

/* A pair, with references of its own. All zeros is empty. */
typedef struct VmafShot {
    VmafPicture ref, dist;
    unsigned index;
    double quality; /* the model's score or, without one, the negative of block_error */
    double block_error;
    unsigned block_x, block_y;
} VmafShot;

typedef struct VmafMoment {
    unsigned first, last;
    double quality; /* lower is worse, so errors are negated */
    VmafShot shot;  /* one of its frames */
} VmafMoment;

/* The worst first. */
typedef struct VmafRanking {
    unsigned count, limit;
    VmafMoment at[VMAF_MOMENTS_MAX];
} VmafRanking;

typedef struct VmafRatedFrame {
    unsigned index;
    double quality;
} VmafRatedFrame;

typedef struct VmafWatch {
    VmafJobReportEncode encode;
    unsigned second; /* in frames */
    VmafRanking rankings[VMAF_MOMENT_KINDS];

    unsigned lag;      /* pairs wait this long for their scores, so that asking never blocks */
    VmafShot *waiting; /* a ring of `lag` */
    uint64_t n_observed, n_rated;
    unsigned first_index;
    VmafRatedFrame *recent;             /* a ring of `second` */
    VmafShot halves[VMAF_WATCH_HALVES]; /* the worst frame of each of the latest half-seconds */
} VmafWatch;

/* These give 0, -ENOMEM or an error of the library, and record its cause. Clear the watch after a
 * failure too. */
int vmaf_watch_init(VmafWatch *watch, const VmafJobReportEncode *encode, unsigned second,
                    const unsigned limits[VMAF_MOMENT_KINDS], VmafMessages *messages);
int vmaf_watch_observe(VmafWatch *watch, const VmafPicture *ref, const VmafPicture *dist,
                       unsigned index, VmafMessages *messages);

/* Completes the rankings, once the context is flushed. */
void vmaf_watch_finish(VmafWatch *watch);

void vmaf_watch_clear(VmafWatch *watch);

#endif
