// Lines of sight.
#ifndef GWI_SIGHT_H
#define GWI_SIGHT_H

#include "layer.h"
#include "weights.h"

// What a line crosses: a layer, or without one the map's own weights under a unit of that size.
typedef struct gwi_ground {
    gw_moves moves;
    const gwi_layer *layer;
    const gwi_weights *weights;
    int32_t agent_size;
} gwi_ground;

// The cost of the straight line between two cells' centres, as gw_path defines it. Infinite if the
// line is not clear.
double gwi_sight_cost(const gwi_ground *ground, gw_point from, gw_point to);

#endif
