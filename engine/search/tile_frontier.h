// The state of a tile search on the CPU, and its frontier: the queue of blocks with tiles that wait
// for a visit, and the ways in which sources and links wake a tile.
#ifndef GWI_SEARCH_TILE_FRONTIER_H
#define GWI_SEARCH_TILE_FRONTIER_H

#include "engine/core/engine_state.h"
#include "engine/core/key_table.h"
#include "strategy.h"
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

typedef struct gwi_tile_search {
    gwi_workspace workspace;
    gwi_task task;
    const gwi_tile_sweeps *sweeps;
    gwi_heuristic heuristic;
    gwi_chosen_landmarks landmarks; // None at first. The caller may set them before it runs.
    gwi_potentials *shared;         // Null, or the caller's, in place of our own rims.
    uint32_t *next_target;          // For each target, as first_target, another in its block.
    gwi_tile_store store;

    // While threads share the search, the lock guards the store's entries and what follows.
    // Idle threads poll `worth_a_look`, and waiting ones the lock, so each has a cache line to
    // itself. The first says that a block is queued, or that none is running.
    char before[GWI_CACHE_LINE];
    atomic_bool worth_a_look;
    char between[GWI_CACHE_LINE];
    atomic_bool locked;
    char after[GWI_CACHE_LINE];
    gwi_queued_block *queue; // A binary heap. An item is stale unless its entry has the same key.
    size_t queued, running;
    gwi_link_offer *deferred; // Offers to blocks that another thread was running beside.
    size_t deferred_count;
    uint64_t bound;
    uint64_t visits;
    int32_t first_row, last_row; // Of the tiles whose rims may have changed.
    bool overflowed;
} gwi_tile_search;

// While threads share the search, all that follow need its lock, but for the first two.

static inline uint32_t gwi_entry_beside(const gwi_tile_search *search, uint32_t entry,
                                        int neighbour) {
    return entry + (uint32_t)((neighbour / 3 - 1) * search->store.pitch + neighbour % 3 - 1);
}

// The rim of the tile at x and y, which is in that block.
static inline void *gwi_rim_for(const gwi_tile_search *search, gwi_tile_block *block, int x,
                                int y) {
    if (search->shared)
        return search->shared->rims + (size_t)(y * search->store.across + x) * GWI_RIM;
    const uint32_t tile = gwi_tile_in_block(x, y);
    void *rim = gwi_tile_rim(&search->store, block, tile);
    if (block->states[tile] == GWI_TILE_UNSET) {
        gwi_set_unreached(&search->store, rim, GWI_RIM);
        block->states[tile] = GWI_TILE_HAS_RIM;
    }
    return rim;
}

// The lowest key that is queued, after dropping stale items. GWI_NO_COST if none is within the
// bound.
uint64_t gwi_lowest_key(gwi_tile_search *search);

// Takes the waiting block with the lowest key that is free to run. False if there is none. A block
// that is passed over leaves the queue, and is put back when its neighbour is released.
bool gwi_take_block(gwi_tile_search *search, uint32_t *entry);

// Lowers a block's key, which GWI_NO_COST does not, and queues the block if it waits. The queue
// must have space for it.
void gwi_offer_block(gwi_tile_search *search, uint32_t entry, uint64_t key);

// Makes space for what every running block may offer, and one more.
gw_status gwi_reserve_queue(gwi_tile_search *search);

// The entry of a cell's block, which gets its memory if it has none.
gw_status gwi_entry_of_cell(gwi_tile_search *search, gw_point cell, uint32_t *entry);

// Has a cell's tile swept from within.
gw_status gwi_wake_tile(gwi_tile_search *search, gw_point cell, uint64_t key);

// Lowers a cell's cost, and wakes its tile, unless that would not matter.
gw_status gwi_offer_cell(gwi_tile_search *search, gw_point cell, uint64_t cost);

// Passes on the costs of some tiles of a block that has just been released, which have a bit each.
gw_status gwi_follow_links(gwi_tile_search *search, gw_point corner, uint32_t tiles);

// Lowers the costs of a tile that is about to be visited to the shared potentials of its links'
// ends. False if it has no links. It needs no lock, since threads never share such a search.
bool gwi_load_link_ends(const gwi_tile_search *search, gwi_tile_block *block, int x, int y);

#endif
