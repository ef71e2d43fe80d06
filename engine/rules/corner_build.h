// The steps that build a corner graph, for host and device alike. The items of a step can be done
// in any order, or all at once.
#ifndef GWI_RULES_CORNER_BUILD_H
#define GWI_RULES_CORNER_BUILD_H

#include "corner_graph.h"

typedef enum gwi_build_step {
    GWI_MARK_STOPS, // Leaves counts in first_corner, which the builder then sums.
    GWI_JOIN_STRIPS,
    GWI_LOCATE_CORNERS,
    GWI_COUNT_EDGES, // Leaves counts in first_edge, likewise.
    GWI_WRITE_EDGES
} gwi_build_step;

GWI_INLINE uint32_t gwi_build_items(const gwi_corner_graph *graph, gwi_build_step step) {
    if (step == GWI_JOIN_STRIPS)
        return (uint32_t)(graph->rows + graph->pitch);
    return step < GWI_COUNT_EDGES ? gwi_row_strips(graph) : graph->count * GWI_SECTORS;
}

// The top left cell of the tile that holds a strip of corner_bits.
GWI_INLINE gwi_position gwi_strip_tile(const gwi_corner_graph *graph, uint32_t strip) {
    return gwi_position_at((int)strip % graph->pitch / GWI_STRIP * GWI_STRIP,
                           (int)strip / graph->pitch * GWI_STRIP);
}

// Marks one row of a tile, and the column of the same number.
GWI_INLINE void gwi_mark_stops(const gwi_corner_graph *graph, uint32_t strip) {
    const gwi_position tile = gwi_strip_tile(graph, strip);
    const int left = gwi_position_x(tile);
    const int top = gwi_position_y(tile);
    const int line = (int)(strip % GWI_STRIP);
    uint32_t corners = 0;
    uint32_t walls = 0;
    uint32_t column = 0;
    for (int i = 0; i < GWI_STRIP; i++) {
        const uint32_t across = gwi_cell_at(graph, gwi_position_at(left + i, top + line));
        const uint32_t down = gwi_cell_at(graph, gwi_position_at(left + line, top + i));
        corners |= (uint32_t)gwi_is_corner(across) << i;
        walls |= (uint32_t)(across == 0) << i;
        column |= ((uint32_t)gwi_is_corner(down) | (uint32_t)(down == 0)) << i;
    }
    gwi_strip_of(graph, false, (uint32_t)(top + line), (uint32_t)left)->stops = corners | walls;
    gwi_strip_of(graph, true, (uint32_t)(left + line), (uint32_t)top)->stops = column;
    graph->corner_bits[strip] = corners;
    graph->first_corner[strip] = (uint32_t)gwi_bit_count(corners);
}

// Lines are numbered through the rows and then the columns.
GWI_INLINE void gwi_join_strips(const gwi_corner_graph *graph, int item) {
    const bool upright = item >= graph->rows;
    const uint32_t line = (uint32_t)(upright ? item - graph->rows : item);
    const int length = upright ? graph->rows : graph->pitch;
    int stop = -1;
    for (int along = 0; along < length; along += GWI_STRIP) {
        gwi_strip *strip = gwi_strip_of(graph, upright, line, (uint32_t)along);
        strip->before = (int16_t)stop;
        if (strip->stops)
            stop = along + gwi_highest_bit(strip->stops);
    }
    stop = length;
    for (int along = length - GWI_STRIP; along >= 0; along -= GWI_STRIP) {
        gwi_strip *strip = gwi_strip_of(graph, upright, line, (uint32_t)along);
        strip->after = (int16_t)stop;
        if (strip->stops)
            stop = along + gwi_lowest_bit(strip->stops);
    }
}

GWI_INLINE void gwi_locate_corners(const gwi_corner_graph *graph, uint32_t strip) {
    const gwi_position first = gwi_strip_tile(graph, strip) + gwi_position_at(0, strip % GWI_STRIP);
    uint32_t corner = graph->first_corner[strip];
    for (uint32_t bits = graph->corner_bits[strip]; bits; bits &= bits - 1)
        graph->positions[corner++] = first + (uint32_t)gwi_lowest_bit(bits);
}

