// The costs of a tile search on the CPU. They are kept in square blocks of tiles, which get memory
// when the search first comes near them, so a search takes time and memory only where it goes.
#ifndef GWI_TILES_TILE_STORE_H
#define GWI_TILES_TILE_STORE_H

#include "engine/core/memory.h"
#include "engine/map/layer.h"
#include "engine/platform/atomics.h"
#include "engine/rules/rims.h"

enum {
    // In tiles. Smaller blocks let more threads share a search, but more of its offers must cross.
    GWI_BLOCK_SIDE = 4,
    GWI_BLOCK_TILES = GWI_BLOCK_SIDE * GWI_BLOCK_SIDE,
    GWI_TILE_COSTS = GWI_SMALL_TILE * GWI_SMALL_TILE
};

typedef enum gwi_tile_state { GWI_TILE_UNSET, GWI_TILE_HAS_RIM, GWI_TILE_HAS_COSTS } gwi_tile_state;

// It is followed by each tile's frame, if the store has those, and its rim and costs.
typedef struct GWI_ALIGNED(64) gwi_tile_block {
    uint64_t key;                   // What it is queued with, or GWI_NO_COST.
    uint64_t keys[GWI_BLOCK_TILES]; // The lowest f offered since the last visit, or GWI_NO_COST.
    struct gwi_tile_block *wide;    // Its copy, while the store is being widened.
    uint32_t first_target;          // One more than the index of a target in the block, or 0.
    uint16_t brimming;              // A bit for each tile whose last visit found costs at the brim.
    uint8_t states[GWI_BLOCK_TILES];
    uint8_t entered_by[GWI_BLOCK_TILES]; // The edge of that offer, or GWI_FROM_INSIDE.
} gwi_tile_block;

// It starts as zeros, and can serve one search after another.
typedef struct gwi_tile_store {
    gwi_allocator *allocator;
    size_t cost_bytes;
    size_t frame;             // How many costs come before each rim: see tile_sweeps.h.
    uint64_t horizon;         // Costs from this on count as unreached.
    int32_t across, down;     // In tiles.
    int32_t pitch;            // Of the entries, which have a margin of one all round the map.
    gwi_tile_block **entries; // Each is null until the search comes near.
    uint32_t *used;           // The entries that have blocks.
    size_t widened;           // How many of those have wide copies. No cost may change meanwhile.

    // Every visit reads what is above, so what threads change is kept apart, under a lock.
    char before[GWI_CACHE_LINE];
    atomic_bool locked;
    size_t used_count;
    struct gwi_slab *slabs, *slab; // The memory for blocks: all of it, and the part in use.
    size_t slab_used;
    char after[GWI_CACHE_LINE];
} gwi_tile_store;

#define GWI_NO_WIDE_COST (0x0101010101010101ULL * GWI_NO_COST_BYTE)

// The costs have 64 bits if the horizon is GWI_NO_WIDE_COST, and else 32.
gw_status gwi_tile_store_reset(gwi_tile_store *store, const gwi_layer *layer, uint64_t horizon,
                               size_t frame);

// Copies at most that many more blocks' costs into 64 bits. The copies take over once they are all
// made, and `widened` is then 0 again.
gw_status gwi_tile_store_widen(gwi_tile_store *store, gw_engine *engine, size_t most);
void gwi_tile_store_free(gwi_tile_store *store);

// Threads may call these two at once. Each gives null if memory has run out. The first takes whole
// cache lines, until the next reset. The second gives an entry a block, whose tiles are unset.
void *gwi_tile_store_take(gwi_tile_store *store, size_t bytes);
gwi_tile_block *gwi_tile_store_add(gwi_tile_store *store, uint32_t entry);

// An entry's block, which is added if it has none.
static inline gwi_tile_block *gwi_block_at(gwi_tile_store *store, uint32_t entry) {
    return store->entries[entry] ? store->entries[entry] : gwi_tile_store_add(store, entry);
}

