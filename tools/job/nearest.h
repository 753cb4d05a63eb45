/* Finds the name that a mistyped word most likely meant. */

#ifndef VMAF_JOB_NEAREST_H
#define VMAF_JOB_NEAREST_H

#include <stddef.h>

/* Set `word` and `length`, zero the rest, and offer every valid name. */
typedef struct VmafNearest {
    const char *word;
    size_t length;
    const char *name; /* the nearest so far; the first wins a tie */
    size_t distance;  /* edits from the word to that name, ignoring case */
} VmafNearest;

void vmaf_nearest_offer(VmafNearest *nearest, const char *name);

/* The nearest name if it is near enough to be a likely slip, or NULL. */
const char *vmaf_nearest_likely(const VmafNearest *nearest);

#endif
