// Batches in which many pairs have the same goal.
#ifndef GWI_QUERY_SHARED_GOALS_H
#define GWI_QUERY_SHARED_GOALS_H

#include "engine/search/strategy.h"

// As gwi_solve_batch(), but pairs that share a goal are served from one field where that is
// cheaper.
gw_status gwi_solve_batch_sharing(const gwi_batch_task *task, const gwi_workload *workload);

#endif
