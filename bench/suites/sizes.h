// The sizes and peers suites. A suite returns an exit code, which a wrong answer does not change:
// that is recorded in its row.
#ifndef BENCH_SUITES_SIZES_H
#define BENCH_SUITES_SIZES_H

#include "bench/bench.h"

// The maps of both suites. The dispatch and compaction suites use the same sizes.
extern const usual_maps sized_maps;

int run_sizes(bench *run);
int run_peers(bench *run);

#endif
