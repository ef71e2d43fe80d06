// A document's links, blocked steps and thin walls, and the changes that have been made to them.
#ifndef VIEWER_EDGE_SET_H
#define VIEWER_EDGE_SET_H

#include "common/geometry.h"

// Doing or undoing a change swaps the edge's presence, and its cost, with those in the set.
typedef struct edge_change {
    gw_edge edge;
    bool present;
    bool unsent; // The library's map has not heard of the last swap.
} edge_change;

typedef struct edge_set {
    gw_edge *items; // In no order. There is room for one more for each change.
    size_t count;
    edge_change *changes; // None is ever dropped, since one that was undone may still be unsent.
    size_t change_count, capacity;
} edge_set;

// These two return false if memory runs out.
bool edge_set_read(edge_set *edges, gw_map *map);
bool edge_set_add_change(edge_set *edges, gw_edge edge, bool present);
void edge_set_free(edge_set *edges);

// The edge that has this kind and these ends, or null.
const gw_edge *edge_set_find(const edge_set *edges, gw_edge edge);

void edge_set_swap(edge_set *edges, size_t change);
gw_status edge_set_send(edge_set *edges, gw_map *map);

#endif
