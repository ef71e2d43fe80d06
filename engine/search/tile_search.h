// A* over tiles, on the CPU. A visit sweeps a tile until it is settled, and offers what its edges
// have gained to its neighbours. The tile that has been offered the lowest f is visited next, and a
// tile that gains again is visited again, so the costs end up exact in any order. The search is
// over when no tile waits with an f of at most the bound, which falls to the cost of the best
// target.
//
// The estimate in f need only be a lower bound, and every cell of every optimal path is settled.
#ifndef GWI_SEARCH_TILE_SEARCH_H
#define GWI_SEARCH_TILE_SEARCH_H

#include "engine/core/engine_state.h"
#include "strategy.h"
#include "tile_store.h"
#include "tile_sweeps.h"

typedef struct gwi_queued_block {
    uint64_t key;
    uint32_t entry;
} gwi_queued_block;

typedef struct gwi_tile_search {
    gwi_workspace workspace;
    gwi_task task;
    const gwi_tile_sweeps *sweeps;
    gwi_heuristic heuristic;
    gwi_chosen_landmarks landmarks; // None at first. The caller may set them before it runs.
    uint32_t *shared_rims;          // Null, or the caller's array of all rims, in place of our own.
    uint32_t *next_target;          // For each target, as first_target, another in its block.
    gwi_tile_store store;

    // While threads share the search, the lock guards the store's entries and what follows.
    atomic_bool locked;
    atomic_uint releases;    // Counts the blocks that threads have finished with.
    gwi_queued_block *queue; // A binary heap. An item is stale unless its entry has the same key.
    size_t queued, running;
    uint64_t bound;
    uint64_t visits;
    int32_t first_row, last_row; // Of the tiles whose rims may have changed.
    bool overflowed;
} gwi_tile_search;

// Starts a search in an idle workspace or a new one. With `shared_rims` it lowers the costs in that
// array, and needs no sources. After a failure there is nothing to close.
gw_status gwi_tile_search_open(const gwi_task *task, uint32_t *shared_rims,
                               gwi_tile_search **search);
void gwi_tile_search_close(gwi_tile_search *search);

// Has the tiles that meet a rectangle of cells visited.
gw_status gwi_tile_search_wake(gwi_tile_search *search, gw_rect cells);

// A step is one visit. Idle threads help a long search that has no limit on its steps. If 32-bit
// costs overflow, the search starts again with 64-bit ones, unless it has shared rims.
gw_status gwi_tile_search_run(gwi_tile_search *search, gwi_budget budget, bool *done);

// Settles one tile from a single cell in it, without leaving the tile, and gives its rim.
void gwi_sweep_from_cell(const gwi_layer *layer, gw_point cell, bool backward,
                         uint32_t rim[GWI_RIM]);

#endif
