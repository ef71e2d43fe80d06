// Dijkstra's search of the corner graph, which lowers the costs from one source a few corners at a
// step.
#ifndef GWI_CORNERS_FLOOD_H
#define GWI_CORNERS_FLOOD_H

#include "engine/core/min_heap.h"
#include "repair.h"

// Set the first five fields and leave the rest zero. Free the queue's entries at the end.
typedef struct gwi_corner_flood {
    gwi_allocator *allocator;
    const gwi_corner_graph *graph;
    uint32_t *costs;
    size_t stride;       // From one corner's cost to the next's.
    uint64_t steps_left; // The corners that it may still expand.

    gwi_progress progress;
    uint32_t source;
    const gwi_graph_changes *changes;
    gwi_min_heap queue; // Of arcs, by their costs.
    // It has neither run out of steps nor met too high a cost. If it ends otherwise, its costs are
    // all 0, which says nothing and so is never wrong.
    bool whole;
} gwi_corner_flood;

// Starts to find the costs from a corner.
void gwi_flood_afresh(gwi_corner_flood *work, uint32_t source);

// Starts to lower the costs from the edges that a repair has added.
void gwi_flood_from_changes(gwi_corner_flood *work, const gwi_graph_changes *changes);

gw_status gwi_step_flood(gwi_corner_flood *work);
bool gwi_flood_is_running(const gwi_corner_flood *work);

// A whole flood into a plain array. Fails with GW_UNSUPPORTED if a cost is over GWI_TABLE_CEILING.
gw_status gwi_flood_whole(const gwi_setup *setup, const gwi_corner_graph *graph, uint32_t source,
                          uint32_t *costs);

#endif
