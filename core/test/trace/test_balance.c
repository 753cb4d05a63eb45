/* Every range is ended, whichever driver call fails. The program is its own NVTX tool. */

#define NVTX_NO_IMPL
#include <nvtx3/nvToolsExt.h>
#include <stdatomic.h>
#include <string.h>

#include "cuda/rig.h"
#include "libvmaf/trace.h"

enum {
    FRAMES = 3
};

static _Thread_local int depth;
static atomic_int pushed, popped, stray_pops, named_streams;

static int push(nvtxDomainHandle_t domain, const nvtxEventAttributes_t *attributes)
{
    (void)domain, (void)attributes;
    pushed++;
    return depth++;
}

static int pop(nvtxDomainHandle_t domain)
{
    (void)domain;
    popped++;
    stray_pops += depth == 0;
    return --depth;
}

static void name_stream(CUstream stream, const char *name)
{
    named_streams += stream && strstr(name, "vmaf lane ") == name;
}

static int attach(NvtxGetExportTableFunc_t get_table)
{
    const NvtxExportTableCallbacks *callbacks = get_table(NVTX_ETID_CALLBACKS);
    NvtxFunctionTable table;
    callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CORE2, &table, NULL);
    *table[NVTX_CBID_CORE2_DomainRangePushEx] = (NvtxFunctionPointer)push;
    *table[NVTX_CBID_CORE2_DomainRangePop] = (NvtxFunctionPointer)pop;
    callbacks->GetModuleFunctionTable(NVTX_CB_MODULE_CUDA, &table, NULL);
    *table[NVTX_CBID_CUDA_NameCuStreamA] = (NvtxFunctionPointer)name_stream;
    return 1;
}

/* NVTX has a weak definition of this, for tools that are linked in. */
NvtxInitializeInjectionNvtxFunc_t InitializeInjectionNvtx2_fnptr = attach; /* NOLINT */

/* Returns whether the planted failure was reached. */
static bool run_failing(RigSource source, unsigned n_threads, uint64_t call)
{
    const uint64_t failed = cuda_sim_stats().failed_calls;
    VmafContext *vmaf = fixture_open((VmafConfiguration){.n_threads = n_threads}, NULL);
    cuda_sim_fail_call(call, false);
    int err = vmaf_use_cuda(vmaf, 0);
    if (!err)
        err = rig_feed(vmaf, source, FRAMES);
    assert_int_equal(err<0, cuda_sim_stats().failed_calls> failed);
    vmaf_close(vmaf);
    cuda_sim_fail_call(0, false);
    assert_int_equal(pushed, popped);
    assert_int_equal(stray_pops, 0);
    assert_int_equal(cuda_sim_live_objects(), 0);
    return cuda_sim_stats().failed_calls > failed;
}

static void every_stream_has_a_name(void **state)
{
    (void)state;
    assert_false(run_failing(RIG_ALLOCATED, 0, 0));
    assert_int_equal(named_streams, 4);
}

/* With the profile on, the calls that time the GPU are among those that fail. */
static void ranges_balance_whichever_driver_call_fails(void **state)
{
    (void)state;
    vmaf_profile_enable(true);
    for (unsigned n_threads = 0; n_threads <= 2; n_threads += 2) {
        uint64_t call = 1;
        while (run_failing(n_threads ? RIG_POOLED : RIG_ALLOCATED, n_threads, call))
            call++;
        assert_true(call > 100);
    }
    assert_true(pushed > 1000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_stream_has_a_name),
        cmocka_unit_test(ranges_balance_whichever_driver_call_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
