/* A decoder and a conversion that run a few frames ahead of their reader, on a thread. The feed is
 * the reader's state, and takes over the reading of its source. */

#ifndef VMAF_MEDIA_FEED_H
#define VMAF_MEDIA_FEED_H

#include "media/decoder.h"

/* A demuxer's `open`: decodes the first frame, on the calling thread, to learn the facts. */
int vmaf_feed_open(VmafReader *reader, const VmafReaderConfig *config, const VmafDecoder *decoder);

/* Puts a feed in front of an open reader of uncompressed frames. */
int vmaf_feed_adopt(VmafReader *reader);

/* As vmaf_reader_convert(), without its result. */
void vmaf_feed_convert(VmafReader *reader, const VmafConversion *conversion);

/* A demuxer's `read` and `close`. The first read starts the thread. */
int vmaf_feed_read(VmafReader *reader, VmafPicture *pic, unsigned planes);
void vmaf_feed_close(void *state);

#endif
