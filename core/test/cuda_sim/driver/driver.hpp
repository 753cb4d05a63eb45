// The driver's state and objects, and the way into every cu* function. One lock guards it all.
#pragma once

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

#include "common.hpp"
#include "cuda_sim.h"

#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <string>

namespace cuda_sim
{

// Anything with a handle. Handles are never reused, so a stale one is always noticed.
struct Object {
    virtual ~Object() = default;
    CUcontext owner = nullptr;
};

struct Stream;

struct Context : Object {
    static constexpr const char *kind = "context";
    CUdevice device = 0;
    unsigned retains = 0; // above 0 for a primary context
    std::shared_ptr<Stream> legacy_stream;
};

struct Driver {
    std::mutex mutex;
    bool initialized = false;
    unsigned devices = 1;
    uint64_t memory_size = uint64_t{8} << 30;
    uint64_t failing_call = 0; // a value of stats.calls; 0 for none
    bool sticky = false;
    CudaSimStats stats = {};
    std::map<std::string, uint64_t> launches;
    std::map<const void *, std::shared_ptr<Object>> objects;
    uintptr_t last_handle = 0x1000;
};

// Set up from the environment on first use, and never destroyed: calls may come during exit.
Driver &driver();

// True on the thread that runs cuLaunchHostFunc's functions.
extern thread_local bool is_callback_thread;

enum class CallKind {
    ordinary,
    before_init, // allowed before cuInit
    release,     // takes effect even when it is made to fail
};

// Runs the body of driver call `name` under the lock, unless this call is the one to fail.
CUresult run_call(const char *name, CallKind kind, const std::function<CUresult()> &body);

// The same, where a body that cannot fail may return nothing.
template <typename Body> CUresult call(const char *name, CallKind kind, Body body)
{
    return run_call(name, kind, [&] {
        if constexpr (std::is_void_v<decltype(body())>)
            return body(), CUDA_SUCCESS;
        else
            return body();
    });
}

template <typename Body> CUresult call(const char *name, Body body)
{
    return call(name, CallKind::ordinary, body);
}

// Whether a call has been made to fail since the failure was last set.
bool failure_has_struck();

// The calling thread's context. It is a broken rule to have none.
CUcontext current_context();

// It is a broken rule to use a `what` of another context than the current one.
void require_owner(CUcontext owner, const char *what);

inline bool is_device(CUdevice device)
{
    return device >= 0 && static_cast<unsigned>(device) < driver().devices;
}

// For a pointer that the caller must supply.
template <typename T> T &required(T *pointer)
{
    if (!pointer)
        broken_rule("a required pointer is null");
    return *pointer;
}

template <typename Handle> Handle add_object(const std::shared_ptr<Object> &object)
{
    const auto handle = reinterpret_cast<Handle>(driver().last_handle += 16);
    driver().objects[handle] = object;
    return handle;
}

// The object behind a handle, whichever context is current.
template <typename T> std::shared_ptr<T> find_object(const void *handle)
{
    const auto entry = driver().objects.find(handle);
    auto object =
        entry == driver().objects.end() ? nullptr : std::dynamic_pointer_cast<T>(entry->second);
    if (!object)
        broken_rule("%p is not a live %s", handle, T::kind);
    return object;
}

// The object behind a handle, which belongs to the current context.
template <typename T> std::shared_ptr<T> use_object(const void *handle)
{
    auto object = find_object<T>(handle);
    require_owner(object->owner, T::kind);
    return object;
}

// A new object of the current context.
template <typename T> std::shared_ptr<T> make_object()
{
    auto object = std::make_shared<T>();
    object->owner = current_context();
    return object;
}

} // namespace cuda_sim
