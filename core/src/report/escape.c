#include "report/escape.h"

#include <string.h>

#include "base/common.h"

#define REPLACEMENT_BYTES "\xEF\xBF\xBD"
#define REPLACEMENT_CODE 0xFFFD
#define LETTERS "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"

typedef struct Character {
    unsigned code;
    char bytes[5];
} Character;

/* The length of the UTF-8 sequence that starts at `s`, or 0 if it is not a valid one. */
static size_t decode(const unsigned char *s, unsigned *code)
{
    static const unsigned lowest_code[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};

    *code = s[0];
    if (s[0] < 0x80)
        return 1;
    if (s[0] < 0xC0 || s[0] > 0xF4)
        return 0;

    const size_t length = 2 + (s[0] >= 0xE0) + (s[0] >= 0xF0);
    *code &= 0x7Fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((s[i] & 0xC0) != 0x80)
            return 0;
        *code = *code << 6 | (s[i] & 0x3F);
    }
    const bool surrogate = *code >= 0xD800 && *code <= 0xDFFF;
    return *code < lowest_code[length] || *code > 0x10FFFF || surrogate ? 0 : length;
}

/* Takes one character off the front of *text, which must not be empty. */
static Character take(const char **text)
{
    Character c = {0};
    const size_t length = decode((const unsigned char *)*text, &c.code);
    memcpy(c.bytes, *text, length);
    *text += VMAF_MAX(length, 1);
    return length ? c : (Character){REPLACEMENT_CODE, REPLACEMENT_BYTES};
}

static bool is_among(Character c, const char *ascii)
{
    return strchr(ascii, c.bytes[0]) != NULL;
}

void vmaf_escape_json(FILE *out, const char *text)
{
    while (*text) {
        const Character c = take(&text);
        if (c.code < ' ')
            fprintf(out, "\\u%04x", c.code);
        else
            fprintf(out, "%s%s", is_among(c, "\"\\") ? "\\" : "", c.bytes);
    }
}

void vmaf_escape_xml_value(FILE *out, const char *text)
{
    while (*text) {
        const Character c = take(&text);
        if (is_among(c, "&<>\"\t\n\r"))
            fprintf(out, "&#%u;", c.code);
        else if (c.code < ' ' || c.code == 0xFFFE || c.code == 0xFFFF) /* XML has no such text */
            fputs(REPLACEMENT_BYTES, out);
        else
            fputs(c.bytes, out);
    }
}

void vmaf_escape_xml_name(FILE *out, const char *text)
{
    if (!*text)
        fputc('_', out);

    /* Only ASCII is kept: parsers disagree on which other letters a name may have. An attribute
     * called xmlns would declare a namespace. */
    const char *allowed = strcmp(text, "xmlns") ? LETTERS "_" : "";
    for (; *text; allowed = LETTERS "_0123456789.-") {
        const Character c = take(&text);
        if (is_among(c, allowed))
            fputs(c.bytes, out);
        else
            fprintf(out, "_x%04X_", c.code);
    }
}

void vmaf_escape_csv(FILE *out, const char *text)
{
    const char *quote = strpbrk(text, ",\"\r\n") ? "\"" : "";
    fputs(quote, out);
    if (strspn(text, "=+-@\t\r"))
        fputc('\'', out);
    while (*text) {
        const Character c = take(&text);
        fputs(c.code == '"' ? "\"\"" : c.bytes, out);
    }
    fputs(quote, out);
}

void vmaf_escape_sub(FILE *out, const char *text)
{
    while (*text) {
        const Character c = take(&text);
        fputs(c.code < ' ' || is_among(c, "|{}") ? "_" : c.bytes, out);
    }
}
