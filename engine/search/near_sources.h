// At any angle, the cells near a source are sources of their own, with the costs of near_lines.h.
#ifndef GWI_SEARCH_NEAR_SOURCES_H
#define GWI_SEARCH_NEAR_SOURCES_H

#include "engine/rules/near_lines.h"
#include "strategy.h"

// Up to this many sources each get the whole of GWI_NEAR_SOURCE, on any map.
enum { GWI_FEW_SOURCES = 16 };

// Takes one cell, which is open, and its starting cost.
typedef gw_status gwi_source_taker(void *context, gw_point cell, uint64_t cost);

// How far the near cells reach from each of so many sources. Many get less, and it is 0 on the
// grid.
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
