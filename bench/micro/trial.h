// What the two suites share: one measurement's stream, memory and first failure, and its timing.
#ifndef BENCH_MICRO_TRIAL_H
#define BENCH_MICRO_TRIAL_H

#include "job.h"

#include <cuda_runtime_api.h>
#include <stdbool.h>
#include <stdint.h>

enum { TRIAL_BLOCKS = 8 };

typedef struct micro_trial {
    const micro_job *job;
    micro_row *row;
    cudaStream_t stream;
    cudaError_t error; // The first.
    void *blocks[TRIAL_BLOCKS];
    size_t block_count;
} micro_trial;

// Keeps the first error, and says whether all is still well.
bool trial_note(micro_trial *trial, cudaError_t error);

// Device memory that lasts until the trial ends. Null after a failure.
void *trial_allocate(micro_trial *trial, size_t bytes);

// Waits for the work that is queued. Returns false if anything has failed so far.
bool trial_finish(micro_trial *trial);

// Copies in either direction, after the work that is queued, and waits.
bool trial_copy(micro_trial *trial, void *to, const void *from, size_t bytes);

// Times `queue` until the device has finished, and fills the row with the time for one of its
// `units`.
void trial_time(micro_trial *trial, void (*queue)(micro_trial *trial, void *context), void *context,
                int units);

// A repeatable scatter of bits, for inputs.
static inline uint32_t trial_scramble(uint32_t value) {
    return (uint32_t)(((uint64_t)value * value + value + 1) * 0x9E3779B97F4A7C15ULL >> 40);
}

#endif
