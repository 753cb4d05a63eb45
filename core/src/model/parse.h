/* From the JSON of a model file to models. */

#ifndef VMAF_MODEL_PARSE_H
#define VMAF_MODEL_PARSE_H

#include "model/model.h"

/* Sets *model, and *collection if the text holds one; both must be NULL before. The caller destroys
 * them even after a failure, whose message names the member at fault but not the file. `cfg` needs
 * a name. Needs the C locale. */
int vmaf_model_parse(VmafModel **model, VmafModelCollection **collection,
                     const VmafModelConfig *cfg, const char *json, size_t size);

#endif
