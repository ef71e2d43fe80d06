// The nodes of region_tree.h.
#ifndef GWI_MAP_REGION_NODE_H
#define GWI_MAP_REGION_NODE_H

#include "layer.h"

enum { GWI_REGION_LEAF = 64 };
#define GWI_ENCLOSED UINT32_MAX

typedef struct gwi_region_node {
    atomic_size_t references;
    gw_rect rect;
    uint32_t count;       // Of its components.
    int32_t gain;         // That, less those that its children have passed to it.
    gwi_position *firsts; // Each component's first cell.
    bool *on_border;      // For each component.
    // For each cell of the north, east, south and west edges: its component and its moves. The root
    // has none.
    uint32_t *edges[GWI_EDGES];

    // In a leaf, the runs of cells that steps join along each row.
    const uint64_t *run_starts;
    const uint16_t *first_run, *run_components;
    // In any other, what each child's components have become, or GWI_ENCLOSED.
    uint32_t *joined[2];
} gwi_region_node;

// These return null if there is no memory. `second` lies right of `first` or below it, or is null.
gwi_region_node *gwi_label_leaf(const gwi_layer *layer, gw_rect rect, bool is_root);
gwi_region_node *gwi_join_nodes(gwi_allocator *allocator, const gwi_region_node *first,
                                const gwi_region_node *second, bool is_root);

// x and y count from the leaf's top left.
static inline uint32_t gwi_leaf_component(const gwi_region_node *leaf, int x, int y) {
    const int runs = gwi_bit_count64(leaf->run_starts[y] << (GWI_REGION_LEAF - 1 - x));
    return leaf->run_components[leaf->first_run[y] + runs - 1];
}

#endif
