// A patch takes a layer from one snapshot to another, earlier or later, in slices. It compares the
// bands that the two do not share, and then works out again the tiles that the differences decide.
#ifndef GWI_MAP_PATCH_H
#define GWI_MAP_PATCH_H

#include "engine/core/geometry.h"
#include "layer.h"
#include "weights.h"

typedef struct gwi_patch gwi_patch;

// `before` is empty for a layer whose cells are unset. The layer has the scale of `after`.
gw_status gwi_patch_begin(gwi_layer *layer, gwi_snapshot before, gwi_snapshot after,
                          gwi_patch **patch);

// Does about that many cells' work. After a failure it can be tried again.
gw_status gwi_patch_advance(gwi_patch *patch, size_t cells, bool *done);

// Once it is done: the cells whose moves, weights or links may have changed. Null if none has, and
// no link has gone.
const gwi_rects *gwi_patch_changes(const gwi_patch *patch);

// Those changes by tile, and by their cause.
typedef struct gwi_tile_changes {
    gwi_tile_set edited;  // By edits of the map, or by links that have come.
    gwi_tile_set vacated; // By cells that are no longer occupied.
    size_t edited_cells;
} gwi_tile_changes;

const gwi_tile_changes *gwi_patch_tile_changes(const gwi_patch *patch);

// Adds the tiles that some occupied cells, which may be null, have a bearing on.
void gwi_add_occupied_tiles(const gwi_layer *layer, const gwi_occupied *occupied,
                            gwi_tile_set tiles);

// Adds to a set the tiles of a ready layer that differ from what another snapshot would give, and
// both ends of each link that may. That snapshot's weights must be alike.
gw_status gwi_add_differences(gwi_layer *layer, gwi_snapshot before, gwi_snapshot after,
                              gwi_tile_set tiles);

void gwi_patch_end(gwi_patch *patch); // Takes null.

#endif
