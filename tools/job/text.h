/* Users' text made safe to show, and values that JSON cannot always hold as they are. */

#ifndef VMAF_JOB_TEXT_H
#define VMAF_JOB_TEXT_H

#include <jansson.h>
#include <stdio.h>

/* Prints control characters and malformed UTF-8 as \xNN. */
void vmaf_text_print(FILE *stream, const char *text);

/* A JSON string: the text itself if it is UTF-8, and otherwise as printed above. NULL text gives
 * null. Returns NULL when out of memory. */
json_t *vmaf_text_json(const char *text);

/* A JSON number, or null for one that is not finite. */
json_t *vmaf_number_json(double number);

#endif
