// Warp collectives, and the barriers of a block and of a grid. The last thread to arrive works out
// every result and wakes them all, itself included, so that it has no head start.
#include "random.hpp"
#include "scheduler.hpp"

#include <algorithm>
#include <bit>

namespace emulator {
namespace {

template <class Visit>
void for_each_lane(Warp &warp, unsigned group, Visit visit) {
    for (; group; group &= group - 1)
        visit(*warp.lanes[static_cast<size_t>(std::countr_zero(group))]);
}

unsigned lane_bit(const Thread &thread) {
    return 1U << thread.index % LANES;
}

int64_t combine(Collective kind, int64_t a, int64_t b) {
    switch (kind) {
    case Collective::Min:
        return std::min(a, b);
    case Collective::Max:
        return std::max(a, b);
    case Collective::And:
        return a & b;
    case Collective::Or:
        return a | b;
    case Collective::Xor:
        return a ^ b;
    default:
        return a + b;
    }
}

unsigned lanes_holding(Warp &warp, unsigned group, uint64_t value) {
    unsigned lanes = 0;
    for_each_lane(warp, group, [&](Thread &t) { lanes |= t.value == value ? lane_bit(t) : 0; });
    return lanes;
}

uint64_t reduce(Warp &warp, unsigned group, const Thread &one) {
    auto total = static_cast<int64_t>(one.value);
    for_each_lane(warp, group & ~lane_bit(one), [&](Thread &other) {
        total = combine(one.kind, total, static_cast<int64_t>(other.value));
    });
    return static_cast<uint64_t>(total);
}

void share_results(Warp &warp, unsigned group, const Thread &one) {
    if (one.kind == Collective::Shuffle) {
        // CUDA leaves undefined what is read from a lane that takes no part.
        for_each_lane(warp, group, [&](Thread &t) {
            t.result = group >> t.source_lane & 1 ? warp.lanes[t.source_lane]->value : POISON_WORD;
        });
    } else if (one.kind == Collective::Match) {
        for_each_lane(warp, group,
                      [&](Thread &t) { t.result = lanes_holding(warp, group, t.value); });
    } else if (one.kind != Collective::Sync) {
        const uint64_t result = one.kind == Collective::Ballot ? lanes_holding(warp, group, 1)
                                                               : reduce(warp, group, one);
        for_each_lane(warp, group, [&](Thread &t) { t.result = result; });
    }
}

// `one` is a waiting lane. Lanes at different collectives stay put, and show as a deadlock.
void release_warp_if_due(Warp &warp, const Thread &one) {
    const unsigned group = one.mask & warp.live;
    if (group & ~warp.waiting)
        return;
    bool agreed = true;
    for_each_lane(warp, group,
                  [&](Thread &t) { agreed = agreed && t.mask == one.mask && t.kind == one.kind; });
    if (!agreed)
        return;
    share_results(warp, group, one);
    warp.waiting &= ~group;
    for_each_lane(warp, group, [](Thread &t) { wake(*grid.block, t); });
}

void wake_all(Block &block, State state, uint64_t result) {
    for (unsigned index = 0; block.live && index < blockDim.x; index++) {
        Thread &thread = *block.warps[index / LANES].lanes[index % LANES];
        if (thread.state == state) {
            thread.result = result;
            wake(block, thread);
        }
    }
}

void release_block_if_due(Block &block) {
    if (block.at_barrier < block.live)
        return;
    wake_all(block, State::AtBlock, block.votes);
    block.at_barrier = block.votes = 0;
    block.laggard = random_below(blockDim.x / LANES + 1);
}

// Waits, unless its own arrival has already woken the thread.
uint64_t await(Thread &thread) {
    suspend(thread.state);
    return thread.result;
}

} // namespace

uint64_t warp_collective(Collective kind, unsigned mask, uint64_t value, unsigned source_lane) {
    Thread &thread = *grid.thread;
    Warp &warp = grid.block->warps[thread.index / LANES];
    if (!(mask & lane_bit(thread)))
        fail("the mask %08x of a warp collective leaves out the calling lane", mask);
    thread.state = State::AtWarp;
    thread.kind = kind;
    thread.mask = mask;
    thread.value = value;
    thread.source_lane = source_lane;
    warp.waiting |= lane_bit(thread);
    release_warp_if_due(warp, thread);
    return await(thread);
}

unsigned block_barrier(bool vote, int line) {
    Block &block = *grid.block;
    if (block.at_barrier && block.barrier_line != line)
        fail("threads of one block wait at different barriers, on lines %d and %d",
             block.barrier_line, line);
    grid.thread->state = State::AtBlock;
    block.barrier_line = line;
    block.at_barrier++;
    block.votes += vote;
    release_block_if_due(block);
    return static_cast<unsigned>(await(*grid.thread));
}

// Unlike the others, this one goes on waiting for threads that have exited.
void grid_barrier() {
    if (!grid.shape.resident)
        fail("a grid barrier in a launch that is not resident");
    grid.thread->state = State::AtGrid;
    if (++grid.at_barrier == size_t{gridDim.x} * gridDim.y * blockDim.x) {
        grid.at_barrier = 0;
        for (Block &block : grid.blocks)
            wake_all(block, State::AtGrid, 0);
    }
    await(*grid.thread);
}

void leave_barriers() {
    Block &block = *grid.block;
    Warp &warp = block.warps[grid.thread->index / LANES];
    warp.live &= ~lane_bit(*grid.thread);
    for_each_lane(warp, warp.waiting, [&](Thread &thread) {
        if (thread.state == State::AtWarp)
            release_warp_if_due(warp, thread);
    });
    block.live--;
    release_block_if_due(block);
}

} // namespace emulator
