// Allocation, pinning and pointer queries.
#include "driver/address_space.hpp"
#include "driver/driver.hpp"
#include "driver/queue.hpp"

using namespace cuda_sim;

static CUdevice current_device()
{
    return find_object<Context>(current_context())->device;
}

static uint64_t &live_count(Region::Type type)
{
    CudaSimLive &live = driver().stats.live;
    if (type == Region::Type::device)
        return live.device_allocations;
    return type == Region::Type::host_allocation ? live.host_allocations : live.host_registrations;
}

template <typename Pointer>
static CUresult allocate(Region::Type type, size_t size, Pointer *result)
{
    if (!size)
        broken_rule("the size is 0");
    const uint64_t room = free_device_memory(current_device());
    const Region *region =
        type == Region::Type::device && size > room ? nullptr : allocate_region(type, size);
    if (!region)
        return CUDA_ERROR_OUT_OF_MEMORY;
    required(result) = (Pointer)region->start;
    live_count(type)++;
    return CUDA_SUCCESS;
}

// As in the real driver, the context's queued work finishes first.
static CUresult release(const char *name, Region::Type type, uintptr_t start)
{
    return call(name, CallKind::release, [&] {
        if (!start && type != Region::Type::host_registration)
            return;
        const Region *region = find_region(start);
        if (!region || region->start != start || region->type != type)
            broken_rule("0x%zx is not the start of live memory of this kind", start);
        require_owner(region->owner, "memory");
        finish_context(region->owner);
        remove_region(*region);
        live_count(type)--;
    });
}

CUresult cuMemAlloc(CUdeviceptr *pointer, size_t size)
{
    return call(__func__, [&] { return allocate(Region::Type::device, size, pointer); });
}

CUresult cuMemAllocPitch(CUdeviceptr *pointer, size_t *pitch, size_t width, size_t height,
                         unsigned element_size)
{
    return call(__func__, [&] {
        if (element_size != 4 && element_size != 8 && element_size != 16)
            broken_rule("the element size is %u, not 4, 8 or 16", element_size);
        size_t size = 0;
        if (width > SIZE_MAX / 2 || __builtin_mul_overflow(round_up(width, 512), height, &size))
            return CUDA_ERROR_OUT_OF_MEMORY;
        required(pitch) = round_up(width, 512);
        return allocate(Region::Type::device, size, pointer);
    });
}

CUresult cuMemFree(CUdeviceptr pointer)
{
    return release(__func__, Region::Type::device, pointer);
}

CUresult cuMemHostAlloc(void **pointer, size_t size, unsigned /* flags */)
{
    return call(__func__, [&] { return allocate(Region::Type::host_allocation, size, pointer); });
}

CUresult cuMemAllocHost(void **pointer, size_t size)
{
    return cuMemHostAlloc(pointer, size, 0);
}

CUresult cuMemFreeHost(void *pointer)
{
    return release(__func__, Region::Type::host_allocation, reinterpret_cast<uintptr_t>(pointer));
}

CUresult cuMemHostRegister(void *pointer, size_t size, unsigned /* flags */)
{
    return call(__func__, [&] {
        const auto start = reinterpret_cast<uintptr_t>(pointer);
        if (!start || !size)
            broken_rule("the range is empty");
        if (const Region *known = find_region(start, size))
            return known->type == Region::Type::host_registration
                       ? CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED
                       : CUDA_ERROR_INVALID_VALUE;
        register_region(start, size);
        live_count(Region::Type::host_registration)++;
        return CUDA_SUCCESS;
    });
}

CUresult cuMemHostUnregister(void *pointer)
{
    return release(__func__, Region::Type::host_registration, reinterpret_cast<uintptr_t>(pointer));
}

CUresult cuMemHostGetDevicePointer(CUdeviceptr *result, void *pointer, unsigned /* flags */)
{
    return call(__func__, [&] {
        current_context();
        const Region *region = find_region(reinterpret_cast<uintptr_t>(pointer));
        if (!region || region->type == Region::Type::device)
            return CUDA_ERROR_INVALID_VALUE;
        required(result) = reinterpret_cast<uintptr_t>(pointer);
        return CUDA_SUCCESS;
    });
}

CUresult cuMemGetInfo(size_t *free, size_t *total)
{
    return call(__func__, [&] {
        required(free) = free_device_memory(current_device());
        required(total) = driver().memory_size;
    });
}

CUresult cuPointerGetAttribute(void *data, CUpointer_attribute attribute, CUdeviceptr pointer)
{
    const auto answer = [&](auto value) {
        required(static_cast<decltype(value) *>(data)) = value;
        return CUDA_SUCCESS;
    };
    return call(__func__, [&] {
        const Region *region = find_region(pointer);
        if (!region)
            return CUDA_ERROR_INVALID_VALUE;
        const bool on_device = region->type == Region::Type::device;
        switch (attribute) {
        case CU_POINTER_ATTRIBUTE_CONTEXT:
            return answer(region->owner);
        case CU_POINTER_ATTRIBUTE_MEMORY_TYPE:
            return answer(on_device ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_HOST);
        case CU_POINTER_ATTRIBUTE_DEVICE_POINTER:
            return answer(pointer);
        case CU_POINTER_ATTRIBUTE_HOST_POINTER:
            return on_device ? CUDA_ERROR_INVALID_VALUE : answer(reinterpret_cast<void *>(pointer));
        case CU_POINTER_ATTRIBUTE_IS_MANAGED:
            return answer(0u);
        case CU_POINTER_ATTRIBUTE_DEVICE_ORDINAL:
            return answer(region->device);
        case CU_POINTER_ATTRIBUTE_RANGE_START_ADDR:
            return answer(CUdeviceptr{region->start});
        case CU_POINTER_ATTRIBUTE_RANGE_SIZE:
            return answer(region->size);
        default:
            broken_rule("attribute %d is not simulated", attribute);
        }
    });
}
