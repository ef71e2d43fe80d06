#include "sight.h"

#include "engine/core/points.h"

#include <math.h>
#include <stdlib.h>

static uint32_t weight_at(const gwi_sight_map *surface, gw_point at) {
    if (surface->layer)
        return gwi_weight(gwi_layer_cell(surface->layer, at));
    const gwi_weights *map = surface->weights;
    const int32_t size = surface->agent_size;
    if (at.x + size > map->width || at.y + size > map->height)
        return 0;
    uint32_t heaviest = 0;
    for (int32_t y = at.y; y < at.y + size; y++)
        for (int32_t x = at.x; x < at.x + size; x++) {
            const uint32_t weight = map->bytes[(size_t)y * (size_t)map->width + (size_t)x];
            if (!weight)
                return 0;
            heaviest = GWI_MAX(heaviest, weight);
        }
    return heaviest;
}

static bool may_cross_corner(const gwi_sight_map *surface, gw_point from, int diagonal) {
    uint8_t open = (uint8_t)(1U << diagonal);
    for (int turn = -1; turn <= 1; turn += 2) {
        const int side = (diagonal + turn) % GWI_DIRECTIONS;
        open |= (uint8_t)(weight_at(surface, gwi_step(from, side)) ? 1U << side : 0);
    }
    const gw_moves rule = surface->moves == GW_MOVES_FOUR ? GW_MOVES_NO_CORNERS : surface->moves;
    return gwi_legal_moves(rule, open) >> diagonal & 1;
}

double gwi_sight_cost(const gwi_sight_map *surface, gw_point from, gw_point to) {
    uint32_t weight = weight_at(surface, to);
    if (!weight || !weight_at(surface, from))
        return INFINITY;
    const int64_t across = abs(to.x - from.x), down = abs(to.y - from.y);
    const gw_point heading = {to.x > from.x ? 1 : -1, to.y > from.y ? 1 : -1};
    // Places along the line are whole numbers from 0 to `end`, so that corners are met exactly.
    const int64_t column = 2 * GWI_MAX(down, 1), row = 2 * GWI_MAX(across, 1);
    const int64_t end = column * row / 2;
    int64_t next_column = across ? column / 2 : end, next_row = down ? row / 2 : end;
    int64_t place = 0, weighted = 0;
    for (gw_point at = from; !gwi_same_point(at, to);) {
        const int64_t border = GWI_MIN(next_column, next_row);
        const int dx = next_column == border ? heading.x : 0;
        const int dy = next_row == border ? heading.y : 0;
        if (dx && dy && !may_cross_corner(surface, at, gwi_direction(dx, dy)))
            return INFINITY;
        weighted += (border - place) * weight;
        place = border;
        next_column += dx ? column : 0;
        next_row += dy ? row : 0;
        at = (gw_point){at.x + dx, at.y + dy};
        weight = weight_at(surface, at);
        if (!weight)
            return INFINITY;
    }
    weighted += (end - place) * weight;
    return sqrt((double)(across * across + down * down)) * ((double)weighted / (double)end);
}
