#include "driver/queue.hpp"

#include "driver/address_space.hpp"

#include <algorithm>
#include <chrono>
#include <condition_variable>
#include <thread>
#include <utility>

namespace cuda_sim
{
namespace
{

// A real queue is finite too: when it is full, the oldest work runs.
constexpr size_t max_pending = 1024;
// How long a host function waits for the host to ask for it.
constexpr std::chrono::milliseconds callback_delay(10);

std::vector<WorkPtr> &pending = *new std::vector<WorkPtr>; // oldest first
std::condition_variable_any &changed = *new std::condition_variable_any;
uint64_t clock_time;

template <typename Predicate> WorkPtr first_pending(Predicate predicate)
{
    const auto found = std::find_if(pending.begin(), pending.end(),
                                    [&](const WorkPtr &work) { return predicate(*work); });
    return found == pending.end() ? nullptr : *found;
}

void retire(const WorkPtr &work)
{
    work->done = true;
    work->finish_time = ++clock_time;
    work->after.clear();
    work->run = nullptr;
    pending.erase(std::find(pending.begin(), pending.end(), work));
    changed.notify_all();
}

void start(const WorkPtr &work)
{
    work->started = true;
    if (work->is_callback) {
        changed.notify_all();
        return;
    }
    if (work->run) {
        const char *caller = std::exchange(activity, work->name);
        set_device_access(true);
        work->run();
        activity = caller;
    }
    retire(work);
}

void mark_needed(const WorkPtr &target)
{
    for (const WorkPtr &work : pending)
        work->needed = work == target;
    for (auto work = pending.rbegin(); work != pending.rend(); ++work) {
        for (const WorkPtr &earlier : (*work)->after)
            earlier->needed |= (*work)->needed;
    }
}

void reorder_streams()
{
    for (const WorkPtr &work : pending) {
        work->stream->priority = random_below(UINT64_MAX);
        work->stream->eager = random_below(2);
    }
}

WorkPtr pick_work()
{
    WorkPtr best;
    for (const WorkPtr &work : pending) {
        const bool wanted = !work->started && (work->needed || work->stream->eager);
        if (wanted && (!best || work->stream->priority > best->stream->priority) &&
            std::all_of(work->after.begin(), work->after.end(),
                        [](const WorkPtr &earlier) { return earlier->done; }))
            best = work;
    }
    return best;
}

// Runs work until `target` is done or is held up by a host function. Priorities change only now and
// then, so that one stream can get far ahead of another.
void advance(const WorkPtr &target)
{
    mark_needed(target);
    reorder_streams();
    while (!target->done) {
        const WorkPtr work = pick_work();
        if (!work)
            break;
        start(work);
        if (random_below(8) == 0)
            reorder_streams();
    }
    set_device_access(false);
}

WorkPtr started_callback()
{
    return first_pending([](const Work &work) { return work.started; });
}

WorkPtr oldest_callback()
{
    return first_pending([](const Work &work) { return work.is_callback; });
}

[[noreturn]] void run_callbacks()
{
    is_callback_thread = true;
    std::unique_lock lock(driver().mutex);
    for (;;) {
        changed.wait(lock, oldest_callback);
        if (changed.wait_for(lock, callback_delay, [] { return started_callback() != nullptr; })) {
            const WorkPtr work = started_callback();
            lock.unlock();
            work->run();
            lock.lock();
            retire(work);
        } else if (const WorkPtr overdue = oldest_callback()) {
            advance(overdue);
        }
    }
}

// The legacy stream and the blocking streams of its context wait for each other.
bool implicitly_ordered(const Stream &a, const Stream &b)
{
    using Type = Stream::Type;
    return a.owner == b.owner && ((a.type == Type::legacy && b.type == Type::blocking) ||
                                  (a.type == Type::blocking && b.type == Type::legacy));
}

std::vector<WorkPtr> predecessors(const Stream &stream)
{
    std::vector<WorkPtr> found;
    for (const WorkPtr &work : pending) {
        const Stream &other = *work->stream;
        if ((&other == &stream || implicitly_ordered(stream, other)) && work == other.last.lock())
            found.push_back(work);
    }
    return found;
}

} // namespace

std::shared_ptr<Stream> use_stream(CUstream handle)
{
    if (!handle || handle == CU_STREAM_LEGACY)
        return find_object<Context>(current_context())->legacy_stream;
    if (handle == CU_STREAM_PER_THREAD)
        broken_rule("the per-thread default stream is not simulated");
    return use_object<Stream>(handle);
}

WorkPtr enqueue(const std::shared_ptr<Stream> &stream, std::function<void()> run,
                const WorkPtr &after)
{
    if (pending.size() >= max_pending)
        advance(WorkPtr(pending.front()));
    auto work = std::make_shared<Work>();
    work->name = activity;
    work->stream = stream;
    work->after = predecessors(*stream);
    if (after)
        work->after.push_back(after);
    work->run = std::move(run);
    work->polls_left = 1 + random_below(3);
    stream->last = work;
    pending.push_back(work);
    return work;
}

void enqueue_callback(const std::shared_ptr<Stream> &stream, std::function<void()> run)
{
    static bool has_thread;
    if (!std::exchange(has_thread, true))
        std::thread(run_callbacks).detach();
    enqueue(stream, std::move(run))->is_callback = true;
    changed.notify_all();
}

WorkPtr end_of(const std::shared_ptr<Stream> &stream)
{
    if (stream->type != Stream::Type::legacy)
        return stream->last.lock();
    const std::vector<WorkPtr> ends = predecessors(*stream);
    if (ends.size() > 1)
        return enqueue(stream, nullptr);
    return ends.empty() ? nullptr : ends.front();
}

void finish(const WorkPtr &work)
{
    while (work && !work->done) {
        advance(work);
        if (!work->done)
            changed.wait(driver().mutex);
    }
}

void finish_context(CUcontext context)
{
    std::vector<WorkPtr> all;
    std::copy_if(pending.begin(), pending.end(), std::back_inserter(all),
                 [&](const WorkPtr &work) { return work->stream->owner == context; });
    // Waiting for the oldest first would favour the order of the calls, which hides races.
    std::for_each(all.rbegin(), all.rend(), finish);
}

bool poll(const WorkPtr &work)
{
    if (!work || work->done)
        return true;
    if (work->polls_left)
        work->polls_left--;
    else
        advance(work);
    return work->done;
}

void abandon_work()
{
    while (const WorkPtr work = first_pending([](const Work &w) { return !w.started; }))
        retire(work);
}

} // namespace cuda_sim
