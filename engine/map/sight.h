// Lines of sight.
#ifndef GWI_MAP_SIGHT_H
#define GWI_MAP_SIGHT_H

#include "layer.h"

// What a line crosses: a layer, or without one the map's own weights under a unit of that size.
typedef struct gwi_sight_map {
    gw_moves moves;
    const gwi_layer *layer;
    const gwi_weights *weights;
    int32_t agent_size;
} gwi_sight_map;

// The cost of the straight line between two cells' centres, as gw_path defines it. Infinite if the
// line is not clear.
double gwi_sight_cost(const gwi_sight_map *surface, gw_point from, gw_point to);

#endif
