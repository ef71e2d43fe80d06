// The graph of obstacle corners, for host and device alike: the simple subgoal graph of Uras,
// Koenig and Hernandez (2013). A shortest path bends only at corners, so it is enough to join those
// that are in direct reach of each other: all the shortest ways between them are open, and none
// touches a third corner.
#ifndef GWI_CORNER_GRAPH_H
#define GWI_CORNER_GRAPH_H

#include "rules.h"

#ifdef __CUDA_ARCH__
#define GWI_BIT_COUNT(bits) __popc(bits)
#define GWI_LOWEST_BIT(bits) (__ffs((int)(bits)) - 1)
#define GWI_HIGHEST_BIT(bits) (31 - __clz((int)(bits)))
#else
#define GWI_BIT_COUNT(bits) __builtin_popcount(bits)
#define GWI_LOWEST_BIT(bits) __builtin_ctz(bits)
#define GWI_HIGHEST_BIT(bits) (31 - __builtin_clz(bits))
#endif

enum {
    GWI_STRIP = 32, // Cells to a word of bits.
    // Sector 2d is direction d exactly, and sector 2d + 1 is all that lies between d and d + 1.
    GWI_SECTORS = 16,
    GWI_MOST_CORNERS = 1 << 24
};

// A cell's position in one word.
typedef uint32_t gwi_place;
#define GWI_NOWHERE UINT32_MAX

// A corner's number, above the arc of sectors by which a shortest path can leave it: the first
// sector in four bits, and how many more follow in four.
typedef uint32_t gwi_way;

typedef struct __attribute__((aligned(8))) gwi_edge {
    gwi_way way;
    uint32_t length;
} gwi_edge;

// 32 cells of a row or a column. A stop is a wall or a corner.
typedef struct __attribute__((aligned(8))) gwi_strip {
    uint32_t stops;
    int16_t before, after; // The line's nearest stops outside the strip, or just off the map.
} gwi_strip;

typedef struct gwi_corner_graph {
    const gwi_cell *cells;
    int32_t pitch, rows;
    uint32_t count;
    gwi_strip *strips; // Those of every row, then those of every column.
    // For each strip of a row, tile by tile: its corners, and the number of the first. Corners that
    // are close on the map are thus close in memory.
    uint32_t *corner_bits, *first_corner;
    gwi_place *places;
    uint32_t *first_edge; // For each sector of each corner, and one more.
    gwi_edge *edges;
} gwi_corner_graph;

// ---- Geometry

GWI_INLINE gwi_place gwi_place_at(int x, int y) {
    return (uint32_t)y << 16 | (uint32_t)x;
}

GWI_INLINE int gwi_place_x(gwi_place place) {
    return (int)(place & 0xFFFF);
}

GWI_INLINE int gwi_place_y(gwi_place place) {
    return (int)(place >> 16);
}

GWI_INLINE gwi_place gwi_place_step(gwi_place place, int direction, int steps) {
    return place + (uint32_t)(steps * (gwi_dy(direction) * 0x10000 + gwi_dx(direction)));
}

// The shortest way over open ground, as a diagonal run and a straight run.
typedef struct gwi_leg {
    int diagonal, diagonal_steps;
    int straight, straight_steps;
} gwi_leg;

