// Streams, events and host functions.
#include "driver/driver.hpp"
#include "driver/queue.hpp"

using namespace cuda_sim;

namespace
{

struct Event : Object {
    static constexpr const char *kind = "event";
    bool has_timing = true;
    WorkPtr record; // the latest one; null before the first
};

// Queued work keeps what it needs of a destroyed stream or event.
template <typename T> CUresult destroy(const char *name, void *handle, uint64_t CudaSimLive::*count)
{
    return call(name, CallKind::release, [&] {
        use_object<T>(handle);
        driver().objects.erase(handle);
        --(driver().stats.live.*count);
    });
}

CUresult readiness(const WorkPtr &work)
{
    return poll(work) ? CUDA_SUCCESS : CUDA_ERROR_NOT_READY;
}

WorkPtr timed_record(CUevent handle)
{
    const auto event = use_object<Event>(handle);
    if (!event->has_timing || !event->record)
        broken_rule("an event has no time: it has timing disabled or was never recorded");
    return event->record;
}

} // namespace

CUresult cuStreamCreate(CUstream *handle, unsigned flags)
{
    return call(__func__, [&] {
        if (flags & ~CU_STREAM_NON_BLOCKING)
            broken_rule("unknown flags 0x%x", flags);
        const auto stream = make_object<Stream>();
        stream->type = flags ? Stream::Type::non_blocking : Stream::Type::blocking;
        required(handle) = add_object<CUstream>(stream);
        driver().stats.live.streams++;
    });
}

// A priority is a hint, and allows every order that its absence does.
CUresult cuStreamCreateWithPriority(CUstream *handle, unsigned flags, int /* priority */)
{
    return cuStreamCreate(handle, flags);
}

CUresult cuStreamDestroy(CUstream stream)
{
    return destroy<Stream>(__func__, stream, &CudaSimLive::streams);
}

CUresult cuStreamSynchronize(CUstream stream)
{
    return call(__func__, [&] { finish(end_of(use_stream(stream))); });
}

CUresult cuStreamQuery(CUstream stream)
{
    return call(__func__, [&] { return readiness(end_of(use_stream(stream))); });
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    return call(__func__, [&] {
        if (flags)
            broken_rule("the flags must be 0");
        enqueue(use_stream(stream), nullptr, use_object<Event>(event)->record);
    });
}

CUresult cuStreamGetCtx(CUstream stream, CUcontext *context)
{
    return call(__func__, [&] {
        const bool special =
            !stream || stream == CU_STREAM_LEGACY || stream == CU_STREAM_PER_THREAD;
        required(context) = special ? current_context() : find_object<Stream>(stream)->owner;
    });
}

CUresult cuLaunchHostFunc(CUstream stream, CUhostFn function, void *data)
{
    return call(__func__, [&] {
        required(function);
        enqueue_callback(use_stream(stream), [=] { function(data); });
    });
}

CUresult cuEventCreate(CUevent *handle, unsigned flags)
{
    return call(__func__, [&] {
        if (flags & ~(CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING))
            broken_rule("unknown flags 0x%x", flags);
        const auto event = make_object<Event>();
        event->has_timing = !(flags & CU_EVENT_DISABLE_TIMING);
        required(handle) = add_object<CUevent>(event);
        driver().stats.live.events++;
    });
}

CUresult cuEventDestroy(CUevent event)
{
    return destroy<Event>(__func__, event, &CudaSimLive::events);
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    return call(__func__,
                [&] { use_object<Event>(event)->record = enqueue(use_stream(stream), nullptr); });
}

CUresult cuEventQuery(CUevent event)
{
    return call(__func__, [&] { return readiness(use_object<Event>(event)->record); });
}

CUresult cuEventSynchronize(CUevent event)
{
    // A copy, since another thread may record the event again during the wait.
    return call(__func__, [&] { finish(WorkPtr(use_object<Event>(event)->record)); });
}

// Before cuda.h 12.8 this call had no suffix.
#undef cuEventElapsedTime
#pragma GCC visibility push(default)

extern "C" CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    return call(__func__, [&] {
        const WorkPtr first = timed_record(start), last = timed_record(end);
        if (!poll(last) || !poll(first))
            return CUDA_ERROR_NOT_READY;
        required(milliseconds) = float(int64_t(last->finish_time - first->finish_time)) / 1000;
        return CUDA_SUCCESS;
    });
}

extern "C" CUresult cuEventElapsedTime_v2(float *milliseconds, CUevent start, CUevent end)
{
    return cuEventElapsedTime(milliseconds, start, end);
}

#pragma GCC visibility pop
