// Known values of the intrinsics and of the sums in cuda/kernel.cuh. A kernel stores the line of a
// check that fails in data[0].
#include "cuda/kernel.cuh"
#include "tests/test_args.h"

#define EXPECT(condition) atomicMax(args.data, (condition) ? 0 : __LINE__)

VMAF_KERNEL(integers, TestArgs, TEST_THREADS)
{
    EXPECT(__clz(0) == 32 && __clz(1) == 31 && __clz(-1) == 0 && __clzll(1) == 63);
    EXPECT(__popc(0xf0f0) == 8 && __popcll(~0ull) == 64 && __ffs(8) == 4 && __ffs(0) == 0);
    EXPECT(__mulhi(-2, 1 << 30) == -1 && __umulhi(~0u, ~0u) == 0xfffffffe);
    EXPECT(__umul64hi(~0ull, 4) == 3 && __mul64hi(-1, 4) == -1);
    EXPECT(min(-1, 1) == -1 && min(-1, 1u) == 1 && max(2.f, nanf("")) == 2 && abs(-3ll) == 3);
    EXPECT(__sad(-2, 3, 1) == 6 && __usad(2, 7, 1) == 6);
    EXPECT(__byte_perm(0x33221100, 0x77665544, 0x0527) == 0x00552277);
    EXPECT(__funnelshift_l(0x80000000, 1, 33) == 3 && __funnelshift_lc(5, 1, 40) == 5);
    EXPECT(__funnelshift_r(2, 1, 33) == 0x80000001 && __funnelshift_rc(5, 1, 40) == 1);
    EXPECT(__dp4a(0xff020304u, 0x02010101u, 1u) == 520 &&
           __dp4a(int(0xff020304), 0x02010101, 1) == 8);
    EXPECT(__dp2a_lo(0xffff0002u, 0x09090304u, 1u) == 196614);
    EXPECT(__dp2a_hi(make_short2(2, -1), make_char4(9, 9, -4, 3), 1) == -10);

    __shared__ unsigned words[TEST_THREADS];
    unsigned &word = words[threadIdx.x] = 5;
    EXPECT(atomicSub(&word, 6) == 5 && atomicMin(&word, 3) == ~0u && atomicCAS(&word, 4, 9) == 3);
    EXPECT(atomicInc(&word, 3) == 3 && atomicDec(&word, 8) == 0 && atomicExch(&word, 1) == 8);
}

VMAF_KERNEL(floats, TestArgs, TEST_THREADS)
{
    EXPECT(__float_as_int(1.f) == 0x3f800000 && __uint_as_float(0xc0000000) == -2.f);
    EXPECT(__hiloint2double(0x3ff00000, 1) == 1 + 0x1p-52 && __double2hiint(2.) == 0x40000000);
    EXPECT(__frcp_rn(3.f) == 0x1.555556p-2f && __frcp_rz(3.f) == 0x1.555554p-2f);
    EXPECT(__fadd_ru(1.f, 0x1p-30f) == 1 + 0x1p-23f && __fsub_rd(1.f, 0x1p-30f) == 1 - 0x1p-24f);
    EXPECT(__fmaf_rn(4097.f, 4097.f, -__fmul_rn(4097.f, 4097.f)) == 1.f);
    EXPECT(__fmaf_ru(4097.f, 4097.f, 0.f) == 16785410.f && __ddiv_ru(1, 3) > __ddiv_rd(1, 3));
    EXPECT(__int2float_rn(0x1000003) == 0x1000004 && __int2float_rz(0x1000003) == 0x1000002);
    EXPECT(__ull2float_rz(~0ull) == 0x1.fffffep63f && __double2float_ru(1 + 0x1p-40) > 1.f);
    EXPECT(__float2int_rn(2.5f) == 2 && __float2int_rd(-.5f) == -1 && __double2ll_ru(.1) == 1);
    EXPECT(__float2int_rz(3e9f) == 0x7fffffff && __float2uint_rn(-4.f) == 0);
    EXPECT(__float2int_rn(nanf("")) == 0 && __saturatef(1.5f) == 1.f);
}

VMAF_KERNEL(warps, TestArgs, TEST_THREADS)
{
    const int lane = threadIdx.x % 32;
    EXPECT(__shfl_sync(~0u, lane, 9, 8) == lane / 8 * 8 + 1);
    EXPECT(__shfl_up_sync(~0u, lane, 2, 16) == (lane % 16 < 2 ? lane : lane - 2));
    EXPECT(__shfl_down_sync(~0u, lane + .5, 3, 16) == (lane % 16 > 12 ? lane : lane + 3) + .5);
    EXPECT(__shfl_xor_sync(~0u, lane, 16, 16) == lane % 16);
    EXPECT(__ballot_sync(~0u, lane % 4 == 1) == 0x22222222);
    EXPECT(__any_sync(~0u, lane == 4) && !__all_sync(~0u, lane != 4) && __all_sync(~0u, 2));
    EXPECT(__match_any_sync(~0u, lane / 8) == 0xffu << lane / 8 * 8);
}

VMAF_KERNEL(sums, TestArgs, TEST_THREADS)
{
    const int rank = vmaf_thread_rank(), total = TEST_THREADS * (TEST_THREADS - 1) / 2;
    EXPECT(vmaf_warp_sum(-(rank % 32)) == -496);
    EXPECT(vmaf_block_sum(rank) == total || rank);
    EXPECT(vmaf_block_sum(-rank) == -total || rank);
    EXPECT(vmaf_block_sum(uint64_t(rank) << 40) == uint64_t(total) << 40 || rank);
    EXPECT(vmaf_block_sum(rank / 4.) == total / 4. || rank);

    __shared__ int64_t totals[TEST_THREADS];
    int64_t &sum = totals[rank] = 1;
    vmaf_atomic_add(&sum, -(int64_t{1} << 40));
    EXPECT(sum == 1 - (int64_t{1} << 40));
}
