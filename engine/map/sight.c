#include "sight.h"

#include "clearance.h"
#include "engine/core/geometry.h"
#include "engine/core/pace.h"
#include "layer_cache.h"

#include <math.h>

// ---- Round units

static gw_point cell_along(gw_point from, gw_point to, double share) {
    return (gw_point){(int32_t)(from.x + (to.x - from.x) * share + 0.5),
                      (int32_t)(from.y + (to.y - from.y) * share + 0.5)};
}

// A layer's cells say where a round unit fits, but a line passes between their centres. On squares
// it can come too near a wall only beside a cell from which some step is barred.
static bool keeps_radius(const gwi_layer *layer, gw_point from, gw_point to) {
    enum { LONGEST_GAP = 8 };
    if (!layer || layer->kind.radius == 0 || gwi_same_point(from, to))
        return true;
    const gwi_walls walls = {&layer->kind, gwi_layer_snapshot(layer)};
    if (gwi_is_hex(layer->kind.moves))
        return gwi_keeps_clear(&walls, from, to);
    const int32_t steps = GWI_MAX(abs(to.x - from.x), abs(to.y - from.y));
    const double each = 1.0 / steps;
    for (int32_t step = 0, first = -1, last = -1; step <= steps; step++) {
        if (gwi_layer_cell(layer, cell_along(from, to, step * each)) >> 8 != UINT8_MAX) {
            first = first < 0 ? step : first;
            last = step;
        }
        if (first < 0 || (step < steps && step < last + LONGEST_GAP))
            continue;
        if (!gwi_keeps_clear_between(&walls, (gw_pair){from, to},
                                     cell_along(from, to, first * each),
                                     cell_along(from, to, last * each)))
            return false;
        first = -1;
    }
    return true;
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
    if (kind == MAP_WALLS && surface->kind->agent_size == 1 && direction % 2 == 0) {
        const int32_t x = (int32_t)((size_t)at % GW_MAX_SIDE) + (gwi_dx(direction) & -moves);
        const int32_t y = (int32_t)((size_t)at / GW_MAX_SIDE) + (gwi_dy(direction) & -moves);
        return *gwi_weight_address(surface->weights, x, y) != 0;
    }
    return !moves ||
           may_step(surface, (gw_point){(int32_t)(at % pitch), (int32_t)(at / pitch)}, direction);
}

// A line as though it went more across than down. For a steep one, rows and columns change places.
typedef struct course {
    int32_t columns, rows;
    ptrdiff_t next_column, next_row;
    int ahead, aside, across; // The directions to the next column, the next row, and both.
} course;

static GWI_ALWAYS_INLINE course course_of(ptrdiff_t pitch, gw_point from, gw_point to) {
    const int dx = to.x < from.x ? -1 : 1, dy = to.y < from.y ? -1 : 1;
    const int32_t wide = abs(to.x - from.x), tall = abs(to.y - from.y);
    const int level = gwi_direction(dx, 0), upright = gwi_direction(0, dy);
    return tall > wide
               ? (course){tall, wide, dy * pitch, dx, upright, level, gwi_direction(dx, dy)}
               : (course){wide, tall, dx, dy * pitch, level, upright, gwi_direction(dx, dy)};
}

