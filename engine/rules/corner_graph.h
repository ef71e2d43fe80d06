// The graph of obstacle corners, for host and device alike: the simple subgoal graph of Uras,
// Koenig and Hernandez (2013). A shortest path bends only at corners, so it is enough to join those
// that are in direct reach of each other: all the shortest paths between them are open, and none
// touches a third corner.
#ifndef GWI_RULES_CORNER_GRAPH_H
#define GWI_RULES_CORNER_GRAPH_H

#include "position.h"

enum {
    GWI_STRIP = 32, // Cells to a word of bits.
    // Sector 2d is direction d exactly, and sector 2d + 1 is all that lies between d and d + 1.
    GWI_SECTORS = 16,
    GWI_MOST_CORNERS = 1 << 24,
    GWI_NO_RAY = 2 * GW_MAX_SIDE // Longer than any ray.
};

// A corner as a path enters it: the corner's number in the high 24 bits, and then the arc of
// sectors by which a shortest path can leave, as its first sector and how many more follow, in four
// bits each.
typedef uint32_t gwi_arc;

typedef struct GWI_ALIGNED(8) gwi_edge {
    gwi_arc arc;
    uint32_t length;
} gwi_edge;

// 32 cells of a row or a column. A stop is a wall or a corner.
typedef struct GWI_ALIGNED(8) gwi_strip {
    uint32_t stops;
    int16_t before, after; // The line's nearest stops outside the strip, or just off the map.
} gwi_strip;

// Sets of a corner's sectors, with a bit for each. Most corners of a slanted wall are dead ends to
// a path that comes from across the way, and these tell so without a look at the edges.
typedef struct GWI_ALIGNED(4) gwi_corner_sectors {
    uint16_t with_edges;
    uint16_t leading_on; // A path that arrives with its heading in one of these has an edge onward.
} gwi_corner_sectors;

typedef struct gwi_corner_graph {
    const gwi_cell *cells;
    int32_t pitch, rows;
    uint32_t count;
    gwi_strip *strips; // Those of the rows, then those of the columns: see gwi_strip_of().
    // For each strip of a row, tile by tile: its corners, and the number of the first. Corners that
    // are close on the map are thus close in memory.
    uint32_t *corner_bits, *first_corner;
    gwi_position *positions;
    uint32_t *first_edge; // For each sector of each corner, and one more.
    gwi_edge *edges;
    gwi_corner_sectors *sectors;
} gwi_corner_graph;

// ---- Geometry

// A leg is the shortest path over open ground, as a diagonal run and a straight run.
typedef struct gwi_leg {
    int diagonal, diagonal_steps;
    int straight, straight_steps;
} gwi_leg;

GWI_INLINE gwi_leg gwi_leg_between(gwi_position from, gwi_position to) {
    const int dx = gwi_position_x(to) - gwi_position_x(from);
    const int dy = gwi_position_y(to) - gwi_position_y(from);
    const int across = dx < 0 ? -dx : dx;
    const int down = dy < 0 ? -dy : dy;
    const int sideways = dx < 0 ? GWI_WEST : GWI_EAST;
    const int upright = dy < 0 ? GWI_NORTH : GWI_SOUTH;
    const gwi_leg leg = {gwi_direction(dx < 0 ? -1 : 1, dy < 0 ? -1 : 1),
                         across < down ? across : down, across < down ? upright : sideways,
                         across < down ? down - across : across - down};
    return leg;
}

GWI_INLINE uint32_t gwi_leg_length(gwi_leg leg) {
    return (uint32_t)(leg.diagonal_steps * GWI_DIAGONAL + leg.straight_steps * GWI_STRAIGHT);
}

GWI_INLINE int gwi_leg_sector(gwi_leg leg) {
    if (leg.diagonal_steps == 0)
        return 2 * leg.straight;
    if (leg.straight_steps == 0)
        return 2 * leg.diagonal;
    return 2 * leg.diagonal + (leg.straight == leg.diagonal - 1 ? -1 : 1);
}

// ---- Cells and corners

GWI_INLINE uint32_t gwi_cell_at(const gwi_corner_graph *graph, gwi_position position) {
    return graph->cells[gwi_position_y(position) * graph->pitch + gwi_position_x(position)];
}

