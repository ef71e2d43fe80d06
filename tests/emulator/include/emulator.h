// The controls of the emulated device, for tests that link gridwave-emulated. There is one device
// in a process. Any thread may call these.
#ifndef EMULATOR_H
#define EMULATOR_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EMULATOR_NAME "CPU emulator (not a GPU)"

typedef struct emulator_counts {
    uint64_t calls;       // Driver calls that could have failed.
    uint64_t allocations; // Those of them that asked for memory, a queue or a graph.
    uint64_t launches;
    uint64_t longest_launch_ns; // On the emulator's clock.
    size_t held;                // Blocks, queues and graphs that have not been freed.
    size_t device_bytes, peak_device_bytes;
    bool fault_struck;
} emulator_counts;

emulator_counts emulator_count(void);

// Takes back any fault, revives a lost device, and starts the counts afresh.
void emulator_reset(void);

// Each lets `skipped` such calls succeed first. One allocation fails; a lost device stays lost.
void emulator_fail_allocation(uint64_t skipped);
void emulator_lose_device(uint64_t skipped);

// Sets the order of threads, blocks and queues. It starts from GRIDWAVE_EMULATOR_SEED, or 0.
void emulator_seed(uint64_t seed);

#ifdef __cplusplus
}
#endif

#endif
