// Paths as waypoints that straight and diagonal runs join.
#ifndef GWI_SEARCH_WAYPOINTS_H
#define GWI_SEARCH_WAYPOINTS_H

#include "engine/map/layer.h"

// The cost of waypoints that straight and diagonal runs join.
double gwi_waypoints_cost(const gwi_layer *layer, const gw_point *waypoints, size_t count);

size_t gwi_count_cells(const gw_point *waypoints, size_t count);
void gwi_expand_waypoints(const gw_point *waypoints, size_t count, gw_point *cells);

#endif
