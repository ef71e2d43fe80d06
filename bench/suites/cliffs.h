// The cliffs suite: each kind of map and rule, beside the plain case that it should be as fast as.
#ifndef BENCH_SUITES_CLIFFS_H
#define BENCH_SUITES_CLIFFS_H

#include "bench/bench.h"

// Returns an exit code.
int run_cliffs(bench *run);

#endif
