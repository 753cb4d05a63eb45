/* A job's log file. */

#ifndef VMAF_JOB_OUTPUT_H
#define VMAF_JOB_OUTPUT_H

#include "job/inputs.h"
#include "job/recipe.h"

typedef struct VmafOutputConfig {
    const char *path;             /* NULL for no log; only a name, when there is a stream */
    FILE *stream;                 /* written in place of the path, and left open */
    enum VmafOutputFormat format; /* with none, the path's extension decides, or else it is XML */
} VmafOutputConfig;

/* Refuses an output that could not be written, or that is an input or a model file. It changes
 * nothing, so that hours of scoring need not end in either discovery. */
int vmaf_output_check(const VmafOutputConfig *output, const VmafInputs *inputs,
                      const VmafRecipe *recipe, VmafMessages *messages);

int vmaf_output_write(const VmafOutputConfig *output, VmafContext *vmaf, VmafMessages *messages);

#endif
