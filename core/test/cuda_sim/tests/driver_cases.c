/* The driver's rules about memory, contexts and launches, and its planted failures. */
#include "tests/harness.h"

static void host_touch_of_device_memory(bool planted)
{
    const int *words = planted ? as_pointer(device_words()) : pinned_words();
    EXPECT(*words == 0);
}

static void uninitialised_device_memory(bool planted)
{
    CUdeviceptr words;
    CHECK(cuMemAlloc(&words, sizeof(int)));
    if (!planted)
        CHECK(cuMemsetD8(words, 0, sizeof(int)));
    EXPECT(first_word(words) == 0);
}

static void copy_past_the_end(bool planted)
{
    CHECK(cuMemcpyDtoD(device_words() + planted, device_words(), TEST_WORDS * sizeof(int)));
}

static void host_pointer_as_device_pointer(bool planted)
{
    int word = 0;
    CHECK(cuMemcpyHtoD(planted ? (uintptr_t)&word : device_words(), &word, sizeof(word)));
}

static void device_pointer_as_host_pointer(bool planted)
{
    CHECK(cuMemcpyHtoD(device_words(), planted ? as_pointer(device_words()) : pinned_words(), 4));
}

static void misaligned_fill(bool planted)
{
    CHECK(cuMemsetD32Async(device_words() + (planted ? 2 : 4), 0, 1, NULL));
}

static void odd_element_size(bool planted)
{
    CUdeviceptr rows;
    size_t pitch;
    CHECK(cuMemAllocPitch(&rows, &pitch, 600, 3, planted ? 2 : 4));
    EXPECT(pitch == 1024 && rows % 256 == 0);
}

static void double_free(bool planted)
{
    const CUdeviceptr words = device_words();
    for (int i = 0; i <= planted; i++)
        CHECK(cuMemFree(words));
}

static void destroyed_stream(bool planted)
{
    CUstream stream = new_stream(0);
    if (planted)
        CHECK(cuStreamDestroy(stream));
    CHECK(cuStreamSynchronize(stream));
}

static void stream_of_another_context(bool planted)
{
    CUstream stream = new_stream(0);
    CUcontext owner;
    push_new_context();
    CHECK(cuStreamGetCtx(stream, &owner));
    if (!planted)
        CHECK(cuCtxPushCurrent(owner));
    CHECK(cuStreamSynchronize(stream));
}

static void kernel_on_memory_of_another_context(bool planted)
{
    const CUdeviceptr words = device_words();
    push_new_context();
    if (!planted)
        CHECK(cuCtxPopCurrent(NULL));
    launch("store", 1, 1, (TestArgs){.data = as_pointer(words)});
}

static void released_primary_context(bool planted)
{
    CUcontext context;
    for (int i = planted; i < 2; i++)
        CHECK(cuDevicePrimaryCtxRetain(&context, 0));
    CHECK(cuCtxPushCurrent(context));
    CHECK(cuDevicePrimaryCtxRelease(0));
}

static void block_above_the_launch_bound(bool planted)
{
    launch("mark", 1, TEST_THREADS + planted, (TestArgs){.data = as_pointer(device_words())});
}

static void empty_grid(bool planted)
{
    launch("mark", !planted, 1, (TestArgs){.data = as_pointer(device_words())});
}

static void dynamic_shared_memory(bool planted)
{
    TestArgs args = {.data = as_pointer(device_words())};
    CHECK(cuLaunchKernel(kernel_named("mark"), 1, 1, 1, 1, 1, 1, planted, NULL, (void *[]){&args},
                         NULL));
}

static void kernel_of_another_module(bool planted)
{
    CUmodule module = new_module();
    CUfunction function;
    CHECK(cuModuleGetFunction(&function, module, "store"));
    CHECK(cuModuleGetFunction(&function, module, planted ? "floats" : "load"));
}

static void image_that_is_no_fatbin(bool planted)
{
    CUmodule module;
    CHECK(cuModuleLoadData(&module, planted ? "\177ELF" : "\x50\xed\x55\xba"));
}

