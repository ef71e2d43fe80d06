// The hard suite. A suite returns an exit code, which a wrong answer does not change: that is
// recorded in its row.
#ifndef BENCH_SUITES_HARD_H
#define BENCH_SUITES_HARD_H

#include "bench/bench.h"

int run_hard(bench *run);

#endif
