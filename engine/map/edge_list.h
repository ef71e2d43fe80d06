// Sorted lists of links, blocked steps and thin walls. A list never changes once it is made.
#ifndef GWI_MAP_EDGE_LIST_H
#define GWI_MAP_EDGE_LIST_H

#include "engine/core/memory.h"
#include "engine/platform/atomics.h"

enum { GWI_EDGE_KINDS = GW_EDGE_THIN_WALL + 1 };

typedef struct gwi_edge_summary {
    size_t counts[GWI_EDGE_KINDS];
    float dearest_link;
    bool fractional_links; // Some link's cost is not a whole number of 408ths.
} gwi_edge_summary;

typedef struct gwi_edge_list {
    atomic_size_t references;
    gwi_edge_summary summary;
    size_t count;
    gw_edge items[]; // In the order of gwi_compare_edges().
} gwi_edge_list;

// By the y and x of `from`, then by kind, and then by `to`. It ignores costs.
int gwi_compare_edges(const gw_edge *a, const gw_edge *b);

// Checks the caller's edges against a map of that size, and gives a sorted copy with no repeats.
gw_status gwi_sort_edges(gwi_allocator *allocator, gw_point size, const gw_edge *edges,
                         size_t *count, bool adding, gw_edge **sorted);

// A list with some sorted edges added or removed. Either list may be null, which is empty. If
// nothing changes, the result is another reference to the old one.
gw_status gwi_edge_list_change(gwi_allocator *allocator, gwi_edge_list *old, const gw_edge *edges,
                               size_t count, bool adding, gwi_edge_list **changed);
gwi_edge_list *gwi_edge_list_retain(gwi_edge_list *list); // Takes null.
void gwi_edge_list_release(gwi_edge_list *list);          // Takes null.

// The index of the first edge whose `from` is not before that cell.
size_t gwi_first_edge_from(const gwi_edge_list *list, gw_point cell);

void gwi_add_edge_summary(gwi_edge_summary *total, const gwi_edge_summary *part);

// Whether a cost, in those units, is a whole number but for the rounding of a float.
bool gwi_is_whole(double cost, double unit);

#endif
