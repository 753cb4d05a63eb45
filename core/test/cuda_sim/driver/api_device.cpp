// Initialisation and device queries. The device has the limits of an H100.
#include "device/kernel.hpp"
#include "driver/driver.hpp"

#include <climits>
#include <cstdio>

using namespace cuda_sim;

static int attribute_value(CUdevice_attribute attribute)
{
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
        return 9;
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
    case CU_DEVICE_ATTRIBUTE_COMPUTE_MODE:
    case CU_DEVICE_ATTRIBUTE_INTEGRATED:
        return 0;
    case CU_DEVICE_ATTRIBUTE_UNIFIED_ADDRESSING:
    case CU_DEVICE_ATTRIBUTE_CAN_MAP_HOST_MEMORY:
    case CU_DEVICE_ATTRIBUTE_CONCURRENT_KERNELS:
    case CU_DEVICE_ATTRIBUTE_HOST_REGISTER_SUPPORTED:
        return 1;
    case CU_DEVICE_ATTRIBUTE_ASYNC_ENGINE_COUNT:
        return 3;
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
        return 132;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR:
        return 2048;
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE:
        return warp_size;
    case CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_BLOCK:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Y:
        return max_block_threads;
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z:
        return max_block_depth;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_PITCH:
        return INT_MAX;
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z:
        return max_grid_height;
    case CU_DEVICE_ATTRIBUTE_MAX_SHARED_MEMORY_PER_BLOCK:
        return 48 << 10;
    case CU_DEVICE_ATTRIBUTE_TEXTURE_ALIGNMENT:
        return 512;
    default:
        broken_rule("attribute %d is not simulated", attribute);
    }
}

static CUresult query_device(const char *name, CUdevice device, const std::function<void()> &query)
{
    return call(name, [&] {
        if (!is_device(device))
            return CUDA_ERROR_INVALID_DEVICE;
        query();
        return CUDA_SUCCESS;
    });
}

CUresult cuInit(unsigned flags)
{
    return call(__func__, CallKind::before_init, [&] {
        if (flags)
            broken_rule("the flags must be 0");
        if (!driver().devices)
            return CUDA_ERROR_NO_DEVICE;
        driver().initialized = true;
        return CUDA_SUCCESS;
    });
}

CUresult cuDriverGetVersion(int *version)
{
    return call(__func__, CallKind::before_init, [&] { required(version) = CUDA_VERSION; });
}

CUresult cuDeviceGetCount(int *count)
{
    return call(__func__, [&] { required(count) = static_cast<int>(driver().devices); });
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    return query_device(__func__, ordinal, [&] { required(device) = ordinal; });
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device)
{
    return query_device(__func__, device, [&] {
        if (size <= 0)
            broken_rule("the size of the name is %d", size);
        snprintf(&required(name), size, "Simulated GPU %d", device);
    });
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    return query_device(__func__, device, [&] { required(value) = attribute_value(attribute); });
}

CUresult cuDeviceTotalMem(size_t *bytes, CUdevice device)
{
    return query_device(__func__, device, [&] { required(bytes) = driver().memory_size; });
}
