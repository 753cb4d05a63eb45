// Copies and fills. Each returns as early as "API synchronization behavior" in the driver's manual
// allows, except that, as on real devices, pageable memory is done with when the call returns.
#include "driver/address_space.hpp"
#include "driver/driver.hpp"
#include "driver/queue.hpp"

#include <algorithm>
#include <climits>
#include <cstring>

using namespace cuda_sim;

namespace
{

enum class Place {
    pageable,
    pinned,
    device
};

struct Rows {
    char *start;
    size_t pitch;
    Place place;
};

struct Shape {
    size_t width, height;
};

// Checks that the rows lie in one piece of memory of the stated type.
Rows locate(const char *role, CUmemorytype type, uintptr_t start, size_t pitch, Shape shape)
{
    const size_t size = (shape.height - 1) * pitch + shape.width;
    const Region *region = find_region(start, size);
    const bool on_device = region && region->type == Region::Type::device;
    if (!start)
        broken_rule("the %s is null", role);
    if (type == CU_MEMORYTYPE_DEVICE && !on_device)
        broken_rule("the %s 0x%zx is not device memory", role, start);
    if (type == CU_MEMORYTYPE_HOST && on_device)
        broken_rule("the %s 0x%zx is not host memory", role, start);
    if (region && (start < region->start || size > region->start + region->size - start))
        broken_rule("the %s, %zu bytes at 0x%zx, is out of bounds of the %zu bytes at 0x%zx", role,
                    size, start, region->size, region->start);
    if (on_device)
        require_owner(region->owner, role);
    const Place host_place = region ? Place::pinned : Place::pageable;
    return {reinterpret_cast<char *>(start), pitch, on_device ? Place::device : host_place};
}

void copy_rows(const Rows &to, const Rows &from, Shape shape)
{
    for (size_t y = 0; y < shape.height; y++)
        memcpy(to.start + y * to.pitch, from.start + y * from.pitch, shape.width);
}

void count_bytes(Place to, Place from, size_t bytes)
{
    CudaSimStats &stats = driver().stats;
    if (to == Place::device)
        (from == Place::device ? stats.device_to_device : stats.host_to_device) += bytes;
    else if (from == Place::device)
        stats.device_to_host += bytes;
}

void transfer(const Rows &to, const Rows &from, Shape shape, CUstream handle, bool async)
{
    const auto stream = use_stream(handle);
    count_bytes(to.place, from.place, shape.width * shape.height);

    if (from.place == Place::pageable && to.place == Place::device) {
        if (!async)
            finish(end_of(stream));
        const auto buffer = std::make_shared<std::vector<char>>(shape.width * shape.height);
        const Rows staged = {buffer->data(), shape.width, Place::pinned};
        copy_rows(staged, from, shape);
        enqueue(stream, [to, staged, shape, buffer] { copy_rows(to, staged, shape); });
        return;
    }
    const WorkPtr work = enqueue(stream, [=] { copy_rows(to, from, shape); });
    const int host_sides = (to.place != Place::device) + (from.place != Place::device);
    if (host_sides == 2 || to.place == Place::pageable || (host_sides == 1 && !async))
        finish(work);
}

Rows locate_line(const char *role, CUdeviceptr start, size_t size)
{
    return locate(role, CU_MEMORYTYPE_DEVICE, start, size, {size, 1});
}

Rows locate_line(const char *role, const void *start, size_t size)
{
    return locate(role, CU_MEMORYTYPE_HOST, reinterpret_cast<uintptr_t>(start), size, {size, 1});
}

template <typename To, typename From>
CUresult copy_1d(const char *name, To to, From from, size_t size, CUstream stream, bool async)
{
    return call(name, [&] {
        use_stream(stream);
        if (size)
            transfer(locate_line("destination", to, size), locate_line("source", from, size),
                     {size, 1}, stream, async);
    });
}

// One half of a CUDA_MEMCPY2D.
struct Side {
    CUmemorytype type;
    const void *host;
    CUdeviceptr device;
    size_t x, y, pitch;
};

Rows locate_side(const char *role, const Side &side, Shape shape)
{
    if (side.type != CU_MEMORYTYPE_HOST && side.type != CU_MEMORYTYPE_DEVICE &&
        side.type != CU_MEMORYTYPE_UNIFIED)
        broken_rule("the %s has memory type %d", role, side.type);
    if (side.pitch < side.x + shape.width || side.pitch > INT_MAX)
        broken_rule("the %s's pitch of %zu is not between %zu and %d", role, side.pitch,
                    side.x + shape.width, INT_MAX);
    const uintptr_t base =
        side.type == CU_MEMORYTYPE_HOST ? reinterpret_cast<uintptr_t>(side.host) : side.device;
    return locate(role, side.type, base + side.y * side.pitch + side.x, side.pitch, shape);
}

CUresult copy_2d(const char *name, const CUDA_MEMCPY2D *copy, CUstream stream, bool async)
{
    return call(name, [&] {
        use_stream(stream);
        const CUDA_MEMCPY2D &c = required(copy);
        const Shape shape = {c.WidthInBytes, c.Height};
        const Side to = {c.dstMemoryType, c.dstHost, c.dstDevice,
                         c.dstXInBytes,   c.dstY,    c.dstPitch};
        const Side from = {c.srcMemoryType, c.srcHost, c.srcDevice,
                           c.srcXInBytes,   c.srcY,    c.srcPitch};
        if (shape.width && shape.height)
            transfer(locate_side("destination", to, shape), locate_side("source", from, shape),
                     shape, stream, async);
    });
}

template <typename T>
CUresult fill(const char *name, CUdeviceptr start, T value, size_t count, CUstream handle)
{
    return call(name, [&] {
        const auto stream = use_stream(handle);
        if (start % sizeof(T))
            broken_rule("the destination 0x%llx is misaligned", start);
        if (!count)
            return;
        T *first =
            reinterpret_cast<T *>(locate_line("destination", start, count * sizeof(T)).start);
        enqueue(stream, [=] { std::fill_n(first, count, value); });
    });
}

} // namespace

