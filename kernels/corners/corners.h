// The corner kernels, as the host sees them. A warp answers a row: a query, or a row of a guide. It
// keeps its state in a slot, so a launch can stop at any time and the next can go on.
#ifndef GWI_CORNER_KERNELS_H
#define GWI_CORNER_KERNELS_H

#include "corner_build.h"
#include "corner_query.h"
#include "gpu/device.h"

GWI_BEGIN_C

typedef enum gwi_corner_mode { GWI_LOOK_UP, GWI_SEARCH, GWI_FLOOD } gwi_corner_mode;

// A warp's lists. One that proves too short spoils its row, and the host tries again with more
// room.
typedef enum gwi_corner_list {
    GWI_LINK_LIST,
    GWI_VISIT_LIST, // Its room is a power of two.
    GWI_TRAIL_LIST,
    GWI_WARP_LISTS
} gwi_corner_list;

typedef enum gwi_corner_phase {
    GWI_IDLE,
    GWI_LINKING,
    GWI_SEARCHING,
    GWI_TRACING
} gwi_corner_phase;

typedef struct gwi_corner_frontier {
    gwi_band band;
    uint32_t due_head, due_tail; // The due visits are a ring.
    uint32_t deferred_count;
    uint32_t touched_count; // If over the room for them, all the costs must be cleared.
    uint32_t overflowed;
    gwi_heuristic heuristic;
    gwi_bearing bearings[GWI_BEARINGS];
} gwi_corner_frontier;

// It starts as zeros, and keeps its last row's state until it takes another.
typedef struct gwi_corner_slot {
    gwi_corner_phase phase;
    uint32_t row;
    uint32_t next_target, start_count, goal_count;
    uint32_t bound; // The highest f that matters.
    gwi_arrival arrival;
    gwi_pen pen;
    gwi_edge traced; // The way on from the pen's corner, and that corner's cost.
    gwi_corner_frontier frontier;
} gwi_corner_slot;

// It starts as zeros.
typedef struct gwi_corner_tally {
    uint32_t tickets, answered;
    uint32_t overflowed;
    uint32_t needs[GWI_WARP_LISTS]; // Not 0 if a list was too short.
    unsigned long long pooled;      // Waypoints, with those for which there was no room.
    unsigned long long expanded, steps;
} gwi_corner_tally;

typedef struct gwi_corner_path {
    uint32_t first, count; // In the pool, from the target back to the source.
    uint32_t diagonal_steps, target;
} gwi_corner_path;

typedef struct gwi_corner_job {
    gwi_corner_graph graph;
    gwi_guide guide;
    gwi_corner_mode mode;
    uint32_t rows, targets_per_row;
    uint32_t bound;
    uint64_t steps, nanoseconds; // What each warp may spend in one launch.

    // For each row, its source and then its targets. A source of GWI_NOWHERE marks a row that the
    // host has answered, with the outcome in place of the target.
    const gwi_place *ends;
    gwi_corner_tally *tally;
    uint32_t *answers;      // A cost, or GWI_FAR plus an outcome.
    gwi_corner_path *paths; // Null if only costs are wanted.
    gwi_place *pool;        // Pinned: its length is not known in time to queue a copy.
    uint32_t pool_room;

    // Each warp's share of these follows the last warp's.
    uint32_t warps;
    uint32_t rooms[GWI_WARP_LISTS], touched_room;
    gwi_corner_slot *slots;
    gwi_link *links;   // The source's, then the targets'.
    gwi_visit *visits; // Due, then deferred.
    gwi_place *trails;
    uint32_t *costs; // Only for GWI_SEARCH. They start as GWI_FAR.
    uint32_t *touched;
} gwi_corner_job;

// A warp's costs are padded, so that it can clear them four at a time.
GWI_INLINE size_t gwi_corner_cost_room(const gwi_corner_graph *graph) {
    return ((size_t)graph->count + 31) / 32 * 32;
}

unsigned gwi_corner_resident_warps(gwi_stream *stream, gwi_corner_mode mode);
void gwi_launch_corner_rows(gwi_stream *stream, const gwi_corner_job *job);

void gwi_launch_build_step(gwi_stream *stream, const gwi_corner_graph *graph, gwi_build_step step,
                           uint32_t first_item, uint32_t items);

// Replaces each count by the sum of those before it, and puts the total after them.
size_t gwi_sum_scratch_words(uint32_t count);
void gwi_launch_sum(gwi_stream *stream, uint32_t *counts, uint32_t count, uint32_t *scratch);

GWI_END_C

#endif
