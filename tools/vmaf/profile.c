#include "vmaf/profile.h"

#include <inttypes.h>
#include <stdlib.h>

#include "job/profile.h"

static int longest_first(const void *a, const void *b)
{
    const double first = ((const VmafProfileEntry *)a)->seconds;
    const double second = ((const VmafProfileEntry *)b)->seconds;
    return (first < second) - (first > second);
}

/* The host's time and the GPU's pass side by side, so each has its own table and shares. */
static void print_times(FILE *stream, bool gpu)
{
    VmafProfileEntry rows[VMAF_MAX_ACTIVITIES], entry;
    unsigned n_rows = 0;
    double total = 0;
    for (unsigned i = 0; !vmaf_profile_entry(i, &entry); i++) {
        if (entry.calls && vmaf_profile_entry_is(&entry, "gpu") == gpu) {
            rows[n_rows++] = entry;
            total += entry.seconds;
        }
    }
    if (!n_rows)
        return;
    qsort(rows, n_rows, sizeof(*rows), longest_first);
    fprintf(stream, "%-20s %-13s %8s %11s %10s %6s\n", gpu ? "GPU time" : "Host time", "category",
            "calls", "total ms", "mean ms", "share");
    for (const VmafProfileEntry *row = rows; row < rows + n_rows; row++)
        fprintf(stream, "%-20s %-13s %8" PRIu64 " %11.3f %10.3f %5.1f%%\n", row->name,
                row->category, row->calls, 1e3 * row->seconds,
                1e3 * row->seconds / (double)row->calls,
                total > 0 ? 100 * row->seconds / total : 0);
    fputc('\n', stream);
}

void print_profile(FILE *stream, const VmafJob *job)
{
    print_times(stream, false);
    print_times(stream, true);
    char limit[VMAF_LINE_SIZE];
    vmaf_job_limit(job, limit);
    fprintf(stream, "Limited by %s\n", limit);
}
