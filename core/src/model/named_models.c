/* The table that the build makes from resource/models.txt and the model files it finds. */

#include "model/locate.h"
#include "model/model_list.h"

#define ROW(name, path, help, json) {name, path, help, json, sizeof(json) - 1},

const VmafNamedModel vmaf_named_models[] = {VMAF_NAMED_MODELS(ROW){NULL}};
