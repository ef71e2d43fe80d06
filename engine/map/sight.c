#include "sight.h"

#include "clearance.h"
#include "engine/core/geometry.h"
#include "engine/core/pace.h"
#include "layer_cache.h"

#include <math.h>

// A layer's cells say where a round unit fits, but a line passes between their centres.
static bool keeps_radius(const gwi_layer *layer, gw_point from, gw_point to) {
    return !layer || layer->kind.radius == 0 ||
           gwi_keeps_clear(&(gwi_walls){&layer->kind, gwi_layer_snapshot(layer)}, from, to);
}

// ---- Squares

// Whether the unit fits at a cell.
static bool is_open(const gwi_sight_map *surface, gw_point at) {
    if (surface->layer)
        return gwi_layer_cell(surface->layer, at) != 0;
    const gwi_weights *map = surface->weights;
    const int32_t size = surface->kind->agent_size;
    if (at.x + size > map->width || at.y + size > map->height)
        return false;
    for (int32_t y = at.y; y < at.y + size; y++)
        if (memchr(gwi_weight_address(map, at.x, y), 0, (size_t)size))
            return false;
    return true;
}

static bool may_step(const gwi_sight_map *surface, gw_point from, int direction) {
    const gwi_layer *layer = surface->layer;
    const gw_moves rule = surface->kind->moves;
    if (layer && (rule != GW_MOVES_FOUR || direction % 2 == 0))
        return gwi_layer_can_step(layer, from, direction);
    if (!is_open(surface, gwi_step(from, direction)))
        return false;
    if (direction % 2 == 0)
        return true;
    uint8_t open = (uint8_t)(1U << direction);
    for (int turn = -1; turn <= 1; turn += 2) {
        const int side = (direction + turn) & 7;
        const bool clear =
            layer ? gwi_layer_can_step(layer, from, side) &&
                        gwi_layer_can_step(layer, gwi_step(from, side), (direction - turn) & 7)
                  : is_open(surface, gwi_step(from, side));
        open |= (uint8_t)(clear << side);
    }
    return gwi_legal_moves(rule == GW_MOVES_FOUR ? GW_MOVES_NO_CORNERS : rule, open) >> direction &
           1;
}

// What a walk along a line reads. The compiler makes a loop for each.
typedef enum ground { MAP_WALLS, LAYER_WALLS, LAYER_BYTES, LAYER_FLOATS } ground;

// Whether a line may go that way from the cell at an offset, as it always may unless it `moves`. A
// layer's bits answer nearly every time.
static GWI_ALWAYS_INLINE bool may_pass(const gwi_sight_map *surface, ground kind, ptrdiff_t pitch,
                                       ptrdiff_t at, int direction, bool moves) {
    if (kind != MAP_WALLS) {
        const uint32_t bit = gwi_move_bit(direction) & -(uint32_t)moves;
        if ((surface->layer->cells[at] & bit) == bit)
            return true;
    }
    return !moves ||
           may_step(surface, (gw_point){(int32_t)(at % pitch), (int32_t)(at / pitch)}, direction);
}

// Follows the line column by column, or row by row if it is steep, and gives its mean weight as
// gwi_line_weight() does, or 1 if it reads only walls. Places along it are whole numbers, so that
// corners are met exactly.
static GWI_ALWAYS_INLINE double walk(const gwi_sight_map *surface, ground kind, gw_point from,
                                     gw_point to) {
    const gwi_layer *layer = surface->layer;
    const ptrdiff_t pitch = kind == MAP_WALLS ? GW_MAX_SIDE : layer->pitch;
    const int dx = to.x < from.x ? -1 : 1, dy = to.y < from.y ? -1 : 1;
    const bool steep = abs(to.y - from.y) > abs(to.x - from.x);
    const int32_t columns = steep ? abs(to.y - from.y) : abs(to.x - from.x);
    const int32_t rows = steep ? abs(to.x - from.x) : abs(to.y - from.y);
    const int ahead = steep ? gwi_direction(0, dy) : gwi_direction(dx, 0);
    const int aside = steep ? gwi_direction(dx, 0) : gwi_direction(0, dy);
    const ptrdiff_t next_column = steep ? dy * pitch : dx, next_row = steep ? dx : dy * pitch;
    const int32_t column = 2 * GWI_MAX(rows, 1), row = 2 * columns;
    ptrdiff_t at = from.y * pitch + from.x;
    const ptrdiff_t first = at;
    int32_t to_next_row = rows ? columns - rows : INT32_MAX;
    int64_t bytes = 0;
    double floats = 0;
    GWI_COUNT_WORK(columns);
    for (int32_t left = columns;;) {
        if (to_next_row == 0) {
            if (!may_pass(surface, kind, pitch, at, gwi_direction(dx, dy), true))
                return INFINITY;
            at += next_row;
            to_next_row = row;
        } else if (!may_pass(surface, kind, pitch, at, ahead, true)) {
            return INFINITY;
        }
        at += next_column;
        if (--left == 0)
            break;
        // No branch could predict whether the line changes rows in this column.
        const bool changes = to_next_row < column;
        if (!may_pass(surface, kind, pitch, at, aside, changes))
            return INFINITY;
        const ptrdiff_t after = at + (next_row & -(ptrdiff_t)changes);
        const int32_t before = GWI_MIN(to_next_row, column);
        if (kind == LAYER_BYTES)
            bytes += before * (int32_t)gwi_weight(layer->cells[at]) +
                     (column - before) * (int32_t)gwi_weight(layer->cells[after]);
        if (kind == LAYER_FLOATS)
            floats += before * gwi_whole_weight(layer, at) +
                      (column - before) * gwi_whole_weight(layer, after);
        at = after;
        to_next_row += (row & -(int32_t)changes) - column;
    }
    if (kind == MAP_WALLS || kind == LAYER_WALLS)
        return 1;
    const double ends =
        gwi_whole_weight(layer, layer->kind.mean_step ? first : at) + gwi_whole_weight(layer, at);
    return ((kind == LAYER_BYTES ? (double)bytes : floats) + ends * column / 2) /
           ((double)column * columns);
}

