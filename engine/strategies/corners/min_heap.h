// A binary heap of numbers, which gives the lowest first. Its owner provides the memory.
#ifndef GWI_CORNERS_MIN_HEAP_H
#define GWI_CORNERS_MIN_HEAP_H

#include <stddef.h>
#include <stdint.h>

typedef struct gwi_min_heap {
    uint64_t *items;
    size_t count;
} gwi_min_heap;

static inline void gwi_min_heap_push(gwi_min_heap *heap, uint64_t item) {
    size_t at = heap->count++;
    for (; at > 0 && item < heap->items[(at - 1) / 2]; at = (at - 1) / 2)
        heap->items[at] = heap->items[(at - 1) / 2];
    heap->items[at] = item;
}

static inline uint64_t gwi_min_heap_pop(gwi_min_heap *heap) {
    uint64_t *items = heap->items;
    const uint64_t lowest = items[0];
    const size_t count = --heap->count;
    const uint64_t last = items[count];
    size_t at = 0;
    // A second child past the end is `last` itself, which stops the loop if it is chosen.
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += items[child + 1] < items[child];
        if (last <= items[child])
            break;
        items[at] = items[child];
    }
    items[at] = last;
    return lowest;
}

#endif
