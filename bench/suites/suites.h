// The suites. Each returns an exit code, which a wrong answer does not change: that is in its row.
#ifndef BENCH_SUITES_H
#define BENCH_SUITES_H

#include "bench/track.h"

extern const usual_maps sized_maps;

int run_sizes(bench *run);
int run_peers(bench *run);
int run_dispatch(bench *run);
int run_compaction(bench *run);
int run_scenarios(bench *run);
int run_batches(bench *run);
int run_fields(bench *run);
int run_game(bench *run);
int run_scale(bench *run);

// Whether the dispatch or compaction suite has a method of that name.
bool is_kernel_method(const char *name);

// The strategies that are built for speed, and not for the comparison of waves.
static inline bool is_tuned(const gw_strategy_info *strategy) {
    return !strategy->uses_waves || same_text(strategy->name, AUTOMATIC);
}

#endif