static void allocation_on_a_full_device(bool planted)
{
    CUdeviceptr words;
    size_t free, total;
    cuda_sim_set_memory(TEST_WORDS * sizeof(int) + 100);
    device_words();
    CHECK(cuMemGetInfo(&free, &total));
    EXPECT(free == 100);
    const CUresult result = cuMemAlloc(&words, free + planted);
    expect(result != CUDA_ERROR_OUT_OF_MEMORY, "out of memory");
    CHECK(result);
}

static void query_of_a_pageable_pointer(bool planted)
{
    CUmemorytype type;
    const CUdeviceptr pointer = planted ? (uintptr_t)&type : device_words() + 9;
    CHECK(cuPointerGetAttribute(&type, CU_POINTER_ATTRIBUTE_MEMORY_TYPE, pointer));
    EXPECT(type == CU_MEMORYTYPE_DEVICE);
}

static void leak_after_a_failed_call(bool planted)
{
    const uint64_t before = cuda_sim_live_objects();
    const CUdeviceptr words = device_words();
    CUstream stream = new_stream(0);
    cuda_sim_fail_call(2, false);
    CHECK(cuStreamSynchronize(stream));
    EXPECT(cuStreamDestroy(stream) == CUDA_ERROR_UNKNOWN);
    if (!planted)
        CHECK(cuMemFree(words));
    expect(cuda_sim_live_objects() == before, "leak");
    EXPECT(cuda_sim_stats().failed_calls == 1);
}

static void sticky_failure_drops_work_and_still_releases(bool planted)
{
    (void)planted;
    const CUdeviceptr words = device_words();
    int *result = pinned_words();
    CUcontext context;
    *result = 1;
    CHECK(cuMemcpyDtoHAsync(result, words, sizeof(int), NULL));
    CHECK(cuCtxPopCurrent(&context));
    cuda_sim_fail_call(1, true);
    EXPECT(cuCtxPushCurrent(context) == CUDA_ERROR_LAUNCH_FAILED);
    EXPECT(cuMemFree(words) == CUDA_ERROR_LAUNCH_FAILED && *result == 1);
    EXPECT(cuMemFreeHost(result) == CUDA_ERROR_LAUNCH_FAILED);
    EXPECT(cuCtxDestroy(context) == CUDA_ERROR_LAUNCH_FAILED);
    EXPECT(cuda_sim_live_objects() == 0 && cuda_sim_stats().device_to_host == sizeof(int));
    cuda_sim_fail_call(0, false);
    push_new_context();
}

const Case driver_cases[] = {
    CASE(host_touch_of_device_memory, SEGFAULT),
    CASE(uninitialised_device_memory, WRONG_RESULT),
    CASE(copy_past_the_end, "is out of bounds"),
    CASE(host_pointer_as_device_pointer, "is not device memory"),
    CASE(device_pointer_as_host_pointer, "is not host memory"),
    CASE(misaligned_fill, "misaligned"),
    CASE(odd_element_size, "element size is 2"),
    CASE(double_free, "not the start of live memory"),
    CASE(destroyed_stream, "not a live stream"),
    CASE(stream_of_another_context, "stream belongs to another context"),
    CASE(kernel_on_memory_of_another_context, "parameter belongs to another context"),
    CASE(released_primary_context, "context has been destroyed"),
    CASE(block_above_the_launch_bound, "a block of 129 x 1 x 1"),
    CASE(empty_grid, "a grid of 0 x 1 x 1"),
    CASE(dynamic_shared_memory, "dynamic shared memory"),
    CASE(kernel_of_another_module, "driver error: cuModuleGetFunction"),
    CASE(image_that_is_no_fatbin, "driver error: cuModuleLoadData"),
    CASE(allocation_on_a_full_device, "out of memory"),
    CASE(query_of_a_pageable_pointer, "driver error: cuPointerGetAttribute"),
    CASE(leak_after_a_failed_call, "leak"),
    CASE(sticky_failure_drops_work_and_still_releases, NULL),
    {0},
};
