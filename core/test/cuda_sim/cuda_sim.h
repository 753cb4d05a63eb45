/*
 * Controls and counters of the CUDA simulator, for tests that link it. Each setter overrides the
 * environment variable named beside it. All functions are thread-safe and work before cuInit.
 */
#ifndef CUDA_SIM_H
#define CUDA_SIM_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Objects that were made and not released. Destroying their context does not lower the counts. */
typedef struct CudaSimLive {
    uint64_t contexts, modules, streams, events;
    uint64_t device_allocations, host_allocations, host_registrations;
} CudaSimLive;

/* Totals since the process started. Launches and copies count when they are queued. */
typedef struct CudaSimStats {
    uint64_t calls, failed_calls; /* all driver calls, and those made to fail */
    uint64_t host_to_device, device_to_host, device_to_device; /* bytes */
    CudaSimLive live;
} CudaSimStats;

/* VMAF_SIM_SEED: restarts the choice of thread order, stream order and garbage. */
void cuda_sim_set_seed(uint64_t seed);

/*
 * VMAF_SIM_FAIL_CALL, VMAF_SIM_FAIL_STICKY: fails the nth driver call from now (1 is the next), and
 * if `sticky`, every later one. 0 turns failures off.
 */
void cuda_sim_fail_call(uint64_t n, bool sticky);

/* VMAF_SIM_DEVICES: with 0, cuInit returns CUDA_ERROR_NO_DEVICE. */
void cuda_sim_set_devices(unsigned count);

/* VMAF_SIM_MEMORY: the size of each device's memory. */
void cuda_sim_set_memory(uint64_t bytes);

CudaSimStats cuda_sim_stats(void);

/* The sum of all the counts in CudaSimLive. */
uint64_t cuda_sim_live_objects(void);

/* How often the kernel of that name was launched; all kernels for NULL. */
uint64_t cuda_sim_launches(const char *kernel);

/* VMAF_SIM_REPORT: writes the counters as JSON. Returns 0 or a negative errno. */
int cuda_sim_write_report(const char *path);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
