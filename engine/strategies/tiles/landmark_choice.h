// Chooses the landmarks for one search.
#ifndef GWI_TILES_LANDMARK_CHOICE_H
#define GWI_TILES_LANDMARK_CHOICE_H

#include "engine/rules/rims.h"
#include "engine/search/strategy.h"

// The visits that a search between two points would make without landmarks, roughly.
uint64_t gwi_unguided_visits(const gwi_layer *layer, gw_point from, gw_point to);

// The best of the ready tables, where the task's strategy runs. There may be none.
gwi_chosen_landmarks gwi_choose_landmarks(const gwi_task *task);

#endif
