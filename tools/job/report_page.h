/* The report's data as text, and the page around it. resource/report/data.js reads what is written.
 * A json_t result is NULL when memory runs out. */

#ifndef VMAF_JOB_REPORT_PAGE_H
#define VMAF_JOB_REPORT_PAGE_H

#include <jansson.h>

/* A base64 string. */
json_t *vmaf_page_bytes(const void *bytes, size_t size);

/* As vmaf_write_file(). */
int vmaf_page_write(const char *path, json_t *data);

#endif
