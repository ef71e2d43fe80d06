// Paths as waypoints that straight and diagonal runs join.
#ifndef GWI_WAYPOINTS_H
#define GWI_WAYPOINTS_H

#include "strategy.h"

GWI_BEGIN_C

static inline bool gwi_same_point(gw_point a, gw_point b) {
    return a.x == b.x && a.y == b.y;
}

static inline gw_point gwi_step(gw_point from, int direction) {
    const gw_point to = {from.x + gwi_dx(direction), from.y + gwi_dy(direction)};
    return to;
}

size_t gwi_count_cells(const gw_point *waypoints, size_t count);
void gwi_expand_waypoints(const gw_point *waypoints, size_t count, gw_point *cells);

// Turns round the points from index `first` on.
void gwi_reverse_points(gwi_points *points, size_t first);

gw_status gwi_append_points(gwi_points *points, const gw_point *more, size_t count);

// Appends any-angle waypoints for a path, and lowers `cost` to theirs.
gw_status gwi_smooth(const gwi_layer *layer, const gw_point *waypoints, size_t count,
                     gwi_points *smoothed, double *cost);

GWI_END_C

#endif
