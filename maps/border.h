// Finds a maze's outer wall, the margin round it and the gaps in it.
#ifndef GWI_MAPS_BORDER_H
#define GWI_MAPS_BORDER_H

#include "grid.h"

// Trims the grid to its outermost walls, and moves any dots in the margin inside them. An edge
// in the margin is an error.
gw_status gwi_crop(gwi_grid *grid);

// Warns of a maze with a margin, round which a path could walk.
void gwi_suggest_crop(gwi_grid *grid);

// Whether walls and floor seem to have been swapped. Either over three quarters of the map is wall,
// or its border is open but for two entrances at most, round one body of wall that spreads over a
// third of the map and fills a fifth of it.
bool gwi_looks_inside_out(const gwi_grid *grid);

// Lists the middle of each gap in a border that is mostly wall.
gw_status gwi_find_openings(gwi_grid *grid);

#endif
