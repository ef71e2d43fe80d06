// Searches that run side by side on one stream, each in a plane: their memory, their solver and
// their traces.
#ifndef GWI_SEARCH_PLANE_SET_H
#define GWI_SEARCH_PLANE_SET_H

#include "kernels/plane/trace.h"
#include "strategy.h"

// What a solver is given.
typedef struct gwi_plane_run {
    const gwi_setup *setup;
    gwi_stream *stream;
    gwi_planes planes;
    const gwi_tally *tallies; // The host's copy, as of the last advance.
    gwi_time_limit time;      // For the solver's launches, and then the trace's.
    void *state;              // The solver's own.
    size_t device_bytes;      // The solver adds what it allocates.
} gwi_plane_run;

// The search proper, which lowers the costs in the planes until they are exact.
typedef struct gwi_plane_solver {
    // Allocates the state and queues its seeding. The plane's own is already queued: sources cost
    // 0, the rest are unreached, and the tally is set.
    gw_status (*begin)(gwi_plane_run *run);
    // Queues work within the budget. The caller then waits and reads the tally. It may wait too.
    gw_status (*advance)(gwi_plane_run *run, gwi_budget budget);
    // Queues the writing of gw_mark bits into width * height zeroed bytes on the device.
    void (*mark)(gwi_plane_run *run, uint8_t *marks);
    // Frees the state, which a failed `begin` may have left null or half made. The stream is idle.
    void (*end)(gwi_plane_run *run);
} gwi_plane_solver;

typedef struct gwi_plane_set {
    gwi_plane_run run;
    const gwi_plane_solver *solver;
    gw_report *report;
    bool solver_begun;
    uint64_t counted_expanded, counted_steps; // What the report has been told.

    void *device_block, *pinned_block;
    uint8_t *parents;
    gwi_tally *tallies;
    gw_point *points; // The caller writes each search's sources and targets here.
    uint64_t *source_costs;
    gwi_tracing tracing;
} gwi_plane_set;

// Takes a stream and memory for `count` searches shaped like the task, whose points it leaves
// alone. Close the set even after a failure.
gw_status gwi_plane_set_open(gwi_plane_set *set, const gwi_task *task, size_t count, bool wide);
void gwi_plane_set_close(gwi_plane_set *set);

// Starts the first `count` searches from their points. It may be called again once they are done.
gw_status gwi_plane_set_start(gwi_plane_set *set, size_t count);
gw_status gwi_plane_set_advance(gwi_plane_set *set, gwi_budget budget, bool *done);

// Whether a search that is done has dropped costs that were too large for its type.
bool gwi_plane_set_overflowed(const gwi_plane_set *set, size_t search);

// Fills a route for each search, but appends its waypoints from the target back to the source.
gw_status gwi_plane_set_trace(gwi_plane_set *set, bool waypoints, gwi_route *routes);

#endif
