// Tracing paths through planes.
#ifndef GWI_KERNELS_PLANE_TRACE_H
#define GWI_KERNELS_PLANE_TRACE_H

#include "plane.h"

GWI_BEGIN_C

// Where a trace has got to. It is in pinned memory, and zeroed before the first launch.
typedef struct gwi_trace {
    unsigned long long cost; // GWI_NO_COST if no target is within the limit.
    uint32_t target;
    gw_point at;
    int32_t heading, drift;
    uint32_t written; // Waypoints, by the last launch.
    bool begun, done;
} gwi_trace;

// A trace goes on only while it has space for this many waypoints.
enum { GWI_TURNS_PER_WINDOW = 512 };

typedef struct gwi_tracing {
    const uint8_t *parents; // Null to find only the best target.
    gwi_trace *traces;
    gw_point *waypoints; // `capacity` for each search, from the target backwards.
    uint32_t capacity;
    uint64_t limit;
    gwi_time_limit time;
} gwi_tracing;

// Gives each cell within the bound a bit for each direction that starts a best path to a source. At
// any angle a flood's cells get only the bit of the best step that leads on, and others a bearing.
void gwi_launch_parents(gwi_stream *stream, const gwi_planes *planes, uint8_t *parents);

// Follows the canonical paths until they end, the list is full or the time is up.
void gwi_launch_trace(gwi_stream *stream, const gwi_planes *planes, const gwi_tracing *tracing);

// ---- The kernels

enum {
    GWI_PARENT_THREADS = 256,
    GWI_PARENT_ROWS = 4, // For each thread, so that it has several loads in flight.
    GWI_WALK_THREADS = 512
};

typedef struct gwi_parent_search {
    gwi_planes planes;
    uint8_t *parents;
    uint32_t first_block;
} gwi_parent_search;

typedef struct gwi_walk {
    gwi_planes planes;
    gwi_tracing tracing;
} gwi_walk;

GWI_KERNEL(gwi_find_parents_narrow, gwi_parent_search);
GWI_KERNEL(gwi_find_parents_wide, gwi_parent_search);
GWI_KERNEL(gwi_find_ways_narrow, gwi_parent_search);
GWI_KERNEL(gwi_find_ways_wide, gwi_parent_search);
GWI_KERNEL(gwi_walk_narrow, gwi_walk);
GWI_KERNEL(gwi_walk_wide, gwi_walk);

GWI_END_C

#endif
