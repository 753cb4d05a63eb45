#include "job/nearest.h"

#include <ctype.h>
#include <string.h>
#include <sys/param.h>

enum {
    MAX_NAME = 63
};

/* Levenshtein's distance, a row at a time. */
static size_t count_edits(const char *word, size_t length, const char *name)
{
    const size_t n = strnlen(name, MAX_NAME);
    size_t row[MAX_NAME + 1];
    for (size_t j = 0; j <= n; j++)
        row[j] = j;
    for (size_t i = 0; i < length; i++) {
        size_t diagonal = row[0]++;
        for (size_t j = 0; j < n; j++) {
            const size_t replaced = diagonal + (tolower((unsigned char)word[i]) != name[j]);
            diagonal = row[j + 1];
            row[j + 1] = MIN(replaced, MIN(row[j], diagonal) + 1);
        }
    }
    return row[n];
}

void vmaf_nearest_offer(VmafNearest *nearest, const char *name)
{
    const size_t distance = count_edits(nearest->word, nearest->length, name);
    if (!nearest->name || distance < nearest->distance) {
        nearest->name = name;
        nearest->distance = distance;
    }
}

const char *vmaf_nearest_likely(const VmafNearest *nearest)
{
    return nearest->name && nearest->distance <= (strlen(nearest->name) + 1) / 2 &&
                   nearest->distance < nearest->length
               ? nearest->name
               : NULL;
}
