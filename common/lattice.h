// Where cells lie and which of them touch, for squares and for hexes. Places are measured so that
// the centres of cells that share a side are 1 apart, from the map's top left corner.
#ifndef COMMON_LATTICE_H
#define COMMON_LATTICE_H

#include <gridwave/gridwave.h>

typedef struct spot {
    double x, y;
} spot;

typedef struct lattice {
    int32_t width, height;
    gw_moves moves;
    gw_wrap wrap;
} lattice;

static inline bool same_cell(gw_point a, gw_point b) {
    return a.x == b.x && a.y == b.y;
}

static inline spot between(spot from, spot to, double share) {
    return (spot){from.x + (to.x - from.x) * share, from.y + (to.y - from.y) * share};
}

static inline bool is_hex(gw_moves moves) {
    return moves >= GW_MOVES_HEX_ODD_ROWS;
}

static inline bool lattice_holds(const lattice *cells, gw_point cell) {
    return cell.x >= 0 && cell.y >= 0 && cell.x < cells->width && cell.y < cells->height;
}

// The distances between columns and between rows, and the size of the whole map.
spot lattice_pitch(gw_moves moves);
spot lattice_extent(const lattice *cells);

// Both go on beyond the map's sides.
spot cell_centre(gw_moves moves, gw_point cell);
gw_point cell_at(gw_moves moves, spot place);

// The cell that one beyond a wrapping side stands for. Any other is returned as it is.
gw_point wrapped_cell(const lattice *cells, gw_point cell);

// Whether the move rule has a step between two cells, and whether they share a side. `beside` gets
// `to` as it lies next to `from`, which is beyond the map if the step wraps.
bool find_step(const lattice *cells, gw_point from, gw_point to, gw_point *beside);
bool find_side(const lattice *cells, gw_point from, gw_point to, gw_point *beside);

#endif
