// Turns a kernel's segmentation fault or alignment trap into a call of `report`, which does not
// return. The signal handlers exist only while this object does, so profilers keep theirs.
#pragma once

namespace cuda_sim
{

class FaultReporter
{
  public:
    using Report = void (*)(const char *what);
    explicit FaultReporter(Report report);
    FaultReporter(const FaultReporter &) = delete;
    FaultReporter &operator=(const FaultReporter &) = delete;
    ~FaultReporter();
};

} // namespace cuda_sim