// A corner is an open cell that touches a wall only at one of its own corners: both straight moves
// on that side are legal, and the diagonal move between them is not. A shortest path has no reason
// to turn anywhere else. The two shifts line each diagonal's bit up with the bits of the straight
// moves before and after it, and 0xAA keeps the diagonals.
//
//     . #
//     C .
GWI_INLINE bool gwi_is_corner(uint32_t cell) {
    const uint32_t moves = cell >> 8;
    return ((moves << 1) & (moves >> 1 | moves << 7) & ~moves & 0xAA) != 0;
}

GWI_INLINE uint32_t gwi_row_strips(const gwi_corner_graph *graph) {
    return (uint32_t)(graph->pitch / GWI_STRIP * graph->rows);
}

// The strip that holds a cell of a row, or of a column if `upright`. Neighbouring lines lie side by
// side, since a walk along a diagonal reads them in turn.
GWI_INLINE gwi_strip *gwi_strip_of(const gwi_corner_graph *graph, bool upright, uint32_t line,
                                   uint32_t along) {
    const uint32_t lines = (uint32_t)(upright ? graph->pitch : graph->rows);
    return graph->strips +
           ((upright ? gwi_row_strips(graph) : 0) + along / GWI_STRIP * lines + line);
}

// Where a position is in corner_bits and first_corner.
GWI_INLINE uint32_t gwi_corner_strip(const gwi_corner_graph *graph, gwi_position position) {
    const uint32_t x = (uint32_t)gwi_position_x(position);
    const uint32_t y = (uint32_t)gwi_position_y(position);
    return y / GWI_STRIP * (uint32_t)graph->pitch + x / GWI_STRIP * GWI_STRIP + y % GWI_STRIP;
}

// The number of the corner at a position.
GWI_INLINE uint32_t gwi_corner_at(const gwi_corner_graph *graph, gwi_position position) {
    const int x = gwi_position_x(position);
    const uint32_t strip = gwi_corner_strip(graph, position);
    const uint32_t earlier = graph->corner_bits[strip] & ((1U << (x % GWI_STRIP)) - 1);
    return graph->first_corner[strip] + (uint32_t)gwi_bit_count(earlier);
}

// Steps in a straight direction to the next stop. A branch on whether that is within the strip
// could not be predicted, so both answers are worked out.
GWI_INLINE int gwi_steps_to_stop(const gwi_corner_graph *graph, gwi_position position,
                                 int direction) {
    const bool upright = direction % 4 == 0;
    const int along = upright ? gwi_position_y(position) : gwi_position_x(position);
    const int line = upright ? gwi_position_x(position) : gwi_position_y(position);
    const gwi_strip strip = *gwi_strip_of(graph, upright, (uint32_t)line, (uint32_t)along);
    const int bit = along % GWI_STRIP;
    if (direction == GWI_EAST || direction == GWI_SOUTH) {
        const uint32_t ahead = strip.stops >> bit >> 1;
        const int within = gwi_lowest_bit(ahead | 1U << 31) + 1;
        return within + (ahead == 0) * (strip.after - along - within);
    }
    const uint32_t behind = strip.stops & ((1U << bit) - 1);
    const int within = bit - gwi_highest_bit(behind | 1);
    return within + (behind == 0) * (along - strip.before - within);
}

// The stop that many steps away if it is a corner, else GWI_NOWHERE.
GWI_INLINE gwi_position gwi_corner_ahead(const gwi_corner_graph *graph, gwi_position position,
                                         int direction, int steps) {
    const uint32_t last = gwi_cell_at(graph, gwi_position_step(position, direction, steps - 1));
    return gwi_can_move(last, direction) ? gwi_position_step(position, direction, steps)
                                         : GWI_NOWHERE;
}

// The corners in direct reach of a cell are found by walking its diagonals as far as the first
// corner, and casting a straight ray to either side from each cell on the way. What lies behind an
// earlier ray's stop is not in direct reach, so a ray counts only if it is the shortest yet on its
// side. Returns the corner that it finds, or GWI_NOWHERE.
GWI_INLINE gwi_position gwi_cast_ray(const gwi_corner_graph *graph, gwi_position position,
                                     int direction, int *shortest) {
    const int steps = gwi_steps_to_stop(graph, position, direction);
    if (steps >= *shortest)
        return GWI_NOWHERE;
    *shortest = steps;
    return gwi_corner_ahead(graph, position, direction, steps);
}

