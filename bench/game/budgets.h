// How well searches in steps keep to a budget of 1 ms.
#ifndef BENCH_GAME_BUDGETS_H
#define BENCH_GAME_BUDGETS_H

#include "bench/game/world.h"

void time_budgets(bench *run);

#endif
