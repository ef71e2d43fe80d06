// What one measurement of a kernel is asked to do, and what it gives.
#ifndef BENCH_MICRO_JOB_H
#define BENCH_MICRO_JOB_H

#include <stddef.h>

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

#endif
