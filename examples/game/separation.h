// Keeps units that move freely apart, so that a swarm flows as a stream and not in single file.
#ifndef GAME_SEPARATION_H
#define GAME_SEPARATION_H

#include <gridwave/gridwave.h>

enum { MOST_SEPARATED = 4096 };

// Gives each unit a push away from those that are close to it. A push is shorter than a heading, so
// that no unit is driven back.
void find_pushes(const gw_vector *positions, int count, gw_vector *pushes);

#endif
