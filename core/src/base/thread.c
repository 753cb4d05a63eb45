#include "base/thread.h"

#include <signal.h>
#include <string.h>

#include "base/log.h"

enum {
    STACK_SIZE = 1 << 20
};

int vmaf_thread_start(pthread_t *thread, void *(*function)(void *), void *argument)
{
    static const int kept[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGPROF};
    sigset_t blocked, previous;
    sigfillset(&blocked);
    for (unsigned i = 0; i < VMAF_COUNT(kept); i++)
        sigdelset(&blocked, kept[i]);

    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    pthread_sigmask(SIG_BLOCK, &blocked, &previous);
    const int err = pthread_create(thread, &attributes, function, argument);
    pthread_sigmask(SIG_SETMASK, &previous, NULL);
    pthread_attr_destroy(&attributes);
    return err ? vmaf_fail(-err, "cannot start a thread: %s", strerror(err)) : 0;
}
