// The move and cost rules, for host and device alike.
#ifndef GWI_RULES_MOVES_H
#define GWI_RULES_MOVES_H

#include "engine/platform/bits.h"
#include "gridwave/gridwave.h"

// Searches add integers, since float sums drift. 577 / 408 is the square root of 2 to 1.5 ppm.
enum { GWI_STRAIGHT = 408, GWI_DIAGONAL = 577, GWI_DEAREST_STEP = 255 * GWI_DIAGONAL };
#define GWI_ROOT_TWO 1.41421356237309504880
#define GWI_NO_COST UINT64_MAX

// Directions run clockwise from north; the odd ones are diagonal.
enum {
    GWI_NORTH,
    GWI_NORTH_EAST,
    GWI_EAST,
    GWI_SOUTH_EAST,
    GWI_SOUTH,
    GWI_SOUTH_WEST,
    GWI_WEST,
    GWI_NORTH_WEST,
    GWI_DIRECTIONS
};

// The constants hold offset + 1 in two bits a direction, so that a kernel needs no table.
GWI_INLINE int gwi_dx(int direction) {
    return ((0x01A9 >> (2 * direction)) & 3) - 1;
}

GWI_INLINE int gwi_dy(int direction) {
    return ((0x1A90 >> (2 * direction)) & 3) - 1;
}

// The direction of a step whose offsets are each -1, 0 or 1, and not both 0.
GWI_INLINE int gwi_direction(int dx, int dy) {
    return (int)((0x345206107ULL >> (4 * (3 * (dy + 1) + dx + 1))) & 7);
}

GWI_INLINE uint32_t gwi_step_length(int direction) {
    return direction & 1 ? GWI_DIAGONAL : GWI_STRAIGHT;
}

GWI_INLINE gw_point gwi_step(gw_point from, int direction) {
    const gw_point to = {from.x + gwi_dx(direction), from.y + gwi_dy(direction)};
    return to;
}

// The arrays of a layer are padded to whole tiles of this side.
enum { GWI_TILE = 32 };

GWI_INLINE int32_t gwi_whole_tiles(int32_t cells) {
    return (cells + GWI_TILE - 1) / GWI_TILE * GWI_TILE;
}

// A cell as searches see it: its weight in the low byte, and a bit for each legal move in the high
// byte. A wall is 0. These moves never leave the map: links.h has the rest.
typedef uint16_t gwi_cell;

GWI_INLINE uint32_t gwi_weight(uint32_t cell) {
    return cell & 255;
}

GWI_INLINE uint32_t gwi_move_bit(int direction) {
    return 256U << direction;
}

GWI_INLINE bool gwi_can_move(uint32_t cell, int direction) {
    return (cell >> (8 + direction)) & 1;
}

GWI_INLINE bool gwi_is_hex(gw_moves rule) {
    return rule >= GW_MOVES_HEX_ODD_ROWS;
}

GWI_INLINE bool gwi_has_hex_rows(gw_moves rule) {
    return rule == GW_MOVES_HEX_ODD_ROWS || rule == GW_MOVES_HEX_EVEN_ROWS;
}

// 1 if a hex lies half a cell to the right, or half a cell down. Else 0.
GWI_INLINE int gwi_hex_shift(gw_moves rule, int x, int y) {
    const int even = rule == GW_MOVES_HEX_EVEN_ROWS || rule == GW_MOVES_HEX_EVEN_COLUMNS;
    return ((gwi_has_hex_rows(rule) ? y : x) & 1) ^ even;
}

// A bit for each direction in which a cell has a neighbour. A hex has the four straight ones, and
// the two diagonal ones on the side that it is shifted to.
GWI_INLINE uint8_t gwi_neighbours(gw_moves rule, int x, int y) {
    if (!gwi_is_hex(rule))
        return rule == GW_MOVES_FOUR ? 0x55 : 0xFF;
    if (gwi_has_hex_rows(rule))
        return gwi_hex_shift(rule, x, y) ? 0x5F : 0xF5;
    return gwi_hex_shift(rule, x, y) ? 0x7D : 0xD7;
}

// The legal moves of an open square, given a bit for each of its open neighbours.
GWI_INLINE uint8_t gwi_legal_moves(gw_moves rule, uint8_t open) {
    const uint8_t straight = open & 0x55;
    const uint8_t before = (uint8_t)(straight << 1);
    const uint8_t after = (uint8_t)(straight >> 1 | straight << 7);
    const uint8_t diagonal = rule == GW_MOVES_NO_CORNERS   ? before & after
                             : rule == GW_MOVES_ONE_CORNER ? before | after
                             : rule == GW_MOVES_ALL        ? 0xAA
                                                           : 0;
    return straight | (open & diagonal);
}

// The cost of crossing dx by dy cells of weight 1, with diagonal steps.
GWI_INLINE uint32_t gwi_octile(int dx, int dy) {
    const uint32_t across = (uint32_t)(dx < 0 ? -dx : dx);
    const uint32_t down = (uint32_t)(dy < 0 ? -dy : dy);
    const uint32_t diagonals = across < down ? across : down;
    return (across + down) * GWI_STRAIGHT - diagonals * (2 * GWI_STRAIGHT - GWI_DIAGONAL);
}

// A*'s h: the cost to the box round the targets, over an open map of the lightest weight. It is
// consistent, and under 2^32. All zeros, it estimates 0 everywhere.
typedef struct gwi_heuristic {
    int32_t left, top, right, bottom;
    uint32_t straight; // The cheapest straight step.
    uint32_t saving;   // What a diagonal step saves over two of them.
    uint32_t cap;      // No path that jumps costs less than this, so no estimate is higher.
} gwi_heuristic;

GWI_INLINE uint32_t gwi_gap(int at, int low, int high) {
    const int before = low - at;
    const int after = at - high;
    const int gap = before > after ? before : after;
    return (uint32_t)(gap > 0 ? gap : 0);
}

GWI_INLINE uint32_t gwi_estimate(const gwi_heuristic *heuristic, int x, int y) {
    const uint32_t across = gwi_gap(x, heuristic->left, heuristic->right);
    const uint32_t down = gwi_gap(y, heuristic->top, heuristic->bottom);
    const uint32_t diagonals = across < down ? across : down;
    const uint32_t cost = (across + down) * heuristic->straight - diagonals * heuristic->saving;
    return cost < heuristic->cap ? cost : heuristic->cap;
}

// The canonical path's next step back from a cell, given a bit for each optimal direction. The
// heading before the first step is north.
GWI_INLINE int gwi_canonical_direction(uint32_t optimal, int heading) {
    return (optimal >> heading) & 1 ? heading : gwi_lowest_bit(optimal);
}

#endif
