#include "job/report_page.h"

#include <errno.h>
#include <netinet/in.h>
#include <resolv.h>
#include <stdlib.h>
#include <string.h>

#include "job/report_template.h"
#include "libvmaf/output.h"

json_t *vmaf_page_bytes(const void *bytes, size_t size)
{
    const size_t room = (size + 2) / 3 * 4 + 1;
    char *text = malloc(room);
    json_t *string = text && b64_ntop(bytes, size, text, room) >= 0
                         ? json_stringn_nocheck(text, room - 1)
                         : NULL;
    free(text);
    return string;
}

/* Inside a script element only "<" means anything to HTML, and JSON has it only in strings. */
static int print_escaped(const char *text, size_t size, void *stream)
{
    for (const char *mark; (mark = memchr(text, '<', size)); text = mark + 1) {
        fwrite(text, 1, mark - text, stream);
        fputs("\\u003c", stream);
        size -= mark + 1 - text;
    }
    fwrite(text, 1, size, stream);
    return 0;
}

static int print_page(FILE *stream, void *data)
{
    fputs(VMAF_PAGE_BEFORE_DATA, stream);
    const int failed = json_dump_callback(data, print_escaped, stream, JSON_COMPACT);
    fputs(VMAF_PAGE_AFTER_DATA, stream);
    return failed ? -ENOMEM : 0;
}

int vmaf_page_write(const char *path, json_t *data)
{
    return vmaf_write_file(path, print_page, data);
}
