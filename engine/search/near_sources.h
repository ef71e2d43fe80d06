// At any angle, the rule's error is largest where the front curves most, which is round a source.
// So the cells there start with the costs of straight lines from it, as sources of their own.
#ifndef GWI_SEARCH_NEAR_SOURCES_H
#define GWI_SEARCH_NEAR_SOURCES_H

#include "strategy.h"

// In cells. The worst error on open ground is about 3% over this. Many sources get less.
enum { GWI_NEAR_SOURCE = 16 };

// Takes one cell, which is open, and its starting cost.
typedef gw_status gwi_source_taker(void *context, gw_point cell, uint64_t cost);

// How far the near cells reach from each of so many sources. It is 0 on the grid.
int32_t gwi_near_radius(const gwi_layer *layer, size_t count);

// No fewer than gwi_list_sources() gives for a task with that many sources of its own.
size_t gwi_most_sources(const gwi_layer *layer, size_t count);

// Gives the task's own sources, in order, and then the cells near them if the search `blends` its
// steps. A cell may come twice.
gw_status gwi_list_sources(const gwi_task *task, bool blends, gwi_source_taker *take,
                           void *context);

// Gives only the cells near some of its sources.
gw_status gwi_list_near_sources(const gwi_task *task, size_t first, size_t end,
                                gwi_source_taker *take, void *context);

#endif
