// What jobs cost the calling thread and each other: cancelling, edits, memory and priorities.
#ifndef BENCH_GAME_JOBS_H
#define BENCH_GAME_JOBS_H

#include "bench/game/world.h"

void time_jobs_in_flight(bench *run);

#endif
