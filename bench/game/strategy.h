// A strategy game: kinds of unit with their own costs and sizes, buildings and group orders.
#ifndef BENCH_GAME_STRATEGY_H
#define BENCH_GAME_STRATEGY_H

#include "bench/game/world.h"

void play_strategy(bench *run, host runs_on, const char *name, const gw_grid *grid);

#endif
