#include "device/fault_reporter.hpp"

#include "common.hpp"

#include <csignal>
#include <cstdio>
#include <pthread.h>

namespace cuda_sim
{

static FaultReporter::Report report_fault;
static pthread_t kernel_thread;
static struct sigaction previous_segv, previous_ill;

static void restore_handlers()
{
    sigaction(SIGSEGV, &previous_segv, nullptr);
    sigaction(SIGILL, &previous_ill, nullptr);
}

static void on_fault(int number, siginfo_t *info, void *)
{
    // Another thread's fault happens again on return, and then goes to the program's own handler.
    restore_handlers();
    if (!pthread_equal(pthread_self(), kernel_thread))
        return;
    char what[64];
    snprintf(what, sizeof(what), "out-of-bounds access at %p", info->si_addr);
    report_fault(number == SIGILL ? "misaligned access" : what);
}

FaultReporter::FaultReporter(Report report)
{
    report_fault = report;
    kernel_thread = pthread_self();
    struct sigaction action = {};
    action.sa_sigaction = on_fault;
    action.sa_flags = SA_SIGINFO;
    sigaction(SIGSEGV, &action, &previous_segv);
    sigaction(SIGILL, &action, &previous_ill);
}

FaultReporter::~FaultReporter()
{
    restore_handlers();
}

} // namespace cuda_sim
