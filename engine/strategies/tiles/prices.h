// The prices of `tiles` and `tiles-cpu`: see search/workload.h.
#ifndef GWI_TILES_PRICES_H
#define GWI_TILES_PRICES_H

#include "engine/search/workload.h"

gwi_price gwi_price_tiles(const gwi_strategy *strategy, const gwi_workload *workload);
gwi_price gwi_price_tiles_cpu(const gwi_strategy *strategy, const gwi_workload *workload);

#endif
