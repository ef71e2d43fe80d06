// Allocation that cannot fail: out of memory, the program says so and exits. No row is lost, since
// each is saved as it is recorded.
#ifndef BENCH_MEMORY_H
#define BENCH_MEMORY_H

#include <stddef.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

// Passes on what an allocating call returned.
void *must_have(void *block) __attribute__((returns_nonnull));

// The memory is zeroed.
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

// Grows an array, if need be, so that it has an item at index `count`. The array must start null
// and grow only by this function, which infers its capacity from `count`.
void *grow_array(void *items, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
