/* Runs each target on its corpus, and on seeded mutations of it. It needs no libFuzzer, so it runs
 * in every build. A file whose name starts with "bad" must be refused, and any other accepted.
 *
 * usage: fuzz_replay CORPUS [MUTATIONS [SEED]] */

#include <glob.h>
#include <limits.h>
#include <string.h>

#include "fuzz.h"
#include "random.h"

typedef struct Input {
    size_t size;
    uint8_t data[FUZZ_MAX_SIZE];
} Input;

static uint64_t generator = 1;

static size_t below(size_t n)
{
    return test_random_below(&generator, n);
}

static void load(Input *input, const char *path)
{
    FILE *file = fopen(path, "rb");
    fuzz_require(file);
    input->size = fread(input->data, 1, sizeof(input->data), file);
    fclose(file);
}

/* Replaces up to `removed` bytes at `at`. */
static void splice(Input *input, size_t at, size_t removed, const void *bytes, size_t added)
{
    removed = VMAF_MIN(removed, input->size - at);
    added = VMAF_MIN(added, sizeof(input->data) - input->size + removed);
    memmove(input->data + at + added, input->data + at + removed, input->size - at - removed);
    memcpy(input->data + at, bytes, added);
    input->size += added - removed;
}

static void mutate(Input *input, const Input *other)
{
    static const char *const numbers[] = {
        "0", "-1", "16", "16385", "2147483648", "4294967296", "1e308", "1e-320", "nan", "inf",
    };
    const char *number = numbers[below(VMAF_COUNT(numbers))];
    const size_t at = below(input->size + 1), from = below(other->size), length = 1 + below(24);
    switch (below(5)) {
    case 0:
        splice(input, at, 1, &(uint8_t){(uint8_t)below(256)}, 1);
        break;
    case 1:
        splice(input, at, below(8) ? length : SIZE_MAX, "", 0);
        break;
    case 2:
        splice(input, at, below(2) * length, other->data + from,
               VMAF_MIN(length, other->size - from));
        break;
    default:
        for (size_t i = at; i < input->size; i++) {
            if (input->data[i] >= '0' && input->data[i] <= '9') {
                splice(input, i, 1, number, strlen(number));
                break;
            }
        }
    }
}

/* From a block of the exact size, so that ASan sees a read past its end. */
static bool run(const FuzzTarget *target, const Input *input)
{
    uint8_t *copy = malloc(VMAF_MAX(input->size, 1));
    fuzz_require(copy);
    const bool accepted = target->run(memcpy(copy, input->data, input->size), input->size);
    free(copy);
    return accepted;
}

static bool replay(const FuzzTarget *target, const glob_t *files, unsigned long n_mutations)
{
    static Input input, other;
    bool ok = true;
    for (size_t i = 0; i < files->gl_pathc; i++) {
        const char *path = files->gl_pathv[i];
        load(&input, path);
        if (run(target, &input) == !strncmp(strrchr(path, '/'), "/bad", 4)) {
            printf("# the wrong verdict on %s\n", path);
            ok = false;
        }
    }
    unsigned long n_accepted = 0;
    for (unsigned long i = 0; i < n_mutations; i++) {
        load(&input, files->gl_pathv[below(files->gl_pathc)]);
        load(&other, files->gl_pathv[below(files->gl_pathc)]);
        for (size_t changes = 1 + below(3); changes; changes--)
            mutate(&input, &other);
        n_accepted += run(target, &input);
    }
    printf("# %zu files; %lu of %lu mutations accepted\n", files->gl_pathc, n_accepted,
           n_mutations);
    return ok;
}

int main(int argc, char **argv)
{
    fuzz_require(argc > 1);
    const unsigned long n_mutations = argc > 2 ? strtoul(argv[2], NULL, 0) : 1500;
    generator = argc > 3 ? strtoull(argv[3], NULL, 0) : generator;
    unsigned n_targets = 0, n_failed = 0;
    for (const FuzzTarget *target = fuzz_targets; target->name; target++) {
        char pattern[PATH_MAX];
        glob_t files;
        snprintf(pattern, sizeof(pattern), "%s/%s/*", argv[1], target->name);
        const bool ok = !glob(pattern, 0, NULL, &files) && replay(target, &files, n_mutations);
        globfree(&files);
        printf("%sok %u - %s\n", ok ? "" : "not ", ++n_targets, target->name);
        fflush(stdout);
        n_failed += !ok;
    }
    printf("1..%u\n", n_targets);
    return n_failed > 0;
}
