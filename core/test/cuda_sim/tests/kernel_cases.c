/* What happens inside a launch. The kernels are in kernels.cu and intrinsics.cu. */
#include "tests/harness.h"

#include <stdio.h>

static void every_thread_agrees(const char *kernel, bool planted)
{
    const CUdeviceptr words = device_words();
    launch(kernel, 3, TEST_THREADS, (TestArgs){as_pointer(words), 0, planted});
    EXPECT(first_word(words) == 3 * TEST_THREADS);
}

#define VOTING_CASE(name, kernel)             \
    static void name(bool planted)            \
    {                                         \
        every_thread_agrees(kernel, planted); \
    }
VOTING_CASE(missing_barrier_before_a_read, "exchange")
VOTING_CASE(missing_barrier_before_a_write, "reuse_tile")
VOTING_CASE(missing_warp_barrier, "warp_exchange")
VOTING_CASE(uninitialised_shared_memory, "count_in_shared")
VOTING_CASE(barrier_that_a_thread_never_reaches, "early_return")
VOTING_CASE(barrier_in_a_divergent_branch, "divergent_barrier")
VOTING_CASE(mask_with_absent_lanes, "wide_mask")
VOTING_CASE(mask_without_the_caller, "narrow_mask")
VOTING_CASE(misaligned_vector_load, "vector_load")

static void access_word(const char *kernel, size_t count, int index)
{
    CUdeviceptr words;
    CHECK(cuMemAlloc(&words, count * sizeof(int)));
    launch(kernel, 1, 1, (TestArgs){as_pointer(words), index, false});
}

#define ACCESS_CASE(name, kernel, count, good, bad)           \
    static void name(bool planted)                            \
    {                                                         \
        access_word(kernel, count, planted ? (bad) : (good)); \
    }
ACCESS_CASE(read_past_the_end, "load", 64, 63, 64)
ACCESS_CASE(read_just_past_an_odd_size, "load", 5, 4, 5)
ACCESS_CASE(write_just_past_an_odd_size, "store", 5, 4, 5)
ACCESS_CASE(write_before_the_start, "store", 5, 0, -1)
ACCESS_CASE(write_past_a_shared_array, "store_shared", 1, 4, 5)

static void use_after_free(bool planted)
{
    const CUdeviceptr words = device_words();
    if (planted)
        CHECK(cuMemFree(words));
    launch("store", 1, 1, (TestArgs){.data = as_pointer(words)});
}

static void every_thread_runs_once(bool planted)
{
    const CUdeviceptr words = device_words();
    TestArgs args = {as_pointer(words), 0, planted};
    CHECK(cuLaunchKernel(kernel_named("mark"), 2, 3, 4, 7, 3, 2, 0, NULL, (void *[]){&args}, NULL));
    args.data = NULL; /* the launch has its own copy */
    int marks[TEST_WORDS];
    CHECK(cuMemcpyDtoH(marks, words, sizeof(marks)));
    for (int i = 0; i < TEST_WORDS; i++)
        EXPECT(marks[i] == (i < 24 * 42));
    EXPECT(cuda_sim_launches("mark") == 1 && cuda_sim_launches("load") == 0);
}

static void intrinsics_give_known_values(bool planted)
{
    static const char *const kernels[] = {"integers", "floats", "warps", "sums", NULL};
    const CUdeviceptr words = device_words();
    for (const char *const *kernel = kernels; *kernel; kernel++)
        launch(*kernel, 1, TEST_THREADS, (TestArgs){as_pointer(words), 0, planted});
    char message[64];
    snprintf(message, sizeof(message), "see line %d of intrinsics.cu", first_word(words));
    expect(first_word(words) == 0, message);
}

const Case kernel_cases[] = {
    CASE(missing_barrier_before_a_read, WRONG_RESULT),
    CASE(missing_barrier_before_a_write, WRONG_RESULT),
    CASE(missing_warp_barrier, WRONG_RESULT),
    CASE(uninitialised_shared_memory, WRONG_RESULT),
    CASE(barrier_that_a_thread_never_reaches, "early_return: only 127 of the 128 threads"),
    CASE(barrier_in_a_divergent_branch, "different barriers"),
    CASE(mask_with_absent_lanes, "wrong mask 0xffffffff"),
    CASE(mask_without_the_caller, "leaves out the calling lane"),
    CASE(misaligned_vector_load, "misaligned"),
    CASE(read_past_the_end, OUT_OF_BOUNDS),
    CASE(write_just_past_an_odd_size, OUT_OF_BOUNDS),
    CASE(write_before_the_start, OUT_OF_BOUNDS),
    {"read_just_past_an_odd_size", read_just_past_an_odd_size, OUT_OF_BOUNDS, .needs_asan = true},
    {"write_past_a_shared_array", write_past_a_shared_array, OUT_OF_BOUNDS, .needs_asan = true},
    CASE(use_after_free, OUT_OF_BOUNDS),
    CASE(every_thread_runs_once, NULL),
    CASE(intrinsics_give_known_values, NULL),
    {0},
};
