// One thread's look-up in a corner table: the costs from a query's source, with no search.
#ifndef GWI_CORNERS_CPU_LOOK_UP_H
#define GWI_CORNERS_CPU_LOOK_UP_H

#include "cpu_connectors.h"
#include "index.h"

// It starts as zeros, and may be used again for any index.
typedef struct gwi_look_up {
    gwi_corner_table table;
    // From the source to its own lower hubs and to the goals' top hubs, by the numbers of hubs.
    // They are GWI_FAR but for those in `touched`.
    uint32_t *costs, *touched;
    size_t touched_count, capacity;
    size_t cleared;   // The costs that have been given their first values.
    gwi_hub *entries; // The source's top hubs, with their costs from it. The goals' follow.
    uint32_t entry_count;
} gwi_look_up;

// Makes at most that many more costs ready. gwi_look_up_begin() does any that are left.
gw_status gwi_look_up_reserve(gwi_look_up *look_up, gwi_allocator *allocator,
                              const gwi_corner_index *index, size_t most);
gw_status gwi_look_up_begin(gwi_look_up *look_up, gwi_allocator *allocator,
                            const gwi_corner_index *index, gwi_connectors starts,
                            gwi_connectors goals);
void gwi_look_up_free(gwi_look_up *look_up);

// The cost of the corner of one of the goals' connectors. It may be too high, up to GWI_FAR, unless
// the connector ends a shortest path.
uint32_t gwi_look_up_cost(const gwi_look_up *look_up, uint32_t corner);

// Keeps only the entries that start a shortest path to a corner of that cost.
void gwi_look_up_narrow(gwi_look_up *look_up, uint32_t corner, uint32_t cost);

// Whether a corner is reached for that cost, and so lies on a shortest path to the corner that the
// entries were last narrowed to. It must be known to cost no less.
bool gwi_look_up_has_cost(const gwi_look_up *look_up, uint32_t corner, uint32_t cost);

static inline void gwi_prefetch_hubs(const gwi_corner_table *table, uint32_t corner) {
    if (!table->hub_bounds)
        return;
    const gwi_hub_range range = gwi_hubs_of(table, corner);
    gwi_prefetch(table->hubs + range.first);
    gwi_prefetch(table->hubs + (range.first + range.end) / 2);
    gwi_prefetch(table->hubs + range.end - 1);
}

#endif
