// What work is expected to take, in microseconds.
#ifndef GWI_AUTO_PRICES_H
#define GWI_AUTO_PRICES_H

#include "engine/search/strategy.h"

// The octile distance in cells, as a workload wants it.
double gwi_work_distance(const gwi_setup *setup, gw_point from, gw_point to);
gwi_workload gwi_batch_workload(const gwi_batch_task *task);

// For the strategy table: see gwi_strategy.
gwi_price gwi_price_sequential(const gwi_strategy *strategy, const gwi_workload *workload);
gwi_price gwi_price_tiles(const gwi_strategy *strategy, const gwi_workload *workload);
gwi_price gwi_price_tiles_cpu(const gwi_strategy *strategy, const gwi_workload *workload);
gwi_price gwi_price_corners(const gwi_strategy *strategy, const gwi_workload *workload);
gw_status gwi_plan_corners(gwi_batch_task *task, const gwi_workload *workload);

#endif
