// Stacks that hand the processor to each other. x86-64 only; ASan is told of every switch.
#pragma once

#include "common.hpp"

extern "C" __attribute__((visibility("hidden"))) void cuda_sim_switch_stack(void **from, void *to);

namespace cuda_sim
{

class Fiber
{
  public:
    // Stands for the stack of whichever thread switches away from it.
    Fiber() = default;

    // Maps a stack, for good. `main` starts at the first switch to it, and never returns.
    explicit Fiber(void (*main)());

    // Suspends this fiber, which is the running one, until something switches back.
    void switch_to(Fiber &next)
    {
        leave(next);
        cuda_sim_switch_stack(&stack_pointer, next.stack_pointer);
        arrive();
    }

  private:
    [[noreturn]] static void start(Fiber *self, void (*main)());

    void *stack_pointer = nullptr;
    const void *stack = nullptr;
    size_t stack_size = 0;

#ifdef CUDA_SIM_ASAN
    static inline Fiber *previous;
    void *fake_stack = nullptr;

    void leave(Fiber &next)
    {
        previous = this;
        __sanitizer_start_switch_fiber(&fake_stack, next.stack, next.stack_size);
    }
    void arrive()
    {
        __sanitizer_finish_switch_fiber(fake_stack, &previous->stack, &previous->stack_size);
    }
#else
    void leave(Fiber &)
    {
    }
    void arrive()
    {
    }
#endif
};

} // namespace cuda_sim
