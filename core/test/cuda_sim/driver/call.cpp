// What every driver call goes through: the lock, the count, planted failures, the owner's check.
#include "driver/driver.hpp"
#include "driver/queue.hpp"

namespace cuda_sim
{

thread_local bool is_callback_thread;
static thread_local CallKind current_kind;

bool failure_has_struck()
{
    return driver().failing_call && driver().stats.calls >= driver().failing_call;
}

CUresult run_call(const char *name, CallKind kind, const std::function<CUresult()> &body)
{
    Driver &state = driver();
    activity = name;
    current_kind = kind;
    if (is_callback_thread)
        broken_rule("called inside a host callback");
    const std::lock_guard lock(state.mutex);
    if (!state.initialized && kind != CallKind::before_init)
        broken_rule("called before cuInit has succeeded");

    state.stats.calls++;
    if (state.sticky ? !failure_has_struck() : state.stats.calls != state.failing_call)
        return body();

    state.stats.failed_calls++;
    const CUresult error = state.sticky ? CUDA_ERROR_LAUNCH_FAILED : CUDA_ERROR_UNKNOWN;
    if (state.sticky)
        abandon_work();
    if (kind == CallKind::release)
        body();
    return error;
}

void require_owner(CUcontext owner, const char *what)
{
    // The call that failed may be the very one that was to make the context current.
    if (current_kind == CallKind::release && failure_has_struck())
        return;
    if (owner != current_context())
        broken_rule("the %s belongs to another context than the current one", what);
}

} // namespace cuda_sim
