#include "base/log.h"
#include "checker.h"

int checker_device_open(CheckerTrial *trial, const CheckerClip *clip)
{
    (void)trial, (void)clip;
    return vmaf_fail(-ENOTSUP, "this build has no CUDA backend");
}

int checker_device_run(CheckerTrial *trial, const CheckerClip *clip)
{
    return checker_device_open(trial, clip);
}

void checker_device_close(CheckerTrial *trial)
{
    (void)trial;
}
