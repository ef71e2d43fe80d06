// The weighted suite's rows for a new map: from its bytes in host memory to its first path.
#ifndef BENCH_SUITES_WEIGHTED_FIRST_PATH_H
#define BENCH_SUITES_WEIGHTED_FIRST_PATH_H

#include "bench/bench.h"

typedef struct first_path_side {
    gw_engine *engine;
    const gw_strategy_info *strategy; // Null leaves this side out.
    const char *place;                // For the row's measure.
} first_path_side;

// Records a row for each move rule and side. The first side is the baseline of the others.
void time_first_paths(bench *run, test_map *input, const first_path_side *sides, size_t count);

#endif
