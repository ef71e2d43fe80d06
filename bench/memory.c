#include "bench/memory.h"

#include "common/messages.h"

#include <stdlib.h>

void *must_have(void *block) {
    if (!block)
        exit(fail(EXIT_NO_RESOURCES, "out of memory"));
    return block;
}

void *allocate(size_t count, size_t size) {
    return must_have(calloc(count ? count : 1, size));
}

void *grow_array(void *items, size_t count, size_t size) {
    const bool full = (count & (count - 1)) == 0; // Capacities are powers of two.
    return full ? must_have(realloc(items, (count ? 2 * count : 1) * size)) : items;
}
