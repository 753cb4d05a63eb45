/* Makes one allocation or thread creation fail, and counts what is allocated. It replaces malloc()
 * and its kin for the whole process, so those inside the C library and Jansson are covered too. */

#ifndef VMAF_TEST_FAULTS_INJECTOR_H
#define VMAF_TEST_FAULTS_INJECTOR_H

#include <stdbool.h>

typedef struct InjectorCounts {
    long requests;      /* allocations and thread creations, since injector_arm() */
    long refusals;      /* since injector_arm() */
    long blocks, bytes; /* not yet freed; only differences have a meaning */
} InjectorCounts;

/* Refuses the nth request from now and, if `lasting`, every later one. 0 refuses none. */
void injector_arm(long n, bool lasting);

InjectorCounts injector_counts(void);

/* Whether `blocks` is exact. ASan allocates for strdup() by itself, and has its own leak check. */
bool injector_sees_every_block(void);

#endif
