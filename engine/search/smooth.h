// Any-angle paths.
#ifndef GWI_SEARCH_SMOOTH_H
#define GWI_SEARCH_SMOOTH_H

#include "engine/core/points.h"
#include "engine/map/layer.h"

// Appends any-angle waypoints for a path, and lowers `cost` to theirs.
gw_status gwi_smooth(const gwi_layer *layer, const gw_point *waypoints, size_t count,
                     gwi_points *smoothed, double *cost);

#endif
