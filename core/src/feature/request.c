#include "feature/request.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/dictionary.h"
#include "base/log.h"

int vmaf_request_init(VmafRequest *request, const VmafExtractor *extractor,
                      const VmafFeatureDictionary *dict)
{
    *request =
        (VmafRequest){.extractor = extractor, .options = calloc(1, extractor->options_size + 1)};
    int err = request->options ? vmaf_dictionary_merge(&request->dict, dict) : vmaf_fail_memory();
    if (!err)
        err = vmaf_options_parse(extractor->options, request->dict, request->options);
    if (!err && extractor->check)
        err = extractor->check(request->options);
    if (err) {
        vmaf_request_clear(request);
        return vmaf_fail(err, "%s: %s", extractor->name, vmaf_last_error());
    }
    vmaf_options_suffix(extractor->options, request->options, request->suffix,
                        sizeof(request->suffix));
    return 0;
}

void vmaf_request_clear(VmafRequest *request)
{
    vmaf_feature_dictionary_free(&request->dict);
    free(request->options);
    request->options = NULL;
}

void vmaf_request_name(const VmafRequest *request, const VmafOutput *output,
                       char name[VMAF_NAME_SIZE])
{
    const bool suffixed = request->suffix[0] && !(output->flags & VMAF_OUTPUT_UNSUFFIXED);
    const char *stem = suffixed && output->alias ? output->alias : output->name;
    const int room = suffixed ? (int)(VMAF_NAME_SIZE - 1 - strlen(stem)) : 0;
    snprintf(name, VMAF_NAME_SIZE, "%s%.*s", stem, room, request->suffix);
}

bool vmaf_requests_share_pass(const VmafRequest *a, const VmafRequest *b)
{
    if (a->extractor != b->extractor)
        return false;
    for (const VmafOption *option = a->extractor->options; option && option->name; option++) {
        if (!option->late && !vmaf_option_equal(option, a->options, b->options))
            return false;
    }
    return true;
}

static bool same_folder(const char *a, const char *b)
{
    struct stat x, y;
    return a && b &&
           (!strcmp(a, b) ||
            (!stat(a, &x) && !stat(b, &y) && x.st_dev == y.st_dev && x.st_ino == y.st_ino));
}

const VmafOption *vmaf_requests_share_folder(const VmafRequest *a, const VmafRequest *b)
{
    if (a->extractor != b->extractor)
        return NULL;
    for (const VmafOption *option = a->extractor->options; option && option->name; option++) {
        if (option->output_folder &&
            same_folder(vmaf_option_text(option, a->options), vmaf_option_text(option, b->options)))
            return option;
    }
    return NULL;
}
