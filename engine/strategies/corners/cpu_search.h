// One thread's search of the corner graph. corner_query.h tells how it works.
#ifndef GWI_CORNERS_CPU_SEARCH_H
#define GWI_CORNERS_CPU_SEARCH_H

#include "cpu_look_up.h"
#include "engine/core/engine_state.h"
#include "landmarks.h"

typedef struct gwi_visits {
    gwi_visit *items;
    size_t count, capacity;
} gwi_visits;

typedef struct gwi_corner_search {
    gwi_workspace workspace;
    gwi_allocator *allocator;
    const gwi_setup *setup;
    gwi_corner_index index;
    const gwi_connector_lists *lists; // May be null. They serve only a search with one target.
    const gwi_task *task;             // Null in a batch.
    struct gwi_corner_slices *slices; // Only for a stepped search.

    gwi_position source;
    gwi_connectors starts, goals;
    gwi_heuristic heuristic;
    gwi_landmark_ranges ranges;
    uint32_t bound; // The highest f that matters.
    gwi_arrival arrival;
    gwi_look_up look_up;
    bool started, source_swept, goals_marked, looked_up, overflowed, done;

    uint32_t *costs;   // GWI_FAR throughout, but for the corners in `touched`.
    uint32_t *touched; // As long as `costs`.
    // All set for the corners of the goals' connectors while `goals_marked`, since a path may end
    // there by any sector. Otherwise 0.
    uint16_t *goal_sectors;
    size_t touched_count, capacity;
    size_t cleared; // The corners whose costs and sectors have been given their first values.
    gwi_cost_band band;
    gwi_visits due, deferred; // Within the band, in order of arrival; and beyond it.
    size_t next_due;
    gwi_edge *offers; // The edges of a few visits, which are yet to be relaxed.
    size_t offer_capacity;
    uint64_t expanded;
    gwi_position *turn_list;
} gwi_corner_search;

static inline bool gwi_leg_is_open(const gwi_corner_graph *graph, gwi_position from, gwi_leg leg) {
    for (int step = 0; step < leg.diagonal_steps + leg.straight_steps; step++)
        if (!gwi_leg_step_open(graph, from, leg, step))
            return false;
    return true;
}

// Takes an idle workspace or makes one. Set its index before it starts.
gw_status gwi_corner_search_open(const gwi_setup *setup, gwi_corner_search **search);
void gwi_corner_search_close(gwi_corner_search *search); // Takes null.

// Connects the ends. With `use_table`, the table answers at once if there is one.
gw_status gwi_corner_search_start(gwi_corner_search *search, gw_point source,
                                  const gw_point *targets, size_t target_count, bool use_table);

// The same in parts, each of which is brief: clear until `done`, reset, connect each target,
// launch.
gw_status gwi_corner_search_clear(gwi_corner_search *search, bool use_table, bool *done);
void gwi_corner_search_reset(gwi_corner_search *search, gw_point source);
gw_status gwi_corner_search_connect(gwi_corner_search *search, gw_point point, uint32_t target);
gw_status gwi_corner_search_launch(gwi_corner_search *search, const gw_point *targets,
                                   size_t target_count, bool use_table);

// Expands at most that many corners, and sets `done` at the end.
gw_status gwi_corner_search_run(gwi_corner_search *search, uint64_t steps);

// Runs to the end, unless the request is cancelled.
gw_status gwi_corner_search_finish(gwi_corner_search *search);

// After a search is done: its cost, or GWI_NO_COST.
gw_status gwi_corner_search_cost(const gwi_corner_search *search, uint64_t *cost);

// The cost of the corner of a goal's connector. It may be too high, unless the connector ends a
// shortest path.
static inline uint32_t gwi_corner_cost(const gwi_corner_search *search, uint32_t corner) {
    return search->looked_up ? gwi_look_up_cost(&search->look_up, corner) : search->costs[corner];
}

#endif
