// The cells at which a query's goals are reached.
#ifndef GWI_QUERY_GOALS_H
#define GWI_QUERY_GOALS_H

#include "request.h"

// It starts as {.cells.allocator = allocator}.
typedef struct gwi_goal_cells {
    gwi_points cells;
    uint32_t *goals; // In a field, the goal that each cell stands for.
} gwi_goal_cells;

// Lists the open cells that count as goals, by their goals' starting costs, then in their goals'
// order, and then by y and x. A cell may be listed again for a later goal.
// `starts` is null for a field. For paths from them, cells at which none could first reach a large
// goal may be left out.
gw_status gwi_find_goal_cells(const gwi_request *request, const gwi_points *starts,
                              gwi_goal_cells *found);
void gwi_free_goal_cells(gwi_goal_cells *found);

// The first goal that a cell counts as, or else the first that is nearest to it.
size_t gwi_goal_at(const gwi_request *request, gw_point cell);

#endif
