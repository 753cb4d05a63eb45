/*
 * Each case runs in child processes, under several seeds, with a current context: once as correct
 * code, which must always pass, and once with its bug planted, which must be caught.
 */
#ifndef CUDA_SIM_HARNESS_H
#define CUDA_SIM_HARNESS_H

#include "cuda_sim.h"
#include "tests/test_args.h"

#include <cuda.h>

#define WRONG_RESULT "wrong result"
/* A sanitizer's report of a bad access counts as either of these. */
#define SEGFAULT "segmentation fault"
#define OUT_OF_BOUNDS "out-of-bounds"

typedef struct Case {
    const char *name;
    void (*run)(bool planted);
    const char *caught_as; /* part of the message; NULL if the case has no bug to plant */
    bool needs_asan;
} Case;

#define CASE(function, message)             \
    {                                       \
#function, function, message, false \
    }

/* Each list ends with a null name. */
extern const Case driver_cases[], kernel_cases[], stream_cases[];

/* Ends the child with WRONG_RESULT if the condition is false, or with "driver error". */
#define EXPECT(condition) expect(condition, WRONG_RESULT ": " #condition)
#define CHECK(call) expect((call) == CUDA_SUCCESS, "driver error: " #call)
void expect(bool condition, const char *message);

/* TEST_WORDS words each, all zero. */
CUdeviceptr device_words(void);
int *pinned_words(void);

/* The first word, after all work has finished. */
int first_word(CUdeviceptr words);

CUstream new_stream(unsigned flags);
CUevent recorded_event(CUstream stream);
CUmodule new_module(void);
CUfunction kernel_named(const char *name);
void launch(const char *kernel, unsigned blocks, unsigned threads, TestArgs args);

/* Makes a new context and pushes it. */
void push_new_context(void);

static inline int *as_pointer(CUdeviceptr words)
{
    return (int *)(uintptr_t)words;
}

#endif
