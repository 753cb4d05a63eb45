/* A reader of uncompressed frames, dressed as a decoder so that a feed can convert them. */

#ifndef VMAF_MEDIA_STORED_H
#define VMAF_MEDIA_STORED_H

#include "media/decoder.h"

/* It has no `open`, and only lends its frames. */
extern const VmafDecoder vmaf_decoder_stored;

/* Goes on with `reader`, on `source`. Takes the reader's state, unless it returns -ENOMEM. */
int vmaf_stored_open(void **state, const VmafReader *reader, VmafSource *source);

#endif
