/* One scoring job, from files to a log. It never prints or exits.
 *
 * Call vmaf_job_open(), vmaf_job_run() and vmaf_job_finish() in turn, stopping at the first that
 * fails, and then vmaf_job_close(). Each returns 0, or a negative errno with the cause in the
 * messages. Warnings and progress arrive on the calling thread. */

#ifndef VMAF_JOB_JOB_H
#define VMAF_JOB_JOB_H

#include "job/backend.h"
#include "job/inputs.h"
#include "job/metrics.h"
#include "job/output.h"
#include "job/recipe.h"

enum {
    VMAF_JOB_MAX_THREADS = 1024,
    VMAF_JOB_AUTO_THREADS, /* as a number of threads: the default, and at least one with a GPU */
};

typedef struct VmafJobProgress {
    unsigned done;     /* pairs submitted; the first report, before any is read, has 0 */
    uint64_t total;    /* an estimate; 0 when there is none */
    unsigned pictures; /* the size of the pool */
    const VmafBackend *backend;
} VmafJobProgress;

typedef struct VmafJobConfig {
    VmafInputConfig inputs[VMAF_INPUT_COUNT];
    VmafReaderConfig reading;
    unsigned max_pairs; /* 0 for all */
    VmafRecipe recipe;
    bool no_prediction;        /* no default model, and only the features of the others */
    VmafConfiguration context; /* its log level is ignored */
    VmafBackendConfig backend;
    VmafOutputConfig output;
    int precision; /* as for vmaf_set_output_precision() */

    void (*on_progress)(void *user, const VmafJobProgress *progress); /* may be NULL */
    void *user;
} VmafJobConfig;

/* Callers may read it, and query `vmaf` for scores. */
typedef struct VmafJob {
    const VmafJobConfig *config;
    VmafMessages *messages;
    VmafContext *vmaf;
    unsigned n_threads; /* the workers that `vmaf` was asked for */
    VmafBackend backend;
    VmafMetrics metrics;
    VmafInputs inputs;
} VmafJob;

/* A worker for each core that the process may use, or none when that is a single core. */
unsigned vmaf_job_default_threads(void);

/* Loads the models, opens the inputs and checks the output. `config` and `messages` must outlive
 * the job, which must not move. */
int vmaf_job_open(VmafJob *job, const VmafJobConfig *config, VmafMessages *messages);

/* Extracts the features of every pair. A fall-back to the CPU replaces `vmaf`. */
int vmaf_job_run(VmafJob *job);

/* Predicts, pools and writes the log. */
int vmaf_job_finish(VmafJob *job);

void vmaf_job_close(VmafJob *job);

#endif
