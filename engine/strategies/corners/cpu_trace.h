// Traces a path back from the costs that a search of the corner graph, or its table, has given.
#ifndef GWI_CORNERS_CPU_TRACE_H
#define GWI_CORNERS_CPU_TRACE_H

#include "cpu_search.h"

// A walk back from the target of a path to its source.
typedef struct gwi_corner_trace {
    gwi_corner_graph graph;
    gwi_look_up *look_up; // Null unless the table answered.
    // If not null, a corner costs `offset` more than it says here. That is so after a search, and
    // when only one row of a full table is left.
    const uint32_t *costs;
    uint32_t offset;
    uint32_t longest_connector; // The path's first corner costs no more.
    gwi_edge at;                // The arc that leads on, and its corner's cost.
    bool at_corner;             // False once only the leg to the source is left.
    uint32_t hops;
    // Of the canonical path, which may be at any cell: its cost there, its last step, and the
    // sector that it has been following.
    uint32_t cost_left;
    int heading, sector;
    gwi_tracer tracer;
} gwi_corner_trace;

gw_status gwi_begin_corner_trace(gwi_corner_search *search, gw_point target,
                                 gwi_corner_trace *back);

// Passes at most that many corners, or takes as many runs of the canonical path. Once it returns
// true, the turns are in the search's list.
bool gwi_advance_corner_trace(gwi_corner_search *search, gwi_corner_trace *trace, uint32_t hops);

// Does it all. Appends the path to the target that was reached.
gw_status gwi_corner_search_trace(gwi_corner_search *search, gw_point target, gwi_points *waypoints,
                                  uint32_t *diagonal_steps);

#endif
