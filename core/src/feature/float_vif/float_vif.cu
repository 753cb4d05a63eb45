/* One launch scores a scale and makes the next. A thread filters a column of its block's tile, and
 * then a run of one row. N and NEXT are the lengths of the two scales' filters, as in PlaneFilter.
 */

#include "cuda/total.cuh"
#include "feature/float_vif/float_vif_cuda.h"
#include "feature/plane/plane.cuh"

constexpr int ROWS = PLANE_RUN_ROWS;

/* What is filtered: the reference x, the distorted picture y, and their products. */
enum {
    X,
    Y,
    XX,
    YY,
    XY,
    MOMENTS,
};

/* ROWS lines of each moment, then each picture's even rows under the next scale's filter. */
constexpr int EVEN_ROWS = MOMENTS * ROWS;
using Lines = PlaneLines<EVEN_ROWS + ROWS>;

template <int N, int NEXT, int KINDS>
static __device__ __forceinline__ void filter_column(const FloatVifArgs &args, int x, Lines &lines)
{
    constexpr int BATCH = N ? ROWS + N - 1 : 4; /* rows that are loaded together */
    const PlaneFilter<N> filter = {args.taps};
    const PlaneFilter<NEXT> next = {args.next_taps};
    const int radius = filter.length() / 2, top = int(blockIdx.y) * ROWS - radius;
    float moments[MOMENTS][ROWS] = {}, even_rows[2][ROWS / 2] = {};
#pragma unroll
    for (int first = 0; first < ROWS + 2 * radius; first += BATCH) {
        float samples[2][BATCH];
        plane_load_columns<KINDS>(args.inputs, x, top + first, samples);
#pragma unroll
        for (int i = 0; i < BATCH; i++) {
            const float a = samples[X][i], b = samples[Y][i];
            const float inputs[MOMENTS] = {a, b, a * a, b * b, a * b};
#pragma unroll
            for (int m = 0; m < MOMENTS; m++) {
                if (N || args.n_variants)
                    filter.template add<1>(first + i, inputs[m], moments[m]);
                if (m <= Y && (NEXT || !N))
                    next.template add<2>(first + i - radius + next.length() / 2, inputs[m],
                                         even_rows[m]);
            }
        }
    }
#pragma unroll
    for (int m = 0; m < MOMENTS; m++)
        lines.set(m * ROWS, moments[m]);
    lines.set(EVEN_ROWS, even_rows[X]);
    lines.set(EVEN_ROWS + ROWS / 2, even_rows[Y]);
}

/* The run that starts at column x gives four samples of one picture's next scale. */
template <int NEXT>
static __device__ __forceinline__ void halve(const FloatVifArgs &args, const Lines &lines,
                                             int margin, int x)
{
    const VmafCudaPlane half = args.halves[Lines::run_row() / (ROWS / 2)];
    const int y = blockIdx.y * (ROWS / 2) + Lines::run_row() % (ROWS / 2);
    if (x / 2 >= half.w || y >= half.h)
        return;
    float samples[PLANE_RUN / 2] = {};
    lines.filter_run(PlaneFilter<NEXT>{args.next_taps}, margin, EVEN_ROWS, samples);
    plane_store_run(half, x / 2, y, samples);
}

/* Adds the first `count` positions of each thread's run to the sums. */
template <int N>
static __device__ __forceinline__ void score(const FloatVifArgs &args, const Lines &lines,
                                             int margin, int count)
{
    float m[MOMENTS][PLANE_RUN] = {};
    if (count > 0) {
#pragma unroll
        for (int k = 0; k < MOMENTS; k++)
            lines.filter_run(PlaneFilter<N>{args.taps}, margin, k * ROWS, m[k]);
    }
    int64_t den = 0;
#pragma unroll
    for (int i = 0; i < PLANE_RUN; i++) {
        m[XX][i] -= m[X][i] * m[X][i];
        m[YY][i] -= m[Y][i] * m[Y][i];
        m[XY][i] -= m[X][i] * m[Y][i];
        den += i < count ? plane_to_fixed(float_vif_denominator(args.noise, m[XX][i])) : 0;
    }
    vmaf_add_to_total(&args.sums->den[args.scale], den);
#pragma unroll 1
    for (unsigned v = 0; v < args.n_variants; v++) {
        int64_t num = 0;
#pragma unroll
        for (int i = 0; i < PLANE_RUN; i++) {
            if (i < count)
                num += plane_to_fixed(float_vif_numerator(args.noise, args.gain_limits[v], m[XX][i],
                                                          m[YY][i], m[XY][i]));
        }
        vmaf_add_to_total(&args.sums->num[v][args.scale], num);
    }
}

template <int N, int NEXT, int KINDS>
static __device__ __forceinline__ void run_tile(const FloatVifArgs &args)
{
    __shared__ Lines lines;
    const int n = N ? N : args.taps.n;
    const int margin = plane_tile_margin(n), columns = plane_tile_columns(n);
    const int left = blockIdx.x * columns;
    filter_column<N, NEXT, KINDS>(args, left - margin + int(threadIdx.x), lines);
    __syncthreads();

    const VmafCudaPlane size = args.inputs[0].plane;
    const int x = left + Lines::run_column(), y = blockIdx.y * ROWS + Lines::run_row();
    const bool has_run = Lines::run_column() < columns;
    if ((NEXT || !N) && has_run)
        halve<NEXT>(args, lines, margin, x);
    if (N || args.n_variants)
        score<N>(args, lines, margin, has_run && y < size.h ? size.w - x : 0);
}

template <int SCALE> static __device__ __forceinline__ void run_usual_tile(const FloatVifArgs &args)
{
    constexpr int KINDS = SCALE ? PLANE_FLOATS : PLANE_FLOATS | PLANE_PICTURES;
    run_tile<FLOAT_VIF_USUAL_TAPS(SCALE), FLOAT_VIF_USUAL_TAPS(SCALE + 1), KINDS>(args);
}

VMAF_KERNEL(float_vif_scale0, FloatVifArgs, PLANE_TILE_THREADS)
{
    run_usual_tile<0>(args);
}

VMAF_KERNEL(float_vif_scale1, FloatVifArgs, PLANE_TILE_THREADS)
{
    run_usual_tile<1>(args);
}

VMAF_KERNEL(float_vif_scale2, FloatVifArgs, PLANE_TILE_THREADS)
{
    run_usual_tile<2>(args);
}

VMAF_KERNEL(float_vif_scale3, FloatVifArgs, PLANE_TILE_THREADS)
{
    run_usual_tile<3>(args);
}

VMAF_KERNEL(float_vif_any_scale, FloatVifArgs, PLANE_TILE_THREADS)
{
    run_tile<0, 0, PLANE_FLOATS | PLANE_PICTURES>(args);
}
