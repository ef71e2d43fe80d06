// Lines of sight.
#ifndef GWI_MAP_SIGHT_H
#define GWI_MAP_SIGHT_H

#include "layer.h"

// What a line crosses: a layer, or without one a map of bytes that has no edges, under a square
// unit.
typedef struct gwi_sight_map {
    const gwi_layer_kind *kind;
    const gwi_layer *layer;
    const gwi_weights *weights;
} gwi_sight_map;

// The cost of the straight line between two cells' centres, as gw_path defines it. Infinite if the
// line is not clear.
double gwi_sight_cost(const gwi_sight_map *surface, gw_point from, gw_point to);

// What a clear line would cost besides, if its first stretch paid the weight of the cell that it
// lies in. It is negative if the line ends on heavier ground than it begins on.
double gwi_sight_surplus(const gwi_sight_map *surface, gw_point from, gw_point to);

// Whether the line is clear, on squares or on hexes.
bool gwi_line_is_clear(const gwi_sight_map *surface, gw_point from, gw_point to);

// Whether steps in one direction lead from one cell to the other.
bool gwi_run_is_clear(const gwi_layer *layer, gw_point from, gw_point to);

#endif
