// One thread's search of the corner graph. corner_query.h tells how it works.
#ifndef GWI_CORNERS_CPU_SEARCH_H
#define GWI_CORNERS_CPU_SEARCH_H

#include "engine/core/engine_state.h"
#include "index.h"

typedef struct gwi_visits {
    gwi_visit *items;
    size_t count, capacity;
} gwi_visits;

typedef struct gwi_links {
    gwi_link *items;
    uint32_t count;
} gwi_links;

typedef struct gwi_corner_search {
    gwi_workspace workspace;
    gwi_heap *heap;
    const gwi_setup *setup;
    gwi_corner_index index;
    const gwi_task *task; // Null in a batch.

    gwi_position source;
    gwi_links starts, goals;
    gwi_heuristic heuristic;
    gwi_landmark_range ranges[GWI_ACTIVE_LANDMARKS];
    uint32_t bound;   // The highest f that matters.
    uint32_t ceiling; // The highest cost that can be held.
    gwi_arrival arrival;
    bool started, looked_up, overflowed, done;

    uint32_t *costs;   // GWI_FAR throughout, but for the corners in `touched`.
    uint32_t *touched; // As long as `costs`.
    size_t touched_count, capacity;
    gwi_band band;
    gwi_visits due, deferred; // Within the band, in order of arrival; and beyond it.
    size_t next_due;
    uint64_t expanded;
    gwi_position *turn_list;
    size_t turn_list_capacity;
} gwi_corner_search;

// Takes an idle workspace or makes one.
gw_status gwi_corner_search_open(const gwi_setup *setup, const gwi_corner_index *index,
                                 gwi_corner_search **search);
void gwi_corner_search_close(gwi_corner_search *search); // Takes null.

// Links the ends. With `use_table`, the full table answers at once if there is one.
gw_status gwi_corner_search_start(gwi_corner_search *search, gw_point source,
                                  const gw_point *targets, size_t target_count, bool use_table);

// Starts to settle every corner, from one of them.
gw_status gwi_corner_search_flood(gwi_corner_search *search, uint32_t corner);

// Expands at most that many corners, and sets `done` at the end.
gw_status gwi_corner_search_run(gwi_corner_search *search, uint64_t steps);

// Runs to the end, unless the request is cancelled.
gw_status gwi_corner_search_finish(gwi_corner_search *search);

// After a search is done: its cost, or GWI_NO_COST.
gw_status gwi_corner_search_cost(const gwi_corner_search *search, uint64_t *cost);

// Appends the path to the target that was reached.
gw_status gwi_corner_search_trace(gwi_corner_search *search, gw_point target, gwi_points *waypoints,
                                  uint32_t *diagonal_steps);

#endif
