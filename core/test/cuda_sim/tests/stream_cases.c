/* The order of work: streams, events, copies and host functions. */
#include "tests/harness.h"

#include <pthread.h>
#include <semaphore.h>

static void missing_event(bool planted)
{
    const CUdeviceptr words = device_words();
    int *result = pinned_words();
    CUstream producer = new_stream(CU_STREAM_NON_BLOCKING);
    CUstream consumer = new_stream(CU_STREAM_NON_BLOCKING);
    CHECK(cuMemsetD32Async(words, 7, 1, producer));
    if (!planted)
        CHECK(cuStreamWaitEvent(consumer, recorded_event(producer), 0));
    CHECK(cuMemcpyDtoHAsync(result, words, sizeof(int), consumer));
    CHECK(cuStreamSynchronize(consumer));
    EXPECT(*result == 7);
}

/* Four frames go through a ring of two slots. */
static void early_slot_reuse(bool planted)
{
    const CUdeviceptr slots[] = {device_words(), device_words()};
    int *results = pinned_words();
    CUstream upload = new_stream(CU_STREAM_NON_BLOCKING);
    CUstream compute = new_stream(CU_STREAM_NON_BLOCKING);
    CUevent read[4];
    for (int frame = 0; frame < 4; frame++) {
        if (frame >= 2 && !planted)
            CHECK(cuStreamWaitEvent(upload, read[frame - 2], 0));
        CHECK(cuMemsetD32Async(slots[frame % 2], frame, 1, upload));
        CHECK(cuStreamWaitEvent(compute, recorded_event(upload), 0));
        CHECK(cuMemcpyDtoHAsync(results + frame, slots[frame % 2], sizeof(int), compute));
        read[frame] = recorded_event(compute);
    }
    for (int frame = 0; frame < 4; frame++) {
        CHECK(cuEventSynchronize(read[frame]));
        EXPECT(results[frame] == frame);
    }
}

/* A pageable buffer may be reused at once. */
static void early_reuse_of_a_pinned_buffer(bool planted)
{
    static int source = 7;
    const CUdeviceptr words = device_words();
    if (planted)
        CHECK(cuMemHostRegister(&source, sizeof(source), 0));
    CHECK(cuMemcpyHtoDAsync(words, &source, sizeof(source), new_stream(0)));
    source = 8;
    EXPECT(first_word(words) == 7);
}

/* A pageable buffer is filled when the call returns. */
static void early_read_of_a_pinned_buffer(bool planted)
{
    int pageable;
    int *result = planted ? pinned_words() : &pageable;
    *result = 1;
    CHECK(cuMemcpyDtoHAsync(result, device_words(), sizeof(int), new_stream(0)));
    EXPECT(*result == 0);
}

static CUDA_MEMCPY2D device_copy(CUdeviceptr to, CUdeviceptr from)
{
    return (CUDA_MEMCPY2D){.srcMemoryType = CU_MEMORYTYPE_DEVICE,
                           .srcDevice = from,
                           .srcPitch = 16,
                           .dstMemoryType = CU_MEMORYTYPE_DEVICE,
                           .dstDevice = to,
                           .dstPitch = 32,
                           .WidthInBytes = 8,
                           .Height = 2};
}

/* The copy is in the default stream, which only a blocking stream waits for. */
static void device_copy_taken_for_synchronous(bool planted)
{
    const CUdeviceptr from = device_words(), to = device_words();
    int result[9];
    CHECK(cuMemcpyHtoD(from, (int[]){1, 2, 3, 4, 5}, 5 * sizeof(int)));
    const CUDA_MEMCPY2D copy = device_copy(to, from);
    CHECK(cuMemcpy2D(&copy));
    CUstream stream = new_stream(planted ? CU_STREAM_NON_BLOCKING : 0);
    CHECK(cuMemcpyDtoHAsync(result, to, sizeof(result), stream));
    EXPECT(result[1] == 2 && result[2] == 0 && result[8] == 5);
}

static void default_stream_taken_to_wait_for_all(bool planted)
{
    const CUdeviceptr words = device_words();
    int *result = pinned_words();
    CUstream stream = new_stream(planted ? CU_STREAM_NON_BLOCKING : 0);
    CHECK(cuMemsetD8Async(words, 1, sizeof(int), stream));
    CHECK(cuStreamDestroy(stream));
    CHECK(cuMemcpyDtoH(result, words, sizeof(int)));
    EXPECT(*result == 0x01010101);
}

