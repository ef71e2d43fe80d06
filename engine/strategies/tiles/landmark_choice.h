// Chooses the landmarks for one search.
#ifndef GWI_TILES_LANDMARK_CHOICE_H
#define GWI_TILES_LANDMARK_CHOICE_H

#include "tile_frontier.h"

// The length of the way between two points over open ground, and the shorter way round.
uint32_t gwi_cells_apart(const gwi_layer *layer, gw_point from, gw_point to);

// The visits that a search between two points would make without landmarks, roughly.
uint64_t gwi_unguided_visits(const gwi_layer *layer, gw_point from, gw_point to);

// The highest potential at the ends of the links that lead into a cell's tile, less the tile's
// `onward` costs, unless those are null. The layer must have links.
int32_t gwi_highest_link_end(const gwi_layer *layer, const gwi_potentials *table, int number,
                             gw_point cell, const uint32_t *onward);

// The best of the ready tables, where the task's strategy runs. There may be none.
gwi_chosen_landmarks gwi_choose_landmarks(const gwi_task *task);

#endif
