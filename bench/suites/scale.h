// The scale suite. A suite returns an exit code, which a wrong answer does not change: that is
// recorded in its row.
#ifndef BENCH_SUITES_SCALE_H
#define BENCH_SUITES_SCALE_H

#include "bench/bench.h"

int run_scale(bench *run);

#endif
