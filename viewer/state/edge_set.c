#include "edge_set.h"

#include <stdlib.h>

bool edge_set_read(edge_set *edges, gw_map *map) {
    return gw_map_read_edges(map, NULL, 0, &edges->count) == GW_OK &&
           (edges->items = malloc((edges->count + 1) * sizeof *edges->items)) &&
           gw_map_read_edges(map, edges->items, edges->count, &edges->count) == GW_OK;
}

void edge_set_free(edge_set *edges) {
    free(edges->items);
    free(edges->changes);
    *edges = (edge_set){0};
}

// Undoing and redoing must not fail, so the room that they may need is taken here.
static bool make_room(edge_set *edges) {
    const size_t capacity = 2 * edges->capacity + 64;
    gw_edge *items = realloc(edges->items, (edges->count + capacity) * sizeof *items);
    if (!items)
        return false;
    edges->items = items;
    edge_change *changes = realloc(edges->changes, capacity * sizeof *changes);
    if (!changes)
        return false;
    edges->changes = changes;
    edges->capacity = capacity;
    return true;
}

bool edge_set_add_change(edge_set *edges, gw_edge edge, bool present) {
    if (edges->change_count == edges->capacity && !make_room(edges))
        return false;
    edges->changes[edges->change_count++] = (edge_change){edge, present, false};
    return true;
}

const gw_edge *edge_set_find(const edge_set *edges, gw_edge edge) {
    for (const gw_edge *item = edges->items; item < edges->items + edges->count; item++) {
        const bool forwards = same_cell(item->from, edge.from) && same_cell(item->to, edge.to);
        const bool backwards = same_cell(item->from, edge.to) && same_cell(item->to, edge.from);
        if (item->kind == edge.kind && (forwards || (backwards && edge.kind == GW_EDGE_THIN_WALL)))
            return item;
    }
    return NULL;
}

void edge_set_swap(edge_set *edges, size_t change) {
    edge_change *record = &edges->changes[change];
    const edge_change wanted = *record;
    const gw_edge *found = edge_set_find(edges, record->edge);
    *record = (edge_change){found ? *found : wanted.edge, found != NULL, true};
    if (found)
        edges->items[found - edges->items] = edges->items[--edges->count];
    if (wanted.present)
        edges->items[edges->count++] = wanted.edge;
}

gw_status edge_set_send(edge_set *edges, gw_map *map) {
    for (size_t i = 0; i < edges->change_count; i++) {
        edge_change *record = &edges->changes[i];
        if (!record->unsent)
            continue;
        const gw_edge *found = edge_set_find(edges, record->edge);
        const gw_status status =
            found ? gw_map_add_edges(map, found, 1) : gw_map_remove_edges(map, &record->edge, 1);
        if (status != GW_OK)
            return status;
        record->unsent = false;
    }
    return GW_OK;
}
