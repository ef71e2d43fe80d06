#include "sight.h"

#include "engine/core/geometry.h"
#include "engine/core/pace.h"

#include <math.h>

// ---- Squares

// A plain layer's weights are left times its denominator, so that their sums are exact.
static double weight_at(const gwi_sight_map *surface, gw_point at) {
    const gwi_layer *layer = surface->layer;
    if (layer)
        return layer->steps.weights ? gwi_layer_weight(layer, at)
                                    : gwi_weight(gwi_layer_cell(layer, at));
    const gwi_weights *map = surface->weights;
    const int32_t size = surface->kind->agent_size;
    if (at.x + size > map->width || at.y + size > map->height)
        return 0;
    uint32_t heaviest = 0;
    for (int32_t y = at.y; y < at.y + size; y++)
        for (int32_t x = at.x; x < at.x + size; x++) {
            const uint32_t weight = *gwi_weight_address(map, x, y);
            if (!weight)
                return 0;
            heaviest = GWI_MAX(heaviest, weight);
        }
    return heaviest;
}

// The caller asks whether the cell beyond is open.
static bool may_step(const gwi_sight_map *surface, gw_point from, int direction) {
    const gwi_layer *layer = surface->layer;
    const gw_moves rule = surface->kind->moves;
    if (layer && (rule != GW_MOVES_FOUR || direction % 2 == 0))
        return gwi_layer_can_step(layer, from, direction);
    if (direction % 2 == 0)
        return true;
    uint8_t open = (uint8_t)(1U << direction);
    for (int turn = -1; turn <= 1; turn += 2) {
        const int side = (direction + turn) & 7;
        const bool clear =
            layer ? gwi_layer_can_step(layer, from, side) &&
                        gwi_layer_can_step(layer, gwi_step(from, side), (direction - turn) & 7)
                  : weight_at(surface, gwi_step(from, side)) > 0;
        open |= (uint8_t)(clear << side);
    }
    return gwi_legal_moves(rule == GW_MOVES_FOUR ? GW_MOVES_NO_CORNERS : rule, open) >> direction &
           1;
}

double gwi_sight_cost(const gwi_sight_map *surface, gw_point from, gw_point to) {
    const double first = weight_at(surface, from), last = weight_at(surface, to);
    if (first == 0 || last == 0)
        return INFINITY;
    const int64_t across = abs(to.x - from.x), down = abs(to.y - from.y);
    const gw_point heading = {to.x > from.x ? 1 : -1, to.y > from.y ? 1 : -1};
    // Places along the line are whole numbers from 0 to `end`, so that corners are met exactly.
    const int64_t column = 2 * GWI_MAX(down, 1), row = 2 * GWI_MAX(across, 1);
    const int64_t end = column * row / 2;
    int64_t next_column = across ? column / 2 : end, next_row = down ? row / 2 : end, place = 0;
    double weight = surface->kind->mean_step ? first : last, weighted = 0;
    for (gw_point at = from; !gwi_same_point(at, to);) {
        const int64_t border = GWI_MIN(next_column, next_row);
        const int dx = next_column == border ? heading.x : 0;
        const int dy = next_row == border ? heading.y : 0;
        GWI_COUNT_WORK(4);
        if (!may_step(surface, at, gwi_direction(dx, dy)))
            return INFINITY;
        weighted += (double)(border - place) * weight;
        place = border;
        next_column += dx ? column : 0;
        next_row += dy ? row : 0;
        at = (gw_point){at.x + dx, at.y + dy};
        weight = weight_at(surface, at);
        if (weight == 0)
            return INFINITY;
    }
    weighted += (double)(end - place) * weight;
    const double length = surface->kind->equal_diagonals
                              ? (double)GWI_MAX(across, down)
                              : sqrt((double)(across * across + down * down));
    const bool scaled = surface->layer && !surface->layer->steps.weights;
    return length * (weighted / (double)end) / (scaled ? surface->kind->denominator : 1);
}

double gwi_sight_surplus(const gwi_sight_map *surface, gw_point from, gw_point to) {
    const double across = abs(to.x - from.x), down = abs(to.y - from.y);
    if (surface->kind->mean_step || across + down == 0)
        return 0;
    const double stretch = surface->kind->equal_diagonals
                               ? 0.5
                               : sqrt(across * across + down * down) / GWI_MAX(across, down) / 2;
    const bool scaled = surface->layer && !surface->layer->steps.weights;
    return stretch * (weight_at(surface, from) - weight_at(surface, to)) /
           (scaled ? surface->kind->denominator : 1);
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
    if (!gwi_is_hex(surface->kind->moves))
        return isfinite(gwi_sight_cost(surface, from, to));
    return hex_line_is_clear(surface->layer, from, to, nudge) ||
           hex_line_is_clear(surface->layer, from, to, -nudge);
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
