// Searches that run side by side on one stream, each in a plane: their memory, their filler and
// their traces.
#ifndef GWI_PLANE_SET_H
#define GWI_PLANE_SET_H

#include "gpu/plane_search.h"

typedef struct gwi_plane_set {
    gwi_filling filling;
    const gwi_filler *filler;
    gw_report *report;
    bool filler_begun;
    uint64_t counted_expanded, counted_steps; // What the report has been told.

    void *device_block, *pinned_block;
    uint8_t *parents;
    gwi_tally *tallies;
    gw_point *points; // The caller writes each search's sources and targets here.
    gwi_tracing tracing;
} gwi_plane_set;

// Takes a stream and memory for `count` searches shaped like the task, whose points it leaves
// alone. Close the set even after a failure.
gw_status gwi_plane_set_open(gwi_plane_set *set, const gwi_task *task, size_t count, bool wide);
void gwi_plane_set_close(gwi_plane_set *set);

// Starts the first `count` searches from their points. It may be called again once they are done.
gw_status gwi_plane_set_start(gwi_plane_set *set, size_t count);
gw_status gwi_plane_set_advance(gwi_plane_set *set, gwi_budget budget, bool *done);

// Whether a search that is done must be redone with wide costs.
bool gwi_plane_set_overflowed(const gwi_plane_set *set, size_t search);

// Fills a route for each search, but appends its waypoints from the target back to the source.
gw_status gwi_plane_set_trace(gwi_plane_set *set, bool waypoints, gwi_route *routes);

#endif
