/* The pictures and damage maps of the frames that the report shows. */

#ifndef VMAF_JOB_REPORT_GALLERY_H
#define VMAF_JOB_REPORT_GALLERY_H

#include "job/report_watch.h"

typedef struct VmafExhibit {
    const VmafShot *shot;
    json_t *object; /* where it is described */
} VmafExhibit;

/* Fills in every exhibit's object, on the report's threads. A whole frame is shrunk to at most
 * `side` pixels each way. Fails only when memory runs out. */
bool vmaf_gallery_draw(const VmafExhibit *exhibits, unsigned count, unsigned side,
                       const VmafJobReportConfig *config);

#endif
