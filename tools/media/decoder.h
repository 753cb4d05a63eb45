/* Something that makes frames in memory of its own, for a feed to run on a thread. */

#ifndef VMAF_MEDIA_DECODER_H
#define VMAF_MEDIA_DECODER_H

#include "media/reader.h"

/* Read-only planes, with subsampled sizes rounded up. */
typedef struct VmafFrame {
    VmafStreamFacts facts; /* as they stand at this frame */
    bool mono;             /* there is only luma, though the format says 4:2:0 */
    bool unchecked;        /* samples come straight from the file, and may exceed the depth */
    const char *packing;   /* libav's name for the format of RGB; NULL for planes of G, B and R */
    void *data[4];
    ptrdiff_t stride[4];
    double time;          /* in seconds from any origin, or NAN */
    uint64_t coded_bytes; /* that the frames so far needed; at the end, all */
    const char *warning;  /* static text that follows the file's name, or NULL */
    /* Gives up the planes: on any thread, and even after the decoder is closed. NULL when they are
     * only lent until the next frame is asked for. */
    void (*release)(void *owner);
    void *owner;
} VmafFrame;

/* Errors go to the source's messages. */
typedef struct VmafDecoder {
    /* `n_frames` gets an estimate, if there is one. Close a state that was set, even on failure. */
    int (*open)(void **state, VmafSource *source, const VmafReaderConfig *config,
                uint64_t *n_frames);

    /* Fills the zeroed `frame` and returns 1, or sets only its `coded_bytes` and returns 0 at the
     * end. With -EBADMSG the message is a bare cause, to which the caller adds file and frame. */
    int (*next)(void *state, VmafFrame *frame);

    void (*close)(void *state);
} VmafDecoder;

static inline void vmaf_frame_release(VmafFrame *frame)
{
    if (frame->release)
        frame->release(frame->owner);
    frame->release = NULL;
}

/* A code point of H.273 as the facts store it. */
static inline unsigned vmaf_code_point(unsigned value)
{
    return value == 2 ? 0 : value;
}

#endif
