/* As a preloaded library, it takes n from VMAF_FAIL_AT, and at exit writes "refusals blocks" to the
 * descriptor VMAF_FAIL_REPORT. */

#include "injector.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
#define DECLARE(type, name, ...)                                  \
    type __interceptor_##name(__VA_ARGS__) __attribute__((weak)); \
    type __libc_##name(__VA_ARGS__)
DECLARE(void *, malloc, size_t);
DECLARE(void *, calloc, size_t, size_t);
DECLARE(void *, realloc, void *, size_t);
DECLARE(void *, memalign, size_t, size_t);
DECLARE(void, free, void *);
void __libc_freeres(void);
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

/* The sanitizer's function if there is one, or else glibc's. */
#define NEXT(name) (__interceptor_##name ? __interceptor_##name : __libc_##name)

typedef int Create(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *);
Create __interceptor_pthread_create __attribute__((weak));

static atomic_long requests, refusals, blocks, bytes, first_refused;
static atomic_bool is_lasting;
/* ASan allocates while a thread starts and ends, and must not be refused. */
static _Thread_local bool is_running __attribute__((tls_model("initial-exec")));

void injector_arm(long n, bool lasting)
{
    first_refused = requests = refusals = 0;
    is_lasting = lasting;
    first_refused = n;
}

InjectorCounts injector_counts(void)
{
    return (InjectorCounts){
        requests, refusals, blocks,
        injector_sees_every_block() ? bytes : (long)__sanitizer_get_current_allocated_bytes()};
}

bool injector_sees_every_block(void)
{
    return !__interceptor_malloc;
}

static bool is_in(const void *code, const char *library)
{
    Dl_info info;
    return dladdr(code, &info) && strstr(info.dli_fname, library);
}

static bool refuse(const void *caller)
{
    if (!is_running)
        return false;
    const long n = ++requests;
    if (!first_refused || n < first_refused || (n > first_refused && !is_lasting))
        return false;
    /* The simulator does not expect these, and the loader aborts for its thread-local data. */
    if (is_in(caller, "libstdc++") || is_in(caller, "libcuda") || is_in(caller, "/ld-"))
        return false;
    refusals++;
    errno = ENOMEM;
    return true;
}

#define REFUSED refuse(__builtin_return_address(0))

static void *count(void *block, long sign)
{
    if (block && injector_sees_every_block()) {
        blocks += sign;
        bytes += sign * (long)malloc_usable_size(block);
    }
    return block;
}

void *malloc(size_t size)
{
    return REFUSED ? NULL : count(NEXT(malloc)(size), 1);
}

void *calloc(size_t n, size_t size)
{
    return REFUSED ? NULL : count(NEXT(calloc)(n, size), 1);
}

void *realloc(void *block, size_t size)
{
    return REFUSED ? NULL : count(NEXT(realloc)(count(block, -1), size), 1);
}

int posix_memalign(void **block, size_t alignment, size_t size)
{
    return !REFUSED && (*block = count(NEXT(memalign)(alignment, size), 1)) ? 0 : ENOMEM;
}

void free(void *block)
{
    NEXT(free)(count(block, -1));
}

typedef struct Start {
    void *(*function)(void *);
    void *argument;
} Start;

static void *run_thread(void *argument)
{
    const Start start = *(Start *)argument;
    NEXT(free)(argument);
    is_running = true;
    void *result = start.function(start.argument);
    is_running = false;
    return result;
}

int pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*function)(void *),
                   void *argument)
{
    Create *create = __interceptor_pthread_create ? __interceptor_pthread_create
                                                  : (Create *)dlsym(RTLD_NEXT, "pthread_create");
    Start *start = REFUSED ? NULL : NEXT(malloc)(sizeof(*start));
    if (!start)
        return EAGAIN;
    *start = (Start){function, argument};
    const int err = create(thread, attributes, run_thread, start);
    if (err)
        NEXT(free)(start);
    return err;
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */

__attribute__((constructor)) static void arm_from_environment(void)
{
    is_running = true;
    const char *n = getenv("VMAF_FAIL_AT");
    if (n)
        injector_arm(strtol(n, NULL, 10), false);
}

__attribute__((destructor)) static void report(void)
{
    const char *fd = getenv("VMAF_FAIL_REPORT");
    if (!fd)
        return;
    const int descriptor = (int)strtol(fd, NULL, 10);
    char line[64];
    __libc_freeres(); /* the buffers of streams, and what is cached for threads */
    (void)!write(descriptor, line, snprintf(line, sizeof(line), "%ld %ld\n", refusals, blocks));
}
