// `tiles` for stacks: a block of the GPU to each item.
#ifndef GWI_STRATEGIES_TILES_GPU_STACK_H
#define GWI_STRATEGIES_TILES_GPU_STACK_H

#include "engine/search/strategy.h"

// For the strategy's entry.
bool gwi_suits_stack_on_gpu(const gwi_stack_task *task, bool named);
gw_status gwi_solve_stack_on_gpu(const gwi_stack_task *task);

#endif
