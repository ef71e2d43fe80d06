// A table of the costs between corners, for host and device alike.
//
// A small graph has a full table, with a row and a column for every corner. A larger one is ranked
// into a contraction hierarchy (Geisberger and others, 2008), and only the corners at its top are
// in the table. Every corner then lists its hubs: the corners of the top by which its shortest
// paths enter the table, and the lower ones that outrank all the others on a shortest path to them.
// A shortest path between two corners either passes a top hub of each, or a lower hub of both.
#ifndef GWI_RULES_CORNER_TABLE_H
#define GWI_RULES_CORNER_TABLE_H

#include "corner_graph.h"

// Hubs have numbers of their own. Those at the top come first, and are the table's rows.
typedef struct GWI_ALIGNED(8) gwi_hub {
    uint32_t number, cost;
} gwi_hub;

// A corner's top hubs run from `first` to `lower`, and its lower ones from there to `end`.
typedef struct gwi_hub_range {
    uint32_t first, lower, end;
} gwi_hub_range;

typedef struct gwi_corner_table {
    uint32_t side;   // The count of rows and of columns.
    uint32_t *costs; // Null if there is no table.
    // Two for each corner, and one more: see gwi_hubs_of(). Null in a full table, where a corner is
    // its own only hub.
    uint32_t *hub_bounds;
    gwi_hub *hubs;
} gwi_corner_table;

GWI_INLINE gwi_hub_range gwi_hubs_of(const gwi_corner_table *table, uint32_t corner) {
    const uint32_t *bounds = table->hub_bounds + 2 * (size_t)corner;
    const gwi_hub_range range = {bounds[0], bounds[1], bounds[2]};
    return range;
}

GWI_INLINE const uint32_t *gwi_table_row(const gwi_corner_table *table, uint32_t row) {
    return table->costs + (size_t)row * table->side;
}

// With no more top hubs than this at an end, it is quickest to look up every pair.
enum { GWI_FEW_HUBS = 6 };

// Whether a path of at most `bound` could pass a hub of one end. Any hub of the other end serves as
// a landmark, and best if it lies beyond that end. `between` is the cost between the two hubs.
GWI_INLINE bool gwi_hub_may_serve(gwi_hub hub, uint32_t between, gwi_hub beyond, uint32_t bound) {
    return (uint64_t)hub.cost + between <= (uint64_t)bound + beyond.cost;
}

#endif
