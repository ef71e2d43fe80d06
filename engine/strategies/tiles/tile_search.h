// A* over tiles, on the CPU. A visit sweeps a tile until it is settled, and offers what its edges
// have gained to its neighbours. The tile that has been offered the lowest f is visited next, and a
// tile that gains again is visited again, so the costs end up exact in any order. The search is
// over when no tile waits with an f of at most the bound, which falls to the cost of the best
// target.
//
// The estimate in f need only be a lower bound, and every cell of every optimal path is settled.
#ifndef GWI_TILES_TILE_SEARCH_H
#define GWI_TILES_TILE_SEARCH_H

#include "engine/map/layer.h"
#include "tile_frontier.h"

// The quickest on this processor.
const gwi_tile_sweeps *gwi_best_sweeps(bool wide);

// Starts a search in an idle workspace or a new one. With `potentials` it lowers those, and
// needs no sources. After a failure there is nothing to close.
gw_status gwi_tile_search_open(const gwi_task *task, gwi_potentials *potentials,
                               gwi_tile_search **search);
void gwi_tile_search_close(gwi_tile_search *search);

// For a search of potentials. The first has a cell's tile visited. The second adds the tiles
// that are waiting to a set, from which a later search can go on, and those `among` some that it
// has visited to another.
gw_status gwi_tile_search_wake(gwi_tile_search *search, gw_point cell);
void gwi_tile_search_list(const gwi_tile_search *search, gwi_tile_set waiting, gwi_tile_set visited,
                          gwi_tile_set among);

// A step is one visit. Idle threads help a long search that has no limit on its steps. Costs start
// with 32 bits, and are widened to 64 if they outgrow those, unless they are potentials.
gw_status gwi_tile_search_run(gwi_tile_search *search, gwi_budget budget, bool *done);

// One tile's costs, as a search keeps them.
typedef struct gwi_swept_tile {
    GWI_ALIGNED(64) uint32_t rim[GWI_RIM];
    uint32_t costs[GWI_TILE_COSTS];
} gwi_swept_tile;

// Settles one tile from some cells in it, without leaving the tile.
void gwi_sweep_from_cells(const gwi_layer *layer, gwi_steps steps, bool backward,
                          const gwi_position *cells, size_t count, gwi_swept_tile *tile);

#endif
