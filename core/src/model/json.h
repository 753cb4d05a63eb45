/* JSON text to Jansson's values. */

#ifndef VMAF_MODEL_JSON_H
#define VMAF_MODEL_JSON_H

#include <jansson.h>

/* Reads an object or an array, with every number as a real. The caller releases *root. */
int vmaf_json_load(json_t **root, const char *text, size_t size);

#endif
