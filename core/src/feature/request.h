/* A request for an extractor with given options, and the names that its scores then have. */

#ifndef VMAF_FEATURE_REQUEST_H
#define VMAF_FEATURE_REQUEST_H

#include "feature/feature_extractor.h"

#define VMAF_NAME_SIZE 256

typedef struct VmafRequest {
    const VmafExtractor *extractor;
    VmafFeatureDictionary *dict; /* a copy, which string options point into */
    void *options;
    char suffix[VMAF_NAME_SIZE];
} VmafRequest;

/* Parses and checks the options. After a failure there is nothing to clear. */
int vmaf_request_init(VmafRequest *request, const VmafExtractor *extractor,
                      const VmafFeatureDictionary *dict);
void vmaf_request_clear(VmafRequest *request);

/* The full name of one of the extractor's outputs. */
void vmaf_request_name(const VmafRequest *request, const VmafOutput *output,
                       char name[VMAF_NAME_SIZE]);

/* Whether two requests are for one extractor and differ only in late options. */
bool vmaf_requests_share_pass(const VmafRequest *a, const VmafRequest *b);

/* The option in which two requests for one extractor name the same output folder, or NULL. Two
 * spellings of a folder match only once it exists. */
const VmafOption *vmaf_requests_share_folder(const VmafRequest *a, const VmafRequest *b);

#endif
