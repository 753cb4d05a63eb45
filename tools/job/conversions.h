/* How the inputs are brought to one format, and the record of it. */

#ifndef VMAF_JOB_CONVERSIONS_H
#define VMAF_JOB_CONVERSIONS_H

#include <jansson.h>

#include "job/inputs.h"

typedef struct VmafRegion {
    unsigned w, h, x, y;
} VmafRegion;

/* All zeros scores the samples as stored. */
typedef struct VmafConversionConfig {
    bool convert; /* to the reference's size and range, and the richest depth and chroma format */
    VmafScaler scaler;
    unsigned w, h;   /* a size for all inputs, which implies `convert`; zeros for none */
    VmafRegion crop; /* of the converted frames; zeros for the whole */
} VmafConversionConfig;

typedef struct VmafConversions {
    bool active;           /* readers may convert */
    VmafConversion target; /* its format is set in any case */
    VmafRegion crop;       /* zeros for the whole */
    VmafPictureFormat scored;
} VmafConversions;

/* Settles the inputs' format, or refuses inputs that differ. With `mixed_depths`, a difference in
 * depth needs no conversion: samples are shifted. */
int vmaf_conversions_plan(VmafConversions *plan, const VmafConversionConfig *config,
                          bool mixed_depths, VmafInputs *inputs);

/* The size that the scored region has in an input as it is stored, and the input's depth. */
VmafPictureFormat vmaf_conversions_coded(const VmafConversions *plan, const VmafInput *input);

/* Replaces a picture by its scored region, without a copy. */
int vmaf_conversions_crop(const VmafConversions *plan, VmafPicture *picture,
                          VmafMessages *messages);

/* The summary's list of what is done to one encode and to the reference; NULL without memory. */
json_t *vmaf_conversions_list(const VmafConversions *plan, const VmafInputs *inputs,
                              const VmafInput *encode);

#endif
