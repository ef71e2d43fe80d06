// Stacks of small maps with four neighbours. These searches work on plain weights, since making a
// layer would take longer than they do. Their paths are optimal, but need not be the canonical
// ones.
#ifndef GWI_SEQUENTIAL_SMALL_MAPS_H
#define GWI_SEQUENTIAL_SMALL_MAPS_H

#include "engine/search/strategy.h"

// For the strategy's entry.
bool gwi_suits_small_maps(const gwi_stack_task *task, bool named);
gw_status gwi_solve_small_maps(const gwi_stack_task *task);

#endif
