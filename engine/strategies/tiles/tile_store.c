// Slabs double in size, so that a short search takes little and a long one gets large pages.
#include "tile_store.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/platform/processor.h"

enum { FIRST_SLAB = 1 << 18, LARGEST_SLAB = 1 << 24 };

typedef struct gwi_slab {
    struct gwi_slab *next;
    size_t bytes; // That follow it, from the next cache line.
} gwi_slab;

static size_t costs_per_block(const gwi_tile_store *store) {
    return GWI_BLOCK_TILES * (store->frame + GWI_RIM + GWI_TILE_COSTS);
}

gw_status gwi_tile_store_reset(gwi_tile_store *store, const gwi_layer *layer, uint64_t horizon,
                               size_t frame) {
    while (store->used_count > 0)
        store->entries[store->used[--store->used_count]] = NULL;
    store->allocator = layer->engine->allocator;
    store->horizon = horizon;
    store->frame = frame;
    store->cost_bytes = horizon == GWI_NO_WIDE_COST ? sizeof(uint64_t) : sizeof(uint32_t);
    store->across = gwi_small_tiles(layer->width);
    store->down = gwi_small_tiles(layer->height);
    store->pitch = (store->across + GWI_BLOCK_SIDE - 1) / GWI_BLOCK_SIDE + 2;
    store->slab = NULL;
    store->widened = 0;
    const size_t count = (size_t)store->pitch * (size_t)(store->down / GWI_BLOCK_SIDE + 3);
    const size_t each = sizeof *store->entries + sizeof *store->used;
    if (gwi_block_bytes(store->entries) >= count * each)
        return GW_OK;
    gwi_free(store->entries);
    store->entries = gwi_alloc_zeroed(store->allocator, count, each);
    if (!store->entries)
        return GW_OUT_OF_MEMORY;
    store->used = (uint32_t *)(store->entries + count);
    return GW_OK;
}

void gwi_tile_store_free(gwi_tile_store *store) {
    while (store->slabs) {
        gwi_slab *slab = store->slabs;
        store->slabs = slab->next;
        gwi_free(slab);
    }
    gwi_free(store->entries);
}

static bool take_next_slab(gwi_tile_store *store) {
    gwi_slab **next = store->slab ? &store->slab->next : &store->slabs;
    if (!*next) {
        const size_t bytes =
            store->slab ? GWI_MIN(2 * store->slab->bytes, LARGEST_SLAB) : FIRST_SLAB;
        *next = gwi_alloc(store->allocator, 1, sizeof(gwi_slab) + GWI_CACHE_LINE + bytes);
        if (!*next)
            return false;
        **next = (gwi_slab){NULL, bytes};
    }
    store->slab = *next;
    store->slab_used = 0;
    return true;
}

// It also lists the entry as used, if there is one.
static void *take(gwi_tile_store *store, size_t bytes, const uint32_t *entry) {
    for (unsigned turns = 0; atomic_exchange(&store->locked, true);)
        while (gwi_load_relaxed(&store->locked))
            gwi_pause(&turns);
    char *memory = NULL;
    if ((store->slab && store->slab_used + bytes <= store->slab->bytes) || take_next_slab(store)) {
        memory = (char *)gwi_align_to_line(store->slab + 1) + store->slab_used;
        store->slab_used += (bytes + GWI_CACHE_LINE - 1) / GWI_CACHE_LINE * GWI_CACHE_LINE;
        if (entry)
            store->used[store->used_count++] = *entry;
    }
    atomic_store_explicit(&store->locked, false, memory_order_release);
    return memory;
}

void *gwi_tile_store_take(gwi_tile_store *store, size_t bytes) {
    return take(store, bytes, NULL);
}

gwi_tile_block *gwi_tile_store_add(gwi_tile_store *store, uint32_t entry) {
    GWI_ASSERT(!store->entries[entry]);
    gwi_tile_block *block =
        take(store, sizeof *block + costs_per_block(store) * store->cost_bytes, &entry);
    if (!block)
        return NULL;
    *block = (gwi_tile_block){.key = GWI_NO_COST};
    for (size_t tile = 0; tile < GWI_BLOCK_TILES; tile++)
        block->keys[tile] = GWI_NO_COST;
    return store->entries[entry] = block;
}

static gw_status widen_block(void *context, size_t index, size_t worker) {
    (void)worker;
    gwi_tile_store *store = context;
    gwi_tile_block *narrow = store->entries[store->used[store->widened + index]];
    gwi_tile_block *wide =
        take(store, sizeof *wide + costs_per_block(store) * sizeof(uint64_t), NULL);
    if (!wide)
        return GW_OUT_OF_MEMORY;
    *wide = *narrow;
    narrow->wide = wide;
    const uint32_t horizon = (uint32_t)store->horizon;
    for (uint32_t tile = 0; tile < GWI_BLOCK_TILES; tile++) {
        const uint32_t *restrict from = gwi_frame_before(store, gwi_tile_rim(store, narrow, tile));
        uint64_t *restrict to =
            (uint64_t *)(wide + 1) + tile * costs_per_block(store) / GWI_BLOCK_TILES;
        const size_t outline = store->frame + GWI_RIM;
        const size_t count = narrow->states[tile] == GWI_TILE_HAS_COSTS ? outline + GWI_TILE_COSTS
                             : narrow->states[tile] == GWI_TILE_HAS_RIM ? outline
                                                                        : 0;
        for (size_t i = 0; i < count; i++)
            to[i] = from[i] < horizon ? from[i] : GWI_NO_WIDE_COST;
        GWI_COUNT_WORK(count / 4);
    }
    return GW_OK;
}

gw_status gwi_tile_store_widen(gwi_tile_store *store, gw_engine *engine, size_t most) {
    GWI_ASSERT(store->cost_bytes == sizeof(uint32_t));
    const size_t count = GWI_MIN(most, store->used_count - store->widened);
    GWI_TRY(gwi_parallel_if(engine, count * costs_per_block(store) >= GWI_CELLS_WORTH_SHARING,
                            count, widen_block, store));
    store->widened += count;
    if (store->widened < store->used_count)
        return GW_OK;
    for (size_t i = 0; i < store->used_count; i++)
        store->entries[store->used[i]] = store->entries[store->used[i]]->wide;
    store->widened = 0;
    store->cost_bytes = sizeof(uint64_t);
    store->horizon = GWI_NO_WIDE_COST;
    return GW_OK;
}
