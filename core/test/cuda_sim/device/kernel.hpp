// The interface between compiled .cu files, the code that runs their threads, and the driver.
#pragma once

#include <cstddef>
#include <cstdint>
#include <vector_types.h>

#pragma GCC visibility push(hidden)
namespace cuda_sim
{

constexpr unsigned warp_size = 32;
constexpr unsigned max_block_threads = 1024;
constexpr unsigned max_block_depth = 64;
constexpr unsigned max_grid_height = 65535; // and depth

struct alignas(64) KernelArgs {
    char bytes[4096];
};

// One VMAF_KERNEL. Constructing it registers it.
struct Kernel {
    using Entry = void (*)(const void *args);
    Kernel(const char *name, const char *module, size_t args_size, unsigned max_threads,
           Entry entry) noexcept;

    const char *name;
    const char *module;
    size_t args_size;
    unsigned max_threads;
    Entry entry;
    const Kernel *next;
};

// Null if there is none of that name.
const Kernel *find_kernel(const char *name);

// Runs a whole launch on the calling thread, which holds the driver's lock.
void run_grid(const Kernel &kernel, dim3 grid, dim3 shape, const KernelArgs &args);

// Waits for the block at the barrier on source line `line`. Returns how many threads voted true.
unsigned block_barrier(bool vote, int line);

enum class WarpOperation : uint8_t {
    sync,
    shuffle,
    ballot,
    match,
    add
};

// Waits for the lanes in `mask`, then returns this lane's result. `source` is for shuffles.
uint64_t warp_collective(WarpOperation operation, unsigned mask, uint64_t value,
                         unsigned source = 0);

} // namespace cuda_sim
#pragma GCC visibility pop
