// The run of one block of a tile search on the CPU: visits to its tiles, lowest key first.
#ifndef GWI_TILES_TILE_VISITS_H
#define GWI_TILES_TILE_VISITS_H

#include "tile_frontier.h"

enum { GWI_HALO_SIDE = GWI_BLOCK_SIDE + 2 };

typedef struct gwi_halo_tile {
    GWI_ALIGNED(64) uint64_t rim[GWI_RIM]; // Or half of it, if costs are narrow.
    uint64_t key;
} gwi_halo_tile;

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
    const gwi_cell *cells = layer->cells + ((ptrdiff_t)y * layer->pitch + x) * GWI_SMALL_TILE;
    for (ptrdiff_t row = 0; row < GWI_SMALL_TILE; row++)
        gwi_prefetch_for_later(cells + row * layer->pitch);
}

#endif
