// Finds the cells of some kind that are nearest to given points, in a straight line.
#ifndef GWI_MAP_NEAREST_H
#define GWI_MAP_NEAREST_H

#include "engine/core/points.h"
#include "layer.h"

// Each of these fills `nearest` with all the cells that tie, by y and then x. A failure leaves
// it empty.

// Open cells. There may be none.
gw_status gwi_nearest_open(const gwi_layer *layer, gw_point point, gwi_points *nearest);

// Cells that can be reached from `start`.
gw_status gwi_nearest_reachable(gwi_layer *layer, gw_point start, const gw_point *points,
                                size_t count, gwi_points *nearest);

// Cells of a window whose cost is finite.
gw_status gwi_nearest_costed(gw_rect window, const double *costs, const gw_point *points,
                             size_t count, gwi_points *nearest);

// The index of the first of the points that are nearest to `cell`.
size_t gwi_nearest_point(gw_point cell, const gw_point *points, size_t count);

#endif
