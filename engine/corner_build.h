// The steps that build a corner graph, for host and device alike. The items of a step can be done
// in any order, or all at once.
#ifndef GWI_CORNER_BUILD_H
#define GWI_CORNER_BUILD_H

#include "corner_graph.h"

typedef enum gwi_build_step {
    GWI_MARK_STOPS, // Leaves counts in first_corner, which the builder then sums.
    GWI_JOIN_STRIPS,
    GWI_PLACE_CORNERS,
    GWI_COUNT_EDGES, // Leaves counts in first_edge, likewise.
    GWI_WRITE_EDGES
} gwi_build_step;

GWI_INLINE uint32_t gwi_build_items(const gwi_corner_graph *graph, gwi_build_step step) {
    if (step == GWI_JOIN_STRIPS)
        return (uint32_t)(graph->rows + graph->pitch);
    return step < GWI_COUNT_EDGES ? gwi_row_strips(graph) : graph->count * GWI_SECTORS;
}

// The top left cell of the tile that holds a strip of corner_bits.
GWI_INLINE gwi_place gwi_strip_tile(const gwi_corner_graph *graph, uint32_t strip) {
    return gwi_place_at((int)strip % graph->pitch / GWI_STRIP * GWI_STRIP,
                        (int)strip / graph->pitch * GWI_STRIP);
}

// Marks one row of a tile, and the column of the same number.
GWI_INLINE void gwi_mark_stops(const gwi_corner_graph *graph, uint32_t strip) {
    const gwi_place tile = gwi_strip_tile(graph, strip);
    const int left = gwi_place_x(tile);
    const int top = gwi_place_y(tile);
    const int line = (int)(strip % GWI_STRIP);
    uint32_t corners = 0;
    uint32_t walls = 0;
    uint32_t column = 0;
    for (int i = 0; i < GWI_STRIP; i++) {
        const uint32_t across = gwi_cell_at(graph, gwi_place_at(left + i, top + line));
        const uint32_t down = gwi_cell_at(graph, gwi_place_at(left + line, top + i));
        corners |= (uint32_t)gwi_is_corner(across) << i;
        walls |= (uint32_t)(across == 0) << i;
        column |= ((uint32_t)gwi_is_corner(down) | (uint32_t)(down == 0)) << i;
    }
    gwi_line(graph, false, top + line)[left / GWI_STRIP].stops = corners | walls;
    gwi_line(graph, true, left + line)[top / GWI_STRIP].stops = column;
    graph->corner_bits[strip] = corners;
    graph->first_corner[strip] = (uint32_t)GWI_BIT_COUNT(corners);
}

// Lines are numbered through the rows and then the columns.
GWI_INLINE void gwi_join_strips(const gwi_corner_graph *graph, int line) {
    const bool upright = line >= graph->rows;
    const int count = (upright ? graph->rows : graph->pitch) / GWI_STRIP;
    gwi_strip *strips = gwi_line(graph, upright, upright ? line - graph->rows : line);
    int stop = -1;
    for (int i = 0; i < count; i++) {
        strips[i].before = (int16_t)stop;
        if (strips[i].stops)
            stop = i * GWI_STRIP + GWI_HIGHEST_BIT(strips[i].stops);
    }
    stop = count * GWI_STRIP;
    for (int i = count - 1; i >= 0; i--) {
        strips[i].after = (int16_t)stop;
        if (strips[i].stops)
            stop = i * GWI_STRIP + GWI_LOWEST_BIT(strips[i].stops);
    }
}

GWI_INLINE void gwi_place_corners(const gwi_corner_graph *graph, uint32_t strip) {
    const gwi_place first = gwi_strip_tile(graph, strip) + gwi_place_at(0, strip % GWI_STRIP);
    uint32_t corner = graph->first_corner[strip];
    for (uint32_t bits = graph->corner_bits[strip]; bits; bits &= bits - 1)
        graph->places[corner++] = first + (uint32_t)GWI_LOWEST_BIT(bits);
}

// Counts the edges in one sector of one corner, and writes them unless `edges` is null. A cell lies
// on at most eight fans, so a graph has fewer than 2^32 edges.
GWI_INLINE uint32_t gwi_find_edges(const gwi_corner_graph *graph, uint32_t item, gwi_edge *edges) {
    const gwi_place from = graph->places[item / GWI_SECTORS];
    uint32_t count = 0;
    for (gwi_fan fan = gwi_open_fan(graph, from, item % GWI_SECTORS); fan.open;) {
        const gwi_place to = gwi_sweep_fan(graph, &fan);
        if (to != GWI_NOWHERE && edges)
            edges[count] = gwi_edge_to(graph, from, to);
        count += to != GWI_NOWHERE;
    }
    return count;
}

GWI_INLINE void gwi_build_item(const gwi_corner_graph *graph, gwi_build_step step, uint32_t item) {
    switch (step) {
    case GWI_MARK_STOPS:
        gwi_mark_stops(graph, item);
        break;
    case GWI_JOIN_STRIPS:
        gwi_join_strips(graph, (int)item);
        break;
    case GWI_PLACE_CORNERS:
        gwi_place_corners(graph, item);
        break;
    case GWI_COUNT_EDGES:
        graph->first_edge[item] = gwi_find_edges(graph, item, NULL);
        break;
    case GWI_WRITE_EDGES:
        if (graph->first_edge[item] != graph->first_edge[item + 1])
            gwi_find_edges(graph, item, graph->edges + graph->first_edge[item]);
        break;
    }
}

#endif
