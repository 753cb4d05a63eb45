#include "tests/harness.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    SEEDS = 16,
    MAX_CASES = 128
};

/* Null unless ASan is linked. */
__attribute__((weak)) void asan_init(void) __asm__("__asan_init");

void expect(bool condition, const char *message)
{
    if (condition)
        return;
    fputs(message, stderr);
    _exit(1);
}

CUdeviceptr device_words(void)
{
    CUdeviceptr words;
    CHECK(cuMemAlloc(&words, TEST_WORDS * sizeof(int)));
    CHECK(cuMemsetD32(words, 0, TEST_WORDS));
    CHECK(cuCtxSynchronize());
    return words;
}

int *pinned_words(void)
{
    void *words;
    CHECK(cuMemHostAlloc(&words, TEST_WORDS * sizeof(int), 0));
    return memset(words, 0, TEST_WORDS * sizeof(int));
}

int first_word(CUdeviceptr words)
{
    int word;
    CHECK(cuCtxSynchronize());
    CHECK(cuMemcpyDtoH(&word, words, sizeof(word)));
    return word;
}

CUstream new_stream(unsigned flags)
{
    CUstream stream;
    CHECK(cuStreamCreate(&stream, flags));
    return stream;
}

CUevent recorded_event(CUstream stream)
{
    CUevent event;
    CHECK(cuEventCreate(&event, 0));
    CHECK(cuEventRecord(event, stream));
    return event;
}

CUmodule new_module(void)
{
    static const uint32_t fatbin = 0xba55ed50;
    CUmodule module;
    CHECK(cuModuleLoadData(&module, &fatbin));
    return module;
}

CUfunction kernel_named(const char *name)
{
    CUfunction function;
    CHECK(cuModuleGetFunction(&function, new_module(), name));
    return function;
}

void launch(const char *kernel, unsigned blocks, unsigned threads, TestArgs args)
{
    CHECK(cuLaunchKernel(kernel_named(kernel), blocks, 1, 1, threads, 1, 1, 0, NULL,
                         (void *[]){&args}, NULL));
}

void push_new_context(void)
{
    CUcontext context;
#if CUDA_VERSION >= 13000
    CHECK(cuCtxCreate(&context, NULL, 0, 0));
#else
    CHECK(cuCtxCreate(&context, 0, 0));
#endif
}

static _Noreturn void run_child(const Case *test, bool planted, int seed)
{
    setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
    cuda_sim_set_seed(seed);
    CHECK(cuInit(0));
    push_new_context();
    test->run(planted);
    CHECK(cuCtxSynchronize());
    _exit(0);
}

/* Returns whether the child passed, and what it said. */
static bool passes(const Case *test, bool planted, int seed, char *message, size_t size)
{
    FILE *log = tmpfile();
    expect(log, "cannot make a temporary file");
    fflush(stdout);
    const pid_t child = fork();
    expect(child >= 0, "cannot fork");
    if (!child) {
        dup2(fileno(log), STDERR_FILENO);
        run_child(test, planted, seed);
    }
    int status;
    expect(waitpid(child, &status, 0) == child, "cannot wait for the child");
    if (WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV)
        fputs(SEGFAULT, log);
    rewind(log);
    message[fread(message, 1, size - 1, log)] = '\0';
    fclose(log);
    return status == 0 && !*message;
}

static bool is_expected(const char *message, const char *expected)
{
    const bool is_fault = !strcmp(expected, OUT_OF_BOUNDS) || !strcmp(expected, SEGFAULT);
    /* UBSan reports first where the compiler knows the object's size. */
    const bool by_sanitizer = strstr(message, "ERROR: AddressSanitizer") ||
                              strstr(message, "with insufficient space for an object");
    return strstr(message, expected) || (is_fault && by_sanitizer);
}

static bool run_case(const Case *test)
{
    char message[1024];
    for (int seed = 1; seed <= SEEDS; seed++) {
        if (!passes(test, false, seed, message, sizeof(message))) {
            fprintf(stderr, "%s: correct code fails under seed %d: %s\n", test->name, seed,
                    message);
            return false;
        }
    }
    if (!test->caught_as)
        return true;
    for (int seed = 1; seed <= SEEDS; seed++) {
        if (!passes(test, true, seed, message, sizeof(message)))
            break;
    }
    if (is_expected(message, test->caught_as))
        return true;
    fprintf(stderr, "%s: expected \"%s\", got \"%s\"\n", test->name, test->caught_as, message);
    return false;
}

/* Prints TAP. */
int main(void)
{
    const Case *const lists[] = {kernel_cases, stream_cases, driver_cases, NULL};
    int count = 0;
    bool all_passed = true;
    for (const Case *const *list = lists; *list; list++) {
        for (const Case *test = *list; test->name; test++) {
            const bool skipped = test->needs_asan && !asan_init;
            const bool passed = skipped || run_case(test);
            printf("%s %d - %s%s\n", passed ? "ok" : "not ok", ++count, test->name,
                   skipped ? " # SKIP only a build with ASan catches this" : "");
            all_passed &= passed;
        }
    }
    printf("1..%d\n", count);
    return !all_passed;
}
