// Labels the cells that two-way steps join, so that an edit costs little more than its own cells.
//
// The leaves of a binary tree label squares of the map, each on its own. Every other node joins the
// components of its two children that meet along their seam, and passes on those that touch its own
// border. A cell's component is found by going up from its leaf until it touches no border. An edit
// redoes one leaf and the borders of the nodes above it, whatever it has joined or cut apart.
#ifndef GWI_MAP_REGION_TREE_H
#define GWI_MAP_REGION_TREE_H

#include "engine/core/memory.h"
#include "layer.h"

enum { GWI_REGION_LEAF = 64, GWI_MOST_REGION_LEVELS = 17 };

typedef struct gwi_region_level {
    int32_t across, down;
    int shift_x, shift_y; // A node's sides are 2 to these powers.
    size_t first;         // Its first node's index.
} gwi_region_level;

// A node never changes once it is built, so the copies of a tree share them.
typedef struct gwi_region_tree {
    int level_count;
    gwi_region_level levels[GWI_MOST_REGION_LEVELS];
    size_t node_count;
    struct gwi_region_node **nodes; // Null where one is yet to be built.
    size_t missing_leaves;
    size_t first_missing; // No node before this is missing. It is node_count once none is.
    int64_t components;   // Once none is missing.
    size_t arcs;          // How many the leaves list.
    uint32_t *numbers;    // For each node, that of its first component.
} gwi_region_tree;

// A new tree has no nodes yet, unless it is a copy of `model`.
gw_status gwi_region_tree_open(gwi_region_tree *tree, const gwi_layer *layer,
                               const gwi_region_tree *model);
void gwi_region_tree_close(gwi_region_tree *tree);

// Drops the nodes over these cells.
void gwi_region_tree_forget(gwi_region_tree *tree, gw_rect cells);

// Builds missing nodes, for about that many cells' work.
gw_status gwi_region_tree_build(gwi_region_tree *tree, const gwi_layer *layer, size_t cells);

// The rest need a whole tree.

// A component is named by its first cell. It also has a number, once the tree has been numbered.
typedef struct gwi_component {
    gwi_position first;
    uint32_t number;
} gwi_component;

// Numbers the components, with gaps, and returns a number that is higher than them all.
uint32_t gwi_number_components(gwi_region_tree *tree);

gwi_component gwi_component_of(const gwi_region_tree *tree, gw_point open_cell);

// Tells `add` of the arcs that a leaf's one-way steps make, and returns how many there are. An arc
// may be repeated, or lead back to the same component.
size_t gwi_list_leaf_arcs(const gwi_region_tree *tree, size_t leaf,
                          void (*add)(void *context, gwi_component from, gwi_component to),
                          void *context);

// Whether `wanted` says yes to any component that reaches the border of some node round these
// cells. They must be a square of 64 cells or more, aligned to its side, which is a power of two.
bool gwi_any_component_round(const gwi_region_tree *tree, gw_rect square,
                             bool (*wanted)(const void *context, gwi_component component),
                             const void *context);

#endif
