// What a PNG that we saved holds besides its pixels. docs/map-formats.md describes each version.
#ifndef GWI_MAPS_PNG_EXTRAS_H
#define GWI_MAPS_PNG_EXTRAS_H

#include "grid.h"

#define GWI_PNG_KEYWORD "Gridwave"
#define GWI_REAL_CHUNK "gwWT"
#define GWI_STEP_CHUNK "gwST"

// The chunks that we add to a PNG. They lie in the file's bytes, and are empty if it lacks them.
typedef struct gwi_png_chunks {
    gwi_bytes text; // What follows the keyword.
    bool text_is_compressed;
    gwi_bytes real_weights, step_costs;
} gwi_png_chunks;

// Gives the edges, and the real weights and step costs if they are wanted, to a grid that has its
// size. `max_weight` gets the one for GW_IMAGE_WEIGHTS, or 0 if the PNG is not ours.
gw_status gwi_read_png_extras(gwi_grid *grid, const gwi_png_chunks *chunks, bool wants_weights,
                              int32_t *max_weight);

// The chunks to put after the header, in a block for gwi_free(), even if this fails.
gw_status gwi_make_png_extras(gwi_allocator *allocator, const gw_grid *grid, int max_weight,
                              gwi_bytes *chunks);

#endif
