// How far things are from the walls: cells' centres, and a round unit as it stands or moves. A wall
// is a whole square or hex, an occupied cell is one too, and a thin wall is the side or the corner
// that its two cells share. The map's border is no wall.
#ifndef GWI_MAP_CLEARANCE_H
#define GWI_MAP_CLEARANCE_H

#include "layer_kind.h"

// A snapshot's walls, as some rules see them.
typedef struct gwi_walls {
    const gwi_layer_kind *kind;
    gwi_snapshot snapshot;
} gwi_walls;

// How many cells from a round unit's own a wall may be and still matter. 0 without a radius.
int32_t gwi_radius_in_cells(const gwi_layer_kind *kind);

// Gives the distance from the centre of each cell of a rectangle, row by row.
gw_status gwi_wall_distances(const gwi_walls *walls, gw_rect rect, float *distances);

// For each cell of a rectangle, which may run off the map, `fits` is 0 unless a round unit fits
// there, and `grazing` has a bit for each step within the rectangle that would take it too near a
// wall on the way.
gw_status gwi_fit_round_unit(const gwi_walls *walls, gw_rect rect, uint8_t *fits, uint8_t *grazing);

// Whether a round unit that fits at two cells keeps its distance all along the line between them.
bool gwi_keeps_clear(const gwi_walls *walls, gw_point from, gw_point to);

// The same on squares, for the part of a line from one of its cells to another. The unit must fit
// in every cell that the line crosses.
bool gwi_keeps_clear_between(const gwi_walls *walls, gw_pair ends, gw_point first, gw_point last);

// Frees the occupied cells that lie under a unit at any cell of these rectangles.
gw_status gwi_vacate_under(gwi_snapshot *snapshot, const gwi_layer_kind *kind,
                           const gw_rect *places, size_t count);

// Where a side of one or two cells wraps, several steps lead to the same cell, and a barrier stops
// them all. This adds those to a cell's bits.
uint8_t gwi_with_twins(const gwi_walls *walls, gw_point cell, uint32_t bits);

#endif
