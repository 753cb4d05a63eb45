/* What an extractor's range costs with no tool attached and the profile off. */

#include <math.h>
#include <stdio.h>
#include <time.h>

#include "base/trace.h"

enum {
    ROUNDS = 9,
    RANGES = 2000000,
    BUDGET = 20, /* nanoseconds */
};

static double thread_nanoseconds(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

int main(void)
{
    VmafActivity *activity = vmaf_trace_extractor("vif", "extract/cpu");
    double best = INFINITY;
    for (int round = 0; round < ROUNDS; round++) {
        const double start = thread_nanoseconds();
        for (int frame = 0; frame < RANGES; frame++)
            vmaf_range_end(vmaf_range_begin(activity, frame));
        best = fmin(best, (thread_nanoseconds() - start) / RANGES);
    }
    printf("%.1f ns a range, of a budget of %d\n", best, BUDGET);
    return best >= BUDGET;
}
