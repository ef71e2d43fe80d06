// Distances in a straight line, and the cells that are nearest to any of some goals.
#ifndef GWI_MAP_NEAREST_H
#define GWI_MAP_NEAREST_H

#include "engine/core/geometry.h"
#include "layer.h"
#include "regions.h"

// ---- Distances

// These are between cells' centres, on squares or hexes, and the shorter way
// round a map that wraps. They are squared and times four, which keeps them whole on hexes.

// From a cell to the nearest cell of a rectangle.
int64_t gwi_distance_to(const gwi_layer *layer, gw_point cell, gw_rect rect);

// ---- The nearest cells

// It starts with `best` at INT64_MAX and no cells.
typedef struct gwi_nearest {
    const gwi_layer *layer;
    const gw_rect *goals;
    size_t goal_count;
    int64_t best;      // As gwi_distance_to() measures it.
    gwi_points *cells; // All that are that near, by y and then x.
} gwi_nearest;

// Each of these looks among some more cells.

gw_status gwi_nearest_reachable(gwi_nearest *nearest, const gwi_regions *regions, gw_point start);
// Those of a window whose cost is finite.
gw_status gwi_nearest_costed(gwi_nearest *nearest, gw_rect window, const double *costs);

// Whether a window may hold a cell that is as near as the best so far.
bool gwi_may_hold_nearest(const gwi_nearest *nearest, gw_rect window);

// How far a move to open ground has got. It starts as zeros.
typedef struct gwi_moving {
    int64_t turn;
    bool found; // If so, the best cell so far and its distance follow.
    int64_t best;
    gw_point cell;
} gwi_moving;

// Moves a point to the first of the open cells that are nearest to it, if there are any. It may be
// paused.
gw_status gwi_keep_moving(const gwi_layer *layer, gwi_moving *moving, const gwi_pace *pace,
                          gw_point *point);

// The same, all at once.
static inline gw_status gwi_move_to_open(const gwi_layer *layer, gw_point *point) {
    return gwi_keep_moving(layer, &(gwi_moving){0}, NULL, point);
}

#endif
