// The host's landmarks on a corner graph. A corner's costs from all of them fill one cache line, so
// a search consults them all, with vectors. Floods of the graph find those costs, and repair them.
#ifndef GWI_CORNERS_LANDMARKS_H
#define GWI_CORNERS_LANDMARKS_H

#include "cpu_connectors.h"
#include "engine/core/min_heap.h"
#include "index.h"
#include "repair.h"

enum { GWI_HOST_LANDMARKS = 16, GWI_LANDMARK_LINE = GWI_HOST_LANDMARKS * sizeof(uint32_t) };

// Fails with GW_UNSUPPORTED if a cost is over GWI_TABLE_CEILING.
gw_status gwi_fill_corner_landmarks(const gwi_setup *setup, gwi_stored_index *stored);

// For each landmark, the costs between which all the goals lie.
typedef struct gwi_landmark_ranges {
    int32_t nearest[GWI_HOST_LANDMARKS], farthest[GWI_HOST_LANDMARKS];
} gwi_landmark_ranges;

gwi_landmark_ranges gwi_measure_landmarks(const uint32_t *landmarks, gwi_connectors goals);

// A lower bound on the cost from a corner to the goals, by the triangle inequality.
static inline uint32_t gwi_landmark_bound(const uint32_t *landmarks,
                                          const gwi_landmark_ranges *ranges, uint32_t corner) {
    const int32_t *costs = (const int32_t *)landmarks + (size_t)corner * GWI_HOST_LANDMARKS;
    int32_t bound = 0;
    GWI_UNROLL(1) // GCC would unroll the loop first, and then not vectorise it.
    for (int i = 0; i < GWI_HOST_LANDMARKS; i++) {
        const int32_t gap = GWI_MAX(ranges->nearest[i] - costs[i], costs[i] - ranges->farthest[i]);
        bound = GWI_MAX(bound, gap);
    }
    return (uint32_t)bound;
}

// ---- A table of floods

// Fills a full table on the host by a flood from every corner, for a map that has no useful
// hierarchy.

// The work, counted in edges read. Expanding a corner takes as long as about eight.
static inline double gwi_flooded_table_reads(const gwi_corner_index *index) {
    return index->graph.count * (index->edge_count + 8.0 * index->graph.count);
}

// Fails with GW_UNSUPPORTED if a cost is over GWI_TABLE_CEILING.
gw_status gwi_flood_table(const gwi_setup *setup, gwi_stored_index *stored);

// ---- Floods

// Dijkstra's search of the corner graph, which lowers the costs from one source a few corners at a
// step. Set the first five fields and leave the rest zero. Free the queue's entries at the end.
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
    // Whether it has neither run out of steps nor met too high a cost. If it has, its costs end
    // as 0, which is a useless bound but a true one.
    bool whole;
} gwi_corner_flood;

// ---- Repairs

// Gives a repaired graph the landmarks of the one before.

// What is kept from one repair of the landmarks to the next.
typedef struct gwi_landmark_upkeep {
    uint64_t credit; // The corners that may be expanded, beyond one flood's worth.
    unsigned turn;   // Counts the landmarks that have been flooded afresh, which take turns.
} gwi_landmark_upkeep;

// A repair in progress. It starts as zeros, but for its upkeep.
typedef struct gwi_landmark_repair {
    gwi_landmark_upkeep upkeep;
    const gwi_corner_index *before;
    const gwi_graph_changes *changes;
    gwi_corner_index *index;
    gwi_progress progress;
    gwi_corner_flood flood;
    int landmark; // The flood's.
    bool done;    // The index is then left with no landmarks if most of them were lost.
} gwi_landmark_repair;

// End the repair even after a failure.
gw_status gwi_begin_landmark_repair(gwi_landmark_repair *work, gw_engine *engine,
                                    const gwi_corner_index *before,
                                    const gwi_graph_changes *changes, gwi_stored_index *stored);
gw_status gwi_step_landmark_repair(gwi_landmark_repair *work);
void gwi_end_landmark_repair(gwi_landmark_repair *work);

#endif
