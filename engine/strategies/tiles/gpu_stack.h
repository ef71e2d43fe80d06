// `tiles` for stacks: a block of the GPU to each item.
#ifndef GWI_STRATEGIES_TILES_GPU_STACK_H
#define GWI_STRATEGIES_TILES_GPU_STACK_H

#include "engine/search/stack_task.h"

// There must be no links, and plain weights serve only units of size 1. If an item's weights are
// not allowed, it fails and gives the first such item in *refused, which is otherwise left alone.
gw_status gwi_solve_stack_on_gpu(const gwi_stack_task *task, size_t *refused);

#endif