GWI_INLINE gwi_leg gwi_leg_between(gwi_place from, gwi_place to) {
    const int dx = gwi_place_x(to) - gwi_place_x(from);
    const int dy = gwi_place_y(to) - gwi_place_y(from);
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

GWI_INLINE uint32_t gwi_cell_at(const gwi_corner_graph *graph, gwi_place place) {
    return graph->cells[gwi_place_y(place) * graph->pitch + gwi_place_x(place)];
}

GWI_INLINE bool gwi_is_corner(uint32_t cell) {
    const uint32_t moves = cell >> 8;
    return ((moves << 1) & (moves >> 1 | moves << 7) & ~moves & 0xAA) != 0;
}

GWI_INLINE uint32_t gwi_row_strips(const gwi_corner_graph *graph) {
    return (uint32_t)(graph->pitch / GWI_STRIP * graph->rows);
}

// The strips of a row, or of a column if `upright`.
GWI_INLINE gwi_strip *gwi_line(const gwi_corner_graph *graph, bool upright, int line) {
    const int first = upright ? (int)gwi_row_strips(graph) + line * (graph->rows / GWI_STRIP)
                              : line * (graph->pitch / GWI_STRIP);
    return graph->strips + first;
}

// The number of the corner at a place.
GWI_INLINE uint32_t gwi_corner_at(const gwi_corner_graph *graph, gwi_place place) {
    const int x = gwi_place_x(place);
    const int y = gwi_place_y(place);
    const int strip = y / GWI_STRIP * graph->pitch + x / GWI_STRIP * GWI_STRIP + y % GWI_STRIP;
    const uint32_t earlier = graph->corner_bits[strip] & ((1U << (x % GWI_STRIP)) - 1);
    return graph->first_corner[strip] + (uint32_t)GWI_BIT_COUNT(earlier);
}

// Steps in a straight direction to the next stop.
GWI_INLINE int gwi_steps_to_stop(const gwi_corner_graph *graph, gwi_place place, int direction) {
    const bool upright = direction % 4 == 0;
    const int along = upright ? gwi_place_y(place) : gwi_place_x(place);
    const int line = upright ? gwi_place_x(place) : gwi_place_y(place);
    const gwi_strip strip = gwi_line(graph, upright, line)[along / GWI_STRIP];
    const int bit = along % GWI_STRIP;
    if (direction == GWI_EAST || direction == GWI_SOUTH) {
        const uint32_t ahead = strip.stops >> bit >> 1;
        return ahead ? GWI_LOWEST_BIT(ahead) + 1 : strip.after - along;
    }
    const uint32_t behind = strip.stops & ((1U << bit) - 1);
    return behind ? bit - GWI_HIGHEST_BIT(behind) : along - strip.before;
}

// The stop that many steps away if it is a corner, else GWI_NOWHERE.
GWI_INLINE gwi_place gwi_corner_ahead(const gwi_corner_graph *graph, gwi_place place, int direction,
                                      int steps) {
    const uint32_t last = gwi_cell_at(graph, gwi_place_step(place, direction, steps - 1));
    return gwi_can_move(last, direction) ? gwi_place_step(place, direction, steps) : GWI_NOWHERE;
}

// ---- Fans: the corners in direct reach of a cell, within one sector

// A fan walks the sector's diagonal and looks along its straight direction from each cell.
typedef struct gwi_fan {
    gwi_place at;
    int sector;
    int width; // How far it may look: what lies behind an earlier stop is not in direct reach.
    bool open;
} gwi_fan;

GWI_INLINE int gwi_sector_straight(int sector) {
    return (sector + 1) / 4 * 2 % GWI_DIRECTIONS;
}

GWI_INLINE gwi_fan gwi_open_fan(const gwi_corner_graph *graph, gwi_place place, int sector) {
    gwi_fan fan = {place, sector, 0, true};
    if (sector % 2) {
        fan.width = gwi_steps_to_stop(graph, place, gwi_sector_straight(sector)) - 1;
        fan.open = fan.width > 0;
    }
    return fan;
}

// Takes one step of an open fan. Returns the corner that it finds, or GWI_NOWHERE.
GWI_INLINE gwi_place gwi_sweep_fan(const gwi_corner_graph *graph, gwi_fan *fan) {
    const int straight = gwi_sector_straight(fan->sector);
    const int diagonal = fan->sector / 4 * 2 + 1;
    fan->open = false;
    if (fan->sector % 4 == 0)
        return gwi_corner_ahead(graph, fan->at, straight,
                                gwi_steps_to_stop(graph, fan->at, straight));
    if (!gwi_can_move(gwi_cell_at(graph, fan->at), diagonal))
        return GWI_NOWHERE;
    fan->at = gwi_place_step(fan->at, diagonal, 1);
    fan->open = !gwi_is_corner(gwi_cell_at(graph, fan->at));
    if (fan->sector % 2 == 0)
        return fan->open ? GWI_NOWHERE : fan->at;
    const int steps = gwi_steps_to_stop(graph, fan->at, straight);
    if (!fan->open || steps > fan->width)
        return GWI_NOWHERE;
    fan->width = steps - 1;
    fan->open = fan->width > 0;
    return gwi_corner_ahead(graph, fan->at, straight, steps);
}

// ---- Ways and edges

GWI_INLINE uint32_t gwi_way_corner(gwi_way way) {
    return way >> 8;
}

GWI_INLINE gwi_way gwi_any_way(uint32_t corner) {
    return corner << 8 | (GWI_SECTORS - 1);
}

GWI_INLINE bool gwi_way_allows(gwi_way way, int sector) {
    return ((uint32_t)sector - (way >> 4)) % GWI_SECTORS <= way % GWI_SECTORS;
}

// The edge to a corner in direct reach. A path that then turns by more than 45 degrees from any of
// the edge's steps has a short cut, unless it is a right angle round a wall. Only paths that are
// strictly longer are ruled out, so every tie is kept.
GWI_INLINE gwi_edge gwi_edge_to(const gwi_corner_graph *graph, gwi_place from, gwi_place to) {
    const gwi_leg leg = gwi_leg_between(from, to);
    const int sector = gwi_leg_sector(leg);
    const uint32_t cell = gwi_cell_at(graph, to);
    int left = GWI_DIRECTIONS + (sector + 1) / 2 - 1;
    int right = GWI_DIRECTIONS + sector / 2 + 1;
    left -= left % 2 && !gwi_can_move(cell, (left - 2) % GWI_DIRECTIONS);
    right += right % 2 && !gwi_can_move(cell, (right + 2) % GWI_DIRECTIONS);
    const uint32_t arc = (uint32_t)(2 * left % GWI_SECTORS << 4 | 2 * (right - left));
    const uint32_t corner = gwi_corner_at(graph, to);
    const gwi_edge edge = {from == to ? gwi_any_way(corner) : corner << 8 | arc,
                           gwi_leg_length(leg)};
    return edge;
}

// The edges of a way. They may run past the corner's last edge, and go on from its first.
typedef struct gwi_exits {
    uint32_t first, count;
    uint32_t end, degree;
} gwi_exits;

GWI_INLINE gwi_exits gwi_way_exits(const gwi_corner_graph *graph, gwi_way way) {
    const uint32_t *firsts = graph->first_edge + (size_t)gwi_way_corner(way) * GWI_SECTORS;
    const uint32_t from = (way >> 4) % GWI_SECTORS;
    const uint32_t to = from + way % GWI_SECTORS + 1;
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