double gwi_line_weight(const gwi_layer *layer, gw_point from, gw_point to) {
    GWI_ASSERT(gwi_layer_cell(layer, from) && !gwi_same_point(from, to));
    const gwi_sight_map surface = {&layer->kind, layer, NULL};
    const double weight = gwi_is_level(layer)
                              ? walk(&surface, LAYER_WALLS, from, to) *
                                    gwi_whole_weight(layer, gwi_layer_offset(layer, from))
                          : layer->steps.weights ? walk(&surface, LAYER_FLOATS, from, to)
                                                 : walk(&surface, LAYER_BYTES, from, to);
    return isinf(weight) || keeps_radius(layer, from, to) ? weight : INFINITY;
}

static bool square_line_is_clear(const gwi_sight_map *surface, gw_point from, gw_point to) {
    return is_open(surface, from) && is_open(surface, to) &&
           (gwi_same_point(from, to) ||
            isfinite(surface->layer ? walk(surface, LAYER_WALLS, from, to)
                                    : walk(surface, MAP_WALLS, from, to)));
}

// ---- Hexes

// Axial coordinates: y counts the lines of hexes, and x the hexes along them from a slanting axis.
static int32_t slant(gw_moves rule, int32_t line) {
    return (line - gwi_hex_shift(rule, line, line) + gwi_hex_shift(rule, 0, 0)) / 2;
}

static gw_point to_axial(gw_moves rule, gw_point cell) {
    const gw_point by_line = gwi_has_hex_rows(rule) ? cell : (gw_point){cell.y, cell.x};
    return (gw_point){by_line.x - slant(rule, by_line.y), by_line.y};
}

static gw_point from_axial(gw_moves rule, gw_point axial) {
    const gw_point by_line = {axial.x + slant(rule, axial.y), axial.y};
    return gwi_has_hex_rows(rule) ? by_line : (gw_point){by_line.y, by_line.x};
}

// Of the three axial coordinates, which add up to 0, the one that rounds worst follows the others.
static gw_point hex_holding(double x, double y) {
    const double z = -x - y, near_x = round(x), near_y = round(y), near_z = round(z);
    const double off_x = fabs(near_x - x), off_y = fabs(near_y - y), off_z = fabs(near_z - z);
    if (off_x > off_y && off_x > off_z)
        return (gw_point){(int32_t)(-near_y - near_z), (int32_t)near_y};
    return (gw_point){(int32_t)near_x, (int32_t)(off_y > off_z ? -near_x - near_z : near_y)};
}

// A line may run along the border between two hexes, so it is nudged to one side.
static bool hex_line_is_clear(const gwi_layer *layer, gw_point from, gw_point to, double nudge) {
    const gw_moves rule = layer->kind.moves;
    const gw_point a = to_axial(rule, from), b = to_axial(rule, to);
    const int32_t steps = (abs(b.x - a.x) + abs(b.y - a.y) + abs(b.x - a.x + b.y - a.y)) / 2;
    for (int32_t i = 1; i <= steps; i++) {
        const double share = (double)i / steps;
        const gw_point next = from_axial(rule, hex_holding(a.x + (b.x - a.x) * share + nudge,
                                                           a.y + (b.y - a.y) * share + 2 * nudge));
        if (!gwi_layer_can_step(layer, from, gwi_direction(next.x - from.x, next.y - from.y)))
            return false;
        from = next;
    }
    return gwi_layer_cell(layer, to) != 0;
}

bool gwi_line_is_clear(const gwi_sight_map *surface, gw_point from, gw_point to) {
    const double nudge = 1e-7;
    const bool crosses_open_cells = gwi_is_hex(surface->kind->moves)
                                        ? hex_line_is_clear(surface->layer, from, to, nudge) ||
                                              hex_line_is_clear(surface->layer, from, to, -nudge)
                                        : square_line_is_clear(surface, from, to);
    return crosses_open_cells && keeps_radius(surface->layer, from, to);
}

bool gwi_run_is_clear(const gwi_layer *layer, gw_point from, gw_point to) {
    const int32_t dx = to.x - from.x, dy = to.y - from.y;
    if (dx && dy && abs(dx) != abs(dy))
        return false;
    const int direction = gwi_direction((dx > 0) - (dx < 0), (dy > 0) - (dy < 0));
    while (!gwi_same_point(from, to) && gwi_layer_can_step(layer, from, direction))
        from = gwi_step(from, direction);
    return gwi_same_point(from, to) && gwi_layer_cell(layer, to);
}
