// Checks a world's answers against the reference. A fault marks the world's next row as wrong.
#ifndef BENCH_GAME_CHECKS_H
#define BENCH_GAME_CHECKS_H

#include "bench/game/world.h"

void expect(world *game, const gw_query *query, bool holds, const char *fault);

// The path must start at the query's start, take legal steps, and cost what they do.
void check_steps(world *game, const gw_query *query, const gw_path *path);

// The same, and it must be the cheapest to any goal; or else there must be none.
void check_path(world *game, const gw_query *query, const gw_path *path);

// The field to or from the query's one goal must have the right costs, and leave out just the
// cells that its limit or its stops do.
void check_field(world *game, const gw_query *query, const gw_field *field);

#endif
