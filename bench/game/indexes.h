// What building and keeping indexes costs the calling thread.
#ifndef BENCH_GAME_INDEXES_H
#define BENCH_GAME_INDEXES_H

#include "bench/game/world.h"

// On a map whose open cells all weigh 1.
void time_indexes(bench *run, const char *name, const gw_grid *grid);
void time_preparing(bench *run);

#endif
