// A* with a binary heap, for fine layers, links and starting costs.
#ifndef GWI_SEQUENTIAL_BY_HEAP_H
#define GWI_SEQUENTIAL_BY_HEAP_H

#include "state.h"

// Lowers a cell's cost and queues it, unless that would not matter.
gw_status gwi_heap_offer(gwi_sequential_search *state, gw_point cell, uint64_t cost);

// Expands up to `steps` cells, and says how many.
gw_status gwi_heap_expand(gwi_sequential_search *state, uint64_t steps, uint64_t *taken,
                          bool *done);
void gwi_heap_mark_frontier(const gwi_sequential_search *state, uint8_t *marks);

#endif
