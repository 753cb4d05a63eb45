// The memory that the driver knows: device memory, and host memory that it allocated or pinned.
#pragma once

#include "driver/driver.hpp"

namespace cuda_sim
{

struct Region {
    enum class Type {
        device,
        host_allocation,
        host_registration
    } type;
    uintptr_t start;
    size_t size;
    CUcontext owner;
    CUdevice device;
};

// Adds a region of the current context. Allocations start as garbage, between guard zones; they
// return null when memory is short.
const Region *allocate_region(Region::Type type, size_t size);
void register_region(uintptr_t start, size_t size);

// An allocation's addresses are never used again, so a late access faults.
void remove_region(const Region &region);

// A region that overlaps the range, or null.
const Region *find_region(uintptr_t start, size_t size = 1);

uint64_t free_device_memory(CUdevice device);

// Device memory is open while device work runs. Otherwise, touching it is a segmentation fault.
void set_device_access(bool open);

// It is a broken rule for a kernel to have written between an allocation and its guard zones.
void check_margins();

} // namespace cuda_sim
