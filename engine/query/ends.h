// Where a query's paths begin and end: the cells that count as its goals, and those that a unit
// which does not fit at its start walks out to.
#ifndef GWI_QUERY_ENDS_H
#define GWI_QUERY_ENDS_H

#include "engine/core/key_table.h"
#include "request.h"

// The query's `within`, as gwi_distance_to() measures it.
int64_t gwi_reach_of(const gw_query *query);

// It starts as zeros, but for the allocator of its cells.
typedef struct gwi_goal_cells {
    gwi_points cells;
    uint32_t *goals; // In a field, the goal that each cell stands for.
    // If this is not 0, goals that are more steps than this from the only start are left out.
    int32_t horizon;
    bool left_some_out;

    // Where a listing that was paused has got to.
    size_t next;
    // Null, or a bit for each cell of the layer that has been dealt with, so that goals whose
    // surroundings overlap do not cover the same ground again.
    uint32_t *taken;
    bool hollowed; // Some goal's inner cells were left out.
    bool whole;    // None may be.
} gwi_goal_cells;

// A horizon that takes in the goals that are nearest to a start, or 0 if they may as well all be
// listed.
int32_t gwi_near_horizon(const gwi_request *request, gw_point start);

// Lists the open cells that count as goals, by their goals' starting costs, then in their goals'
// order, and then by y and x. A cell may be listed again for a later goal.
// `starts` is null for a field. For paths from them, cells at which none could first reach a large
// goal may be left out, and it may be paused.
gw_status gwi_find_goal_cells(const gwi_request *request, const gwi_points *starts,
                              gwi_goal_cells *found);
void gwi_free_goal_cells(gwi_goal_cells *found);

// The first goal that a cell counts as, or else the first that is nearest to it.
size_t gwi_goal_at(const gwi_request *request, gw_point cell);

// It starts as zeros.
typedef struct gwi_walk_out {
    gwi_layer *small; // The request's layer for a unit of size 1.
    gwi_key_table seen;
    gwi_points cells; // In the order that they were reached.
    size_t next, ring_end;
} gwi_walk_out;

// Appends the cells where the unit fits that are the fewest steps away, by y and then x. There may
// be none. It may be paused.
gw_status gwi_walk_out_more(gwi_walk_out *walk, const gwi_request *request, gwi_points *starts);
void gwi_end_walk_out(gwi_walk_out *walk);

#endif
