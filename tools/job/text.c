#include "job/text.h"

#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* The size of the printable UTF-8 character at `c`, or 0 if there is none. */
static int printable_size(const unsigned char *c)
{
    static const unsigned least[] = {0, 0, 0xa0, 0x800, 0x10000}; /* for each size */
    if (*c < 0x80)
        return *c >= 0x20 && *c != 0x7f;
    const int size = *c < 0xc0 || *c > 0xf4 ? 0 : *c < 0xe0 ? 2 : *c < 0xf0 ? 3 : 4;
    unsigned code = *c & (0x7fu >> size);
    for (int i = 1; i < size; i++) {
        if ((c[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (c[i] & 0x3f);
    }
    const bool surrogate = code >> 11 == 0xd800 >> 11;
    return code >= least[size] && code <= 0x10ffff && !surrogate ? size : 0;
}

void vmaf_text_print(FILE *stream, const char *text)
{
    for (const unsigned char *c = (const unsigned char *)text; *c;) {
        const int size = printable_size(c);
        if (size)
            fwrite(c, 1, size, stream);
        else
            fprintf(stream, "\\x%02x", *c);
        c += size ? size : 1;
    }
}

json_t *vmaf_text_json(const char *text)
{
    if (!text)
        return json_null();
    json_t *string = json_string(text);
    if (string)
        return string;
    char *escaped = NULL;
    size_t size;
    FILE *stream = open_memstream(&escaped, &size);
    if (!stream)
        return NULL;
    vmaf_text_print(stream, text);
    const bool failed = ferror(stream);
    if (!fclose(stream) && !failed)
        string = json_string(escaped);
    free(escaped);
    return string;
}

json_t *vmaf_number_json(double number)
{
    return isfinite(number) ? json_real(number) : json_null();
}
