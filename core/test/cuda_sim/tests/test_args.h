/* The parameter of every test kernel. */
#ifndef CUDA_SIM_TEST_ARGS_H
#define CUDA_SIM_TEST_ARGS_H

#include <stdbool.h>

enum {
    TEST_THREADS = 128,
    TEST_WORDS = 1024
};

typedef struct TestArgs {
    int *data;
    int index;
    bool planted; /* run the version with the bug */
} TestArgs;

#endif
