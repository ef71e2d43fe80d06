#ifndef BENCH_SUITES_SHARING_H
#define BENCH_SUITES_SHARING_H

#include "bench/bench.h"

int run_sharing(bench *run);

#endif
