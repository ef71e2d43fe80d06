// The scenarios suite. A suite returns an exit code, which a wrong answer does not change: that is
// recorded in its row.
#ifndef BENCH_SUITES_SCENARIOS_H
#define BENCH_SUITES_SCENARIOS_H

#include "bench/bench.h"

int run_scenarios(bench *run);

#endif
