// Fills a full table on the host by a flood from every corner, for a map that has no useful
// hierarchy.
#ifndef GWI_CORNERS_FLOODED_TABLE_H
#define GWI_CORNERS_FLOODED_TABLE_H

#include "index.h"

// The work, counted in edges read. Expanding a corner takes as long as about eight.
static inline double gwi_flooded_table_reads(const gwi_corner_index *index) {
    return index->graph.count * (index->edge_count + 8.0 * index->graph.count);
}

// Fails with GW_UNSUPPORTED if a cost is over GWI_TABLE_CEILING.
gw_status gwi_flood_table(const gwi_setup *setup, const gwi_corner_index *index);

#endif
