/* Starts of files that samples do not spell by chance. */

#include <string.h>

#include "media/demuxer.h"

enum {
    TS_PACKET_SIZE = 188
};

typedef struct Signature {
    size_t offset, size;
    const char *bytes;
} Signature;

static const Signature signatures[] = {
    {4, 4, "ftyp"},
    {4, 4, "styp"},
    {0, 4, "\x1a\x45\xdf\xa3"},
    {0, 5, "DKIF"},
    {8, 8, "AVI LIST"},
    {0, 8, "\x89PNG\r\n\x1a\n"},
    {0, 4, "FLV\1"},
    {0, 14, "nut/multimedia"},
};

/* The first packet starts a table, and is filled up after it. */
static bool is_transport_stream(VmafSource *source)
{
    const uint8_t *start;
    return !vmaf_source_peek(source, TS_PACKET_SIZE + 1, &start) && !memcmp(start, "\x47\x40", 2) &&
           !memcmp(start + TS_PACKET_SIZE - 2, "\xff\xff\x47", 3);
}

bool vmaf_has_signature(VmafSource *source)
{
    for (const Signature *s = signatures; s < signatures + VMAF_TOOLS_COUNT(signatures); s++) {
        const uint8_t *start;
        if (!vmaf_source_peek(source, s->offset + s->size, &start) &&
            !memcmp(start + s->offset, s->bytes, s->size))
            return true;
    }
    return is_transport_stream(source);
}
