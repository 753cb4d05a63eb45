#include "fuzz.h"

#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

const FuzzTarget fuzz_targets[] = {
    {"av1", fuzz_av1}, {"model", fuzz_model}, {"recipe", fuzz_recipe},
    {"svm", fuzz_svm}, {"y4m", fuzz_y4m},     {NULL},
};

char *fuzz_text(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    fuzz_require(text);
    return text;
}

FuzzFile fuzz_file(const uint8_t *data, size_t size, bool as_pipe)
{
    int ends[2] = {-1, -1};
    if (as_pipe)
        fuzz_require(size <= FUZZ_MAX_SIZE && !pipe(ends));
    else
        ends[0] = ends[1] = memfd_create("input", 0);
    fuzz_require(write(ends[1], data, size) == (ssize_t)size);
    if (as_pipe)
        close(ends[1]);
    FuzzFile file = {ends[0]};
    snprintf(file.path, sizeof(file.path), "/dev/fd/%d", file.fd);
    return file;
}
