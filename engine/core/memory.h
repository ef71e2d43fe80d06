// Host memory, which all comes through the caller's hooks.
#ifndef GWI_CORE_MEMORY_H
#define GWI_CORE_MEMORY_H

#include "base.h"
#include "engine/platform/compiler.h"
#include "gridwave/gridwave.h"

GWI_BEGIN_C

// An engine's hooks and its count of bytes. It lasts until its last block is freed, and keeps a few
// large blocks for reuse.
typedef struct gwi_allocator gwi_allocator;
enum { GWI_LARGEST_KEPT_BLOCK = 1 << 26 };

gwi_allocator *gwi_allocator_create(const gw_engine_options *options);
void gwi_allocator_release(gwi_allocator *allocator);
bool gwi_allocator_trim(
    gwi_allocator *allocator); // Gives back the freed blocks that it keeps. False if none.
size_t gwi_allocator_bytes(gwi_allocator *allocator);
gwi_allocator *gwi_allocator_of(const void *block);
// Whether a large zeroed block is quick to get, as it is unless the caller has hooks.
bool gwi_allocator_zeroes_lazily(const gwi_allocator *allocator);

// A null allocator is malloc. On failure these set the message and return null; the caller returns
// GW_OUT_OF_MEMORY. A failed resize leaves the block as it was.
void *gwi_alloc(gwi_allocator *allocator, size_t count, size_t size);
void *gwi_alloc_zeroed(gwi_allocator *allocator, size_t count, size_t size);
void *gwi_resize(gwi_allocator *allocator, void *block, size_t count, size_t size);
void gwi_free(const void *block);
size_t gwi_block_bytes(const void *block); // 0 for null.

// The first write to a large page can take milliseconds. So while a thread does work that must keep
// to a budget, it asks for small ones under the blocks that it allocates.
void gwi_use_small_pages(bool small);

// Freeing a large block takes milliseconds too. This does a little of it, and returns true once the
// block is freed. `progress` starts at 0, and is then 0 again.
bool gwi_free_gradually(void *block, size_t *progress);

// Grows a block to hold `count` items, at least doubling. Returns the block, or null as gwi_resize
// does.
void *gwi_reserve(gwi_allocator *allocator, void *block, size_t count, size_t size);

// The first address of a cache line at or after this one. Allow GWI_CACHE_LINE more bytes for it.
enum { GWI_CACHE_LINE = 64 };

static inline void *gwi_align_to_line(void *address) {
    return (char *)address + -(uintptr_t)address % GWI_CACHE_LINE;
}

// Lays arrays out in one block. Add them once with a null base to learn `bytes`, allocate that
// many, and add them again with the block as the base.
typedef struct gwi_layout {
    char *base;
    size_t bytes;
} gwi_layout;

static inline void *gwi_layout_add(gwi_layout *layout, size_t count, size_t size) {
    char *array = layout->base ? layout->base + layout->bytes : NULL;
    const size_t lines = gwi_size_sum(gwi_size_product(count, size), 255) / 256;
    layout->bytes = gwi_size_sum(layout->bytes, lines * 256);
    return array;
}

GWI_END_C

#endif
