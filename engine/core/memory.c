// Each block remembers its allocator, so that a result can outlive its engine.
#include "memory.h"

#include "base.h"
#include "engine/platform/atomics.h"
#include "engine/platform/pages.h"
#include "engine/platform/threads.h"
#include "status.h"

#include <stdlib.h>

// Mapping and unmapping megabytes takes milliseconds, and a game frees a field or a map's version
// every frame. So the last few large blocks are kept for a request of the same size.
enum { MOST_KEPT = 8, SMALLEST_KEPT = 1 << 18 };

typedef struct header {
    GWI_ALIGNED_AS_MALLOC gwi_allocator *allocator;
    size_t bytes; // With the header.
} header;

struct gwi_allocator {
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

static bool hooked(const gwi_allocator *allocator) {
    return allocator && allocator->allocate;
}

static void give_back(const gwi_allocator *allocator, void *memory, size_t bytes) {
    if (hooked(allocator))
        allocator->release(memory, bytes, allocator->context);
    else
        free(memory);
}

static void drop(gwi_allocator *allocator, size_t bytes) {
    if (allocator && atomic_fetch_sub(&allocator->held, bytes) == bytes)
        give_back(allocator, allocator, sizeof *allocator);
}

static void *out_of_memory(size_t count, size_t size) {
    gwi_set_message("out of host memory: %.0f bytes were refused", (double)count * (double)size);
    return NULL;
}

gwi_allocator *gwi_allocator_create(const gw_engine_options *options) {
    gwi_allocator *allocator = options->allocate
                                   ? options->allocate(sizeof *allocator, options->context)
                                   : malloc(sizeof *allocator);
    if (!allocator)
        return out_of_memory(1, sizeof *allocator);
    *allocator = (gwi_allocator){options->allocate, options->release, options->context, 1,
                                 .lock = GWI_MUTEX_INITIALISER};
    return allocator;
}

static void discard(header *block) {
    if (!block)
        return;
    const header was = *block;
    give_back(was.allocator, block, was.bytes);
    drop(was.allocator, was.bytes);
}

static bool worth_keeping(const gwi_allocator *allocator, size_t bytes) {
    return allocator && bytes >= SMALLEST_KEPT && bytes <= GWI_LARGEST_KEPT_BLOCK;
}

// Returns the block that makes way for it, or null.
static header *keep(gwi_allocator *allocator, header *block) {
    gwi_lock(&allocator->lock);
    for (size_t i = 0; i < MOST_KEPT; i++)
        allocator->next_kept = allocator->kept[i] ? allocator->next_kept : i;
    header *evicted = allocator->released ? block : allocator->kept[allocator->next_kept];
    if (!allocator->released)
        allocator->kept[allocator->next_kept] = block;
    allocator->next_kept = (allocator->next_kept + 1) % MOST_KEPT;
    gwi_unlock(&allocator->lock);
    return evicted;
}

// A kept block of that size, or of any if it is 0.
static header *take_kept(gwi_allocator *allocator, size_t bytes) {
    header *block = NULL;
    gwi_lock(&allocator->lock);
    for (size_t i = 0; i < MOST_KEPT && !block; i++)
        if (allocator->kept[i] && (!bytes || allocator->kept[i]->bytes == bytes)) {
            block = allocator->kept[i];
            allocator->kept[i] = NULL;
        }
    gwi_unlock(&allocator->lock);
    return block;
}

bool gwi_allocator_trim(gwi_allocator *allocator) {
    bool any = false;
    for (header *block = take_kept(allocator, 0); block; block = take_kept(allocator, 0)) {
        discard(block);
        any = true;
    }
    return any;
}

void gwi_allocator_release(gwi_allocator *allocator) {
    if (!allocator)
        return;
    gwi_lock(&allocator->lock);
    allocator->released = true;
    gwi_unlock(&allocator->lock);
    gwi_allocator_trim(allocator);
    drop(allocator, 1);
}

size_t gwi_allocator_bytes(gwi_allocator *allocator) {
    return atomic_load(&allocator->held) - 1 + sizeof *allocator;
}

gwi_allocator *gwi_allocator_of(const void *block) {
    return ((const header *)block - 1)->allocator;
}

bool gwi_allocator_zeroes_lazily(const gwi_allocator *allocator) {
    return !hooked(allocator);
}

size_t gwi_block_bytes(const void *block) {
    return block ? ((const header *)block - 1)->bytes - sizeof(header) : 0;
}

// calloc leaves the pages of a large block untouched until they are used.
static header *ask_for(const gwi_allocator *allocator, size_t bytes, bool zeroed) {
    return hooked(allocator) ? allocator->allocate(bytes, allocator->context)
           : zeroed          ? calloc(1, bytes)
                             : malloc(bytes);
}

static void *allocate(gwi_allocator *allocator, size_t count, size_t size, bool zeroed) {
    if (size && count > (SIZE_MAX / 2) / size)
        return out_of_memory(count, size);
    const size_t bytes = sizeof(header) + count * size;
    header *block = !zeroed && worth_keeping(allocator, bytes) ? take_kept(allocator, bytes) : NULL;
    if (block)
        return block + 1;
    block = ask_for(allocator, bytes, zeroed);
    if (!block && allocator && gwi_allocator_trim(allocator))
        block = ask_for(allocator, bytes, zeroed);
    if (!block)
        return out_of_memory(count, size);
    if (!hooked(allocator))
        (uses_small_pages ? gwi_advise_small_pages : gwi_advise_large_pages)(block, bytes);
    else if (zeroed)
        memset(block, 0, bytes);
    *block = (header){allocator, bytes};
    if (allocator)
        atomic_fetch_add(&allocator->held, bytes);
    return block + 1;
}

void *gwi_alloc(gwi_allocator *allocator, size_t count, size_t size) {
    return allocate(allocator, count, size, false);
}

void *gwi_alloc_zeroed(gwi_allocator *allocator, size_t count, size_t size) {
    return allocate(allocator, count, size, true);
}

void gwi_free(const void *block) {
    if (!block)
        return;
    header *start = (header *)block - 1;
    discard(worth_keeping(start->allocator, start->bytes) ? keep(start->allocator, start) : start);
}

void gwi_use_small_pages(bool small) {
    uses_small_pages = small;
}

bool gwi_free_gradually(void *block, size_t *progress) {
    // The pieces overlap a little, since only the whole pages within each are given back.
    const size_t piece = 1 << 20, overlap = 1 << 16, quickly_freed = 4 << 20;
    const size_t bytes = gwi_block_bytes(block);
    if (bytes > quickly_freed && *progress < bytes && !hooked(gwi_allocator_of(block))) {
        gwi_discard_pages((char *)block + *progress, GWI_MIN(piece + overlap, bytes - *progress));
        *progress += piece;
        return false;
    }
    gwi_free(block);
    *progress = 0;
    return true;
}

void *gwi_resize(gwi_allocator *allocator, void *block, size_t count, size_t size) {
    void *resized = gwi_alloc(allocator, count, size);
    if (resized && block) {
        GWI_COUNT_WORK(gwi_block_bytes(block) / 4);
        memcpy(resized, block, GWI_MIN(gwi_block_bytes(block), count * size));
        gwi_free(block);
    }
    return resized;
}

void *gwi_reserve(gwi_allocator *allocator, void *block, size_t count, size_t size) {
    const size_t capacity = gwi_block_bytes(block) / size;
    if (block && count <= capacity)
        return block;
    return gwi_resize(allocator, block, GWI_MAX(count, GWI_MAX(2 * capacity, 16)), size);
}
