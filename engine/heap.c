// Host memory. Each block remembers its heap, so that a result can outlive its engine.
#include "base.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdlib.h>

struct gwi_heap {
    void *(*allocate)(size_t bytes, void *context);
    void (*release)(void *block, size_t bytes, void *context);
    void *context;
    atomic_size_t held; // The bytes of its blocks, and 1 until its maker releases it.
};

typedef struct header {
    alignas(max_align_t) gwi_heap *heap;
    size_t bytes; // With the header.
} header;

static bool hooked(const gwi_heap *heap) {
    return heap && heap->allocate;
}

static void give_back(const gwi_heap *heap, void *memory, size_t bytes) {
    if (hooked(heap))
        heap->release(memory, bytes, heap->context);
    else
        free(memory);
}

static void drop(gwi_heap *heap, size_t bytes) {
    if (heap && atomic_fetch_sub(&heap->held, bytes) == bytes)
        give_back(heap, heap, sizeof *heap);
}

static void *out_of_memory(size_t count, size_t size) {
    gwi_set_message("out of host memory: %.0f bytes were refused", (double)count * (double)size);
    return NULL;
}

gwi_heap *gwi_heap_create(const gw_engine_options *options) {
    gwi_heap *heap = options->allocate ? options->allocate(sizeof *heap, options->context)
                                       : malloc(sizeof *heap);
    if (!heap)
        return out_of_memory(1, sizeof *heap);
    *heap = (gwi_heap){options->allocate, options->release, options->context, 1};
    return heap;
}

void gwi_heap_release(gwi_heap *heap) {
    drop(heap, 1);
}

size_t gwi_heap_bytes(gwi_heap *heap) {
    return atomic_load(&heap->held) - 1 + sizeof *heap;
}

gwi_heap *gwi_heap_of(const void *block) {
    return ((const header *)block - 1)->heap;
}

size_t gwi_block_bytes(const void *block) {
    return block ? ((const header *)block - 1)->bytes - sizeof(header) : 0;
}

static void *allocate(gwi_heap *heap, size_t count, size_t size, bool zeroed) {
    if (size && count > (SIZE_MAX / 2) / size)
        return out_of_memory(count, size);
    const size_t bytes = sizeof(header) + count * size;
    // calloc leaves the pages of a large block untouched until they are used.
    header *block = hooked(heap) ? heap->allocate(bytes, heap->context)
                    : zeroed     ? calloc(1, bytes)
                                 : malloc(bytes);
    if (!block)
        return out_of_memory(count, size);
    if (zeroed && hooked(heap))
        memset(block, 0, bytes);
    *block = (header){heap, bytes};
    if (heap)
        atomic_fetch_add(&heap->held, bytes);
    return block + 1;
}

void *gwi_alloc(gwi_heap *heap, size_t count, size_t size) {
    return allocate(heap, count, size, false);
}

void *gwi_alloc_zeroed(gwi_heap *heap, size_t count, size_t size) {
    return allocate(heap, count, size, true);
}

void gwi_free(const void *block) {
    if (!block)
        return;
    header *start = (header *)block - 1;
    const header was = *start;
    give_back(was.heap, start, was.bytes);
    drop(was.heap, was.bytes);
}

void *gwi_resize(gwi_heap *heap, void *block, size_t count, size_t size) {
    void *resized = gwi_alloc(heap, count, size);
    if (resized && block) {
        memcpy(resized, block, GWI_MIN(gwi_block_bytes(block), count * size));
        gwi_free(block);
    }
    return resized;
}

void *gwi_reserve(gwi_heap *heap, void *block, size_t count, size_t size) {
    const size_t capacity = gwi_block_bytes(block) / size;
    if (block && count <= capacity)
        return block;
    return gwi_resize(heap, block, GWI_MAX(count, GWI_MAX(2 * capacity, 16)), size);
}

gw_point *gwi_points_extend(gwi_points *points, size_t count) {
    gw_point *items =
        gwi_reserve(points->heap, points->items, points->count + count, sizeof *items);
    if (!items)
        return NULL;
    points->items = items;
    points->count += count;
    return items + points->count - count;
}

gw_status gwi_points_add(gwi_points *points, gw_point point) {
    gw_point *added = gwi_points_extend(points, 1);
    if (!added)
        return GW_OUT_OF_MEMORY;
    *added = point;
    return GW_OK;
}
