/* The contexts that share a lock, a dispatcher and their failures: a context alone, or a ladder. */

#ifndef VMAF_ENGINE_CREW_H
#define VMAF_ENGINE_CREW_H

#include <pthread.h>

#include "base/log.h"
#include "engine/dispatcher.h"

typedef struct VmafCrew {
    pthread_mutex_t lock;  /* held for the length of a public call */
    VmafContext **members; /* NULL where one has been closed */
    VmafOffer *offers;     /* one for each; all absent between calls */
    unsigned size, n_open;
    VmafDispatcher *dispatcher; /* NULL until it is started */

    int failure; /* the first error in scoring a frame, which every later call returns */
    char failure_message[VMAF_MESSAGE_SIZE];
} VmafCrew;

/* Starts the workers for the members' plans, which are open. */
int vmaf_crew_start(VmafCrew *crew);

/* Ends the crew, started or not. */
void vmaf_crew_stop(VmafCrew *crew);

/* Keeps the first error, so that no later call can pass off incomplete scores as good ones, and
 * returns the one kept. */
int vmaf_crew_keep_failure(VmafCrew *crew, int err);

#endif
