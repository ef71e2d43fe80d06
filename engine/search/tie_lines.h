// Straight ways among ties. With equal diagonals, and on hexes, a great many paths across open
// ground cost the same, and the first that a search finds is a V or an elbow. The straight one is
// chosen afterwards, so that no strategy need know of it.
//
// The fewest steps between two cells can always be made of two moves that are neighbours on the
// compass, in any order. A way is straight if it spreads them evenly. All this is in 16 bits, so
// that compilers can work on many cells at once.
#ifndef GWI_SEARCH_TIE_LINES_H
#define GWI_SEARCH_TIE_LINES_H

#include "engine/core/base.h"
#include "engine/rules/moves.h"

// An offset that is the same from every cell. On hexes, y counts their lines, and x counts half
// hexes along those.
typedef struct gwi_span {
    int16_t x, y;
} gwi_span;

static inline bool gwi_has_hex_columns(gw_moves rule) {
    return gwi_is_hex(rule) && !gwi_has_hex_rows(rule);
}

// As gwi_hex_shift(), but 0 on squares.
static inline int gwi_shift_of(gw_moves rule, gw_point cell) {
    return gwi_is_hex(rule) ? gwi_hex_shift(rule, cell.x, cell.y) : 0;
}

static GWI_ALWAYS_INLINE gwi_span gwi_span_between(gw_moves rule, gw_point from, gw_point to) {
    const int32_t dx = to.x - from.x, dy = to.y - from.y;
    const int32_t along = gwi_has_hex_columns(rule) ? dy : dx;
    const int32_t shift = gwi_shift_of(rule, to) - gwi_shift_of(rule, from);
    return (gwi_span){(int16_t)(gwi_is_hex(rule) ? 2 * along + shift : along),
                      (int16_t)(gwi_has_hex_columns(rule) ? dx : dy)};
}

// The first if `test` is negative, else the second. Compilers would turn conditions into branches.
static GWI_ALWAYS_INLINE int16_t gwi_if_negative(int test, int first, int second) {
    return (int16_t)(second ^ ((first ^ second) & ((int16_t)test >> 15)));
}

// The direction of a move from a cell with that shift.
static GWI_ALWAYS_INLINE uint16_t gwi_direction_of_move(gw_moves rule, int16_t shift,
                                                        gwi_span move) {
    const int16_t x = (int16_t)(gwi_is_hex(rule) ? (int16_t)(move.x + shift) >> 1 : move.x);
    const int16_t direction = gwi_if_negative(move.y, x, 4 - x - (x & (move.y - 1)));
    return (uint16_t)((gwi_has_hex_columns(rule) ? 6 - direction : direction) & 7);
}

typedef struct gwi_tie_line {
    gwi_span first, second; // The two moves.
    int16_t steps, seconds; // In all, and of the second move.
} gwi_tie_line;

static GWI_ALWAYS_INLINE gwi_tie_line gwi_tie_line_of(gw_moves rule, gwi_span way) {
    const int16_t x = gwi_if_negative(way.x, -1, 1), y = gwi_if_negative(way.y, -1, 1);
    const int16_t across = (int16_t)(x * way.x), down = (int16_t)(y * way.y);
    const int16_t more = (int16_t)(across - down), half = (int16_t)(more >> 1);
    const bool hex = gwi_is_hex(rule);
    return (gwi_tie_line){
        {gwi_if_negative(more, hex ? x : 0, hex ? 2 * x : x), gwi_if_negative(more, y, 0)},
        {gwi_if_negative(more, hex ? -x : x, x), y},
        gwi_if_negative(more, down, down + (hex ? half : more)),
        gwi_if_negative(more, hex ? -half : across, down),
    };
}

// The better or the worse move for a walker who remembers nothing. The second is better if its
// share of the line is over a threshold, which depends on the distance and is spread evenly by the
// golden ratio. The walker then strays only as the logarithm of the distance, by under three cells
// in 2,000.
static GWI_ALWAYS_INLINE gwi_span gwi_next_move(gwi_tie_line line, bool better) {
    const uint16_t threshold = (uint16_t)((uint16_t)line.steps * 0x9E37U + 0x8000U);
    const uint16_t fewest = (uint16_t)((uint32_t)threshold * (uint16_t)line.steps >> 16);
    const int test = (fewest - line.seconds) ^ (better ? 0 : -1);
    return (gwi_span){gwi_if_negative(test, line.second.x, line.first.x),
                      gwi_if_negative(test, line.second.y, line.first.y)};
}

#endif
