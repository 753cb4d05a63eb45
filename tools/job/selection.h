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

#endif
