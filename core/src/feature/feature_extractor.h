/* The interface of a feature extractor, and the one place that calls it.
 *
 * A frame is scored in two steps: `measure` reduces pictures to sums, and `score` turns sums into
 * values. Every kernel variant must give the same sums, byte for byte. An extractor keeps nothing
 * between frames, so any frame can run on any thread. */

#ifndef VMAF_FEATURE_FEATURE_EXTRACTOR_H
#define VMAF_FEATURE_FEATURE_EXTRACTOR_H

#include "base/common.h"
#include "base/cpu.h"
#include "base/option.h"
#include "base/trace.h"
#include "libvmaf/frames.h"

enum {
    VMAF_MAX_VARIANTS = 4, /* option sets that share one pass */
    VMAF_MAX_HISTORY = 2,  /* earlier pictures that `measure` can read */
    VMAF_MAX_REACH = 2,    /* frames on either side whose values `derive` can read */
    VMAF_MAX_OUTPUTS = 32,
};

enum VmafOutputFlags {
    VMAF_OUTPUT_DERIVED = 1 << 0,    /* set by `derive`, not by `score` */
    VMAF_OUTPUT_AGGREGATE = 1 << 1,  /* set by `aggregate`, once for the clip */
    VMAF_OUTPUT_HIDDEN = 1 << 2,     /* only an input of those two; never stored */
    VMAF_OUTPUT_UNSUFFIXED = 1 << 3, /* options never change its name */
    VMAF_OUTPUT_UNLISTED = 1 << 4,   /* a model cannot name it as a feature */
};

/* A table ends with a row whose name is NULL. A row's position indexes `values` in the hooks. */
typedef struct VmafOutput {
    const char *name;
    const char *alias; /* its name in logs, and the stem of suffixed names; NULL for `name` */
    unsigned flags;
    /* Log columns are sorted by this, then by request, then by row. It is when libvmaf first stores
     * the output: 0 with the first frame, 1 with a later one, 2 at the flush. */
    unsigned log_group;
} VmafOutput;

/* What one pass is asked to do. It outlives the state, which may point into it. */
typedef struct VmafSetup {
    VmafPictureFormat format;
    VmafIsa isa;
    unsigned n_dist;                        /* distorted pictures in each call */
    unsigned n_variants;                    /* at least 1 */
    const void *options[VMAF_MAX_VARIANTS]; /* equal in all but their late options */
} VmafSetup;

/* What `init` answers. It finds luma set in both plane masks, every output on, and zeros elsewhere.
 */
typedef struct VmafNeeds {
    size_t scratch_size;                 /* per thread */
    size_t sums_size;                    /* per distorted picture, for all variants */
    unsigned ref_planes, dist_planes;    /* bit p is set when plane p is read */
    unsigned ref_history, dist_history;  /* earlier pictures that `measure` reads */
    unsigned reach_before, reach_after;  /* neighbours whose values `derive` reads */
    uint32_t outputs[VMAF_MAX_VARIANTS]; /* bit i is set when output i is produced */
    /* It runs before a frame's other passes: it is long, and brings the pictures into the cache
     * without waiting for them. */
    bool goes_first;
} VmafNeeds;

/* One input over time: at[0] is the frame's picture (NULL if no plane of it is read), and at[k] the
 * one submitted k frames earlier, or NULL when the clip has none or the extractor did not ask for
 * it.
 *
 * Rows have any stride and only a sample's alignment, and nothing outside their `w` samples may be
 * read. Samples of 2^bpc or more may give any result, but no undefined behaviour. */
typedef struct VmafWindow {
    const VmafPicture *at[VMAF_MAX_HISTORY + 1];
} VmafWindow;

typedef struct VmafFrame {
    unsigned index; /* the caller's */
    VmafWindow ref;
    const VmafWindow *dist; /* n_dist of them */
} VmafFrame;

/* The values that `score` gave around one frame: at[k] for -reach_before <= k <= reach_after. It is
 * NULL before the start of the clip, past its end, and where the frame is still to come. */
typedef struct VmafNeighbours {
    const double *const *at;
    uint64_t position; /* frames submitted before this one */
    bool ended;        /* no frame is still to come */
} VmafNeighbours;

typedef struct VmafExtractor {
    const char *name;
    const char *help;
    const VmafOption *options; /* NULL when it has none */
    size_t options_size;
    const VmafOutput *outputs;
    size_t state_size;
    bool every_frame; /* also runs on the frames that subsampling leaves out */

    /* Optional. Refuses, at registration, options that are each in range but cannot work. */
    int (*check)(const void *options);

    /* Needed with an `output_folder` option: whether two option sets give a file the same name. */
    bool (*names_clash)(const void *a, const void *b, const VmafPictureFormat *format);

    /* Fills the zeroed `state`, which is read-only from then on, or refuses the format. Encoders
     * open a context per block, so it should be cheap. */
    int (*init)(void *state, const VmafSetup *setup, VmafNeeds *needs);

    /* Optional. Frees what `init` allocated, also when that failed. */
    void (*close)(void *state);

    /* `sums` is n_dist blocks of sums_size bytes, back to back and zeroed. `scratch` holds garbage.
     * Both are aligned to VMAF_ALIGNMENT. Runs on many threads at once and does not allocate. */
    int (*measure)(const void *state, const VmafFrame *frame, void *scratch, void *sums);

    /* Sets `values` from one distorted picture's sums. Outputs that are off may be set too. */
    void (*score)(const void *state, unsigned variant, const void *sums, double *values);

    /* Optional. Sets a frame's derived outputs, or returns false to wait for a later frame, which
     * it may not do once the clip has ended or at[reach_after] exists. */
    bool (*derive)(const void *state, unsigned variant, const VmafNeighbours *around,
                   double *values);

    /* Optional. Sets the aggregates from the sum of each output over `n_frames` > 0 frames. */
    void (*aggregate)(const void *state, unsigned variant, const double *totals, uint64_t n_frames,
                      double *values);
} VmafExtractor;

/* An extractor set up for one format and its variants. It must not move once it is open. */
typedef struct VmafPass {
    const VmafExtractor *extractor;
    VmafSetup setup;
    VmafNeeds needs;
    void *state;
    VmafActivity *activity;
} VmafPass;

/* Runs `init` for the pass's extractor and setup. After a failure there is nothing to close. */
int vmaf_pass_open(VmafPass *pass);
void vmaf_pass_close(VmafPass *pass);

/* Zeroes `sums` and measures one frame. */
int vmaf_pass_measure(const VmafPass *pass, const VmafFrame *frame, void *scratch, void *sums);

/* For `init`: refuses a picture whose luma is smaller than min_w x min_h. */
int vmaf_require_size(const VmafPictureFormat *format, unsigned min_w, unsigned min_h);

#endif
