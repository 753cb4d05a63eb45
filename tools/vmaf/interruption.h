/* Ctrl-C, and a request to terminate. */

#ifndef VMAF_CLI_INTERRUPTION_H
#define VMAF_CLI_INTERRUPTION_H

#include <stdatomic.h>

/* Returns the flag for a job. For now there is nothing to save, so a signal exits at once. */
const atomic_bool *catch_interruptions(void);

/* From now on a signal only sets the flag. Another one, a second or more later, exits at once. */
void defer_interruptions(void);

/* 128 plus the signal's number, as a shell would report it. */
int interruption_status(void);

#endif
