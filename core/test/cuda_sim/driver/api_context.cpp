// Contexts, and each thread's stack of them.
#include "driver/driver.hpp"
#include "driver/queue.hpp"

using namespace cuda_sim;

// Plain data, so that it outlives the thread's destructors.
static thread_local CUcontext stack[64];
static thread_local size_t depth;

static std::map<CUdevice, CUcontext> &primaries = *new std::map<CUdevice, CUcontext>;

static CUcontext top()
{
    return depth ? stack[depth - 1] : nullptr;
}

static void push(CUcontext context)
{
    find_object<Context>(context);
    if (depth == std::size(stack))
        broken_rule("%zu contexts were pushed and not popped", depth);
    stack[depth++] = context;
}

CUcontext cuda_sim::current_context()
{
    if (!top())
        broken_rule("this thread has no current context");
    if (!driver().objects.count(top()))
        broken_rule("this thread's current context has been destroyed");
    return top();
}

static CUcontext create(CUdevice device)
{
    const auto context = std::make_shared<Context>();
    const auto handle = add_object<CUcontext>(context);
    context->device = device;
    context->legacy_stream = std::make_shared<Stream>();
    context->legacy_stream->owner = handle;
    driver().stats.live.contexts++;
    return handle;
}

static void destroy(CUcontext context)
{
    driver().objects.erase(context);
    driver().stats.live.contexts--;
    finish_context(context);
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    return call(__func__, [&] {
        if (!is_device(device))
            return CUDA_ERROR_INVALID_DEVICE;
        if (!primaries.count(device))
            primaries[device] = create(device);
        required(context) = primaries[device];
        find_object<Context>(*context)->retains++;
        return CUDA_SUCCESS;
    });
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device)
{
    return call(__func__, CallKind::release, [&] {
        if (!primaries.count(device))
            broken_rule("the primary context of device %d is not retained", device);
        if (--find_object<Context>(primaries[device])->retains == 0)
            destroy(primaries.extract(device).mapped());
    });
}

// What cuda.h 12 means by cuCtxCreate.
extern "C" __attribute__((visibility("default"))) CUresult
cuCtxCreate_v2(CUcontext *context, unsigned /* flags */, CUdevice device)
{
    return call("cuCtxCreate", [&] {
        if (!is_device(device))
            return CUDA_ERROR_INVALID_DEVICE;
        push(required(context) = create(device));
        return CUDA_SUCCESS;
    });
}

#if CUDA_VERSION >= 13000
CUresult cuCtxCreate(CUcontext *context, CUctxCreateParams *, unsigned flags, CUdevice device)
{
    return cuCtxCreate_v2(context, flags, device);
}
#endif

CUresult cuCtxDestroy(CUcontext context)
{
    return call(__func__, CallKind::release, [&] {
        if (find_object<Context>(context)->retains)
            broken_rule("a primary context is released, not destroyed");
        destroy(context);
        if (top() == context)
            depth--;
    });
}

CUresult cuCtxPushCurrent(CUcontext context)
{
    return call(__func__, [&] { push(context); });
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
    return call(__func__, CallKind::release, [&] {
        if (!depth && failure_has_struck())
            return CUDA_ERROR_INVALID_CONTEXT;
        if (!depth)
            broken_rule("this thread has no current context");
        if (context)
            *context = top();
        depth--;
        return CUDA_SUCCESS;
    });
}

CUresult cuCtxSetCurrent(CUcontext context)
{
    return call(__func__, [&] {
        if (depth)
            depth--;
        if (context)
            push(context);
    });
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    return call(__func__, [&] { required(context) = top(); });
}

CUresult cuCtxGetDevice(CUdevice *device)
{
    return call(__func__,
                [&] { required(device) = find_object<Context>(current_context())->device; });
}

CUresult cuCtxSynchronize()
{
    return call(__func__, [] { finish_context(current_context()); });
}
