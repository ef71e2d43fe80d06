// Calls with a small job on a large map, which must cost no more than the job.
#ifndef BENCH_GAME_SMALL_CALLS_H
#define BENCH_GAME_SMALL_CALLS_H

#include "bench/game/world.h"

void time_small_calls(bench *run);

#endif
