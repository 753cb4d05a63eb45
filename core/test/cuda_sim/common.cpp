#include "common.hpp"

#include <algorithm>
#include <cstdarg>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iterator>

namespace cuda_sim
{

thread_local const char *activity = "setup";

static uint64_t random_state;
static uint64_t garbage[1024];

void broken_rule(const char *format, ...)
{
    char message[512];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof(message), format, arguments);
    va_end(arguments);
    fprintf(stderr, "cuda_sim: %s: %s\n", activity, message);
    abort();
}

// SplitMix64.
static uint64_t next_random()
{
    uint64_t bits = random_state += 0x9e3779b97f4a7c15;
    bits = (bits ^ bits >> 30) * 0xbf58476d1ce4e5b9;
    bits = (bits ^ bits >> 27) * 0x94d049bb133111eb;
    return bits ^ bits >> 31;
}

void seed_random(uint64_t seed)
{
    random_state = seed;
    std::generate(std::begin(garbage), std::end(garbage), next_random);
}

uint64_t random_below(uint64_t limit)
{
    return next_random() % limit;
}

void fill_with_garbage(void *start, size_t size)
{
    constexpr size_t chunk = sizeof(garbage) / 2;
    const char *source = reinterpret_cast<const char *>(garbage) + random_below(chunk);
    for (size_t done = 0; done < size; done += chunk)
        memcpy(static_cast<char *>(start) + done, source, std::min(chunk, size - done));
}

} // namespace cuda_sim
