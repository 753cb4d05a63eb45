// The names and descriptions of the errors that the simulator returns. These calls are not counted
// and never made to fail.
#include "driver/driver.hpp"

namespace
{

struct Error {
    CUresult code;
    const char *name, *description;
};

#define ERROR(code, description) \
    {                            \
        code, #code, description \
    }
constexpr Error errors[] = {
    ERROR(CUDA_SUCCESS, "no error"),
    ERROR(CUDA_ERROR_INVALID_VALUE, "invalid argument"),
    ERROR(CUDA_ERROR_OUT_OF_MEMORY, "out of memory"),
    ERROR(CUDA_ERROR_NO_DEVICE, "no CUDA-capable device is detected"),
    ERROR(CUDA_ERROR_INVALID_DEVICE, "invalid device ordinal"),
    ERROR(CUDA_ERROR_INVALID_IMAGE, "device kernel image is invalid"),
    ERROR(CUDA_ERROR_INVALID_CONTEXT, "invalid device context"),
    ERROR(CUDA_ERROR_NOT_FOUND, "named symbol not found"),
    ERROR(CUDA_ERROR_NOT_READY, "device not ready"),
    ERROR(CUDA_ERROR_HOST_MEMORY_ALREADY_REGISTERED, "the memory range is already mapped"),
    ERROR(CUDA_ERROR_LAUNCH_FAILED, "unspecified launch failure"),
    ERROR(CUDA_ERROR_UNKNOWN, "unknown error"),
};

CUresult describe(CUresult code, const char *Error::*field, const char **text)
{
    cuda_sim::required(text) = nullptr;
    for (const Error &error : errors) {
        if (error.code == code)
            *text = error.*field;
    }
    return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

} // namespace

CUresult cuGetErrorName(CUresult code, const char **text)
{
    return describe(code, &Error::name, text);
}

CUresult cuGetErrorString(CUresult code, const char **text)
{
    return describe(code, &Error::description, text);
}
