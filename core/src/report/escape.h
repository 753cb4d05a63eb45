/* Names as each log format can hold them. Any bytes give well-formed UTF-8: those that are not
 * valid become U+FFFD. */

#ifndef VMAF_REPORT_ESCAPE_H
#define VMAF_REPORT_ESCAPE_H

#include <stdio.h>

typedef void (*VmafEscape)(FILE *out, const char *text);

/* The inside of a quoted JSON string or XML attribute value. */
void vmaf_escape_json(FILE *out, const char *text);
void vmaf_escape_xml_value(FILE *out, const char *text);

/* An attribute name. A character that cannot be part of one becomes _xHHHH_, as in SQL/XML. */
void vmaf_escape_xml_name(FILE *out, const char *text);

/* A whole cell, quoted where needed, that no spreadsheet takes for a formula. */
void vmaf_escape_csv(FILE *out, const char *text);

/* Subtitles have no escapes: line breaks and markup become underscores. */
void vmaf_escape_sub(FILE *out, const char *text);

#endif
