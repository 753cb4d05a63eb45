#include "job/submit.h"

#include <stdlib.h>

#include "libvmaf/ladder.h"

/* Joined contexts share their workers, but one that has a GPU keeps to itself. */
unsigned vmaf_submit_threads(const VmafJob *job, unsigned total)
{
    return job->backend.has_gpu ? (total + job->n_encodes - 1) / job->n_encodes : total;
}

int vmaf_submit_prepare(VmafJob *job)
{
    if (!job->contexts && !(job->contexts = calloc(job->n_encodes, sizeof(VmafContext *))))
        return vmaf_messages_fail_memory(job->messages);
    for (unsigned i = 0; i < job->n_encodes; i++)
        job->contexts[i] = job->encodes[i].vmaf;
    return vmaf_messages_relay(
        job->messages, vmaf_ladder_join(job->contexts, job->n_encodes, &job->conversions.scored));
}

int vmaf_submit_frame(VmafJob *job, unsigned index, bool scored)
{
    VmafPicture *ref = job->pairs.pictures, *dist = ref + 1;
    return vmaf_messages_relay(
        job->messages,
        scored
            ? vmaf_ladder_read_pictures(job->contexts, job->n_encodes, ref, dist, index)
            : vmaf_ladder_read_context_pictures(job->contexts, job->n_encodes, ref, dist, index));
}
