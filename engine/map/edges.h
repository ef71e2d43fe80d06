// The edges that start in one band of a map's rows. Links are kept in a list. Blocked steps and
// thin walls, which together are called barriers, are kept as bits, since every cell may have some.
#ifndef GWI_MAP_EDGES_H
#define GWI_MAP_EDGES_H

#include "engine/core/memory.h"
#include "engine/platform/atomics.h"

enum { GWI_BAND_ROWS = 16, GWI_EDGE_KINDS = GW_EDGE_THIN_WALL + 1 };

typedef struct gwi_edge_summary {
    size_t counts[GWI_EDGE_KINDS];
    float dearest_link;
    bool fractional_links; // Some link's cost is not a whole number of 408ths.
} gwi_edge_summary;

static inline size_t gwi_edge_count(const gwi_edge_summary *summary) {
    const size_t *counts = summary->counts;
    return counts[GW_EDGE_LINK] + counts[GW_EDGE_BLOCKED_STEP] + counts[GW_EDGE_THIN_WALL];
}

// They never change once they are made.
typedef struct gwi_edges {
    atomic_size_t references;
    gwi_edge_summary summary;
    // For each kind of barrier, null or a byte for each cell with a bit for each direction. A thin
    // wall is kept at the first of its cells. A bit that points off the map means the opposite
    // side.
    uint8_t *barriers[GWI_EDGE_KINDS];
    gw_edge links[]; // In the order of gwi_compare_edges().
} gwi_edges;

static inline size_t gwi_link_count(const gwi_edges *edges) {
    return edges ? edges->summary.counts[GW_EDGE_LINK] : 0;
}

// By the y and x of `from`, then by kind, and then by `to`. It ignores costs.
int gwi_compare_edges(const gw_edge *a, const gw_edge *b);

// Checks the caller's edges against a map of that size, and gives a sorted copy with no repeats.
gw_status gwi_sort_edges(gwi_allocator *allocator, gw_point size, const gw_edge *edges,
                         size_t *count, bool adding, gw_edge **sorted);

// A band's edges with some of those sorted ones added or removed. Null stands for no edges. If
// nothing changes, the result is another reference to the old ones.
gw_status gwi_edges_change(gwi_allocator *allocator, int32_t width, gwi_edges *old,
                           const gw_edge *given, size_t count, bool adding, gwi_edges **changed);
gwi_edges *gwi_edges_retain(gwi_edges *edges); // Takes null.
void gwi_edges_release(gwi_edges *edges);      // Takes null.

// Lists up to `capacity` edges of the band whose first row is `top`, in order, and returns how
// many.
size_t gwi_list_edges(const gwi_edges *edges, gw_point size, int32_t top, gw_edge *list,
                      size_t capacity);

void gwi_add_edge_summary(gwi_edge_summary *total, const gwi_edge_summary *part);

// Whether a cost, in those units, is a whole number but for the rounding of a float.
bool gwi_is_whole(double cost, double unit);

#endif
