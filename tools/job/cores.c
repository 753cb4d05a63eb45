#include <sched.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "job/job.h"

/* A container's share of processor time, in cores and rounded up. */
static long quota_cores(long unlimited)
{
    char line[64] = "";
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file)
        return unlimited;
    char *rest = fgets(line, sizeof(line), file);
    fclose(file);
    const long quota = rest ? strtol(line, &rest, 10) : 0;
    const long period = quota > 0 ? strtol(rest, NULL, 10) : 0;
    return period > 0 ? (quota - 1) / period + 1 : unlimited;
}

unsigned vmaf_job_default_threads(void)
{
    long cores = sysconf(_SC_NPROCESSORS_ONLN);
#ifdef CPU_COUNT
    cpu_set_t allowed;
    if (!sched_getaffinity(0, sizeof(allowed), &allowed))
        cores = CPU_COUNT(&allowed);
#endif
    const long quota = quota_cores(cores);
    cores = MIN(cores, quota);
    return cores > 1 ? MIN(cores, VMAF_JOB_MAX_THREADS) : 0;
}
