/* The models that can be asked for by name, and where their files are. */

#ifndef VMAF_MODEL_LOCATE_H
#define VMAF_MODEL_LOCATE_H

#include <limits.h>

#include "base/common.h"

typedef struct VmafNamedModel {
    const char *name;
    const char *path; /* within a model folder that is not flat */
    const char *help;
    const char *json;
    size_t size; /* of `json`; 0 when the model is not embedded */
} VmafNamedModel;

/* Ends with a NULL name. */
extern const VmafNamedModel vmaf_named_models[];

/* NULL when there is none. */
const VmafNamedModel *vmaf_named_model(const char *name);

/* Searches the model folders in order; false when none has the file. */
bool vmaf_model_locate(const VmafNamedModel *model, char path[PATH_MAX]);

#endif
