// Any-angle paths, made by pulling a grid path taut along lines of sight. Jumps stay as they are.
#ifndef GWI_SEARCH_SMOOTH_H
#define GWI_SEARCH_SMOOTH_H

#include "engine/core/geometry.h"
#include "engine/core/pace.h"
#include "engine/map/layer.h"

// It starts with its layer and the grid path's waypoints, and ends with gwi_free(smoothing.costs).
typedef struct gwi_smoothing {
    const gwi_layer *layer;
    const gw_point *waypoints;
    size_t waypoint_count;

    // The path as it stands, and the cost from its first point to each.
    gw_point *points;
    double *costs;
    double *surpluses; // In the same way, the sums of gwi_sight_surplus().
    size_t count;

    int pass;
    size_t at, kept;
    size_t stretch_end; // The last point before the next jump, or as far as it has looked for one.
} gwi_smoothing;

// It may be paused. Once it is done, `points` are the any-angle waypoints.
gw_status gwi_smooth_more(gwi_smoothing *path, const gwi_pace *pace);

// All of that at once. It appends the waypoints, and lowers `cost` to theirs.
gw_status gwi_smooth(const gwi_layer *layer, const gwi_pace *pace, const gw_point *waypoints,
                     size_t count, gwi_points *smoothed, double *cost);

#endif
