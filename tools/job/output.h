/* The files that a job writes: a log for each encode, the summary and the report. */

#ifndef VMAF_JOB_OUTPUT_H
#define VMAF_JOB_OUTPUT_H

#include "job/inputs.h"
#include "job/recipe.h"

#define VMAF_NAME_FIELD "{name}"

typedef struct VmafOutputConfig {
    const char *path;             /* NULL for no log; only a name, when there is a stream */
    FILE *stream;                 /* written in place of the path, and left open */
    enum VmafOutputFormat format; /* with none, the path's extension decides, or else it is XML */
} VmafOutputConfig;

/* Positions among the paths; encode i has VMAF_FILE_LOGS + i. */
enum {
    VMAF_FILE_SUMMARY,
    VMAF_FILE_REPORT,
    VMAF_FILE_LOGS,
};

typedef struct VmafOutputs {
    const VmafOutputConfig *log;
    unsigned n_encodes;
    char **names; /* of the encodes, all different */
    char **paths; /* NULL where a file is not wanted */
} VmafOutputs;

/* Names the files. Clear `outputs` after a failure too. */
int vmaf_outputs_plan(VmafOutputs *outputs, const VmafOutputConfig *log, const char *summary_path,
                      const char *report_path, const VmafInputs *inputs, VmafMessages *messages);

/* Refuses a file that could not be written, or that is an input, a model or another output. It
 * changes nothing, so that hours of scoring need not end in such a discovery. */
int vmaf_outputs_check(const VmafOutputs *outputs, const VmafInputs *inputs,
                       const VmafRecipe *recipe, VmafMessages *messages);

/* For partial results: adds ".partial" to each path that holds an earlier file. */
int vmaf_outputs_step_aside(VmafOutputs *outputs, VmafMessages *messages);

int vmaf_outputs_write_log(const VmafOutputs *outputs, unsigned encode, VmafContext *vmaf,
                           VmafMessages *messages);

void vmaf_outputs_clear(VmafOutputs *outputs);

#endif
