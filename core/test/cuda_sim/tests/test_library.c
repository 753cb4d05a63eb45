/* libcuda.so.1 as a program meets it: through dlopen, the environment and the report at exit. */
#include <cuda.h>
#include <dlfcn.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

/* The second step lets cuda.h add its version suffix. */
#define QUOTE(name) #name
#define DRIVER(name) ((__typeof__(name) *)dlsym(dlopen("libcuda.so.1", RTLD_NOW), QUOTE(name)))

/* Returns the first error of four calls that allocate 1000 bytes on device 1. */
static int allocate(void)
{
    CUcontext context;
    CUdeviceptr pointer;
    CUresult result = DRIVER(cuInit)(0);
    result = result ? result : DRIVER(cuDevicePrimaryCtxRetain)(&context, 1);
    result = result ? result : DRIVER(cuCtxPushCurrent)(context);
    return (int)(result ? result : DRIVER(cuMemAlloc)(&pointer, 1000));
}

static int count_without_init(void)
{
    int count;
    return (int)DRIVER(cuDeviceGetCount)(&count);
}

/* The wait status of a child that runs `program` on two devices, with one more setting. */
static int run(int (*program)(void), const char *name, const char *value)
{
    fflush(NULL);
    const pid_t child = fork();
    assert_true(child >= 0);
    if (!child) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        setenv("VMAF_SIM_DEVICES", "2", 1);
        setenv(name, value, 1);
        exit(program());
    }
    int status;
    assert_int_equal(waitpid(child, &status, 0), child);
    return status;
}

static void assert_result(const char *name, const char *value, CUresult expected)
{
    const int status = run(allocate, name, value);
    assert_true(WIFEXITED(status));
    assert_int_equal(WEXITSTATUS(status), expected % 256);
}

static void environment_sets_devices_memory_and_failures(void **state)
{
    (void)state;
    assert_result("VMAF_SIM_DEVICES", "0", CUDA_ERROR_NO_DEVICE);
    assert_result("VMAF_SIM_DEVICES", "1", CUDA_ERROR_INVALID_DEVICE);
    assert_result("VMAF_SIM_MEMORY", "999", CUDA_ERROR_OUT_OF_MEMORY);
    assert_result("VMAF_SIM_MEMORY", "1000", CUDA_SUCCESS);
    assert_result("VMAF_SIM_FAIL_CALL", "4", CUDA_ERROR_UNKNOWN);
    assert_result("VMAF_SIM_FAIL_CALL", "5", CUDA_SUCCESS);
}

static void bad_setting_and_missing_init_abort(void **state)
{
    (void)state;
    assert_int_equal(WTERMSIG(run(allocate, "VMAF_SIM_SEED", "one")), SIGABRT);
    assert_int_equal(WTERMSIG(run(count_without_init, "VMAF_SIM_SEED", "1")), SIGABRT);
}

static void report_is_written_at_exit(void **state)
{
    (void)state;
    char path[] = "cuda_sim_report_XXXXXX", text[1024] = "";
    const int file = mkstemp(path);
    assert_true(file >= 0);
    assert_result("VMAF_SIM_REPORT", path, CUDA_SUCCESS);
    assert_true(read(file, text, sizeof(text) - 1) > 0);
    close(file);
    unlink(path);
    assert_non_null(strstr(text, "\"calls\": 4,"));
    assert_non_null(strstr(text, "\"device_allocations\": 1,"));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(environment_sets_devices_memory_and_failures),
        cmocka_unit_test(bad_setting_and_missing_init_abort),
        cmocka_unit_test(report_is_written_at_exit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
