/* Which frame of an encode belongs to which frame of the reference: a cheap check for frames that
 * are paired in order, and the aligner behind --align. doc/alignment.md has the method.
 *
 * Both look only at luma, which must have been read, and must be of one size in all inputs. Depths
 * may differ. Frames are numbered from 0 in the order in which they are handed in here. */

#ifndef VMAF_MEDIA_ALIGN_H
#define VMAF_MEDIA_ALIGN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "libvmaf/picture.h"
#include "media/messages.h"

enum {
    VMAF_ALIGN_REACH = 120 /* the largest offset or single jump that is found, in frames */
};

/* The check, one for each encode. It keeps no picture. */
typedef struct VmafOrderCheck VmafOrderCheck;

/* Frame `frame` of the encode matches frame `frame + shift` of the reference far better. */
typedef struct VmafMismatch {
    uint64_t frame;
    int shift;
} VmafMismatch;

/* NULL when out of memory. */
VmafOrderCheck *vmaf_order_check_new(void);

/* Takes the next pair. Returns true at most once, when several frames have shown the order to be
 * wrong; *mismatch is then the first of them, and later calls cost nothing. */
bool vmaf_order_check_add(VmafOrderCheck *check, const VmafPicture *ref, const VmafPicture *dist,
                          VmafMismatch *mismatch);

/* Accepts NULL. */
void vmaf_order_check_free(VmafOrderCheck *check);

/* The aligner, one for a reference and all its encodes. It does all the reading, once and in order.
 * An encode's pairs do not depend on the other encodes. */
typedef struct VmafAligner VmafAligner;

typedef struct VmafAlignInput {
    /* Puts a reference to the next frame in the zeroed *pic, and VmafReader's `time` in *time.
     * Returns 1, 0 at the end, or a negative errno with its cause recorded. The aligner holds some
     * 16 frames of each input, and up to 150 while it searches, so they must not come from a pool
     * of fixed size. */
    int (*read)(void *user, VmafPicture *pic, double *time);
    void *user;
    unsigned rate_num, rate_den; /* frames a second; 0 when unknown */
} VmafAlignInput;

typedef enum VmafPairing {
    VMAF_PAIRING_NOT_STARTED, /* no picture: the encode starts at a later reference frame */
    VMAF_PAIRING_SHOWN,       /* from the first such frame to the last there is no gap */
    VMAF_PAIRING_ENDED,       /* no picture, now or later */
} VmafPairing;

typedef struct VmafAlignedFrame {
    VmafPairing pairing;
    VmafPicture picture; /* the caller's reference, to read-only samples; zeroed unless SHOWN */
    uint64_t index;      /* of that picture in the encode */
} VmafAlignedFrame;

typedef struct VmafFrameRun {
    uint64_t first, count;
} VmafFrameRun;

typedef struct VmafFrameRuns {
    uint64_t n_frames;  /* in all runs */
    VmafFrameRun *runs; /* ascending */
    size_t n_runs;
} VmafFrameRuns;

/* What was done for the reference frames given out so far. Frames that a difference in rate leaves
 * out or doubles count as neither dropped nor repeated. */
typedef struct VmafAlignment {
    /* Positive: the encode lacks this many of the reference's first frames. Negative: it has this
     * many extra frames before them. */
    int offset;
    bool by_time;          /* the rates differ, and frames were paired by time */
    VmafFrameRuns dropped; /* reference frames that the encode lacks; scored against the held one */
    VmafFrameRuns repeated; /* frames of the encode that show no new reference frame */
    bool outlasts;          /* the encode went on after the reference had ended */
    uint64_t n_unmatched;   /* pairs whose pictures have little in common */
} VmafAlignment;

/* Copies the inputs, and reads nothing. `messages` must outlive the aligner. */
int vmaf_aligner_open(VmafAligner **out, const VmafAlignInput *reference,
                      const VmafAlignInput *encodes, unsigned n_encodes, VmafMessages *messages);

/* Gives the next reference frame, every one in turn, and in `frames[n_encodes]` what each encode
 * shows in its place. The caller unrefs the pictures. Returns 1, 0 at the end of the reference, or
 * a negative errno; there are pictures only with 1. Stop early once every encode has ENDED. */
int vmaf_aligner_next(VmafAligner *aligner, VmafPicture *ref, VmafAlignedFrame *frames);

/* Valid until the aligner is closed; each call of vmaf_aligner_next() updates it. */
const VmafAlignment *vmaf_aligner_record(const VmafAligner *aligner, unsigned encode);

/* Accepts NULL. */
void vmaf_aligner_close(VmafAligner *aligner);

#endif
