#include "common/lattice.h"

#include <math.h>

// Between rows of hexes, and from a hex's centre to its corners.
static const double hex_pitch = 0.86602540378443865;
static const double hex_radius = 0.57735026918962576;

static bool has_hex_rows(gw_moves moves) {
    return moves == GW_MOVES_HEX_ODD_ROWS || moves == GW_MOVES_HEX_EVEN_ROWS;
}

// Columns of hexes are rows with the axes swapped, so the code below is written for rows.
static spot as_rows(gw_moves moves, spot place) {
    return has_hex_rows(moves) ? place : (spot){place.y, place.x};
}

static double row_shift(gw_moves moves, double row) {
    const bool even = moves == GW_MOVES_HEX_EVEN_ROWS || moves == GW_MOVES_HEX_EVEN_COLUMNS;
    return ((int64_t)row % 2 == 0) == even ? 0.5 : 0;
}

spot lattice_pitch(gw_moves moves) {
    return is_hex(moves) ? as_rows(moves, (spot){1, hex_pitch}) : (spot){1, 1};
}

spot lattice_extent(const lattice *cells) {
    const spot size = {cells->width, cells->height};
    if (!is_hex(cells->moves))
        return size;
    const spot rows = as_rows(cells->moves, size);
    return as_rows(cells->moves, (spot){rows.x + 0.5, (rows.y - 1) * hex_pitch + 2 * hex_radius});
}

spot cell_centre(gw_moves moves, gw_point cell) {
    if (!is_hex(moves))
        return (spot){cell.x + 0.5, cell.y + 0.5};
    const spot at = as_rows(moves, (spot){cell.x, cell.y});
    return as_rows(moves,
                   (spot){at.x + 0.5 + row_shift(moves, at.y), at.y * hex_pitch + hex_radius});
}

gw_point cell_at(gw_moves moves, spot place) {
    if (!is_hex(moves))
        return (gw_point){(int32_t)floor(place.x), (int32_t)floor(place.y)};
    // A hex holds the places that are nearest to its centre, which is in one of two rows.
    const spot at = as_rows(moves, place);
    const double above = floor((at.y - hex_radius) / hex_pitch);
    spot best = {0, 0};
    double nearest = INFINITY;
    for (int i = 0; i < 2; i++) {
        const double along = at.x - row_shift(moves, above + i);
        const spot apart = {along - floor(along) - 0.5,
                            at.y - (above + i) * hex_pitch - hex_radius};
        if (apart.x * apart.x + apart.y * apart.y < nearest) {
            nearest = apart.x * apart.x + apart.y * apart.y;
            best = as_rows(moves, (spot){floor(along), above + i});
        }
    }
    return (gw_point){(int32_t)best.x, (int32_t)best.y};
}

gw_point wrapped_cell(const lattice *cells, gw_point cell) {
    if (cells->wrap & GW_WRAP_X)
        cell.x = (cell.x % cells->width + cells->width) % cells->width;
    if (cells->wrap & GW_WRAP_Y)
        cell.y = (cell.y % cells->height + cells->height) % cells->height;
    return cell;
}

static bool find_within(const lattice *cells, gw_point from, gw_point to, double reach,
                        gw_point *beside) {
    const spot centre = cell_centre(cells->moves, from);
    bool found = false;
    for (int i = 0; i < 9 && !same_cell(from, to); i++) {
        const gw_point near = {from.x + i % 3 - 1, from.y + i / 3 - 1};
        const spot other = cell_centre(cells->moves, near);
        // On a map two cells wide, a step that does not wrap wins over one that does.
        if (same_cell(wrapped_cell(cells, near), to) && (!found || same_cell(near, to)) &&
            hypot(other.x - centre.x, other.y - centre.y) < reach) {
            *beside = near;
            found = true;
        }
    }
    return found;
}

bool find_side(const lattice *cells, gw_point from, gw_point to, gw_point *beside) {
    return find_within(cells, from, to, 1.1, beside);
}

bool find_step(const lattice *cells, gw_point from, gw_point to, gw_point *beside) {
    const bool has_diagonals = !is_hex(cells->moves) && cells->moves != GW_MOVES_FOUR;
    return find_within(cells, from, to, has_diagonals ? 1.5 : 1.1, beside);
}
