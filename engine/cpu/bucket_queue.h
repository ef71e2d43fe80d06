// A monotone priority queue with a bucket for every key (Dial, 1969). The keys in it span less than
// its ring, and two levels of bits find the next full bucket. A bucket gives its newest item first,
// which takes A* straight across open ground.
#ifndef GWI_BUCKET_QUEUE_H
#define GWI_BUCKET_QUEUE_H

#include "base.h"

enum {
    GWI_SMALLEST_RING = 64 * 64,
    GWI_LARGEST_RING = 1 << 19, // More than the dearest step, and what it can add to h.
};

typedef struct gwi_bucket_node {
    uint32_t item, next; // Node 0 ends a list.
} gwi_bucket_node;

typedef struct gwi_bucket_queue {
    uint64_t lowest; // No key is below this.
    size_t count;
    uint32_t mask;
    gwi_bucket_node *nodes;
    uint32_t used_nodes, capacity, spare;
    uint64_t summary[GWI_LARGEST_RING / 64 / 64];
    uint64_t full[GWI_LARGEST_RING / 64];
    uint32_t heads[GWI_LARGEST_RING]; // Meaningful only for a full bucket.
} gwi_bucket_queue;

// Empties a zeroed or used queue, for keys from `lowest` that are never more than `span` apart.
static inline void gwi_bucket_reset(gwi_bucket_queue *queue, uint64_t lowest, uint32_t span) {
    for (uint32_t i = 0; i <= queue->mask / 64 / 64; i++)
        for (; queue->summary[i]; queue->summary[i] &= queue->summary[i] - 1)
            queue->full[i * 64 + (uint32_t)__builtin_ctzll(queue->summary[i])] = 0;
    uint32_t ring = GWI_SMALLEST_RING;
    while (ring <= span)
        ring *= 2;
    queue->lowest = lowest;
    queue->count = 0;
    queue->mask = ring - 1;
    queue->used_nodes = 1;
    queue->spare = 0;
}

// Makes room for that many pushes.
static inline bool gwi_bucket_reserve(gwi_bucket_queue *queue, gwi_heap *heap, size_t more) {
    if (queue->used_nodes + more <= queue->capacity)
        return true;
    gwi_bucket_node *nodes =
        gwi_reserve(heap, queue->nodes, queue->used_nodes + more, sizeof *nodes);
    if (!nodes)
        return false;
    queue->nodes = nodes;
    queue->capacity = (uint32_t)GWI_MIN(gwi_block_bytes(nodes) / sizeof *nodes, UINT32_MAX);
    return true;
}

static inline uint32_t gwi_bucket_head(const gwi_bucket_queue *queue, uint32_t bucket) {
    return queue->heads[bucket] & -(uint32_t)(queue->full[bucket / 64] >> bucket % 64 & 1);
}

static inline void gwi_bucket_push(gwi_bucket_queue *queue, uint64_t key, uint32_t item) {
    uint32_t node = queue->spare;
    if (node)
        queue->spare = queue->nodes[node].next;
    else
        node = queue->used_nodes++;
    const uint32_t bucket = (uint32_t)key & queue->mask;
    queue->nodes[node] = (gwi_bucket_node){item, gwi_bucket_head(queue, bucket)};
    queue->heads[bucket] = node;
    queue->full[bucket / 64] |= 1ULL << bucket % 64;
    queue->summary[bucket / 64 / 64] |= 1ULL << bucket / 64 % 64;
    queue->count++;
}

// Raises `lowest` to the lowest key, and returns it. The queue must not be empty.
static inline uint64_t gwi_bucket_lowest(gwi_bucket_queue *queue) {
    const uint32_t from = (uint32_t)queue->lowest & queue->mask;
    const uint64_t ahead = queue->full[from / 64] >> from % 64;
    if (ahead)
        return queue->lowest += (uint64_t)__builtin_ctzll(ahead);
    uint32_t group = from / 64 / 64;
    uint64_t words = queue->summary[group] & (~1ULL << from / 64 % 64);
    while (!words) {
        group = (group + 1) & (queue->mask / 64 / 64);
        words = queue->summary[group];
    }
    const uint32_t word = group * 64 + (uint32_t)__builtin_ctzll(words);
    const uint32_t bucket = word * 64 + (uint32_t)__builtin_ctzll(queue->full[word]);
    return queue->lowest += (bucket - from) & queue->mask;
}

// Takes an item with the key that gwi_bucket_lowest() has just returned.
static inline uint32_t gwi_bucket_pop(gwi_bucket_queue *queue) {
    const uint32_t bucket = (uint32_t)queue->lowest & queue->mask;
    const uint32_t node = queue->heads[bucket];
    const gwi_bucket_node taken = queue->nodes[node];
    queue->heads[bucket] = taken.next;
    queue->full[bucket / 64] ^= (uint64_t)!taken.next << bucket % 64;
    queue->summary[bucket / 64 / 64] ^= (uint64_t)!queue->full[bucket / 64] << bucket / 64 % 64;
    queue->nodes[node].next = queue->spare;
    queue->spare = node;
    queue->count--;
    return taken.item;
}

#endif
