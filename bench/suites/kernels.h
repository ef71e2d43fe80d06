// The dispatch and compaction suites. A suite returns an exit code, which a wrong answer does not
// change: that is recorded in its row.
#ifndef BENCH_SUITES_KERNELS_H
#define BENCH_SUITES_KERNELS_H

#include "bench/bench.h"

int run_dispatch(bench *run);
int run_compaction(bench *run);

// Whether either suite has a method of that name.
bool is_kernel_method(const char *name);

#endif
