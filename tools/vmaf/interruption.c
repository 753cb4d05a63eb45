#include "vmaf/interruption.h"

#include <signal.h>
#include <stdbool.h>
#include <time.h>
#include <unistd.h>

enum {
    SIGNALLED = 128,
    PATIENCE_MS = 1000, /* timeout(1) and other wrappers deliver one signal twice */
};

static atomic_bool stop, deferring;
static atomic_int first_signal = SIGINT;
static atomic_llong first_ms;

static void on_signal(int number)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const long long ms = 1000LL * time.tv_sec + time.tv_nsec / 1000000;
    if (!deferring || (stop && ms - first_ms >= PATIENCE_MS))
        _exit(SIGNALLED + number);
    if (!stop) {
        first_signal = number;
        first_ms = ms;
        stop = true;
    }
}

const atomic_bool *catch_interruptions(void)
{
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(SIGINT, &action, NULL);
    sigaction(SIGTERM, &action, NULL);
    return &stop;
}

void defer_interruptions(void)
{
    deferring = true;
}

int interruption_status(void)
{
    return SIGNALLED + first_signal;
}
