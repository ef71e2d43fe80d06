// The offers that blocks send each other while threads share a tile search.
#ifndef GWI_TILES_TILE_POST_H
#define GWI_TILES_TILE_POST_H

#include "tile_visits.h"

// What one run offers to the tiles along one edge of another block. A line of costs for each tile
// follows it. Or else it is followed by what some links offer.
typedef struct GWI_ALIGNED(64) gwi_parcel {
    struct gwi_parcel *next;
    uint32_t links; // How many.
    int edge;
    gw_point first;                // The first of the tiles.
    uint64_t keys[GWI_BLOCK_SIDE]; // A bound on the f of each one's offers, or GWI_NO_COST.
} gwi_parcel;

static inline size_t gwi_parcel_bytes(const gwi_tile_store *store) {
    return sizeof(gwi_parcel) + (size_t)GWI_BLOCK_SIDE * GWI_SMALL_TILE * store->cost_bytes;
}

// A parcel to be packed must have no links. This packs what a run with a halo has offered to one of
// the blocks round it.
void gwi_pack_offers(const gwi_tile_search *search, gwi_block_run *run, int neighbour,
                     gwi_parcel *parcel);

// Adds to a parcel of links' offers, and says whether that has filled it.
bool gwi_pack_link_offer(const gwi_tile_store *store, gwi_link_offer offer, gwi_parcel *parcel);

// Lowers the costs that a parcel betters, and queues their block.
gw_status gwi_deliver(gwi_tile_search *search, gwi_frontier *frontier, const gwi_parcel *parcel);

#endif
