// The offers that blocks send each other while threads share a tile search.
#ifndef GWI_SEARCH_TILE_POST_H
#define GWI_SEARCH_TILE_POST_H

#include "tile_visits.h"

// What one run offers to the tiles along one edge of another block, or one link to a cell.
typedef struct GWI_ALIGNED(64) gwi_parcel {
    struct gwi_parcel *next;
    gw_point first; // The first of those tiles, or the cell.
    int edge;       // Or GWI_FROM_INSIDE for a cell.
    // For each tile, a bound on the f of its offers, or GWI_NO_COST if it has none. Or the cell's
    // cost.
    uint64_t keys[GWI_BLOCK_SIDE];
    // Then comes a line of costs for each tile.
} gwi_parcel;

static inline size_t gwi_parcel_bytes(const gwi_tile_store *store) {
    return sizeof(gwi_parcel) + (size_t)GWI_BLOCK_SIDE * GWI_SMALL_TILE * store->cost_bytes;
}

// Packs what a run with a halo has offered to one of the blocks round it.
void gwi_pack_offers(const gwi_tile_search *search, gwi_block_run *run, int neighbour,
                     gwi_parcel *parcel);
void gwi_pack_link_offer(gwi_link_offer offer, gwi_parcel *parcel);

// Lowers the costs that a parcel betters, and queues their block.
gw_status gwi_deliver(gwi_tile_search *search, gwi_frontier *frontier, const gwi_parcel *parcel);

#endif
