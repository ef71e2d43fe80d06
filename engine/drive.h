// Runs a strategy's searches from beginning to end.
#ifndef GWI_DRIVE_H
#define GWI_DRIVE_H

#include "strategy.h"

// Any number of steps, for as long as one launch may take.
gwi_budget gwi_full_budget(const gwi_call *call);

gw_status gwi_solve(const gwi_task *task, bool waypoints, gwi_route *route);
gw_status gwi_flood(const gwi_task *task, gw_rect window, double *costs, uint8_t *directions);

// The strategy's own way with batches, or else one search for each row.
gw_status gwi_solve_batch(const gwi_batch_task *task);

// The same, but rows that share a goal are served from one field where that is cheaper.
gw_status gwi_solve_batch_sharing(const gwi_batch_task *task, const gwi_workload *workload);

// Sets a row's outcome and cost from its search's cost. Its waypoints start at index `first`.
void gwi_settle_row(const gwi_layer *layer, gwi_row *row, uint64_t cost, size_t first);

#endif
