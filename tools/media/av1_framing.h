/* The three ways to store AV1 without a container: IVF, a bare row of OBUs (section 5 of the AV1
 * specification), and its Annex B. This finds the pieces that a decoder takes, and needs none. */

#ifndef VMAF_MEDIA_AV1_FRAMING_H
#define VMAF_MEDIA_AV1_FRAMING_H

#include "media/source.h"

typedef enum VmafAv1Kind {
    VMAF_AV1_NONE,
    VMAF_AV1_IVF,
    VMAF_AV1_OBU,
    VMAF_AV1_ANNEX_B,
} VmafAv1Kind;

typedef struct VmafAv1Framing {
    VmafSource *source;
    VmafAv1Kind kind;
    /* Only IVF has these; otherwise they are 0. */
    double tick; /* seconds */
    unsigned rate_num, rate_den;
    uint64_t n_frames; /* as the header claims */

    uint64_t n_units;               /* temporal units begun */
    uint64_t unit_left, frame_left; /* bytes, in Annex B */
} VmafAv1Framing;

/* A frame of IVF, or else one OBU. */
typedef struct VmafAv1Piece {
    size_t size;       /* above 0 */
    uint64_t unit;     /* the number of its temporal unit, which shows one picture */
    int64_t timestamp; /* in ticks */
} VmafAv1Piece;

/* Only peeks. A source that cannot be read is of no kind. */
VmafAv1Kind vmaf_av1_identify(VmafSource *source);

/* Consumes the file's header. Returns 0 or a negative errno, with a message. */
int vmaf_av1_framing_open(VmafAv1Framing *framing, VmafSource *source);

/* Moves to the first byte of the next piece, all of which the caller must consume. Returns 1, 0 at
 * the end, or a negative errno. Two have no message: -ENODATA for a stream that is cut short, and
 * -EBADMSG for sizes that cannot be right. */
int vmaf_av1_framing_next(VmafAv1Framing *framing, VmafAv1Piece *piece);

#endif
