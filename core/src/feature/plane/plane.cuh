/* Reading, filtering and resampling on the device, with the bits of plane_c.c. */
#ifndef VMAF_FEATURE_PLANE_PLANE_CUH
#define VMAF_FEATURE_PLANE_PLANE_CUH

#include "cuda/kernel.cuh"
#include "cuda/tile.cuh"
#include "feature/plane/plane_cuda.h"
#include "feature/plane/plane_math.h"
#include "feature/plane/taps.h"

/* The kinds of PlaneSource that a kernel has code for. */
enum {
    PLANE_FLOATS = 1,
    PLANE_PICTURES = 2,
    PLANE_DIFFERENCES = 4,
};

/* x is added first, so that the rows of a column can share that step. */
template <typename Sample>
static __device__ __forceinline__ Sample plane_sample(VmafCudaPlane plane, int x, int y)
{
    plane.data = static_cast<Sample *>(plane.data) + x;
    return *static_cast<const Sample *>(vmaf_cuda_row(plane, y));
}

template <typename Sample, int KIND> struct PlaneReader {
    /* Nothing here rounds, so fusing changes no bit. */
    __device__ __forceinline__ float operator()(const PlaneSource &source, int x, int y) const
    {
        const Sample sample = plane_sample<Sample>(source.plane, x, y);
        if constexpr (KIND == PLANE_FLOATS)
            return sample;
        const float unit = plane_sample_unit(sizeof(Sample) == 1 ? 8 : source.bpc);
        return KIND == PLANE_PICTURES
                   ? fmaf(sample, unit, PLANE_CENTRED)
                   : float(sample - plane_sample<Sample>(source.minus, x, y)) * unit;
    }
};

/* Calls `use(read)`, where `read(source, x, y)` gives a sample of any source of the same kind and
 * depth as `like`. The branch lies outside, so that the loads can all be in flight at once. */
template <int KINDS, typename Use>
static __device__ __forceinline__ void plane_with_reader(const PlaneSource &like, Use use)
{
    if constexpr (KINDS == PLANE_FLOATS) {
        use(PlaneReader<float, KINDS>());
    } else if constexpr (KINDS == PLANE_PICTURES || KINDS == PLANE_DIFFERENCES) {
        if (like.bpc > 8)
            use(PlaneReader<uint16_t, KINDS>());
        else
            use(PlaneReader<uint8_t, KINDS>());
    } else {
        constexpr int FIRST = KINDS & PLANE_FLOATS ? PLANE_FLOATS : PLANE_PICTURES;
        if (FIRST == PLANE_FLOATS ? !like.bpc : !like.minus.data)
            plane_with_reader<FIRST>(like, use);
        else
            plane_with_reader<KINDS - FIRST>(like, use);
    }
}

/* Column x of sources that are alike, from row y down. Both are mirrored into the plane. */
template <int KINDS, int SOURCES, int ROWS>
static __device__ __forceinline__ void plane_load_columns(const PlaneSource *sources, int x, int y,
                                                          float (&columns)[SOURCES][ROWS])
{
    const VmafCudaPlane size = sources->plane;
    plane_with_reader<KINDS>(*sources, [&](auto read) {
#pragma unroll
        for (int row = 0; row < ROWS; row++) {
#pragma unroll
            for (int s = 0; s < SOURCES; s++)
                columns[s][row] =
                    read(sources[s], VmafFold()(x, size.w), VmafFold()(y + row, size.h));
        }
    });
}

/* A symmetric filter of N taps, which unrolls; or, when N is 0, of however many it has. */
template <int N> struct PlaneFilter {
    const PlaneTaps &taps;

    __device__ __forceinline__ int length() const
    {
        return N ? N : taps.n;
    }

    /* Gives a line's input number j to outputs that start at 0. The window of output i starts at
     * input STEP * i. Inputs come in rising order, and may lie outside every window. */
    template <int STEP, int OUTPUTS>
    __device__ __forceinline__ void add(int j, float input, float (&outputs)[OUTPUTS]) const
    {
#pragma unroll
        for (int i = 0; i < OUTPUTS; i++) {
            const int k = j - STEP * i;
            if (k < 0 || k >= length())
                continue;
            /* Outputs at the same distance on either side of the input share this product. */
            const float term = taps.at[N && k > N / 2 ? N - 1 - k : k] * input;
            outputs[i] = N && k == 0 ? term : outputs[i] + term;
        }
    }
};

/* A tile's rows after the vertical filter, in shared memory. Eight lanes read the same quad of
 * eight rows; the spare quad puts those in different banks. */
template <int ROWS> struct PlaneLines {
    VmafQuad<float> quads[ROWS][PLANE_TILE_THREADS / 4 + 1];

    /* Sets the calling thread's column, from row `first` down. */
    template <int N> __device__ __forceinline__ void set(int first, const float (&column)[N])
    {
#pragma unroll
        for (int i = 0; i < N; i++)
            quads[first + i][threadIdx.x / 4].at[threadIdx.x % 4] = column[i];
    }

    /* The calling thread's run: its first column, counted from the left margin's end, and its row
     * among PLANE_RUN_ROWS. */
    static __device__ __forceinline__ int run_column()
    {
        return threadIdx.x / PLANE_RUN_ROWS * PLANE_RUN;
    }

    static __device__ __forceinline__ int run_row()
    {
        return threadIdx.x % PLANE_RUN_ROWS;
    }

    /* Filters that run, `first` rows further down, into outputs that are spread evenly over it. */
    template <int N, int OUTPUTS>
    __device__ __forceinline__ void filter_run(PlaneFilter<N> filter, int margin, int first,
                                               float (&outputs)[OUTPUTS]) const
    {
        const VmafQuad<float> *window = &quads[first + run_row()][run_column() / 4];
        const int unused = margin - filter.length() / 2;
#pragma unroll
        for (int q = 0; q < (PLANE_RUN + 2 * margin) / 4; q++) {
            const VmafQuad<float> quad = window[q];
#pragma unroll
            for (int i = 0; i < 4; i++)
                filter.template add<PLANE_RUN / OUTPUTS>(4 * q + i - unused, quad.at[i], outputs);
        }
    }
};

/* Stores a multiple of four values from column x, itself one. Some may land in the row's padding.
 */
template <int N>
static __device__ __forceinline__ void plane_store_run(VmafCudaPlane plane, int x, int y,
                                                       const float (&values)[N])
{
    auto *quads = static_cast<VmafQuad<float> *>(vmaf_cuda_row(plane, y)) + x / 4;
#pragma unroll
    for (int i = 0; i < N; i += 4)
        quads[i / 4] = {{values[i], values[i + 1], values[i + 2], values[i + 3]}};
}

/* The output at (x, y) of a resampler whose tables are on the device. */
template <int KINDS>
static __device__ __forceinline__ float plane_resampled(const PlaneSource &source,
                                                        const Resampler &resampler, int x, int y)
{
    const ResampleAxis &across = resampler.x, &down = resampler.y;
    float sum = 0, weights = 0;
    plane_with_reader<KINDS>(source, [&](auto read) {
#pragma unroll 1
        for (int j = 0; j < resampler.taps; j++) {
            const int row = down.index[j * down.stride + y];
            const float row_weight = down.weight[j * down.stride + y];
#pragma unroll 2
            for (int i = 0; i < resampler.taps; i++) {
                const float weight = across.weight[i * across.stride + x] * row_weight;
                sum += read(source, across.index[i * across.stride + x], row) * weight;
                weights += weight;
            }
        }
    });
    return resampler.normalise ? sum / weights : sum;
}

#endif
