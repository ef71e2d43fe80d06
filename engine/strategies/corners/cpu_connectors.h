// Connects the ends of a query to the corners in their direct reach, on the CPU.
#ifndef GWI_CORNERS_CPU_CONNECTORS_H
#define GWI_CORNERS_CPU_CONNECTORS_H

#include "index.h"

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

// ---- Connectors that are worked out beforehand

// Beside a table, connecting the ends is most of a query's time. So preparing a map that is not
// large also lists each cell's connectors. An edit discards the lists.
typedef struct gwi_connector_lists gwi_connector_lists;

// It does nothing if the map does not suit. `bytes` is the index's size, and grows by theirs.
gw_status gwi_list_connectors(const gwi_setup *setup, const gwi_corner_index *index, size_t *bytes);
const gwi_connector_lists *gwi_connector_lists_of(gwi_layer *layer); // Or null.

// Whether the lists hold all that a path between two cells could need. They lack the connectors
// that lead only to the other end, so the ends must see no corner in common.
bool gwi_lists_serve(const gwi_connector_lists *lists, gwi_position source, gwi_position target);

// Gives an end that has no connectors those of its list.
gw_status gwi_recall_connectors(gwi_allocator *allocator, const gwi_connector_lists *lists,
                                const gwi_corner_graph *graph, gwi_connectors *connectors,
                                gwi_position end);

#endif