// Follows the line column by column, and gives its mean weight as
// gwi_line_weight() does, or 1 if it reads only walls. Places along it are whole numbers, so that
// corners are met exactly.
static GWI_ALWAYS_INLINE double walk(const gwi_sight_map *surface, ground kind, gw_point from,
                                     gw_point to) {
    const gwi_layer *layer = surface->layer;
    const ptrdiff_t pitch = kind == MAP_WALLS ? GW_MAX_SIDE : layer->pitch;
    const course line = course_of(pitch, from, to);
    const int32_t columns = line.columns, rows = line.rows;
    const int32_t column = 2 * GWI_MAX(rows, 1), row = 2 * columns;
    ptrdiff_t at = from.y * pitch + from.x;
    const ptrdiff_t first = at;
    int32_t to_next_row = rows ? columns - rows : INT32_MAX;
    int64_t bytes = 0;
    double floats = 0;
    GWI_COUNT_WORK(columns);
    for (int32_t left = columns;;) {
        if (to_next_row == 0) {
            if (!may_pass(surface, kind, pitch, at, line.across, true))
                return INFINITY;
            at += line.next_row;
            to_next_row = row;
        } else if (!may_pass(surface, kind, pitch, at, line.ahead, true)) {
            return INFINITY;
        }
        at += line.next_column;
        if (--left == 0)
            break;
        // No branch could predict whether the line changes rows in this column.
        const bool changes = to_next_row < column;
        if (!may_pass(surface, kind, pitch, at, line.aside, changes))
            return INFINITY;
        const ptrdiff_t after = at + (line.next_row & -(ptrdiff_t)changes);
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

// Says the same of walls as walk() does, in a third of the time, where open cells always have steps
// between them. It goes from one column's middle to the next. If the line changes rows on the way,
// and all three steps towards the next cell are legal, it does not matter which cell it passes
// through.
static bool skim(const gwi_sight_map *surface, gw_point from, gw_point to) {
    const gwi_layer *layer = surface->layer;
    const course line = course_of(layer->pitch, from, to);
    const uint32_t ahead = gwi_move_bit(line.ahead);
    const uint32_t all = ahead | gwi_move_bit(line.aside) | gwi_move_bit(line.across);
    const ptrdiff_t diagonal = line.next_column + line.next_row;
    const gwi_cell *cell = layer->cells + gwi_layer_offset(layer, from);
    const gwi_cell *end = layer->cells + gwi_layer_offset(layer, to);
    const int32_t rise = 2 * line.rows, fall = rise - 2 * line.columns;
    GWI_COUNT_WORK(line.columns);
    // How far the line will be past the edge of this row at the next column's middle.
    for (int32_t past = rise - line.columns; cell != end;) {
        const int32_t stays = past >> 31;
        if (~(uint32_t)*cell & (all ^ ((all ^ ahead) & (uint32_t)stays))) {
            const ptrdiff_t at = cell - layer->cells;
            const bool turns_first = past > line.rows;
            if (stays)
                return false;
            if (past == line.rows
                    ? !may_pass(surface, LAYER_WALLS, layer->pitch, at, line.across, true)
                    : !gwi_can_move(*cell, turns_first ? line.aside : line.ahead) ||
                          !cell[diagonal])
                return false;
        }
        cell += diagonal - (line.next_row & stays);
        past += fall + (2 * line.columns & stays);
    }
    return true;
}

static bool passes_walls(const gwi_sight_map *surface, gw_point from, gw_point to) {
    const gwi_layer *layer = surface->layer;
    if (!layer)
        return isfinite(walk(surface, MAP_WALLS, from, to));
    return layer->irregular || layer->kind.moves == GW_MOVES_FOUR
               ? isfinite(walk(surface, LAYER_WALLS, from, to))
               : skim(surface, from, to);
}

bool gwi_line_is_open(const gwi_layer *layer, gw_point from, gw_point to) {
    GWI_ASSERT(gwi_layer_cell(layer, from) && gwi_layer_cell(layer, to));
    return passes_walls(&(gwi_sight_map){&layer->kind, layer, NULL}, from, to) &&
           keeps_radius(layer, from, to);
}

double gwi_line_weight(const gwi_layer *layer, gw_point from, gw_point to) {
    GWI_ASSERT(gwi_layer_cell(layer, from) && !gwi_same_point(from, to));
    const gwi_sight_map surface = {&layer->kind, layer, NULL};
    const double weight = layer->steps.weights ? walk(&surface, LAYER_FLOATS, from, to)
                                               : walk(&surface, LAYER_BYTES, from, to);
    return isinf(weight) || keeps_radius(layer, from, to) ? weight : INFINITY;
}

static bool square_line_is_clear(const gwi_sight_map *surface, gw_point from, gw_point to) {
    return is_open(surface, from) && is_open(surface, to) &&
           (gwi_same_point(from, to) || passes_walls(surface, from, to));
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
