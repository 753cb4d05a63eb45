/* A fuzz target takes any bytes. It aborts when the code breaks a promise, and the sanitizers watch
 * for the rest. Its seeds and past findings are the files in corpus/NAME/. */

#ifndef VMAF_TEST_FUZZ_H
#define VMAF_TEST_FUZZ_H

#include <stdio.h>

#include "base/common.h"

/* Returns whether the input was accepted. */
typedef bool FuzzFunction(const uint8_t *data, size_t size);

FuzzFunction fuzz_av1, fuzz_model, fuzz_recipe, fuzz_svm, fuzz_y4m;

typedef struct FuzzTarget {
    const char *name;
    FuzzFunction *run;
} FuzzTarget;

/* Ends with a row of zeros. */
extern const FuzzTarget fuzz_targets[];

#define fuzz_require(condition) \
    ((condition)                \
         ? (void)0              \
         : (fprintf(stderr, "%s:%d: not true: %s\n", __FILE__, __LINE__, #condition), abort()))

/* The bytes as a string, which the caller frees. */
char *fuzz_text(const uint8_t *data, size_t size);

/* The bytes behind a path, as a regular file or as a pipe. The caller closes `fd`. */
typedef struct FuzzFile {
    int fd;
    char path[32];
} FuzzFile;
FuzzFile fuzz_file(const uint8_t *data, size_t size, bool as_pipe);

#define FUZZ_MAX_SIZE 16384 /* fits in a pipe */

#endif
