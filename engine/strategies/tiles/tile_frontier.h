// The state of a tile search on the CPU, and its frontier: the queue of blocks with tiles that wait
// for a visit, the ways in which sources and links wake a tile, and the runs that visit them.
#ifndef GWI_TILES_TILE_FRONTIER_H
#define GWI_TILES_TILE_FRONTIER_H

#include "engine/core/engine_state.h"
#include "engine/core/key_table.h"
#include "engine/core/min_heap.h"
#include "engine/search/strategy.h"
#include "tile_store.h"
#include "tile_sweeps.h"

// Costs on every rim of a layer, and at the ends of its links.
typedef struct gwi_potentials {
    uint32_t *rims;
    gwi_key_table link_ends;
    gwi_steps steps;   // In their unit. Each search sets the weights.
    double coarseness; // How many of the layer's units make one of theirs.
} gwi_potentials;

// What a link offers to the cell that it leads to.
typedef struct gwi_link_offer {
    gw_point cell;
    uint64_t cost;
} gwi_link_offer;

// A search has one of these, and while threads share it each of its shards has another.
typedef struct gwi_frontier {
    gwi_min_heap queue; // Of the store's entries. One is stale unless its block has the same key.
    uint64_t bound;
    uint64_t visits;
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
    void *strips;                   // Room for reading a field out. Null until that is first done.
} gwi_tile_search;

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
        gwi_clear_rim(&search->store, rim);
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
gwi_keyed gwi_take_block(const gwi_tile_search *search, gwi_frontier *frontier);

// Queues an item as it is.
gw_status gwi_queue_block(const gwi_tile_search *search, gwi_frontier *frontier, gwi_keyed item);

// Lowers a block's key, which GWI_NO_COST does not, and queues it with that.
static inline gw_status gwi_offer_block(const gwi_tile_search *search, gwi_frontier *frontier,
                                        uint32_t entry, uint64_t key) {
    gwi_tile_block *block = search->store.entries[entry];
    if (key >= block->key)
        return GW_OK;
    block->key = key;
    return gwi_queue_block(search, frontier, (gwi_keyed){key, entry});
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

// ---- The run of one block: visits to its tiles, lowest key first

enum { GWI_HALO_SIDE = GWI_BLOCK_SIDE + 2 };

typedef struct gwi_halo_tile {
    GWI_ALIGNED(64) uint64_t costs[GWI_FRAME + GWI_RIM]; // Any frame, and the rim.
    uint64_t key;
} gwi_halo_tile;

static inline void *gwi_stand_in_rim(const gwi_tile_store *store, gwi_halo_tile *tile) {
    return (char *)tile->costs + store->frame * store->cost_bytes;
}

// Stand-ins for the tiles round a block, which gather its offers while other threads may be using
// the real ones. They go by y and then x, from one tile above and to the left of its corner.
typedef struct gwi_halo {
    gwi_halo_tile tiles[GWI_HALO_SIDE][GWI_HALO_SIDE];
    bool is_set[GWI_HALO_SIDE][GWI_HALO_SIDE];
} gwi_halo;

// It serves one thread for one block after another.
typedef struct gwi_block_run {
    gwi_tile_visit visit;
    uint64_t slack;
    gwi_halo *halo; // Null, unless the caller sets it before the first run.

    // The rest is of the last run.
    uint32_t entry;
    gw_point corner;                           // The block's top left tile.
    gwi_tile_block *blocks[GWI_NEIGHBOURHOOD]; // With a halo, only its own.
    uint64_t keys[GWI_NEIGHBOURHOOD];          // The lowest that it offered to a tile of each.
    uint32_t visited;                          // A bit for each tile.
} gwi_block_run;

// What holds for all the visits of a search with those steps. It has no estimate and no brim.
gwi_tile_visit gwi_make_visit(const gwi_layer *layer, gwi_steps steps, bool backward);

// A run goes on in its block until no tile's key is within `slack` of the first, in cells of the
// mean weight.
gwi_block_run gwi_make_block_run(const gwi_tile_search *search, double slack);

// Runs the block that gwi_lowest_key() has just found, and queues those that it makes offers to,
// unless they have stand-ins. Following its links is left to the caller.
gw_status gwi_run_block(gwi_tile_search *search, gwi_frontier *frontier, gwi_block_run *run,
                        uint64_t most_visits);

// The edge on which a neighbour takes offers from the middle of its neighbourhood.
static inline int gwi_edge_facing_middle(int neighbour) {
    return neighbour < 3 ? 2 : neighbour > 5 ? 0 : neighbour == 3 ? 1 : 3;
}

// Each row of a tile is in a different cache line, and the processor would not foresee them.
static inline void gwi_prefetch_tile(const gwi_layer *layer, int x, int y) {
    const gwi_steps *steps = &layer->steps;
    const ptrdiff_t pitch = layer->pitch, first = (y * pitch + x) * GWI_SMALL_TILE;
    for (ptrdiff_t row = 0; row < GWI_SMALL_TILE; row++)
        gwi_prefetch_for_later(layer->cells + first + row * pitch);
    // At any angle a visit begins with the ring of cells round the tile.
    for (ptrdiff_t row = -1; steps->any_angle && x > 0 && y > 0 && row <= GWI_SMALL_TILE; row++) {
        gwi_prefetch_for_later(layer->cells + first + row * pitch - 1);
        gwi_prefetch_for_later(layer->cells + first + row * pitch + GWI_SMALL_TILE);
    }
    // Step costs are so many that they would be evicted again before the visit.
    if (steps->weights && !steps->each && !gwi_pays_by_bytes(layer, steps))
        for (ptrdiff_t row = 0; row < GWI_SMALL_TILE; row++)
            gwi_prefetch_for_later(steps->weights + first + row * pitch);
}

#endif