// Counts the edge to a position unless that is GWI_NOWHERE, and writes it unless `edges` is null.
GWI_INLINE uint32_t gwi_add_edge(const gwi_corner_graph *graph, gwi_position from, gwi_position to,
                                 gwi_edge *edges, uint32_t count) {
    if (to != GWI_NOWHERE && edges)
        edges[count] = gwi_edge_along(graph, gwi_leg_between(from, to), to);
    return count + (to != GWI_NOWHERE);
}

// Counts the edges from an open cell to the corners in one sector, and writes them unless `edges`
// is null. A cell lies on the walks of at most eight sectors, so a graph has fewer than 2^32 edges.
GWI_INLINE uint32_t gwi_find_edges(const gwi_corner_graph *graph, gwi_position from, int sector,
                                   gwi_edge *edges) {
    const int diagonal = sector / 4 * 2 + 1;
    const int straight = gwi_beside(diagonal, sector % 4 == 3);
    const bool between = sector % 2;
    int shortest = GWI_NO_RAY;
    const gwi_position ahead = gwi_cast_ray(graph, from, straight, &shortest);
    if (sector % 4 == 0)
        return gwi_add_edge(graph, from, ahead, edges, 0);

    uint32_t count = 0;
    gwi_position at = from;
    while (gwi_can_move(gwi_cell_at(graph, at), diagonal) && (!between || shortest > 1)) {
        at = gwi_position_step(at, diagonal, 1);
        if (gwi_is_corner(gwi_cell_at(graph, at)))
            return between ? count : gwi_add_edge(graph, from, at, edges, 0);
        if (between)
            count = gwi_add_edge(graph, from, gwi_cast_ray(graph, at, straight, &shortest), edges,
                                 count);
    }
    return count;
}

// The corner's edges must have been counted and summed.
GWI_INLINE void gwi_note_sectors(const gwi_corner_graph *graph, uint32_t corner) {
    const uint32_t *firsts = graph->first_edge + (size_t)corner * GWI_SECTORS;
    const uint32_t cell = gwi_cell_at(graph, graph->positions[corner]);
    uint32_t with_edges = 0;
    uint32_t leading_on = 0;
    for (int sector = 0; sector < GWI_SECTORS; sector++)
        with_edges |= (uint32_t)(firsts[sector] != firsts[sector + 1]) << sector;
    for (int sector = 0; sector < GWI_SECTORS; sector++)
        leading_on |= (uint32_t)((with_edges & gwi_arc_sectors(gwi_arc_onward(cell, sector))) != 0)
                      << sector;
    const gwi_corner_sectors sectors = {(uint16_t)with_edges, (uint16_t)leading_on};
    graph->sectors[corner] = sectors;
}

GWI_INLINE void gwi_build_item(const gwi_corner_graph *graph, gwi_build_step step, uint32_t item) {
    switch (step) {
    case GWI_MARK_STOPS:
        gwi_mark_stops(graph, item);
        break;
    case GWI_JOIN_STRIPS:
        gwi_join_strips(graph, (int)item);
        break;
    case GWI_LOCATE_CORNERS:
        gwi_locate_corners(graph, item);
        break;
    case GWI_COUNT_EDGES:
        graph->first_edge[item] = gwi_find_edges(graph, graph->positions[item / GWI_SECTORS],
                                                 (int)(item % GWI_SECTORS), NULL);
        break;
    case GWI_WRITE_EDGES:
        if (item % GWI_SECTORS == 0)
            gwi_note_sectors(graph, item / GWI_SECTORS);
        if (graph->first_edge[item] != graph->first_edge[item + 1])
            gwi_find_edges(graph, graph->positions[item / GWI_SECTORS], (int)(item % GWI_SECTORS),
                           graph->edges + graph->first_edge[item]);
        break;
    }
}

#endif
