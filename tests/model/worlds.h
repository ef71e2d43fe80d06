// Series of random worlds. GRIDWAVE_WORLDS=N sets how many each test tries.
#ifndef GRIDWAVE_MODEL_WORLDS_H
#define GRIDWAVE_MODEL_WORLDS_H

#include "world.h"

// Runs `trial` several times on each of some worlds, with edits and preparations between.
void try_worlds(int strategy, uint64_t first_seed, void (*trial)(world *own));

// False if the strategy does not serve the query, which only the waves and the corners may refuse.
bool is_served(const world *own, const gw_query *query);

#endif
