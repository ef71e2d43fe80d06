// Each block remembers its heap, so that a result can outlive its engine.
#include "memory.h"

#include "engine/platform/atomics.h"
#include "engine/platform/pages.h"
#include "engine/platform/threads.h"
#include "status.h"
#include "work_count.h"

#include <stdlib.h>

// Mapping and unmapping megabytes takes milliseconds, and a game frees a field or a map's version
// every frame. So the last few large blocks are kept for a request of the same size.
enum { MOST_KEPT = 8, SMALLEST_KEPT = 1 << 18 };

typedef struct header {
    GWI_ALIGNED_AS_MALLOC gwi_heap *heap;
    size_t bytes; // With the header.
} header;

struct gwi_heap {
    void *(*allocate)(size_t bytes, void *context);
    void (*release)(void *block, size_t bytes, void *context);
    void *context;
    atomic_size_t held; // The bytes of its blocks, and 1 until its maker releases it.

    gwi_mutex lock; // Guards what follows.
    bool released;
    header *kept[MOST_KEPT];
    size_t next_kept;
};

static GWI_THREAD_LOCAL bool uses_small_pages;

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
    *heap = (gwi_heap){options->allocate, options->release, options->context, 1,
                       .lock = GWI_MUTEX_INITIALISER};
    return heap;
}

static void discard(header *block) {
    if (!block)
        return;
    const header was = *block;
    give_back(was.heap, block, was.bytes);
    drop(was.heap, was.bytes);
}

static bool worth_keeping(const gwi_heap *heap, size_t bytes) {
    return heap && bytes >= SMALLEST_KEPT && bytes <= GWI_LARGEST_KEPT_BLOCK;
}

// Returns the block that makes way for it, or null.
static header *keep(gwi_heap *heap, header *block) {
    gwi_lock(&heap->lock);
    for (size_t i = 0; i < MOST_KEPT; i++)
        heap->next_kept = heap->kept[i] ? heap->next_kept : i;
    header *evicted = heap->released ? block : heap->kept[heap->next_kept];
    if (!heap->released)
        heap->kept[heap->next_kept] = block;
    heap->next_kept = (heap->next_kept + 1) % MOST_KEPT;
    gwi_unlock(&heap->lock);
    return evicted;
}

// A kept block of that size, or of any if it is 0.
static header *take_kept(gwi_heap *heap, size_t bytes) {
    header *block = NULL;
    gwi_lock(&heap->lock);
    for (size_t i = 0; i < MOST_KEPT && !block; i++)
        if (heap->kept[i] && (!bytes || heap->kept[i]->bytes == bytes)) {
            block = heap->kept[i];
            heap->kept[i] = NULL;
        }
    gwi_unlock(&heap->lock);
    return block;
}

bool gwi_heap_trim(gwi_heap *heap) {
    bool any = false;
    for (header *block = take_kept(heap, 0); block; block = take_kept(heap, 0)) {
        discard(block);
        any = true;
    }
    return any;
}

void gwi_heap_release(gwi_heap *heap) {
    if (!heap)
        return;
    gwi_lock(&heap->lock);
    heap->released = true;
    gwi_unlock(&heap->lock);
    gwi_heap_trim(heap);
    drop(heap, 1);
}

size_t gwi_heap_bytes(gwi_heap *heap) {
    return atomic_load(&heap->held) - 1 + sizeof *heap;
}

gwi_heap *gwi_heap_of(const void *block) {
    return ((const header *)block - 1)->heap;
}

bool gwi_heap_zeroes_lazily(const gwi_heap *heap) {
    return !hooked(heap);
}

size_t gwi_block_bytes(const void *block) {
    return block ? ((const header *)block - 1)->bytes - sizeof(header) : 0;
}

// calloc leaves the pages of a large block untouched until they are used.
static header *ask_for(const gwi_heap *heap, size_t bytes, bool zeroed) {
    return hooked(heap) ? heap->allocate(bytes, heap->context)
           : zeroed     ? calloc(1, bytes)
                        : malloc(bytes);
}

static void *allocate(gwi_heap *heap, size_t count, size_t size, bool zeroed) {
    if (size && count > (SIZE_MAX / 2) / size)
        return out_of_memory(count, size);
    const size_t bytes = sizeof(header) + count * size;
    header *block = !zeroed && worth_keeping(heap, bytes) ? take_kept(heap, bytes) : NULL;
    if (block)
        return block + 1;
    block = ask_for(heap, bytes, zeroed);
    if (!block && heap && gwi_heap_trim(heap))
        block = ask_for(heap, bytes, zeroed);
    if (!block)
        return out_of_memory(count, size);
    if (!hooked(heap))
        (uses_small_pages ? gwi_advise_small_pages : gwi_advise_large_pages)(block, bytes);
    else if (zeroed)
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
    discard(worth_keeping(start->heap, start->bytes) ? keep(start->heap, start) : start);
}

void gwi_use_small_pages(bool small) {
    uses_small_pages = small;
}

bool gwi_free_gradually(void *block, size_t *progress) {
    // The pieces overlap a little, since only the whole pages within each are given back.
    const size_t piece = 1 << 20, overlap = 1 << 16, quickly_freed = 4 << 20;
    const size_t bytes = gwi_block_bytes(block);
    if (bytes > quickly_freed && *progress < bytes && !hooked(gwi_heap_of(block))) {
        gwi_discard_pages((char *)block + *progress, GWI_MIN(piece + overlap, bytes - *progress));
        *progress += piece;
        return false;
    }
    gwi_free(block);
    *progress = 0;
    return true;
}

void *gwi_resize(gwi_heap *heap, void *block, size_t count, size_t size) {
    void *resized = gwi_alloc(heap, count, size);
    if (resized && block) {
        GWI_COUNT_WORK(gwi_block_bytes(block) / 4);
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
