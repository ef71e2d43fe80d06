// Spreads the slow checking over every processor.
#ifndef BENCH_PARALLEL_H
#define BENCH_PARALLEL_H

#include <stddef.h>

// Calls `work` once for each index under `count`, starting them in order, and waits for all.
void run_in_parallel(size_t threads, size_t count, void (*work)(void *context, size_t index),
                     void *context);

#endif
