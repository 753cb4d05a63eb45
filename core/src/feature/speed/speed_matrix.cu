/* The steps of speed_matrix.c, with a lane to each column of a matrix. */

#include "cuda/kernel.cuh"
#include "feature/speed/speed_cuda.h"

constexpr int N = SPEED_AREA, SOLVE_WARPS = SPEED_SOLVE_THREADS / VMAF_WARP_SIZE;

using Matrix = float[N][VMAF_WARP_SIZE];

static __device__ __forceinline__ float covariance_in_row(const SpeedFitArgs &args, int i)
{
    return threadIdx.x < N ? args.covariances[blockIdx.z][i][threadIdx.x] : 0;
}

/* Reflects the rows and columns after k, and returns the entry left beside row k's diagonal. */
static __device__ __forceinline__ float reflect(Matrix &a, int k)
{
    __shared__ float v[VMAF_WARP_SIZE], p[VMAF_WARP_SIZE];
    const int j = threadIdx.x;
    const float head = a[k][k + 1], tail = speed_length(a[k], k + 2);
    if (tail == 0)
        return head;
    const float beside = speed_reflected(head, tail), tau = (beside - head) / beside;
    v[j] = j > k + 1 ? a[k][j] / (head - beside) : float(j == k + 1);
    __syncwarp();
    float sum = 0;
    for (int i = k + 1; i < N; i++)
        sum += tau * a[i][j] * v[i];
    p[j] = sum;
    __syncwarp();
    const float along = -0.5F * tau * speed_dot(p, v, k + 1);
    __syncwarp();
    p[j] = j > k ? sum + along * v[j] : 0;
    __syncwarp();
    for (int i = k + 1; i < N; i++)
        a[i][j] -= p[i] * v[j] + v[i] * p[j];
    __syncwarp();
    return beside;
}

/* Each rotation of the QR steps needs the one before, so they take one lane. */
VMAF_KERNEL(speed_eigenvalues, SpeedFitArgs, VMAF_WARP_SIZE)
{
    __shared__ Matrix a;
    __shared__ SpeedTridiagonal t;
    const int j = threadIdx.x;
    for (int i = 0; i < N; i++)
        a[i][j] = covariance_in_row(args, i);
    __syncwarp();
    for (int k = 0; k < N - 1; k++) {
        const float beside = reflect(a, k);
        if (j == k)
            t.beside[k] = beside;
    }
    if (j < N)
        t.diagonal[j] = a[j][j];
    __syncwarp();
    if (j == 0) {
        speed_diagonalise(&t);
        args.fits[blockIdx.z].measured = true;
    }
    __syncwarp();
    if (j < N)
        args.fits[blockIdx.z].eigenvalues[j] = t.diagonal[j];
}

/* One warp sets `v` to the normal of the reflection that clears column k below the diagonal. */
static __device__ __forceinline__ void find_normal(float *v, const Matrix &a, int k)
{
    const int j = threadIdx.x;
    float entry = j >= k && j < N ? a[j][k] : 0;
    const auto length = [&] {
        v[j] = entry;
        __syncwarp();
        const float result = speed_length(v, k);
        __syncwarp();
        return result;
    };
    const float shift = length();
    if (j == k)
        entry += shift;
    const float divisor = length();
    v[j] = entry / divisor;
}

/* Multiplies M matrices from the left, in place, by the one whose entries are left(i, k). As in
 * SpeedDsp, only rows and columns from `first` on take part. Ends with a barrier. */
template <int M, typename Left>
static __device__ __forceinline__ void multiply(Left left, Matrix *matrices, int first)
{
    constexpr int ROWS = N / SOLVE_WARPS;
    const int top = threadIdx.y * ROWS, j = threadIdx.x;
    float sums[M * ROWS] = {};
    for (int k = first; k < N; k++) {
#pragma unroll
        for (int i = 0; i < M * ROWS; i++)
            sums[i] += left(top + i / M, k) * matrices[i % M][k][j];
    }
    __syncthreads();
#pragma unroll
    for (int i = 0; i < M * ROWS; i++) {
        if (top + i / M >= first)
            matrices[i % M][top + i / M][j] = sums[i];
    }
    __syncthreads();
}

/* Makes the two matrices of SpeedFactors. */
static __device__ __forceinline__ void factorise(const SpeedFitArgs &args, Matrix (&factors)[2])
{
    __shared__ float v[VMAF_WARP_SIZE];
    Matrix &rotation = factors[0], &triangle = factors[1];
    const auto load_covariance = [&] {
        for (int i = threadIdx.y; i < N; i += SOLVE_WARPS)
            triangle[i][threadIdx.x] = covariance_in_row(args, i);
        __syncthreads();
    };
    const auto reflection = [&](int i, int k) {
        const float entry = -2 * v[i] * v[k];
        return i == k ? entry + 1 : entry;
    };
    for (unsigned i = threadIdx.y; i < N; i += SOLVE_WARPS)
        rotation[i][threadIdx.x] = float(i == threadIdx.x);
    load_covariance();
    for (int k = 0; k < N - 1; k++) {
        if (threadIdx.y == 0)
            find_normal(v, triangle, k);
        __syncthreads();
        multiply<2>(reflection, factors, k);
    }
    load_covariance();
    multiply<1>([&](int i, int k) { return rotation[i][k]; }, &triangle, 0);
}

/* Solves for one block, in registers. */
static __device__ __forceinline__ float block_scale(const Matrix &rotation, const Matrix &triangle,
                                                    const float *block, int w)
{
    float side[N], solution[N], scale = 0;
#pragma unroll
    for (int a = 0; a < N; a++)
        side[a] = __ldg(block + a / SPEED_SIDE * w + a % SPEED_SIDE);
#pragma unroll
    for (int i = N - 1; i >= 0; i--) {
        float sum = 0;
#pragma unroll
        for (int k = 0; k < N; k++)
            sum += rotation[i][k] * side[k];
#pragma unroll
        for (int k = i + 1; k < N; k++)
            sum -= solution[k] * triangle[i][k];
        solution[i] = sum / triangle[i][i];
    }
#pragma unroll
    for (int a = 0; a < N; a++)
        scale += solution[a] * side[a] / N;
    return scale;
}

VMAF_KERNEL(speed_solve, SpeedFitArgs, SPEED_SOLVE_THREADS)
{
    __shared__ __align__(16) Matrix factors[2];
    factorise(args, factors);

    const int index = blockIdx.x * SPEED_SOLVE_THREADS + vmaf_thread_rank();
    if (index < N && fabsf(factors[1][index][index]) < SPEED_EPSILON)
        args.fits[blockIdx.z].small_pivot = true;
    const int across = args.w / SPEED_SIDE;
    const int x = index % across * SPEED_SIDE, y = index / across * SPEED_SIDE;
    if (y < args.h)
        args.scales[blockIdx.z * args.scales_stride + index] =
            block_scale(factors[0], factors[1],
                        args.residuals + (blockIdx.z * args.h + y) * args.w + x, args.w);
}
