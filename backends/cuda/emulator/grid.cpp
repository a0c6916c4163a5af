// Runs a kernel's threads. Blocks go one after another. Within a block each warp goes as far as it
// can before the next one starts, and within a warp each thread does: the order in which a missing
// barrier does the most harm.
#include "fiber.h"
#include "runtime.h"

#include <algorithm>
#include <deque>

dim3 gridDim, blockDim, blockIdx, threadIdx;

namespace gg_emulator {
namespace {

constexpr unsigned warp_size = 32, max_block_threads = 1024;

enum State { READY, AT_SHUFFLE, AT_BARRIER, FINISHED };

struct Thread {
    Fiber *fiber;
    dim3 index;
    State state;
    int line;            // at which it waits
    unsigned mask, from; // of its shuffle: the lanes that take part, and the one that it reads
    uint64_t offered, received;
};

std::deque<Fiber> fibers;
Thread threads[max_block_threads], *current;
const std::function<void()> *kernel;

void run_thread() {
    (*kernel)();
    current->state = FINISHED;
}

void wait_at(State state, int line) {
    current->state = state;
    current->line = line;
    Fiber::suspend();
}

std::string whereabouts(const Thread &thread) {
    std::string text = "thread " + std::to_string(&thread - threads);
    if (thread.state == FINISHED)
        return text + " has returned";
    return text + (thread.state == AT_BARRIER ? " is at the barrier" : " is at the shuffle") +
           " of line " + std::to_string(thread.line);
}

bool diverged(const Thread &one, const Thread &other) {
    if (one.state == other.state && (one.state == FINISHED || one.line == other.line))
        return false;
    fail(cudaErrorLaunchFailure,
         "threads diverge: " + whereabouts(one) + ", but " + whereabouts(other));
    return true;
}

// Only whole warps may shuffle here, so a mask must name the lanes that exist.
bool shuffle(Thread *warp, unsigned lanes, const Thread &first) {
    auto all = static_cast<unsigned>((uint64_t{1} << lanes) - 1);
    for (Thread *thread = warp; thread < warp + lanes; thread++) {
        if (diverged(first, *thread))
            return false;
        if (thread->mask != all || thread->from >= lanes) {
            fail(cudaErrorLaunchFailure, whereabouts(*thread) + ", but its mask or its source " +
                                             "does not fit a warp of " + std::to_string(lanes));
            return false;
        }
        thread->received = warp[thread->from].offered;
    }
    return true;
}

// Until every lane is at a barrier or has returned. False after a fault.
bool run_warp(Thread *warp, unsigned lanes) {
    for (;;) {
        const Thread *shuffling = nullptr;
        for (current = warp; current < warp + lanes; current++) {
            current->state = READY;
            threadIdx = current->index;
            current->fiber->resume();
            if (!shuffling && current->state == AT_SHUFFLE)
                shuffling = current;
        }
        if (!shuffling)
            return true;
        if (!shuffle(warp, lanes, *shuffling))
            return false;
    }
}

bool run_block(unsigned count) {
    do {
        for (unsigned first = 0; first < count; first += warp_size)
            if (!run_warp(threads + first, std::min(warp_size, count - first)))
                return false;
        for (unsigned i = 1; i < count; i++)
            if (diverged(threads[0], threads[i]))
                return false;
    } while (threads[0].state == AT_BARRIER);
    return true;
}

uint64_t volume(dim3 size) {
    return uint64_t{size.x} * size.y * size.z;
}

dim3 coordinates(uint64_t index, dim3 size) {
    return dim3(index % size.x, index / size.x % size.y, index / size.x / size.y);
}

bool fits(const char *name, dim3 size, dim3 limit, uint64_t most) {
    if (size.x <= limit.x && size.y <= limit.y && size.z <= limit.z && volume(size) > 0 &&
        volume(size) <= most)
        return true;
    fail(cudaErrorInvalidConfiguration,
         std::string("no GPU takes a ") + name + " of " + std::to_string(size.x) + " x " +
             std::to_string(size.y) + " x " + std::to_string(size.z));
    return false;
}

} // namespace

void meet_block(int line) {
    wait_at(AT_BARRIER, line);
}

uint64_t exchange_in_warp(unsigned mask, uint64_t value, int lane_xor, int line) {
    current->mask = mask;
    current->from = static_cast<unsigned>((current - threads) % warp_size ^ lane_xor);
    current->offered = value;
    wait_at(AT_SHUFFLE, line);
    return current->received;
}

// A fault leaves fibers in the middle of a kernel. It is sticky, so they are never resumed.
void run_grid(dim3 grid, dim3 block, const std::function<void()> &thread) {
    if (sticky_error() || !fits("grid", grid, dim3(INT32_MAX, 65535, 65535), UINT64_MAX) ||
        !fits("block", block, dim3(1024, 1024, 64), max_block_threads))
        return;
    auto count = static_cast<unsigned>(volume(block));
    while (fibers.size() < count)
        fibers.emplace_back(run_thread);
    for (unsigned i = 0; i < count; i++)
        threads[i] = {&fibers[i], coordinates(i, block)};
    kernel = &thread;
    gridDim = grid;
    blockDim = block;
    for (uint64_t i = 0; i < volume(grid); i++) {
        blockIdx = coordinates(i, grid);
        if (!run_block(count))
            return;
    }
}

} // namespace gg_emulator
