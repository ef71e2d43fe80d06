// `sequential` for stacks of small maps, by the searches that need no layer.
#ifndef GWI_SEQUENTIAL_STACK_H
#define GWI_SEQUENTIAL_STACK_H

#include "engine/search/strategy.h"

// For the strategy's entry.
bool gwi_suits_small_maps(const gwi_stack_task *task, bool named);
gw_status gwi_solve_small_maps(const gwi_stack_task *task);

#endif
