// An allocation is laid out as  guard zone | margin | memory | margin | guard zone.  The guard
// zones fault. The margins fill the pages up, the second one being as short as alignment allows.
#include "driver/address_space.hpp"

#include <array>
#include <cstring>
#include <sys/mman.h>
#include <utility>

namespace cuda_sim
{
namespace
{

constexpr size_t alignment = 256; // all that cuMemAlloc promises
constexpr size_t guard_size = size_t{1} << 20;
constexpr char margin_byte = '\xa5';
constexpr int reserve_flags = MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE;

std::map<uintptr_t, Region> &regions = *new std::map<uintptr_t, Region>;

struct Span {
    char *start;
    size_t size;
};

Span pages_of(const Region &region)
{
    const uintptr_t first = region.start / page_size * page_size;
    return {reinterpret_cast<char *>(first),
            round_up(region.start + region.size, page_size) - first};
}

std::array<Span, 2> margins_of(const Region &region)
{
    const Span pages = pages_of(region);
    const size_t before = region.start % page_size, end = before + region.size;
    return {{{pages.start, before}, {pages.start + end, pages.size - end}}};
}

void protect(const Region &region, bool open)
{
    const Span pages = pages_of(region);
    if (region.type == Region::Type::device &&
        mprotect(pages.start, pages.size, open ? PROT_READ | PROT_WRITE : PROT_NONE))
        broken_rule("cannot change the protection of device memory");
}

const Region &add_region(Region::Type type, uintptr_t start, size_t size)
{
    CUcontext owner = current_context();
    return regions[start] = {type, start, size, owner, find_object<Context>(owner)->device};
}

void initialize(const Region &region)
{
    fill_with_garbage(reinterpret_cast<void *>(region.start), region.size);
    for (const Span &margin : margins_of(region)) {
        memset(margin.start, margin_byte, margin.size);
        ASAN_POISON_MEMORY_REGION(margin.start, margin.size);
    }
}

} // namespace

const Region *allocate_region(Region::Type type, size_t size)
{
    if (size > SIZE_MAX / 2)
        return nullptr;
    const size_t padded = round_up(size, alignment), page_bytes = round_up(size, page_size);
    void *mapping = mmap(nullptr, page_bytes + 2 * guard_size, PROT_NONE, reserve_flags, -1, 0);
    if (mapping == MAP_FAILED)
        return nullptr;
    char *pages = static_cast<char *>(mapping) + guard_size;
    if (mprotect(pages, page_bytes, PROT_READ | PROT_WRITE)) {
        munmap(mapping, page_bytes + 2 * guard_size);
        return nullptr;
    }
    const Region &region =
        add_region(type, reinterpret_cast<uintptr_t>(pages) + page_bytes - padded, size);
    initialize(region);
    protect(region, false);
    return &region;
}

void register_region(uintptr_t start, size_t size)
{
    add_region(Region::Type::host_registration, start, size);
}

void remove_region(const Region &region)
{
    if (region.type != Region::Type::host_registration) {
        const Span pages = pages_of(region);
        for (const Span &margin : margins_of(region))
            ASAN_UNPOISON_MEMORY_REGION(margin.start, margin.size);
        if (mmap(pages.start, pages.size, PROT_NONE, reserve_flags | MAP_FIXED, -1, 0) ==
            MAP_FAILED)
            broken_rule("cannot give memory back to the host");
    }
    regions.erase(uintptr_t{region.start});
}

const Region *find_region(uintptr_t start, size_t size)
{
    auto entry = regions.upper_bound(start + size - 1);
    if (entry == regions.begin())
        return nullptr;
    const Region &region = (--entry)->second;
    return region.start + region.size > start ? &region : nullptr;
}

uint64_t free_device_memory(CUdevice device)
{
    uint64_t left = driver().memory_size;
    for (const auto &[start, region] : regions) {
        if (region.type == Region::Type::device && region.device == device)
            left -= std::min<uint64_t>(left, region.size);
    }
    return left;
}

void set_device_access(bool open)
{
    static bool is_open;
    if (std::exchange(is_open, open) == open)
        return;
    for (const auto &[start, region] : regions)
        protect(region, open);
}

void check_margins()
{
#ifndef CUDA_SIM_ASAN // which has caught any access to them already
    for (const auto &[start, region] : regions) {
        if (region.type == Region::Type::host_registration)
            continue;
        for (const Span &margin : margins_of(region)) {
            if (margin.size && (*margin.start != margin_byte ||
                                memcmp(margin.start, margin.start + 1, margin.size - 1) != 0))
                broken_rule("out-of-bounds write next to the %zu bytes at 0x%zx", region.size,
                            start);
        }
    }
#endif
}

} // namespace cuda_sim