static void pitch_below_the_width(bool planted)
{
    CUDA_MEMCPY2D copy = device_copy(device_words(), device_words());
    copy.srcPitch = planted ? 7 : 8;
    CHECK(cuMemcpy2DAsync(&copy, NULL));
}

static void query_taken_for_a_wait(bool planted)
{
    int *result = pinned_words();
    *result = 1;
    CUstream stream = new_stream(0);
    CUevent start = recorded_event(stream);
    CHECK(cuMemcpyDtoHAsync(result, device_words(), sizeof(int), stream));
    CUevent end = recorded_event(stream);
    while (cuEventQuery(end) == CUDA_ERROR_NOT_READY && !planted)
        continue;
    EXPECT(*result == 0);
    CHECK(cuStreamQuery(stream));
    float milliseconds;
    CHECK(cuEventElapsedTime(&milliseconds, start, end));
    EXPECT(milliseconds > 0);
}

static void timing_an_untimed_event(bool planted)
{
    CUevent event;
    float milliseconds;
    CHECK(cuEventCreate(&event, planted ? CU_EVENT_DISABLE_TIMING : 0));
    CHECK(cuEventRecord(event, NULL));
    CHECK(cuEventSynchronize(event));
    CHECK(cuEventElapsedTime(&milliseconds, event, event));
}

static sem_t called;

static void post(void *call_driver)
{
    if (call_driver)
        cuCtxSynchronize();
    sem_post(&called);
}

/* The host waits outside the driver, so the callback has to come by itself. */
static void driver_call_in_a_callback(bool planted)
{
    int *result = pinned_words();
    *result = 1;
    sem_init(&called, 0, 0);
    CHECK(cuMemcpyDtoHAsync(result, device_words(), sizeof(int), NULL));
    CHECK(cuLaunchHostFunc(NULL, post, planted ? &called : NULL));
    sem_wait(&called);
    EXPECT(*result == 0);
}

static void increment(void *word)
{
    ++*(int *)word;
}

static void *count_through_the_device(void *context)
{
    CHECK(cuCtxSetCurrent(context));
    const CUdeviceptr words = device_words();
    int *count = pinned_words();
    CUstream stream = new_stream(0);
    for (int i = 1; i <= 8; i++) {
        CHECK(cuMemcpyDtoHAsync(count, words, sizeof(int), stream));
        CHECK(cuLaunchHostFunc(stream, increment, count));
        CHECK(cuMemcpyHtoDAsync(words, count, sizeof(int), stream));
        launch("reuse_tile", 1, TEST_THREADS, (TestArgs){.data = as_pointer(words) + 1});
        CHECK(cuStreamSynchronize(stream));
        EXPECT(*count == i);
    }
    return NULL;
}

static void threads_without_a_context(bool planted)
{
    CUcontext context;
    pthread_t threads[3];
    CHECK(cuCtxGetCurrent(&context));
    for (int i = 0; i < 3; i++)
        EXPECT(!pthread_create(&threads[i], NULL, count_through_the_device, planted ? 0 : context));
    for (int i = 0; i < 3; i++)
        pthread_join(threads[i], NULL);
}

const Case stream_cases[] = {
    CASE(missing_event, WRONG_RESULT),
    CASE(early_slot_reuse, WRONG_RESULT),
    CASE(early_reuse_of_a_pinned_buffer, WRONG_RESULT),
    CASE(early_read_of_a_pinned_buffer, WRONG_RESULT),
    CASE(device_copy_taken_for_synchronous, WRONG_RESULT),
    CASE(default_stream_taken_to_wait_for_all, WRONG_RESULT),
    CASE(pitch_below_the_width, "pitch of 7"),
    CASE(query_taken_for_a_wait, WRONG_RESULT),
    CASE(timing_an_untimed_event, "timing disabled"),
    CASE(driver_call_in_a_callback, "cuCtxSynchronize: called inside a host callback"),
    CASE(threads_without_a_context, "no current context"),
    {0},
};
