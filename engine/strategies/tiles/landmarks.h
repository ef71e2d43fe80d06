// A layer's landmarks, which any tile search can use. rims.h has the idea.
//
// They survive edits. One that lowers a cost may leave a potential too high, which would give wrong
// paths, so after an edit each table must be repaired before it is used again. Searches do that a
// little at a time, and meanwhile use the tables that are ready.
#ifndef GWI_TILES_LANDMARKS_H
#define GWI_TILES_LANDMARKS_H

#include "engine/rules/rims.h"
#include "tile_frontier.h"

// How many landmarks the layer has, or would have. It is 0 if too few fit the budget.
int gwi_landmarks_planned(const gwi_layer *layer);

size_t gwi_landmark_bytes(const gwi_layer *layer);

// How many it has, ready or not.
int gwi_landmarks_built(gwi_layer *layer);

// About how many times dearer than a straight line the way between cells that far apart is. It is
// high in a maze, and 1 without landmarks.
double gwi_landmark_detour(gwi_layer *layer, double distance);

// A strategy's `prepare`. It builds or repairs every table, and uploads them for a GPU strategy.
gw_status gwi_prepare_landmarks(const gwi_setup *setup, size_t *bytes);

// First spends about that many visits on any repairs. Then gives the tables where the setup's
// strategy runs, and returns how many are ready. They last while the layer is held. Landmarks only
// save time, so after a failure there are just fewer.
int gwi_ready_landmarks(const gwi_setup *setup, uint64_t visits, gwi_landmark_tables *tables);

// The host's copy of a table that gwi_ready_landmarks() has given.
const gwi_potentials *gwi_landmark_potentials(gwi_layer *layer, int number);

#endif
