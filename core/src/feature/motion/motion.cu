/* Both filters and the sum in one pass: the vertical window stays in registers, and the horizontal
 * neighbours come by shuffle. */

#include <type_traits>

#include "cuda/kernel.cuh"
#include "feature/motion/motion_cuda.h"
#include "feature/motion/motion_math.h"

constexpr int COLUMNS = MOTION_LANE_COLUMNS, TAPS = 2 * MOTION_RADIUS + 1;

/* A lane's samples of one row, in one word: an array of them would be put on the stack. */
template <typename Sample> using Word = std::conditional_t<sizeof(Sample) == 1, uint32_t, uint64_t>;
static_assert(COLUMNS == sizeof(Word<uint8_t>), "a word holds a lane's columns");

/* Any index is allowed; those beyond one reflection feed no sum. */
static __device__ __forceinline__ int fold(int i, int n)
{
    return min(max(vmaf_mirror(i, n), 0), n - 1);
}

template <typename Sample>
static __device__ __forceinline__ Word<Sample> load(VmafCudaPlane plane, int x, int y)
{
    const auto *row = static_cast<const Sample *>(vmaf_cuda_row(plane, y));
    if (x >= 0 && x + COLUMNS <= plane.w)
        return *reinterpret_cast<const Word<Sample> *>(row + x);
    Word<Sample> word = 0;
#pragma unroll
    for (int i = 0; i < COLUMNS; i++)
        word |= Word<Sample>(row[fold(x + i, plane.w)]) << 8 * sizeof(Sample) * i;
    return word;
}

template <typename Sample>
static __device__ __forceinline__ int32_t sample(Word<Sample> word, int i)
{
    return Sample(word >> 8 * sizeof(Sample) * i);
}

/* Moves each column's window down to end at row y. */
template <typename Sample>
static __device__ __forceinline__ void slide(const MotionArgs &args, int x, int y,
                                             int32_t (&window)[COLUMNS][TAPS])
{
    const int row = vmaf_mirror(y, args.later.h);
    const Word<Sample> earlier = load<Sample>(args.earlier, x, row),
                       later = load<Sample>(args.later, x, row);
#pragma unroll
    for (int i = 0; i < COLUMNS; i++) {
#pragma unroll
        for (int k = 0; k < TAPS - 1; k++)
            window[i][k] = window[i][k + 1];
        window[i][TAPS - 1] = sample<Sample>(earlier, i) - sample<Sample>(later, i);
    }
}

template <typename Sample>
static __device__ __forceinline__ uint32_t strip_sad(const MotionArgs &args)
{
    const int lane = threadIdx.x, x = int(blockIdx.x) * MOTION_STRIP_COLUMNS + (lane - 1) * COLUMNS;
    const int top = (blockIdx.y * MOTION_BLOCK_WARPS + threadIdx.y) * MOTION_STRIP_ROWS;
    const int bottom = min(top + MOTION_STRIP_ROWS, args.later.h);
    const int counted = lane == 0 || lane == VMAF_WARP_SIZE - 1 ? 0 : args.later.w - x;
    if (top >= bottom)
        return 0;

    int32_t window[COLUMNS][TAPS] = {};
    for (int y = top - MOTION_RADIUS; y < top + MOTION_RADIUS; y++)
        slide<Sample>(args, x, y, window);
    uint32_t sum = 0; /* a block adds 7680 values of 16 bits */
    for (int y = top; y < bottom; y++) {
        slide<Sample>(args, x, y + MOTION_RADIUS, window);
        int32_t line[COLUMNS + 2 * MOTION_RADIUS];
#pragma unroll
        for (int i = 0; i < COLUMNS; i++)
            line[MOTION_RADIUS + i] = motion_filter(window[i], sizeof(Sample) == 1 ? 8 : args.bpc);
#pragma unroll
        for (int k = 0; k < MOTION_RADIUS; k++) {
            line[k] = __shfl_up_sync(VMAF_ALL_LANES, line[COLUMNS + k], 1);
            line[MOTION_RADIUS + COLUMNS + k] =
                __shfl_down_sync(VMAF_ALL_LANES, line[MOTION_RADIUS + k], 1);
        }
#pragma unroll
        for (int i = 0; i < COLUMNS; i++)
            sum += i < counted ? abs(motion_filter(line + i, 16)) : 0;
    }
    return sum;
}

VMAF_KERNEL(motion_sad, MotionArgs, VMAF_WARP_SIZE *MOTION_BLOCK_WARPS)
{
    const uint32_t sum =
        vmaf_block_sum(args.bpc == 8 ? strip_sad<uint8_t>(args) : strip_sad<uint16_t>(args));
    if (vmaf_thread_rank() == 0)
        vmaf_atomic_add(args.sad, sum);
}
