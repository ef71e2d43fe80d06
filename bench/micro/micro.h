// The benchmark's Dispatch and Compaction suites. They time kernels of their own, not the library.
#ifndef BENCH_MICRO_H
#define BENCH_MICRO_H

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

enum { MICRO_MESSAGE_SIZE = 256 };

typedef enum micro_suite {
    // One cell's eight neighbours, for each of 128 cells along a map's diagonal in turn.
    // Times are for one cell.
    MICRO_DISPATCH,
    // The next frontier, out of size * size candidates. Times are for the whole frontier.
    MICRO_COMPACTION
} micro_suite;

typedef enum micro_status {
    MICRO_OK,
    MICRO_WRONG, // The kernels' result differs from the host's, so they were not timed.
    MICRO_FAILED // CUDA failed, or there is no GPU.
} micro_status;

typedef struct micro_job {
    micro_suite suite;
    size_t method;
    int size; // The side of the map, from 1 to 16384.
    int runs; // Timed, after one that is checked. At least 1.
    int gpu_index;
} micro_job;

typedef struct micro_row {
    double median_us, lowest_us, highest_us;
    double launches;                  // For one cell, or one frontier.
    char message[MICRO_MESSAGE_SIZE]; // Why it is wrong, or failed.
} micro_row;

// The suite's methods in order, such as "host/eight-kernels"; then null. Needs no GPU.
const char *micro_method_name(micro_suite suite, size_t method);

// Checks one method at one size, then times it.
micro_status micro_measure(const micro_job *job, micro_row *row);

#ifdef __cplusplus
}
#endif

#endif
