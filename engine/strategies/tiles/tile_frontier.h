// The state of a tile search on the CPU, and its frontier: the queue of blocks with tiles that wait
// for a visit, and the ways in which sources and links wake a tile.
#ifndef GWI_TILES_TILE_FRONTIER_H
#define GWI_TILES_TILE_FRONTIER_H

#include "engine/core/engine_state.h"
#include "engine/core/key_table.h"
#include "engine/search/strategy.h"
#include "tile_store.h"
#include "tile_sweeps.h"

typedef struct gwi_queued_block {
    uint64_t key;
    uint32_t entry;
} gwi_queued_block;

// Costs on every rim of a layer, and at the ends of its links.
typedef struct gwi_potentials {
    uint32_t *rims;
    gwi_key_table link_ends;
} gwi_potentials;

// What a link offers to the cell that it leads to.
typedef struct gwi_link_offer {
    gw_point cell;
    uint64_t cost;
} gwi_link_offer;

// A search has one of these, and while threads share it each of its shards has another.
typedef struct gwi_frontier {
    gwi_queued_block *queue; // A binary heap. An item is stale unless its block has the same key.
    size_t queued, capacity;
    uint64_t bound;
    uint64_t visits;
    bool overflowed;
} gwi_frontier;

typedef struct gwi_tile_search {
    gwi_workspace workspace;
    gwi_task task;
    const gwi_tile_sweeps *sweeps;
    gwi_heuristic heuristic;
    gwi_chosen_landmarks landmarks; // None at first. The caller may set them before it runs.
    gwi_potentials *potentials;     // Null, or the caller's, in place of our own rims.
    uint32_t *next_target;          // For each target, as first_target, another in its block.
    gwi_tile_store store;
    gwi_frontier frontier;
    int32_t first_row, last_row; // Of the tiles whose potentials may have changed.
    size_t queued_before_sharing;
    struct gwi_tile_shards *shards; // Null until threads have shared a search.
} gwi_tile_search;

static inline uint64_t gwi_ceiling_of(const gwi_tile_search *search) {
    return search->store.cost_bytes == sizeof(uint32_t)
               ? gwi_narrow_ceiling(search->task.setup->layer->dearest_step)
               : (uint64_t)GWI_DEAREST_PATH;
}

static inline uint32_t gwi_entry_beside(const gwi_tile_search *search, uint32_t entry,
                                        int neighbour) {
    return entry + (uint32_t)((neighbour / 3 - 1) * search->store.pitch + neighbour % 3 - 1);
}

// The rim of the tile at x and y, which is in that block.
static inline void *gwi_rim_for(const gwi_tile_search *search, gwi_tile_block *block, int x,
                                int y) {
    if (search->potentials)
        return search->potentials->rims + (size_t)(y * search->store.across + x) * GWI_RIM;
    const uint32_t tile = gwi_tile_in_block(x, y);
    void *rim = gwi_tile_rim(&search->store, block, tile);
    if (block->states[tile] == GWI_TILE_UNSET) {
        gwi_set_unreached(&search->store, rim, GWI_RIM);
        block->states[tile] = GWI_TILE_HAS_RIM;
    }
    return rim;
}

static inline uint32_t gwi_entry_over(const gwi_tile_search *search, gw_point cell) {
    return gwi_block_entry_of(&search->store, cell.x / GWI_SMALL_TILE, cell.y / GWI_SMALL_TILE);
}

// The lowest key that is queued, after dropping stale items. GWI_NO_COST if none is within the
// bound.
uint64_t gwi_lowest_key(const gwi_tile_search *search, gwi_frontier *frontier);

// Takes out the block that has that key, which must not be GWI_NO_COST.
gwi_queued_block gwi_take_block(const gwi_tile_search *search, gwi_frontier *frontier);

// Queues an item as it is.
gw_status gwi_queue_block(const gwi_tile_search *search, gwi_frontier *frontier,
                          gwi_queued_block item);

// Lowers a block's key, which GWI_NO_COST does not, and queues it with that.
static inline gw_status gwi_offer_block(const gwi_tile_search *search, gwi_frontier *frontier,
                                        uint32_t entry, uint64_t key) {
    gwi_tile_block *block = search->store.entries[entry];
    if (key >= block->key)
        return GW_OK;
    block->key = key;
    return gwi_queue_block(search, frontier, (gwi_queued_block){key, entry});
}

// Lowers a tile's key. An offer that does so from an edge makes that the first to be swept from.
static inline void gwi_offer_tile(gwi_tile_block *block, uint32_t tile, uint64_t key, int edge) {
    if (key >= block->keys[tile])
        return;
    block->keys[tile] = key;
    if (block->entered_by[tile] != GWI_FROM_INSIDE)
        block->entered_by[tile] = (uint8_t)edge;
}

// Has a cell's tile swept from within.
gw_status gwi_wake_tile(gwi_tile_search *search, gwi_frontier *frontier, gw_point cell,
                        uint64_t key);

// Lowers a cell's cost, and wakes its tile, unless that would not matter.
gw_status gwi_offer_cell(gwi_tile_search *search, gwi_frontier *frontier, gw_point cell,
                         uint64_t cost);

// Calls `send` with what the links offer from some tiles of a block, which have a bit each.
// gwi_take_link_offer() is the one for a search that threads are not sharing, which is its context.
typedef gw_status (*gwi_link_sender)(void *context, gwi_link_offer offer);
gw_status gwi_follow_links(gwi_tile_search *search, gw_point corner, uint32_t tiles,
                           gwi_link_sender send, void *context);
gw_status gwi_take_link_offer(void *context, gwi_link_offer offer);

// Lowers the costs of a tile that is about to be visited to the potentials of its links' ends.
// False if it has no links.
bool gwi_load_link_ends(const gwi_tile_search *search, gwi_tile_block *block, int x, int y);

#endif
