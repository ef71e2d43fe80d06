// Runs one launch at a time on the calling host thread, with a fiber for each CUDA thread.
#pragma once

#include "engine/device/driver.h"
#include "fiber.hpp"
#include "runtime.hpp"

#include <array>
#include <deque>
#include <vector>

namespace emulator {

constexpr unsigned LANES = 32;
constexpr unsigned MOST_THREADS = 1024;
constexpr unsigned MOST_BLOCKS_AT_ONCE = 4;

// Fresh memory is full of this. As an index it is far out of range, and as a cost it is low enough
// to be believed: under the unreached one.
constexpr unsigned char POISON = 0x3B;
constexpr uint64_t POISON_WORD = POISON * 0x0101010101010101U;

enum class State : uint8_t { Ready, AtWarp, AtBlock, AtGrid, Exited };

struct Thread {
    Fiber fiber;
    unsigned index = 0;
    State state = State::Exited;
    // What it brought to the collective that it waits at, and what it takes away.
    Collective kind = Collective::Sync;
    unsigned mask = 0, source_lane = 0;
    uint64_t value = 0, result = 0;
};

struct Warp {
    unsigned live, waiting; // A bit for each lane.
    std::array<Thread *, LANES> lanes;
};

struct Block {
    uint3 index{};
    std::deque<Thread> threads; // Kept between launches, so there may be more than blockDim.x.
    std::array<Warp, MOST_THREADS / LANES> warps{};
    std::vector<Thread *> ready;
    unsigned live = 0;
    unsigned at_barrier = 0, votes = 0;
    int barrier_line = 0;
    unsigned laggard = 0; // The warp that seldom runs while others can. There may be none such.
    std::vector<uint64_t> static_shared; // Its values while another block runs. Empty until then.
    std::vector<unsigned char> dynamic_shared;
};

struct Grid {
    gwi_kernel kernel{};
    const void *arguments = nullptr;
    gwi_shape shape{};
    std::array<Block, MOST_BLOCKS_AT_ONCE> blocks;
    std::vector<unsigned> unstarted;
    unsigned slots = 0; // How many blocks run at once.
    size_t at_barrier = 0;
    Block *block = nullptr; // The one that is running.
    Thread *thread = nullptr;
};

extern Grid grid;

// Returns the time taken on the emulator's clock.
uint64_t run_grid(gwi_kernel kernel, gwi_shape shape, const void *arguments);

// Runs other threads until this one has been woken and is picked again.
void suspend(State state);

inline void wake(Block &block, Thread &thread) {
    thread.state = State::Ready;
    block.ready.push_back(&thread);
}

// Lets go of any threads that waited only for the one that is exiting.
void leave_barriers();

} // namespace emulator
