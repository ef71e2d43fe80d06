// The prices of `corners` and `corners-cpu`, and of their indexes: see search/workload.h.
#ifndef GWI_CORNERS_PRICES_H
#define GWI_CORNERS_PRICES_H

#include "engine/search/workload.h"

gwi_price gwi_price_corners(const gwi_strategy *strategy, const gwi_workload *workload);

// Builds the indexes that a batch repays, and says whether it would then be over before other
// threads had started.
gw_status gwi_plan_corners(const gwi_batch_task *task, bool *one_thread);

#endif
