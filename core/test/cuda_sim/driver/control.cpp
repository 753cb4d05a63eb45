// Settings from the environment and from cuda_sim.h, and the counters' way out.
#include "driver/driver.hpp"

#include <cerrno>
#include <cstdlib>
#include <cstring>
#include <fstream>
#include <mutex>

namespace cuda_sim
{

static uint64_t setting(const char *name, uint64_t fallback)
{
    const char *text = getenv(name);
    if (!text || !*text)
        return fallback;
    errno = 0;
    const uint64_t value = strtoull(text, nullptr, 10);
    if (errno || text[strspn(text, "0123456789")])
        broken_rule("%s=%s is not a whole number", name, text);
    return value;
}

// ThreadSanitizer sees call_once in uninstrumented code, but not a static variable's guard.
Driver &driver()
{
    static std::once_flag once;
    static Driver *state;
    std::call_once(once, [] {
        state = new Driver;
        seed_random(setting("VMAF_SIM_SEED", 1));
        state->failing_call = setting("VMAF_SIM_FAIL_CALL", 0);
        state->sticky = setting("VMAF_SIM_FAIL_STICKY", 0);
        state->devices = setting("VMAF_SIM_DEVICES", state->devices);
        state->memory_size = setting("VMAF_SIM_MEMORY", state->memory_size);
    });
    return *state;
}

// Every key is a C identifier, so nothing needs escaping.
static void write_counts(std::ostream &out, const char *name,
                         const std::map<std::string, uint64_t> &counts)
{
    out << ",\n  \"" << name << "\": {";
    const char *separator = "";
    for (const auto &[key, count] : counts) {
        out << separator << '"' << key << "\": " << count;
        separator = ", ";
    }
    out << '}';
}

__attribute__((destructor)) static void report_at_exit()
{
    const char *path = getenv("VMAF_SIM_REPORT");
    activity = "VMAF_SIM_REPORT";
    if (const int error = path && *path ? cuda_sim_write_report(path) : 0)
        broken_rule("cannot write %s: %s", path, strerror(-error));
}

} // namespace cuda_sim

using namespace cuda_sim;

void cuda_sim_set_seed(uint64_t seed)
{
    const std::lock_guard lock(driver().mutex);
    seed_random(seed);
}

void cuda_sim_fail_call(uint64_t n, bool sticky)
{
    const std::lock_guard lock(driver().mutex);
    driver().failing_call = n ? driver().stats.calls + n : 0;
    driver().sticky = sticky;
}

void cuda_sim_set_devices(unsigned count)
{
    const std::lock_guard lock(driver().mutex);
    driver().devices = count;
}

void cuda_sim_set_memory(uint64_t bytes)
{
    const std::lock_guard lock(driver().mutex);
    driver().memory_size = bytes;
}

CudaSimStats cuda_sim_stats(void)
{
    const std::lock_guard lock(driver().mutex);
    return driver().stats;
}

uint64_t cuda_sim_live_objects(void)
{
    const CudaSimLive live = cuda_sim_stats().live;
    return live.contexts + live.modules + live.streams + live.events + live.device_allocations +
           live.host_allocations + live.host_registrations;
}

uint64_t cuda_sim_launches(const char *kernel)
{
    const std::lock_guard lock(driver().mutex);
    uint64_t total = 0;
    for (const auto &[name, count] : driver().launches)
        total += !kernel || name == kernel ? count : 0;
    return total;
}

int cuda_sim_write_report(const char *path)
{
    const std::lock_guard lock(driver().mutex);
    const CudaSimStats &stats = driver().stats;
    std::ofstream out(path);
    out << "{\n  \"calls\": " << stats.calls << ",\n  \"failed_calls\": " << stats.failed_calls;
    write_counts(out, "launches", driver().launches);
    write_counts(out, "bytes",
                 {{"host_to_device", stats.host_to_device},
                  {"device_to_host", stats.device_to_host},
                  {"device_to_device", stats.device_to_device}});
    write_counts(out, "live",
                 {{"contexts", stats.live.contexts},
                  {"modules", stats.live.modules},
                  {"streams", stats.live.streams},
                  {"events", stats.live.events},
                  {"device_allocations", stats.live.device_allocations},
                  {"host_allocations", stats.live.host_allocations},
                  {"host_registrations", stats.live.host_registrations}});
    out << "\n}\n";
    out.close();
    return out ? 0 : -errno;
}
