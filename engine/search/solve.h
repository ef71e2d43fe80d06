// Runs a strategy's searches from beginning to end.
#ifndef GWI_SEARCH_SOLVE_H
#define GWI_SEARCH_SOLVE_H

#include "batch_fill.h"

// Any number of steps, for as long as one launch may take.
gwi_budget gwi_full_budget(const gwi_setup *setup);

gw_status gwi_solve(const gwi_task *task, bool waypoints, gwi_route *route);
gw_status gwi_flood(const gwi_task *task, const gwi_field_window *window);

// Rectangles that cover all the cells that a flood has reached. They may overlap.
gwi_rects gwi_flood_extent(const gwi_task *task, void *search);

// Uses the strategy's own method for batches, or else one search for each pair.
gw_status gwi_solve_batch(const gwi_batch_task *task);

// Sets a pair's outcome and cost from its search's cost. Its waypoints start at index `first`.
void gwi_settle_answer(const gwi_layer *layer, gwi_answer *answer, uint64_t cost, size_t first);

#endif
