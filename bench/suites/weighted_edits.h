// The weighted suite's rows for a prepared map that keeps changing.
#ifndef BENCH_SUITES_WEIGHTED_EDITS_H
#define BENCH_SUITES_WEIGHTED_EDITS_H

#include "bench/measurement.h"

// Both edit copies of the map, on its engine, and take their queries from `pool`.

// Single queries. The map's engine must have one thread.
void time_edits_on_one_core(engine_map *original, const gw_strategy_info *strategy,
                            const query_set *pool);

// Batches with waypoints.
void time_edits_on_gpu(engine_map *original, const gw_strategy_info *strategy,
                       const query_set *pool);

#endif
