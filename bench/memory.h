// Memory that is always there: without it the program says so and ends. Its rows are saved by then.
#ifndef BENCH_MEMORY_H
#define BENCH_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// Passes on what an allocating call returned.
void *must_have(void *block) __attribute__((returns_nonnull));

// Zeroed.
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

// Makes room for item `count` in an array that starts null and grows only by this call.
void *grow_array(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
