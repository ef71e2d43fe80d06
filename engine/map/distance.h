// Distances in a straight line between cells' centres, on squares or hexes, and the shorter way
// round a map that wraps. They are squared and times four, which keeps them whole on hexes.
#ifndef GWI_MAP_DISTANCE_H
#define GWI_MAP_DISTANCE_H

#include "layer.h"

// From a cell to the nearest cell of a rectangle.
int64_t gwi_distance_to(const gwi_layer *layer, gw_point cell, gw_rect rect);

// No two cells of these rectangles are nearer than this.
int64_t gwi_distance_at_least(const gwi_layer *layer, gw_rect a, gw_rect b);

// Part of one side of the map.
typedef struct gwi_stretch {
    int32_t first, end;
} gwi_stretch;

// Gives the one or two stretches on the map, in order, that stand for one which may run off it.
size_t gwi_fold(const gwi_layer *layer, gw_wrap axis, gwi_stretch stretch, gwi_stretch on_map[2]);

#endif
