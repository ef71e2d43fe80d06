// A monotone priority queue with a bucket for every key (Dial, 1969). The keys in it span less than
// its ring, and two levels of bits find the next full bucket. A bucket gives its newest item first,
// which takes A* straight across open ground.
#ifndef GWI_SEQUENTIAL_BUCKET_QUEUE_H
#define GWI_SEQUENTIAL_BUCKET_QUEUE_H

#include "engine/core/base.h"
#include "engine/core/memory.h"
#include "engine/platform/bits.h"

enum {
    GWI_SMALLEST_RING = 64 * 64,
    GWI_LARGEST_RING = 2 * GWI_SMALLEST_RING,
};

typedef struct gwi_bucket_node {
    uint32_t item, next; // Node 0 ends a list.
} gwi_bucket_node;

typedef struct gwi_bucket_ring {
    uint64_t summary[GWI_LARGEST_RING / 64 / 64];
    uint64_t full[GWI_LARGEST_RING / 64];
    uint32_t heads[GWI_LARGEST_RING];
} gwi_bucket_ring;

// Small, so that a search can keep it in registers.
typedef struct gwi_bucket_queue {
    gwi_bucket_ring *ring;
    gwi_bucket_node *nodes;
    uint64_t lowest; // No key is below this.
    uint32_t mask;
    uint32_t count;
    uint32_t used_nodes; // Those that are not in a bucket are in the list of spares.
    uint32_t spare;
} gwi_bucket_queue;

// Empties a zeroed or used queue, for keys from `lowest` that are never more than `span` apart.
static inline void gwi_bucket_reset(gwi_bucket_queue *queue, uint64_t lowest, uint32_t span) {
    gwi_bucket_ring *ring = queue->ring;
    for (uint32_t group = 0; group <= queue->mask / 64 / 64; group++)
        for (; ring->summary[group]; ring->summary[group] &= ring->summary[group] - 1) {
            const uint32_t word = group * 64 + (uint32_t)gwi_lowest_bit64(ring->summary[group]);
            for (; ring->full[word]; ring->full[word] &= ring->full[word] - 1)
                ring->heads[word * 64 + (uint32_t)gwi_lowest_bit64(ring->full[word])] = 0;
        }
    GWI_ASSERT(span < GWI_LARGEST_RING);
    uint32_t size = GWI_SMALLEST_RING;
    while (size <= span)
        size *= 2;
    *queue = (gwi_bucket_queue){ring, queue->nodes, lowest, .mask = size - 1, .used_nodes = 1};
}

// Makes sure of that many spare nodes, in a block with room for at least `room` in all.
static inline bool gwi_bucket_reserve(gwi_bucket_queue *queue, gwi_allocator *allocator,
                                      size_t pushes, size_t room) {
    const size_t needed = 1 + queue->count + pushes;
    gwi_bucket_node *nodes =
        gwi_reserve(allocator, queue->nodes, GWI_MAX(needed, room), sizeof *nodes);
    if (!nodes)
        return false;
    queue->nodes = nodes;
    nodes[0] = (gwi_bucket_node){0, 0};
    for (; queue->used_nodes < needed; queue->spare = queue->used_nodes++)
        nodes[queue->used_nodes].next = queue->spare;
    return true;
}

static inline void gwi_bucket_push(gwi_bucket_queue *queue, uint64_t key, uint32_t item) {
    gwi_bucket_ring *ring = queue->ring;
    const uint32_t bucket = (uint32_t)key & queue->mask;
    const uint32_t node = queue->spare;
    GWI_ASSERT(node != 0 && key >= queue->lowest && key - queue->lowest <= queue->mask);
    queue->spare = queue->nodes[node].next;
    queue->nodes[node] = (gwi_bucket_node){item, ring->heads[bucket]};
    ring->heads[bucket] = node;
    ring->full[bucket / 64] |= 1ULL << bucket % 64;
    ring->summary[bucket / 64 / 64] |= 1ULL << bucket / 64 % 64;
    queue->count++;
}

// Raises `lowest` to the lowest key, and returns it. The queue must not be empty. A bucket's bits
// are cleared here, when it is found empty, and not on every pop.
static inline uint64_t gwi_bucket_lowest(gwi_bucket_queue *queue) {
    GWI_ASSERT(queue->count > 0);
    gwi_bucket_ring *ring = queue->ring;
    const uint32_t from = (uint32_t)queue->lowest & queue->mask;
    if (ring->heads[from])
        return queue->lowest;
    ring->full[from / 64] &= ~(1ULL << from % 64);
    const uint64_t ahead = ring->full[from / 64] >> from % 64;
    if (ahead)
        return queue->lowest += (uint64_t)gwi_lowest_bit64(ahead);
    uint32_t group = from / 64 / 64;
    if (!ring->full[from / 64])
        ring->summary[group] &= ~(1ULL << from / 64 % 64);
    uint64_t words = ring->summary[group] & (~1ULL << from / 64 % 64);
    while (!words) {
        group = (group + 1) & (queue->mask / 64 / 64);
        words = ring->summary[group];
    }
    const uint32_t word = group * 64 + (uint32_t)gwi_lowest_bit64(words);
    const uint32_t bucket = word * 64 + (uint32_t)gwi_lowest_bit64(ring->full[word]);
    return queue->lowest += (bucket - from) & queue->mask;
}

// The first node with that key, or 0.
static inline uint32_t gwi_bucket_head(const gwi_bucket_queue *queue, uint64_t key) {
    return queue->ring->heads[(uint32_t)key & queue->mask];
}

// The item that would be popped next, or 0 if the lowest bucket is empty.
static inline uint32_t gwi_bucket_peek(const gwi_bucket_queue *queue) {
    return queue->nodes[gwi_bucket_head(queue, queue->lowest)].item;
}

// Takes an item with the key that gwi_bucket_lowest() has just returned.
static inline uint32_t gwi_bucket_pop(gwi_bucket_queue *queue) {
    const uint32_t node = gwi_bucket_head(queue, queue->lowest);
    GWI_ASSERT(node != 0);
    const gwi_bucket_node taken = queue->nodes[node];
    queue->ring->heads[(uint32_t)queue->lowest & queue->mask] = taken.next;
    queue->nodes[node].next = queue->spare;
    queue->spare = node;
    queue->count--;
    return taken.item;
}

#endif
