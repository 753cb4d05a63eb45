/* One scoring job: a reference and its encodes, from files to logs and a summary. It never prints
 * or exits.
 *
 * Call vmaf_job_open(), vmaf_job_run() and vmaf_job_finish() in turn, stopping at the first that
 * fails, and then vmaf_job_close(). Each returns 0, or a negative errno with the cause in the
 * messages. Warnings and progress arrive on the calling thread. */

#ifndef VMAF_JOB_JOB_H
#define VMAF_JOB_JOB_H

#include <jansson.h>
#include <stdatomic.h>

#include "job/backend.h"
#include "job/conversions.h"
#include "job/encode.h"
#include "job/output.h"
#include "job/pairs.h"
#include "job/report.h"

enum {
    VMAF_JOB_MAX_THREADS = 1024,
    VMAF_JOB_AUTO_THREADS, /* as a number of threads: the default, and at least one with a GPU */
};

typedef struct VmafJobProgress {
    unsigned done;     /* reference frames taken in, from the start of the range; 0 at first */
    uint64_t total;    /* an estimate; 0 when there is none */
    unsigned pictures; /* the size of the pool */
    const VmafBackend *backend;
} VmafJobProgress;

/* Zeros are the defaults, except for `precision` and the context's threads. */
typedef struct VmafJobConfig {
    VmafInputsConfig inputs;
    VmafReaderConfig reading; /* its threads are the job's to choose */
    VmafConversionConfig conversion;
    bool align; /* find the offset, and follow dropped and repeated frames */
    VmafSelectionConfig frames;

    VmafRecipe recipe;
    bool no_prediction;        /* no default model, and only the features of the others */
    VmafConfiguration context; /* its log level is ignored, and its threads are for all encodes */
    VmafBackendConfig backend;

    VmafOutputConfig output;  /* "{name}" in its path stands for each encode's name */
    int precision;            /* as for vmaf_set_output_precision() */
    const char *summary_path; /* this and the next may be NULL */
    const char *report_path;
    VmafGates gates;

    /* May be NULL. Once it is set, by a signal handler, another thread or `on_progress`,
     * vmaf_job_run() soon returns 0 with the job marked as partial, even if a pipe has stalled. */
    const atomic_bool *stop;
    void (*on_progress)(void *user, const VmafJobProgress *progress); /* may be NULL */
    void *user;
} VmafJobConfig;

/* Callers may read it. */
typedef struct VmafJob {
    const VmafJobConfig *config;
    VmafMessages *caller;   /* gets errors and warnings */
    VmafMessages *messages; /* those of `warnings`, which the job's parts use */
    VmafWarnings warnings;
    unsigned n_threads; /* the workers of all contexts */
    VmafBackend backend;
    VmafInputs inputs;
    VmafConversions conversions;
    VmafPairs pairs;
    VmafOutputs outputs;
    VmafJobReport *report;  /* NULL if none is wanted */
    VmafContext **contexts; /* of the encodes, as a list for the library */
    VmafEncode *encodes;    /* one for each distorted input, in their order */
    unsigned n_encodes;
    bool partial; /* the run was stopped */

    /* Set by vmaf_job_finish(). doc/inputs.md describes the summary, which lives as long as the
     * job; json_dumps() makes text of it. */
    json_t *summary;
    bool passed; /* it is not partial, no gate failed, and `strict` met no warning */
} VmafJob;

/* A worker for each core that the process may use, or none when that is a single core. */
unsigned vmaf_job_default_threads(void);

/* Loads the models, opens the inputs and checks the outputs. `config` and `messages` must outlive
 * the job, which must not move. */
int vmaf_job_open(VmafJob *job, const VmafJobConfig *config, VmafMessages *messages);

/* Extracts the features of the selected frames. Stopped before the first, it gives -ECANCELED. */
int vmaf_job_run(VmafJob *job);

/* Predicts, pools, applies the gates, and writes the files that were asked for. A gate that fails
 * is no error. */
int vmaf_job_finish(VmafJob *job);

void vmaf_job_close(VmafJob *job);

#endif
