// Runs the threads of a launch, one block at a time. A fiber runs thread after thread until one has
// to wait, and only then does another fiber take over: a kernel that never waits is a plain loop.
#include "common.hpp"
#include "device/fault_reporter.hpp"
#include "device/fiber.hpp"
#include "device/kernel.hpp"
#include "device/shared_memory.hpp"

#include <algorithm>
#include <numeric>

// Kernels see these as constants; see builtins.hpp.
extern "C" {
uint3 cuda_sim_thread_idx, cuda_sim_block_idx, cuda_sim_block_dim, cuda_sim_grid_dim;
unsigned cuda_sim_lane;
}

namespace cuda_sim
{
namespace
{

template <typename T> class Stack
{
  public:
    bool empty() const
    {
        return size == 0;
    }
    void push(T item)
    {
        items[size++] = item;
    }
    T pop()
    {
        return items[--size];
    }

  private:
    T items[max_block_threads] = {};
    unsigned size = 0;
};

struct Thread {
    uint3 index;
    unsigned rank;
    Fiber *fiber;
    // The arguments and result of the warp operation that it is in.
    uint64_t value, result;
    unsigned mask;
    uint8_t source;
    WarpOperation operation;
};

struct Barrier {
    Thread *arrived[max_block_threads];
    unsigned count, votes, result;
    int line;
};

struct Block {
    Kernel::Entry entry;
    const void *args;
    unsigned size, started, finished;
    Thread threads[max_block_threads];
    unsigned start_order[max_block_threads];
    unsigned waiting_lanes[max_block_threads / warp_size];
    Barrier barrier;
    Thread *running;
    Stack<Thread *> ready; // last in, first out: a warp gets as far ahead of the others as it can
    Stack<Fiber *> idle;
    Fiber host;
    Fiber *current_fiber;
} block;

[[noreturn]] void report_in_thread(const char *what)
{
    const uint3 t = cuda_sim_thread_idx, b = cuda_sim_block_idx;
    broken_rule("%s in thread (%u, %u, %u) of block (%u, %u, %u)", what, t.x, t.y, t.z, b.x, b.y,
                b.z);
}

[[noreturn]] void report_deadlock()
{
    const uint3 b = cuda_sim_block_idx;
    for (unsigned warp = 0; warp * warp_size < block.size; warp++) {
        if (const unsigned lanes = block.waiting_lanes[warp])
            broken_rule("wrong mask 0x%08x in warp %u of block (%u, %u, %u): not all of its lanes "
                        "reach the same operation with it (lanes 0x%08x wait)",
                        block.threads[warp * warp_size + __builtin_ctz(lanes)].mask, warp, b.x, b.y,
                        b.z, lanes);
    }
    broken_rule("only %u of the %u threads of block (%u, %u, %u) reach the barrier on line %d",
                block.barrier.count, block.size, b.x, b.y, b.z, block.barrier.line);
}

void become(Thread &thread)
{
    block.running = &thread;
    cuda_sim_thread_idx = thread.index;
    cuda_sim_lane = thread.rank % warp_size;
}

void fiber_main();

// Leaves the running fiber for a released thread, a new one or, when all have finished, the host.
void yield()
{
    Fiber &self = *block.current_fiber;
    if (!block.ready.empty()) {
        become(*block.ready.pop());
        block.current_fiber = block.running->fiber;
    } else if (block.started < block.size) {
        block.current_fiber = block.idle.empty() ? new Fiber(fiber_main) : block.idle.pop();
    } else if (block.finished == block.size) {
        block.current_fiber = &block.host;
    } else {
        report_deadlock();
    }
    self.switch_to(*block.current_fiber);
}

void fiber_main()
{
    Fiber *self = block.current_fiber;
    for (;;) {
        while (block.ready.empty() && block.started < block.size) {
            become(block.threads[block.start_order[block.started++]]);
            block.running->fiber = self;
            block.entry(block.args);
            block.finished++;
        }
        block.idle.push(self);
        yield();
    }
}

void shuffle(unsigned *items, unsigned count)
{
    for (; count > 1; count--)
        std::swap(items[count - 1], items[random_below(count)]);
}

// Warps start in a random order, and so do the lanes of each.
void prepare_threads(dim3 shape)
{
    block.size = shape.x * shape.y * shape.z;
    for (unsigned rank = 0; rank < block.size; rank++) {
        const unsigned row = rank / shape.x;
        block.threads[rank].index = {rank % shape.x, row % shape.y, row / shape.y};
        block.threads[rank].rank = rank;
    }

    unsigned warps[max_block_threads / warp_size];
    const unsigned warp_count = (block.size + warp_size - 1) / warp_size;
    std::iota(std::begin(warps), std::end(warps), 0);
    shuffle(warps, warp_count);
    unsigned *order = block.start_order;
    for (unsigned i = 0; i < warp_count; i++) {
        const unsigned first = warps[i] * warp_size;
        const unsigned lanes = std::min(warp_size, block.size - first);
        std::iota(order, order + lanes, first);
        shuffle(order, lanes);
        order += lanes;
    }
}

template <typename Visit> void for_each_lane(unsigned lanes, Visit visit)
{
    for (; lanes; lanes &= lanes - 1)
        visit(static_cast<unsigned>(__builtin_ctz(lanes)));
}

void compute_results(WarpOperation operation, Thread *warp, unsigned lanes)
{
    uint64_t total = 0;
    switch (operation) {
    case WarpOperation::sync:
        return;
    case WarpOperation::shuffle:
        return for_each_lane(lanes, [&](unsigned i) {
            const unsigned source = warp[i].source;
            warp[i].result = lanes >> source & 1 ? warp[source].value : random_below(UINT64_MAX);
        });
    case WarpOperation::match:
        return for_each_lane(lanes, [&](unsigned i) {
            warp[i].result = 0;
            for_each_lane(lanes, [&](unsigned j) {
                warp[i].result |= uint64_t{warp[i].value == warp[j].value} << j;
            });
        });
    case WarpOperation::ballot:
        for_each_lane(lanes, [&](unsigned i) { total |= warp[i].value << i; });
        break;
    case WarpOperation::add:
        for_each_lane(lanes, [&](unsigned i) { total += warp[i].value; });
        break;
    }
    for_each_lane(lanes, [&](unsigned i) { warp[i].result = total; });
}

// Completes the operation if all of `lanes`, which all wait, wait in the same one as `self`.
bool complete_collective(Thread &self, unsigned lanes)
{
    const unsigned own_lane = self.rank % warp_size;
    Thread *warp = &self - own_lane;
    bool same = true;
    for_each_lane(lanes, [&](unsigned i) {
        same &= warp[i].mask == self.mask && warp[i].operation == self.operation;
    });
    if (!same)
        return false;

    compute_results(self.operation, warp, lanes);
    block.waiting_lanes[self.rank / warp_size] &= ~lanes;
    const auto release = [&](unsigned i) { block.ready.push(&warp[i]); };
    const unsigned others = lanes & ~(1u << own_lane);
    const auto first = static_cast<unsigned>(random_below(uint64_t{1} << warp_size));
    for_each_lane(others & ~first, release);
    for_each_lane(others & first, release);
    return true;
}

} // namespace

unsigned block_barrier(bool vote, int line)
{
    Barrier &barrier = block.barrier;
    if (barrier.count && barrier.line != line)
        broken_rule("the threads of a block wait at different barriers, on lines %d and %d",
                    barrier.line, line);
    barrier.line = line;
    barrier.votes += vote;
    if (barrier.count + 1 < block.size) {
        barrier.arrived[barrier.count++] = block.running;
        yield();
        return barrier.result;
    }
    for (unsigned i = 0; i < barrier.count; i++)
        block.ready.push(barrier.arrived[i]);
    barrier.result = barrier.votes;
    barrier.count = barrier.votes = 0;
    return barrier.result;
}

uint64_t warp_collective(WarpOperation operation, unsigned mask, uint64_t value, unsigned source)
{
    Thread &self = *block.running;
    const unsigned lane = self.rank % warp_size;
    if (!(mask >> lane & 1))
        report_in_thread("wrong mask: it leaves out the calling lane");
    self.operation = operation;
    self.mask = mask;
    self.value = value;
    self.source = static_cast<uint8_t>(source);

    const unsigned existing = block.size - (self.rank - lane);
    const unsigned lanes = existing < warp_size ? mask & ((1u << existing) - 1) : mask;
    const unsigned waiting = block.waiting_lanes[self.rank / warp_size] |= 1u << lane;
    if ((waiting & lanes) != lanes || !complete_collective(self, lanes))
        yield();
    return self.result;
}

void run_grid(const Kernel &kernel, dim3 grid, dim3 shape, const KernelArgs &args)
{
    const std::vector<SharedVariable> &shared = shared_variables(kernel);
    const FaultReporter reporter(report_in_thread);
    block.entry = kernel.entry;
    block.args = &args;
    cuda_sim_grid_dim = grid;
    cuda_sim_block_dim = shape;
    prepare_threads(shape);

    // Neighbours stay together, for the host's caches; where and which way they start varies.
    const uint64_t count = uint64_t{grid.x} * grid.y * grid.z;
    const uint64_t first = random_below(count);
    const bool backwards = random_below(2);
    for (uint64_t i = 0; i < count; i++) {
        const uint64_t rank = (first + (backwards ? count - i : i)) % count, row = rank / grid.x;
        cuda_sim_block_idx = {unsigned(rank % grid.x), unsigned(row % grid.y),
                              unsigned(row / grid.y)};
        for (const SharedVariable &variable : shared)
            fill_with_garbage(variable.start, variable.size);
        std::reverse(block.start_order, block.start_order + block.size);
        block.started = block.finished = 0;
        block.current_fiber = &block.host;
        yield();
    }
}

} // namespace cuda_sim
