// Queued work. Nothing runs until the host waits for something; then what it waits for runs, along
// with some other work, in an order that the seed picks among those that streams and events allow.
#pragma once

#include "driver/driver.hpp"

#include <vector>

namespace cuda_sim
{

struct Work;
using WorkPtr = std::shared_ptr<Work>;

struct Stream : Object {
    static constexpr const char *kind = "stream";
    enum class Type {
        legacy,
        blocking,
        non_blocking
    } type = Type::legacy;
    std::weak_ptr<Work> last; // may have expired once it is done
    // The seed's choices for one wait.
    uint64_t priority = 0;
    bool eager = false; // runs even what nobody waits for
};

struct Work {
    const char *name = nullptr;
    std::shared_ptr<Stream> stream;
    std::vector<WorkPtr> after;
    std::function<void()> run; // may be empty
    bool is_callback = false;
    bool started = false, done = false, needed = false;
    unsigned polls_left = 0;
    uint64_t finish_time = 0; // in microseconds of a clock that ticks once a piece of work
};

// The stream behind a handle of the current context; null and CU_STREAM_LEGACY are its default one.
std::shared_ptr<Stream> use_stream(CUstream handle);

// Queues device work, which may touch device memory, behind the stream's work and behind `after`.
WorkPtr enqueue(const std::shared_ptr<Stream> &stream, std::function<void()> run,
                const WorkPtr &after = nullptr);

// Queues a host function. It runs on a thread of the simulator's, soon even if nobody waits.
void enqueue_callback(const std::shared_ptr<Stream> &stream, std::function<void()> run);

// What a wait for the stream waits for; may be null.
WorkPtr end_of(const std::shared_ptr<Stream> &stream);

// These accept null. They may give up the lock while a host function runs.
void finish(const WorkPtr &work);
void finish_context(CUcontext context);

// Whether the work is done. The first few polls say no; later ones run it.
bool poll(const WorkPtr &work);

// Drops all work that has not started, as a device fault does.
void abandon_work();

} // namespace cuda_sim
