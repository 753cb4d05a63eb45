// Modules and launches.
#include "device/kernel.hpp"
#include "driver/address_space.hpp"
#include "driver/driver.hpp"
#include "driver/queue.hpp"

#include <climits>
#include <cstring>

using namespace cuda_sim;

namespace
{

constexpr uint32_t fatbin_magic = 0xba55ed50;

struct Module : Object {
    static constexpr const char *kind = "module";
    std::map<const Kernel *, CUfunction> functions;
};

struct Function : Object {
    static constexpr const char *kind = "function";
    const Kernel *kernel = nullptr;
};

void check_shape(const Kernel &kernel, dim3 grid, dim3 block)
{
    if (!grid.x || !grid.y || !grid.z || grid.x > INT_MAX || grid.y > max_grid_height ||
        grid.z > max_grid_height)
        broken_rule("a grid of %u x %u x %u blocks is outside the limits", grid.x, grid.y, grid.z);
    const unsigned limit = std::min(kernel.max_threads, max_block_threads);
    if (!block.x || !block.y || !block.z || block.z > max_block_depth ||
        uint64_t{block.x} * block.y > limit / block.z)
        broken_rule("a block of %u x %u x %u threads is outside the limits (%u threads)", block.x,
                    block.y, block.z, limit);
}

// The layout of the parameter is unknown, so any aligned word may be a pointer.
void check_pointers(const KernelArgs &args, size_t size)
{
    for (size_t offset = 0; offset + sizeof(uintptr_t) <= size; offset += sizeof(uintptr_t)) {
        uintptr_t word = 0;
        memcpy(&word, args.bytes + offset, sizeof(word));
        const Region *region = find_region(word);
        if (region && region->type == Region::Type::device)
            require_owner(region->owner, "memory in the parameter");
    }
}

} // namespace

CUresult cuModuleLoadData(CUmodule *handle, const void *image)
{
    return call(__func__, [&] {
        const auto module = make_object<Module>();
        if (memcmp(&required(static_cast<const char *>(image)), &fatbin_magic, 4) != 0)
            return CUDA_ERROR_INVALID_IMAGE;
        required(handle) = add_object<CUmodule>(module);
        driver().stats.live.modules++;
        return CUDA_SUCCESS;
    });
}

CUresult cuModuleUnload(CUmodule handle)
{
    return call(__func__, CallKind::release, [&] {
        const auto module = use_object<Module>(handle);
        for (const auto &[kernel, function] : module->functions)
            driver().objects.erase(function);
        driver().objects.erase(handle);
        driver().stats.live.modules--;
        finish_context(module->owner);
    });
}

CUresult cuModuleGetFunction(CUfunction *result, CUmodule handle, const char *name)
{
    return call(__func__, [&] {
        auto &functions = use_object<Module>(handle)->functions;
        const Kernel *kernel = find_kernel(&required(name));
        // The first kernel asked for tells which .cu file the module is.
        if (!kernel ||
            (!functions.empty() && strcmp(functions.begin()->first->module, kernel->module) != 0))
            return CUDA_ERROR_NOT_FOUND;
        if (!functions.count(kernel)) {
            const auto function = make_object<Function>();
            function->kernel = kernel;
            functions[kernel] = add_object<CUfunction>(function);
        }
        required(result) = functions[kernel];
        return CUDA_SUCCESS;
    });
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra)
{
    return call(__func__, [&] {
        const Kernel *kernel = use_object<Function>(function)->kernel;
        activity = kernel->name;
        const dim3 grid(grid_x, grid_y, grid_z), block(block_x, block_y, block_z);
        check_shape(*kernel, grid, block);
        if (shared_bytes)
            broken_rule("dynamic shared memory is not simulated");
        if (extra || !parameters || !parameters[0])
            broken_rule("the parameter must be passed in kernelParams[0]");

        const auto args = std::make_shared<KernelArgs>();
        memcpy(args->bytes, parameters[0], kernel->args_size);
        check_pointers(*args, kernel->args_size);
        enqueue(use_stream(stream), [=] {
            run_grid(*kernel, grid, block, *args);
            check_margins();
        });
        driver().launches[kernel->name]++;
    });
}
