// A colony game: floors, stairs, doors, walls that come and go, and pawns that fetch items.
#ifndef BENCH_GAME_COLONY_H
#define BENCH_GAME_COLONY_H

#include "bench/game/world.h"

void play_colony(bench *run, host runs_on);

#endif
