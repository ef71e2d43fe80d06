// Builds a corner table on the host, from a contraction hierarchy. corner_table.h describes it.
#ifndef GWI_CORNERS_HIERARCHY_H
#define GWI_CORNERS_HIERARCHY_H

#include "engine/rules/corner_table.h"
#include "engine/search/strategy.h"

// Builds a table of that side, with hubs unless it is full. Its costs and its hub bounds are one
// block, and its hubs another: free both. A failure leaves neither. Fails with GW_UNSUPPORTED if
// the hubs would take more than `hub_bytes`, if ranking would read more than `most_reads` edges,
// or if a path may cost more than GWI_TABLE_CEILING.
//
// *draft starts as null, and holds the work while it is paused.
typedef struct gwi_hierarchy gwi_hierarchy;
gw_status gwi_build_hierarchy(const gwi_setup *setup, const gwi_corner_graph *graph, uint32_t side,
                              size_t hub_bytes, uint64_t most_reads, gwi_hierarchy **draft,
                              gwi_corner_table *table);
void gwi_abandon_hierarchy(gwi_hierarchy **draft);

#endif
