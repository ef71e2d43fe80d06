// Reads a field's costs and directions out of tiles of whole numbers, on the CPU.
#ifndef GWI_TILES_TILE_EXPORT_H
#define GWI_TILES_TILE_EXPORT_H

#include "tile_frontier.h"

enum { GWI_STRIP_CELLS = (GWI_SMALL_TILE + 2) * GWI_EXPORT_PITCH };

// Some tiles side by side, row by row, with a margin of one row above and below and of one tile to
// either side.
typedef struct gwi_strip {
    GWI_ALIGNED(64) uint64_t costs[GWI_STRIP_CELLS]; // Or half of it, if narrow.
    gwi_cell cells[GWI_STRIP_CELLS];
    float weights[GWI_STRIP_CELLS];
} gwi_strip;

// Writes a part of the window that lies in one strip. The caller has put the costs there, from the
// part's first tile on, with those of the cells round the part.
void gwi_export_strip(const gwi_task *flood, const gwi_tile_sweeps *sweeps, gwi_strip *strip,
                      const gwi_field_window *window, gw_rect part);

gw_status gwi_export_search(gwi_tile_search *search, const gwi_field_window *window);

#endif
