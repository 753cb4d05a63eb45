// What the simulated driver and device share: chance, garbage, and the report of a broken rule.
#pragma once

#include <cstddef>
#include <cstdint>

#if defined(__SANITIZE_ADDRESS__)
#define CUDA_SIM_ASAN 1
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define CUDA_SIM_ASAN 1
#endif
#endif

#ifdef CUDA_SIM_ASAN
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#define ASAN_UNPOISON_MEMORY_REGION(start, size) ((void)(start), (void)(size))
#endif

namespace cuda_sim
{

constexpr size_t page_size = 4096;

constexpr size_t round_up(size_t value, size_t step)
{
    return (value + step - 1) / step * step;
}

// The driver call or kernel that this thread is in, for messages.
extern thread_local const char *activity;

// Prints "cuda_sim: ACTIVITY: MESSAGE" and aborts.
[[noreturn]] __attribute__((format(printf, 1, 2))) void broken_rule(const char *format, ...);

// These three need the driver's lock.
void seed_random(uint64_t seed);
uint64_t random_below(uint64_t limit);
void fill_with_garbage(void *start, size_t size);

} // namespace cuda_sim
