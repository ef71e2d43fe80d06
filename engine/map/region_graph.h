// The graph that a layer's links make of the components of its region tree. Its strongly connected
// sets (Kosaraju, 1978) are the regions that links join.
#ifndef GWI_MAP_REGION_GRAPH_H
#define GWI_MAP_REGION_GRAPH_H

#include "engine/core/key_table.h"
#include "region_tree.h"

// It is empty as zeros. Only components that a link leads into or out of are vertices.
typedef struct gwi_region_graph {
    gwi_key_table vertex_of;
    uint32_t count;
    gwi_position *components, *regions; // For each vertex. A region is named by its first cell.
    uint32_t *first_arc, *arcs;
    uint32_t merged; // There are this many fewer regions than components.
    bool one_way;    // Some region leads to another.
} gwi_region_graph;

// Empty the graph even after a failure.
gw_status gwi_region_graph_build(gwi_region_graph *graph, const gwi_region_tree *tree,
                                 const gwi_layer *layer);
void gwi_region_graph_empty(gwi_region_graph *graph);

// Adds to `reached` a component and all that it leads to.
gw_status gwi_components_from(const gwi_region_graph *graph, gwi_position component,
                              gwi_key_table *reached);

#endif
