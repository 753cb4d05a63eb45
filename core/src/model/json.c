/* Jansson 2.14 collects each token in a buffer, and drops a character without a word when it cannot
 * enlarge that buffer, which could change a model's numbers. So the text is parsed as the second
 * element of an array whose first is a string of spaces, longer than any token. The buffer then
 * grows only within that string, whose length shows whether anything was dropped. */

#include "model/json.h"

#include <string.h>

#include "base/log.h"

/* No token spans lines. */
static size_t longest_line(const char *text, size_t size)
{
    size_t longest = 0;
    for (size_t start = 0, end; start < size; start = end + 1) {
        const char *newline = memchr(text + start, '\n', size - start);
        end = newline ? (size_t)(newline - text) : size;
        longest = VMAF_MAX(longest, end - start);
    }
    return longest;
}

/* The fault is described from the text alone, so that the message quotes nothing of ours. */
static int explain(const char *text, size_t size)
{
    json_error_t error;
    json_t *root = json_loadb(text, size, JSON_DECODE_INT_AS_REAL, &error);
    if (root) { /* the pair was one level too deep */
        json_decref(root);
        return vmaf_fail(-EINVAL, "not valid JSON: maximum parsing depth reached");
    }
    return vmaf_fail(-EINVAL, "not valid JSON: line %d: %s", error.line, error.text);
}

int vmaf_json_load(json_t **root, const char *text, size_t size)
{
    /* The buffer grows at multiples of 16 bytes, where the closing quote must not fall. */
    const size_t spaces = vmaf_round_up(longest_line(text, size), 16) + 8;
    char *padded = malloc(spaces + size + 5);
    if (!padded)
        return vmaf_fail_memory();
    const int start = sprintf(padded, "[\"%*s\",", (int)spaces, "");
    memcpy(padded + start, text, size);
    padded[start + size] = ']';

    errno = 0;
    json_t *pair = json_loadb(padded, start + size + 1, JSON_DECODE_INT_AS_REAL, NULL);
    const bool out_of_memory =
        pair ? json_string_length(json_array_get(pair, 0)) != spaces : errno == ENOMEM;
    json_t *value = json_array_size(pair) == 2 ? json_array_get(pair, 1) : NULL;
    const bool valid = json_is_object(value) || json_is_array(value);
    *root = valid && !out_of_memory ? json_incref(value) : NULL;
    json_decref(pair);
    free(padded);
    return *root ? 0 : out_of_memory ? vmaf_fail_memory() : explain(text, size);
}
