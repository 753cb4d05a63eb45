/* The text of the four logs. Programs parse these, so every space and comma is libvmaf's. */

#ifndef VMAF_REPORT_LAYOUTS_H
#define VMAF_REPORT_LAYOUTS_H

#include "report/sheet.h"

typedef struct VmafLayout {
    VmafEscape escape;    /* for the labels of columns */
    const char *reserved; /* a label that the format itself uses, or NULL */
    /* Needs the C locale, and leaves errors in the stream. */
    void (*print)(FILE *out, const VmafSheet *sheet);
} VmafLayout;

/* NULL for an unknown format. */
const VmafLayout *vmaf_layout(enum VmafOutputFormat format);

#endif