// These two find a tile by its x and y in tiles, which may be just off the map.
static inline uint32_t gwi_block_entry_of(const gwi_tile_store *store, int x, int y) {
    return (uint32_t)(y + GWI_BLOCK_SIDE) / GWI_BLOCK_SIDE * (uint32_t)store->pitch +
           (uint32_t)(x + GWI_BLOCK_SIDE) / GWI_BLOCK_SIDE;
}

static inline uint32_t gwi_tile_in_block(int x, int y) {
    return (uint32_t)y % GWI_BLOCK_SIDE * GWI_BLOCK_SIDE + (uint32_t)x % GWI_BLOCK_SIDE;
}

// The top left tile of an entry's block.
static inline gw_point gwi_block_corner(const gwi_tile_store *store, uint32_t entry) {
    return (gw_point){((int)entry % store->pitch - 1) * GWI_BLOCK_SIDE,
                      ((int)entry / store->pitch - 1) * GWI_BLOCK_SIDE};
}

static inline void *gwi_tile_rim(const gwi_tile_store *store, gwi_tile_block *block,
                                 uint32_t tile) {
    return (char *)(block + 1) +
           ((size_t)tile * (store->frame + GWI_RIM + GWI_TILE_COSTS) + store->frame) *
               store->cost_bytes;
}

static inline void *gwi_tile_costs(const gwi_tile_store *store, gwi_tile_block *block,
                                   uint32_t tile) {
    return (char *)gwi_tile_rim(store, block, tile) + GWI_RIM * store->cost_bytes;
}

// Each size is a constant, so that the compiler needs no call.
static inline void gwi_set_unreached(const gwi_tile_store *store, void *costs, size_t count) {
    if (store->cost_bytes == sizeof(uint32_t))
        memset(costs, GWI_NO_COST_BYTE, count * sizeof(uint32_t));
    else
        memset(costs, GWI_NO_COST_BYTE, count * sizeof(uint64_t));
}

static inline void *gwi_frame_before(const gwi_tile_store *store, void *rim) {
    return (char *)rim - store->frame * store->cost_bytes;
}

static inline void gwi_clear_rim(const gwi_tile_store *store, void *rim) {
    gwi_set_unreached(store, rim, GWI_RIM);
    if (store->frame)
        gwi_set_unreached(store, gwi_frame_before(store, rim), store->frame);
}

// The rim of a tile that has at least that state, or null.
static inline const void *gwi_find_rim(const gwi_tile_store *store, int x, int y,
                                       gwi_tile_state state) {
    gwi_tile_block *block = store->entries[gwi_block_entry_of(store, x, y)];
    const uint32_t tile = gwi_tile_in_block(x, y);
    return block && block->states[tile] >= state ? gwi_tile_rim(store, block, tile) : NULL;
}

// One of the costs that start at a rim, or GWI_NO_COST.
static inline uint64_t gwi_stored_cost(const gwi_tile_store *store, const void *rim, size_t index) {
    const uint64_t cost = store->cost_bytes == sizeof(uint32_t) ? ((const uint32_t *)rim)[index]
                                                                : ((const uint64_t *)rim)[index];
    return cost < store->horizon ? cost : GWI_NO_COST;
}

static inline size_t gwi_cell_in_tile(gw_point cell) {
    return (uint32_t)cell.y % GWI_SMALL_TILE * GWI_SMALL_TILE + (uint32_t)cell.x % GWI_SMALL_TILE;
}

// A cell's cost as of its tile's last visit, or GWI_NO_COST.
static inline uint64_t gwi_cell_cost(const gwi_tile_store *store, gw_point cell) {
    const void *rim = gwi_find_rim(store, (int)((uint32_t)cell.x / GWI_SMALL_TILE),
                                   (int)((uint32_t)cell.y / GWI_SMALL_TILE), GWI_TILE_HAS_COSTS);
    return rim ? gwi_stored_cost(store, rim, GWI_RIM + gwi_cell_in_tile(cell)) : GWI_NO_COST;
}

#endif
