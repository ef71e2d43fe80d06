// The crowds suite. A suite returns an exit code, which a wrong answer does not change: that is
// recorded in its row.
#ifndef BENCH_SUITES_CROWDS_H
#define BENCH_SUITES_CROWDS_H

#include "bench/bench.h"

int run_crowds(bench *run);

#endif
