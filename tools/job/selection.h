/* Which frames of a clip are scored, and which are read only as their neighbours. */

#ifndef VMAF_JOB_SELECTION_H
#define VMAF_JOB_SELECTION_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* All zeros selects every frame. Frames are numbered as in the reference, after those skipped. */
typedef struct VmafSelectionConfig {
    unsigned limit;      /* the clip ends after this many frames; 0 for no limit */
    unsigned first, end; /* score first to end - 1 as the whole clip would; an end of 0 is open */
    unsigned sample;     /* score one frame of each run of this many; 0 and 1 mean all */
    unsigned seed;       /* decides which */
} VmafSelectionConfig;

typedef struct VmafSelection {
    VmafSelectionConfig config;
    unsigned before, after; /* the neighbours that a frame's scores depend on */
} VmafSelection;

typedef enum VmafFrameUse {
    VMAF_USE_NONE,
    VMAF_USE_CONTEXT,
    VMAF_USE_SCORE,
} VmafFrameUse;

VmafFrameUse vmaf_selection_use(const VmafSelection *selection, unsigned index);

/* No frame from this one on has a use. */
unsigned vmaf_selection_end(const VmafSelection *selection);

/* The index of the frame that has a use and follows `position` others that do. */
unsigned vmaf_selection_used(const VmafSelection *selection, uint64_t position);

/* Half the width of a 95% interval for the mean of all frames, from the values of a sample of one
 * frame in `sample`, in their order. NAN with fewer than two. */
double vmaf_sample_margin(const double *values, size_t count, unsigned sample);

#endif
