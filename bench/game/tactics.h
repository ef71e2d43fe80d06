// A tactics game: wrapping hexes, occupied cells, movement ranges and getting within range.
#ifndef BENCH_GAME_TACTICS_H
#define BENCH_GAME_TACTICS_H

#include "bench/game/world.h"

void play_tactics(bench *run, host runs_on);

#endif
