// The work of the corner kernels, as the host sets it out. A warp answers one query at a time; the
// flood from each source of a table or of the landmarks counts as a query too. Each warp keeps its
// state in device memory, so a launch can stop at any time and the next can go on.
#ifndef GWI_KERNELS_CORNERS_WORK_H
#define GWI_KERNELS_CORNERS_WORK_H

#include "engine/device/kernel.h"
#include "landmarks.h"

GWI_BEGIN_C

typedef enum gwi_corner_mode {
    GWI_LOOK_UP,      // In a full table.
    GWI_LOOK_UP_HUBS, // In a table with hubs.
    GWI_SEARCH,
    GWI_FLOOD // It fills the table if there is one, and else the landmarks.
} gwi_corner_mode;

static inline gwi_corner_mode gwi_quickest_mode(const gwi_corner_table *table) {
    return !table->costs ? GWI_SEARCH : table->hub_bounds ? GWI_LOOK_UP_HUBS : GWI_LOOK_UP;
}

GWI_INLINE bool gwi_mode_looks_up(gwi_corner_mode mode) {
    return mode == GWI_LOOK_UP || mode == GWI_LOOK_UP_HUBS;
}

// A warp's lists. One that proves too short spoils its query, and the host tries again with a
// longer one.
typedef enum gwi_corner_list {
    GWI_CONNECTOR_LIST,
    GWI_VISIT_LIST, // Its capacity is a power of two.
    GWI_TURN_LIST,
    GWI_HUB_LIST, // Its capacity is a power of two.
    GWI_WARP_LISTS
} gwi_corner_list;

typedef enum gwi_corner_phase {
    GWI_IDLE,
    GWI_CONNECTING,
    GWI_SEARCHING,
    GWI_TRACING
} gwi_corner_phase;

typedef struct gwi_corner_frontier {
    gwi_cost_band band;
    uint32_t due_head, due_tail; // The due visits are a ring.
    uint32_t deferred_count;
    uint32_t touched_count; // If over the capacity for them, all the costs must be cleared.
    uint32_t overflowed;
    gwi_heuristic heuristic;
    gwi_landmark_range ranges[GWI_ACTIVE_LANDMARKS];
} gwi_corner_frontier;

// The source's hubs, in a look-up that has them.
typedef struct gwi_source_hubs {
    uint32_t entry_count;
    uint32_t slot_count;     // Of the hash table of lower hubs: a power of two.
    uint32_t farthest_lower; // The highest cost there.
} gwi_source_hubs;

// It starts as zeros, and keeps its last query's state until it takes another.
typedef struct gwi_corner_warp {
    gwi_corner_phase phase;
    uint32_t query;
    uint32_t next_target, start_count, goal_count;
    uint32_t bound; // The highest f that matters.
    gwi_arrival arrival;
    gwi_tracer tracer;
    gwi_edge traced; // The arc that leads on from the tracer's corner, and that corner's cost.
    uint32_t longest_connector; // Of the source's.
    gwi_source_hubs hubs;
    gwi_corner_frontier frontier;
} gwi_corner_warp;

// It starts as zeros.
typedef struct gwi_corner_tally {
    uint32_t tickets, answered;
    uint32_t overflowed;
    uint32_t needs[GWI_WARP_LISTS]; // Not 0 if a list was too short.
    unsigned long long pooled;      // Waypoints, with those for which there was no space.
    unsigned long long expanded, steps;
    unsigned long long launch_starts[2];
} gwi_corner_tally;

typedef struct gwi_corner_path {
    uint32_t first, count; // In the pool, from the target back to the source.
    uint32_t diagonal_steps, target;
} gwi_corner_path;

typedef struct gwi_corner_work {
    gwi_corner_graph graph;
    uint32_t *landmarks;
    gwi_corner_table table;
    gwi_corner_mode mode;
    uint32_t queries, targets_per_query;
    uint32_t bound;
    uint64_t steps; // What each warp may take in one launch.
    gwi_time_limit time;

    // For each query, its source and then its targets. A source of GWI_NOWHERE marks a query that
    // the host has answered, with the outcome in position of the target.
    const gwi_position *ends;
    gwi_corner_tally *tally;
    uint32_t *answers;      // A cost, or GWI_FAR plus an outcome.
    gwi_corner_path *paths; // Null if only costs are wanted.
    gwi_position *pool;     // Pinned: its length is not known in time to queue a copy.
    uint32_t pool_capacity;

    // Each warp's share of these follows the last warp's.
    uint32_t warps;
    uint32_t capacities[GWI_WARP_LISTS], touched_capacity;
    gwi_corner_warp *warp_states;
    gwi_connector *connectors; // The source's, then the targets'.
    gwi_visit *visits;         // Due, then deferred.
    gwi_position *turn_lists;
    gwi_hub *entries;               // This and the next are only for GWI_LOOK_UP_HUBS.
    unsigned long long *lower_hubs; // Twice as many as the list's capacity.
    uint32_t *costs;                // Only for GWI_SEARCH. They start as GWI_FAR.
    uint32_t *touched;
} gwi_corner_work;

// A warp's costs are padded, so that it can clear them four at a time.
GWI_INLINE size_t gwi_corner_cost_capacity(const gwi_corner_graph *graph) {
    return ((size_t)graph->count + 31) / 32 * 32;
}

GWI_END_C

#endif
