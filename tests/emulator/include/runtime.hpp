// What a running kernel asks of the emulator.
#pragma once

#include <stddef.h>
#include <stdint.h>

struct uint3 {
    unsigned x, y, z;
};

// The scheduler rewrites these whenever it changes thread.
extern uint3 threadIdx, blockIdx, blockDim, gridDim;

// The emulator's idea of a kernel, which KERNEL() defines.
struct gwi_kernel {
    void (*call)(const void *arguments);
    size_t argument_bytes;
    unsigned most_threads;
};

namespace emulator {

enum class Collective : uint8_t { Sync, Shuffle, Ballot, Match, Add, Min, Max, And, Or, Xor };

// Waits for the lanes in `mask` that have not exited. Reductions take their values as int64_t.
uint64_t warp_collective(Collective kind, unsigned mask, uint64_t value, unsigned source_lane = 0);

// Returns how many threads voted. All must come from the same source line.
unsigned block_barrier(bool vote, int line);
void grid_barrier();

void maybe_yield();
void yield_block();

// The clock counts the emulator's own steps, so a seed repeats a run on any machine.
uint64_t clock_ns();
void *dynamic_shared();

// Reports a bug in a kernel or in the code that drives it, and aborts.
[[noreturn]] void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

} // namespace emulator