CUresult cuMemcpyHtoD(CUdeviceptr to, const void *from, size_t size)
{
    return copy_1d(__func__, to, from, size, nullptr, false);
}

CUresult cuMemcpyDtoH(void *to, CUdeviceptr from, size_t size)
{
    return copy_1d(__func__, to, from, size, nullptr, false);
}

CUresult cuMemcpyDtoD(CUdeviceptr to, CUdeviceptr from, size_t size)
{
    return copy_1d(__func__, to, from, size, nullptr, false);
}

CUresult cuMemcpyHtoDAsync(CUdeviceptr to, const void *from, size_t size, CUstream stream)
{
    return copy_1d(__func__, to, from, size, stream, true);
}

CUresult cuMemcpyDtoHAsync(void *to, CUdeviceptr from, size_t size, CUstream stream)
{
    return copy_1d(__func__, to, from, size, stream, true);
}

CUresult cuMemcpyDtoDAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
    return copy_1d(__func__, to, from, size, stream, true);
}

CUresult cuMemcpy2D(const CUDA_MEMCPY2D *copy)
{
    return copy_2d(__func__, copy, nullptr, false);
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *copy, CUstream stream)
{
    return copy_2d(__func__, copy, stream, true);
}

CUresult cuMemsetD8(CUdeviceptr start, unsigned char value, size_t count)
{
    return fill(__func__, start, value, count, nullptr);
}

CUresult cuMemsetD32(CUdeviceptr start, unsigned value, size_t count)
{
    return fill(__func__, start, value, count, nullptr);
}

CUresult cuMemsetD8Async(CUdeviceptr start, unsigned char value, size_t count, CUstream stream)
{
    return fill(__func__, start, value, count, stream);
}

CUresult cuMemsetD32Async(CUdeviceptr start, unsigned value, size_t count, CUstream stream)
{
    return fill(__func__, start, value, count, stream);
}
