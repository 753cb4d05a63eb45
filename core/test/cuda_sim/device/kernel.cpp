#include "device/kernel.hpp"

#include "common.hpp"

#include <cstring>

namespace cuda_sim
{

static const Kernel *kernels;

Kernel::Kernel(const char *name, const char *module, size_t args_size, unsigned max_threads,
               Entry entry) noexcept
    : name(name), module(module), args_size(args_size), max_threads(max_threads), entry(entry),
      next(kernels)
{
    if (const Kernel *other = find_kernel(name))
        broken_rule("both %s and %s define a kernel %s", other->module, module, name);
    kernels = this;
}

const Kernel *find_kernel(const char *name)
{
    const Kernel *kernel = kernels;
    while (kernel && strcmp(kernel->name, name) != 0)
        kernel = kernel->next;
    return kernel;
}

} // namespace cuda_sim
