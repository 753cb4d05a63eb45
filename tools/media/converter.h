/* From a decoder's frames, whatever they hold, to pictures of one format. */

#ifndef VMAF_MEDIA_CONVERTER_H
#define VMAF_MEDIA_CONVERTER_H

#include "media/module.h"

typedef struct VmafConverter {
    const VmafSource *source; /* for its name and messages */
    bool allowed; /* otherwise only the target's format counts, and any other is an error */
    VmafConversion target;
    const VmafLibav *libav; /* NULL until a frame needs a change */
    VmafScale *scale;
} VmafConverter;

bool vmaf_conversion_changes(const VmafConversion *conversion, const VmafStreamFacts *facts);

/* Makes a picture of frame number `index`, without a copy if it can. It always takes the frame. */
int vmaf_converter_run(VmafConverter *converter, VmafFrame *frame, uint64_t index,
                       VmafPicture *pic);

/* Its pictures stay valid. */
void vmaf_converter_close(VmafConverter *converter);

#endif
