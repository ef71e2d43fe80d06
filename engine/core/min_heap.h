// A binary heap, which gives the entry with the lowest key first. A zeroed one is empty. Its owner
// frees `entries`.
#ifndef GWI_CORE_MIN_HEAP_H
#define GWI_CORE_MIN_HEAP_H

#include "memory.h"

typedef struct gwi_keyed {
    uint64_t key;
    uint32_t item;
} gwi_keyed;

typedef struct gwi_min_heap {
    gwi_keyed *entries; // The first is the lowest.
    size_t count, capacity;
} gwi_min_heap;

// Where a new entry stops among those above it that have the same key.
typedef enum gwi_ties { GWI_BEHIND_TIES, GWI_AHEAD_OF_TIES } gwi_ties;

// Makes room for `count` entries in all.
static inline gw_status gwi_min_heap_reserve(gwi_min_heap *queue, gwi_allocator *allocator,
                                             size_t count) {
    if (count <= queue->capacity)
        return GW_OK;
    gwi_keyed *larger = gwi_reserve(allocator, queue->entries, count, sizeof *larger);
    if (!larger)
        return GW_OUT_OF_MEMORY;
    queue->entries = larger;
    queue->capacity = gwi_block_bytes(larger) / sizeof *larger;
    return GW_OK;
}

static inline void gwi_min_heap_push(gwi_min_heap *queue, gwi_keyed entry, gwi_ties ties) {
    GWI_ASSERT(queue->count < queue->capacity);
    gwi_keyed *entries = queue->entries;
    size_t at = queue->count++;
    for (; at > 0; at = (at - 1) / 2) {
        const uint64_t above = entries[(at - 1) / 2].key;
        if (ties == GWI_AHEAD_OF_TIES ? above < entry.key : above <= entry.key)
            break;
        entries[at] = entries[(at - 1) / 2];
    }
    entries[at] = entry;
}

static inline gwi_keyed gwi_min_heap_pop(gwi_min_heap *queue) {
    GWI_ASSERT(queue->count > 0);
    gwi_keyed *entries = queue->entries;
    const size_t count = --queue->count;
    const gwi_keyed lowest = entries[0], last = entries[count];
    size_t at = 0;
    // A second child past the end is `last` itself, which stops the loop if it is chosen.
    for (size_t child = 1; child < count; at = child, child = 2 * at + 1) {
        child += entries[child + 1].key < entries[child].key;
        if (last.key <= entries[child].key)
            break;
        entries[at] = entries[child];
    }
    entries[at] = last;
    GWI_ASSERT(lowest.key <= entries[0].key);
    return lowest;
}

#endif
