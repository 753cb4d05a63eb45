#include "media/stored.h"

#include <stdlib.h>

#include "media/planar.h"

typedef struct Stored {
    VmafReader reader;
    VmafPicture *planes;
} Stored;

int vmaf_stored_open(void **state, const VmafReader *reader, VmafSource *source)
{
    Stored *stored = malloc(sizeof(*stored));
    if (!stored || !(stored->planes = vmaf_planar_alloc(&reader->format))) {
        free(stored);
        return -ENOMEM;
    }
    stored->reader = *reader;
    stored->reader.source = source;
    *state = stored;
    return 0;
}

static int stored_next(void *state, VmafFrame *frame)
{
    Stored *stored = state;
    const int result = vmaf_reader_read(&stored->reader, stored->planes, 7);
    frame->facts = stored->reader.facts;
    frame->time = stored->reader.time;
    for (unsigned p = 0; p < 3; p++) {
        frame->data[p] = stored->planes->data[p];
        frame->stride[p] = stored->planes->stride[p];
    }
    return result;
}

static void stored_close(void *state)
{
    Stored *stored = state;
    vmaf_reader_close(&stored->reader);
    free(stored->planes);
    free(stored);
}

const VmafDecoder vmaf_decoder_stored = {.next = stored_next, .close = stored_close};
