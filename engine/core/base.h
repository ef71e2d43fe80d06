// Assertions and small arithmetic, for every part of the library.
#ifndef GWI_CORE_BASE_H
#define GWI_CORE_BASE_H

#include "engine/platform/compiler.h"

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// States an invariant. The tests' builds of the library check it, and a release does not.
#ifdef GWI_ASSERTIONS
#define GWI_ASSERT(condition)                                                                      \
    ((condition) ? (void)0                                                                         \
                 : ((void)fprintf(stderr, "%s:%d: assertion failed: %s\n", __FILE__, __LINE__,     \
                                  #condition),                                                     \
                    abort()))
#else
#define GWI_ASSERT(condition) ((void)(0 && (condition)))
#endif

#define GWI_MIN(a, b) ((a) < (b) ? (a) : (b))
#define GWI_MAX(a, b) ((a) > (b) ? (a) : (b))
#define GWI_COUNT(array) (sizeof(array) / sizeof((array)[0]))

// Sizes that stop at SIZE_MAX instead of wrapping, so that a budget or an allocation refuses them.
// Where size_t has 32 bits, a table for a map of 318 by 318 cells can already be that large.
static inline size_t gwi_size_sum(size_t a, size_t b) {
    return a > SIZE_MAX - b ? SIZE_MAX : a + b;
}

static inline size_t gwi_size_product(size_t count, size_t size) {
    return size && count > SIZE_MAX / size ? SIZE_MAX : count * size;
}

// The tests' builds count the cells that each thread passes over, so that a test can bound a call's
// work without timing it.

#if defined(GWI_ASSERTIONS) && !defined(__cplusplus)
extern GWI_THREAD_LOCAL uint64_t gwi_cells_passed;
#define GWI_COUNT_WORK(cells) (gwi_cells_passed += (uint64_t)(cells))
#else
#define GWI_COUNT_WORK(cells) ((void)0)
#endif

#endif
