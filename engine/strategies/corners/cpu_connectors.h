// Connects the ends of a query to the corners in their direct reach, on the CPU.
#ifndef GWI_CORNERS_CPU_CONNECTORS_H
#define GWI_CORNERS_CPU_CONNECTORS_H

#include "engine/core/memory.h"
#include "engine/rules/corner_query.h"

// The box round some corners. It holds none if `right` is less than `left`.
typedef struct gwi_corner_box {
    int left, top, right, bottom;
} gwi_corner_box;

typedef struct gwi_connectors {
    gwi_connector *items;
    uint32_t count;
    uint32_t found; // Corners that follow the connectors in `items`, and are yet to be connected.
    gwi_corner_box box; // Round all that were ever found, connected or not.
} gwi_connectors;

void gwi_clear_connectors(gwi_connectors *connectors);

// Finds the corners in direct reach of an end.
gw_status gwi_find_connectors(gwi_allocator *allocator, const gwi_corner_graph *graph,
                              gwi_connectors *connectors, gwi_position end);

// Makes connectors of those corners from which a shortest path could go on: to another corner, or
// to the query's other ends, whose corners lie in `others`. See gwi_connector_leads_on() for
// `other`.
void gwi_finish_connectors(const gwi_corner_graph *graph, gwi_connectors *connectors,
                           gwi_position end, uint32_t target, gwi_corner_box others,
                           gwi_position other);

#endif
