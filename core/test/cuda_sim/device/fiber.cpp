#include "device/fiber.hpp"

#include <cstdlib>
#include <new>
#include <sys/mman.h>

// Only the callee-saved registers need keeping, since a switch looks like a call to the compiler.
asm(R"(
    .pushsection .text
    .globl cuda_sim_switch_stack, cuda_sim_first_return
    .hidden cuda_sim_switch_stack, cuda_sim_first_return
    .p2align 4
cuda_sim_switch_stack:
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov %rsp, (%rdi)
    mov %rsi, %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    ret
cuda_sim_first_return:
    .cfi_startproc
    .cfi_undefined rip
    mov %r15, %rdi
    mov %r14, %rsi
    call *%r13
    .cfi_endproc
    .popsection
)");
extern "C" __attribute__((visibility("hidden"))) void cuda_sim_first_return();

namespace cuda_sim
{

Fiber::Fiber(void (*main)()) : stack_size(size_t{256} << 10)
{
    void *mapping = mmap(nullptr, page_size + stack_size, PROT_READ | PROT_WRITE,
                         MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (mapping == MAP_FAILED || mprotect(mapping, page_size, PROT_NONE))
        broken_rule("the host has no memory for a thread's stack");
    char *bottom = static_cast<char *>(mapping) + page_size;
    stack = bottom;

    // Stacks that all began at the end of a page would compete for the same cache sets.
    static size_t count;
    char *top = bottom + stack_size - count++ * 5 % 64 * 64;

    // What cuda_sim_switch_stack pops.
    struct Frame {
        Fiber *r15;
        void (*r14)();
        void (*r13)(Fiber *, void (*)());
        void *r12, *rbx, *rbp;
        void (*return_address)();
    };
    stack_pointer = new (top - sizeof(Frame))
        Frame{this, main, start, nullptr, nullptr, nullptr, cuda_sim_first_return};
}

void Fiber::start(Fiber *self, void (*main)())
{
    self->arrive();
    main();
    abort();
}

} // namespace cuda_sim
