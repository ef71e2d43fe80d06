// The game suite. A suite returns an exit code, which a wrong answer does not change: that is
// recorded in its row.
#ifndef BENCH_SUITES_GAME_H
#define BENCH_SUITES_GAME_H

#include "bench/bench.h"

int run_game(bench *run);

#endif
