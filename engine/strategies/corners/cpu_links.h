// Links the ends of a query to the corners in their direct reach, on the CPU.
#ifndef GWI_CORNERS_CPU_LINKS_H
#define GWI_CORNERS_CPU_LINKS_H

#include "engine/core/memory.h"
#include "engine/rules/corner_query.h"

// The box round some corners. It holds none if `right` is less than `left`.
typedef struct gwi_corner_box {
    int left, top, right, bottom;
} gwi_corner_box;

typedef struct gwi_links {
    gwi_link *items;
    uint32_t count;
    uint32_t found;     // The corners that follow the links in `items`, and are yet to be linked.
    gwi_corner_box box; // Round all that were ever found, linked or not.
} gwi_links;

void gwi_clear_links(gwi_links *links);

// Finds the corners in direct reach of an end.
gw_status gwi_find_links(gwi_heap *heap, const gwi_corner_graph *graph, gwi_links *links,
                         gwi_position end);

// Links those corners from which a shortest path could go on: to another corner, or to the query's
// other ends, whose corners lie in `others`. See gwi_link_leads_on() for `other`.
void gwi_finish_links(const gwi_corner_graph *graph, gwi_links *links, gwi_position end,
                      uint32_t target, gwi_corner_box others, gwi_position other);

#endif
