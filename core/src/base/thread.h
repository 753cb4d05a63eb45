/* The library's own threads. */

#ifndef VMAF_BASE_THREAD_H
#define VMAF_BASE_THREAD_H

#include <pthread.h>

/* Starts a thread with a modest stack. It blocks the signals that are sent to a process, which are
 * the host program's business. */
int vmaf_thread_start(pthread_t *thread, void *(*function)(void *), void *argument);

#endif
