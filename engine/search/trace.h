// Traces the canonical path back through costs on the host.
#ifndef GWI_SEARCH_TRACE_H
#define GWI_SEARCH_TRACE_H

#include "engine/core/points.h"
#include "engine/core/status.h"
#include "engine/rules/moves.h"

// `optimal` gives a bit for each direction in which a best path from a cell to the source starts.
// It may stop at the bit of `heading`, if that is one. This appends the waypoints from the source
// on.
static inline gw_status gwi_trace_path(gw_point source, gw_point target,
                                       uint32_t (*optimal)(const void *search, gw_point cell,
                                                           int heading),
                                       const void *search, gwi_points *waypoints) {
    const size_t first = waypoints->count;
    gw_point cell = target;
    for (int heading = GWI_NORTH; !gwi_same_point(cell, source);) {
        const uint32_t directions = optimal(search, cell, heading);
        GWI_ASSERT(directions != 0);
        const int direction = gwi_canonical_direction(directions, heading);
        if (direction != heading || waypoints->count == first)
            GWI_TRY(gwi_points_add(waypoints, cell));
        heading = direction;
        cell = gwi_step(cell, direction);
    }
    GWI_TRY(gwi_points_add(waypoints, cell));
    gwi_reverse_points(waypoints, first);
    return GW_OK;
}

#endif
