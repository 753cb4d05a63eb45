#include "job/profile.h"

#include <string.h>
#include <sys/param.h>

bool vmaf_profile_entry_is(const VmafProfileEntry *entry, const char *category)
{
    const size_t length = strlen(category);
    return !strncmp(entry->category, category, length) &&
           (!entry->category[length] || entry->category[length] == '/');
}

static double milliseconds_in(const char *category)
{
    double seconds = 0;
    VmafProfileEntry entry;
    for (unsigned i = 0; !vmaf_profile_entry(i, &entry); i++)
        seconds += vmaf_profile_entry_is(&entry, category) ? entry.seconds : 0;
    return 1e3 * seconds;
}

/* Reading, the workers and the GPU run side by side, so the one that takes longest sets the pace.
 * Streams overlap, so the GPU is judged by how long the host was held up, not by its own times. */
void vmaf_job_limit(const VmafJob *job, char line[VMAF_LINE_SIZE])
{
    const unsigned threads = MAX(job->n_threads, 1), cores = MAX(vmaf_job_default_threads(), 1);
    const double input = milliseconds_in("io/read");
    const double cpu = milliseconds_in("extract") / threads;
    const double gpu = milliseconds_in("wait/cuda") + milliseconds_in("pool");

    if (input >= MAX(cpu, gpu))
        snprintf(line, VMAF_LINE_SIZE, "input: reading took %.1f ms, and scoring %.1f ms", input,
                 MAX(cpu, gpu));
    else if (gpu > cpu)
        snprintf(line, VMAF_LINE_SIZE,
                 "compute: the GPU held the run up for %.1f ms, and reading took %.1f ms", gpu,
                 input);
    else if (threads < cores)
        snprintf(line, VMAF_LINE_SIZE,
                 "too few threads: extractors ran on %u of %u cores; try --threads %u", threads,
                 cores, cores);
    else
        snprintf(line, VMAF_LINE_SIZE,
                 "compute: extractors took %.1f ms on each thread, and reading %.1f ms", cpu,
                 input);
}