// The straight direction on one side of a diagonal: 0 is anticlockwise, and 1 clockwise.
GWI_INLINE int gwi_beside(int diagonal, int side) {
    return (diagonal + 2 * side - 1) % GWI_DIRECTIONS;
}

// ---- Arcs and edges

GWI_INLINE uint32_t gwi_arc_corner(gwi_arc arc) {
    return arc >> 8;
}

GWI_INLINE gwi_arc gwi_whole_arc(uint32_t corner) {
    return corner << 8 | (GWI_SECTORS - 1);
}

GWI_INLINE bool gwi_arc_allows(gwi_arc arc, int sector) {
    return ((uint32_t)sector - (arc >> 4)) % GWI_SECTORS <= arc % GWI_SECTORS;
}

// The arc's sectors, with a bit for each.
GWI_INLINE uint32_t gwi_arc_sectors(gwi_arc arc) {
    const uint32_t run = ((2U << arc % GWI_SECTORS) - 1) << (arc >> 4) % GWI_SECTORS;
    return (run | run >> GWI_SECTORS) & 0xFFFF;
}

GWI_INLINE bool gwi_arc_has_exits(const gwi_corner_graph *graph, gwi_arc arc) {
    return (graph->sectors[gwi_arc_corner(arc)].with_edges & gwi_arc_sectors(arc)) != 0;
}

// The arc of a path that enters a corner's cell with its heading in a sector, less the corner's
// number. A path that then turns by more than 45 degrees from any of its last leg's steps has a
// short cut, unless it is a right angle round a wall. Only paths that are strictly longer are ruled
// out, so every tie is kept.
GWI_INLINE gwi_arc gwi_arc_onward(uint32_t cell, int sector) {
    int left = GWI_DIRECTIONS + (sector + 1) / 2 - 1;
    int right = GWI_DIRECTIONS + sector / 2 + 1;
    left -= left & !gwi_can_move(cell, (left - 2) % GWI_DIRECTIONS);
    right += right & !gwi_can_move(cell, (right + 2) % GWI_DIRECTIONS);
    return (uint32_t)(2 * left % GWI_SECTORS << 4 | 2 * (right - left));
}

// The edge along a leg to a corner in direct reach.
GWI_INLINE gwi_edge gwi_edge_along(const gwi_corner_graph *graph, gwi_leg leg, gwi_position to) {
    const gwi_arc sectors = gwi_arc_onward(gwi_cell_at(graph, to), gwi_leg_sector(leg));
    const uint32_t corner = gwi_corner_at(graph, to);
    const uint32_t length = gwi_leg_length(leg);
    const gwi_edge edge = {length == 0 ? gwi_whole_arc(corner) : corner << 8 | sectors, length};
    return edge;
}

// The edges within an arc. They may run past the corner's last edge, and go on from its first.
typedef struct gwi_exits {
    uint32_t first, count;
    uint32_t end, degree;
} gwi_exits;

GWI_INLINE gwi_exits gwi_arc_exits(const gwi_corner_graph *graph, gwi_arc arc) {
    const uint32_t *firsts = graph->first_edge + (size_t)gwi_arc_corner(arc) * GWI_SECTORS;
    const uint32_t from = (arc >> 4) % GWI_SECTORS;
    const uint32_t to = from + arc % GWI_SECTORS + 1;
    const uint32_t degree = firsts[GWI_SECTORS] - firsts[0];
    const uint32_t last = firsts[to % GWI_SECTORS] + (to >= GWI_SECTORS ? degree : 0);
    const gwi_exits exits = {firsts[from], last - firsts[from], firsts[GWI_SECTORS], degree};
    return exits;
}

GWI_INLINE gwi_edge gwi_exit(const gwi_corner_graph *graph, gwi_exits exits, uint32_t index) {
    const uint32_t edge = exits.first + index;
    return graph->edges[edge < exits.end ? edge : edge - exits.degree];
}

#endif
