#include "nearest.h"

#include "engine/core/engine_state.h"
#include "engine/core/geometry.h"
#include "engine/core/status.h"

#include <math.h>

// ---- Distances

// The cells between two stretches of one side of the map, plus one; or 0 if they overlap.
static int64_t gap(int32_t a, int32_t a_count, int32_t b, int32_t b_count, int32_t wraps_at) {
    const int32_t direct = GWI_MAX(GWI_MAX(a - (b + b_count - 1), b - (a + a_count - 1)), 0);
    const int32_t span = GWI_MAX(a + a_count, b + b_count) - 1 - GWI_MIN(a, b);
    return wraps_at ? GWI_MIN(direct, wraps_at - span) : direct;
}

static int32_t period(const gwi_layer *layer, gw_wrap axis) {
    return !(layer->kind.wrap & axis) ? 0 : axis == GW_WRAP_X ? layer->width : layer->height;
}

// No two cells of these rectangles are nearer than this.
static int64_t distance_at_least(const gwi_layer *layer, gw_rect a, gw_rect b) {
    const int64_t across = gap(a.x, a.width, b.x, b.width, period(layer, GW_WRAP_X));
    const int64_t down = gap(a.y, a.height, b.y, b.height, period(layer, GW_WRAP_Y));
    if (!gwi_is_hex(layer->kind.moves))
        return 4 * (across * across + down * down);
    const bool rows = gwi_has_hex_rows(layer->kind.moves);
    const int64_t lines = rows ? down : across, halves = GWI_MAX(2 * (rows ? across : down) - 1, 0);
    return halves * halves + 3 * lines * lines;
}

// Lines of hexes are half of the root of 3 apart. Places along them are counted in half cells.
static int64_t distance_on_hexes(const gwi_layer *layer, gw_point cell, gw_rect rect) {
    const gw_moves rule = layer->kind.moves;
    const bool rows = gwi_has_hex_rows(rule);
    const int32_t line = rows ? cell.y : cell.x, first = rows ? rect.y : rect.x;
    const int32_t last = first + (rows ? rect.height : rect.width) - 1;
    const int32_t place = 2 * (rows ? cell.x : cell.y) + gwi_hex_shift(rule, line, line);
    // The nearest line of each shift is beside the cell's own, or at an end of the rectangle.
    const int32_t tried[] = {line - 1, line, line + 1, first, first + 1, last - 1, last};
    int64_t least = INT64_MAX;
    for (size_t i = 0; i < GWI_COUNT(tried); i++) {
        const int32_t other = GWI_MIN(GWI_MAX(tried[i], first), last);
        const int shift = gwi_hex_shift(rule, other, other);
        const int64_t lines = gap(line, 1, other, 1, period(layer, rows ? GW_WRAP_Y : GW_WRAP_X));
        int64_t halves = gap(place, 1, 2 * (rows ? rect.x : rect.y) + shift,
                             2 * (rows ? rect.width : rect.height) - 1,
                             2 * period(layer, rows ? GW_WRAP_X : GW_WRAP_Y));
        halves = GWI_MAX(halves, (place ^ shift) & 1);
        least = GWI_MIN(least, halves * halves + 3 * lines * lines);
    }
    return least;
}

int64_t gwi_distance_to(const gwi_layer *layer, gw_point cell, gw_rect rect) {
    return gwi_is_hex(layer->kind.moves)
               ? distance_on_hexes(layer, cell, rect)
               : distance_at_least(layer, (gw_rect){cell.x, cell.y, 1, 1}, rect);
}

// ---- The nearest cells

// This is branch and bound over the quarters of squares, the nearest first. Each square passes on
// only the goals that it could bring as near as the best cell so far.

enum { SMALLEST_SIDE = 8, MOST_DEPTH = 13 };

// The cells to choose from are the open ones within `bounds`, and those that the others allow.
typedef struct scanner {
    gwi_nearest *nearest;
    gw_rect bounds;
    const gwi_reachable *reachable;
    const double *costs; // Of the bounds.
} scanner;

typedef struct goal_list {
    const gw_rect *items;
    size_t count;
    gw_rect *spare; // Space for the lists of the squares inside this one.
} goal_list;

static int64_t lower_bound(const gwi_layer *layer, gw_rect rect, goal_list goals) {
    int64_t least = INT64_MAX;
    GWI_COUNT_WORK(goals.count);
    for (size_t i = 0; i < goals.count; i++)
        least = GWI_MIN(least, distance_at_least(layer, rect, goals.items[i]));
    return least;
}

static gw_status consider(const scanner *state, gw_point cell, goal_list goals) {
    gwi_nearest *nearest = state->nearest;
    const gw_rect bounds = state->bounds;
    if (!gwi_layer_cell(nearest->layer, cell) ||
        (state->costs &&
         isinf(state->costs[(cell.y - bounds.y) * bounds.width + cell.x - bounds.x])))
        return GW_OK;
    int64_t distance = INT64_MAX;
    for (size_t i = 0; i < goals.count; i++)
        distance = GWI_MIN(distance, gwi_distance_to(nearest->layer, cell, goals.items[i]));
    if (distance > nearest->best ||
        (state->reachable && !gwi_reachable_holds(state->reachable, cell)))
        return GW_OK;
    if (distance < nearest->best)
        nearest->cells->count = 0;
    nearest->best = distance;
    return gwi_points_add(nearest->cells, cell);
}

static gw_status scan_square(const scanner *state, gw_rect square, goal_list goals);

static gw_status scan_quarters(const scanner *state, gw_rect square, goal_list goals) {
    const int32_t half = square.width / 2;
    gw_rect quarters[4];
    int64_t bounds[4];
    for (int i = 0; i < 4; i++) {
        quarters[i] = (gw_rect){square.x + i % 2 * half, square.y + i / 2 * half, half, half};
        const gw_rect part = gwi_rect_grow(quarters[i], 0, 0, state->bounds);
        bounds[i] = part.width > 0 && part.height > 0
                        ? lower_bound(state->nearest->layer, part, goals)
                        : INT64_MAX;
    }
    for (;;) {
        int next = 0;
        for (int i = 1; i < 4; i++)
            next = bounds[i] < bounds[next] ? i : next;
        if (bounds[next] == INT64_MAX || bounds[next] > state->nearest->best)
            return GW_OK;
        bounds[next] = INT64_MAX;
        GWI_TRY(scan_square(state, quarters[next], goals));
    }
}

static gw_status scan_square(const scanner *state, gw_rect square, goal_list goals) {
    if (state->reachable && !gwi_reachable_may_meet(state->reachable, square))
        return GW_OK;
    const gw_rect part = gwi_rect_grow(square, 0, 0, state->bounds);
    if (goals.count > 1) {
        goal_list near = {goals.spare, 0, NULL};
        for (size_t i = 0; i < goals.count; i++)
            if (distance_at_least(state->nearest->layer, part, goals.items[i]) <=
                state->nearest->best)
                goals.spare[near.count++] = goals.items[i];
        near.spare = goals.spare + near.count;
        goals = near;
    }
    if (square.width > SMALLEST_SIDE)
        return scan_quarters(state, square, goals);
    GWI_COUNT_WORK(part.width * part.height);
    for (int32_t y = part.y; y < part.y + part.height; y++)
        for (int32_t x = part.x; x < part.x + part.width; x++)
            GWI_TRY(consider(state, (gw_point){x, y}, goals));
    return GW_OK;
}

static gw_status scan(scanner state) {
    gwi_nearest *nearest = state.nearest;
    goal_list goals = {nearest->goals, nearest->goal_count, NULL};
    if (goals.count > 1 && !(goals.spare = gwi_alloc(nearest->cells->allocator, goals.count,
                                                     MOST_DEPTH * sizeof(gw_rect))))
        return GW_OUT_OF_MEMORY;
    int32_t side = SMALLEST_SIDE;
    while (side < nearest->layer->width || side < nearest->layer->height)
        side *= 2;
    const gw_status status = scan_square(&state, (gw_rect){0, 0, side, side}, goals);
    gwi_free(goals.spare);
    if (nearest->cells->count > 1)
        qsort(nearest->cells->items, nearest->cells->count, sizeof(gw_point), gwi_compare_points);
    return status;
}

gw_status gwi_nearest_reachable(gwi_nearest *nearest, const gwi_regions *regions, gw_point start) {
    gwi_reachable reachable;
    gw_status status = gwi_reachable_open(&reachable, regions, start);
    if (status == GW_OK)
        status = scan((scanner){nearest, gwi_layer_rect(nearest->layer), .reachable = &reachable});
    gwi_reachable_close(&reachable);
    return status;
}

gw_status gwi_nearest_costed(gwi_nearest *nearest, gw_rect window, const double *costs) {
    return scan((scanner){nearest, window, .costs = costs});
}

bool gwi_may_hold_nearest(const gwi_nearest *nearest, gw_rect window) {
    return lower_bound(nearest->layer, window,
                       (goal_list){nearest->goals, nearest->goal_count, NULL}) <= nearest->best;
}

static bool is_all_wall(const gwi_layer *layer, gw_rect rect) {
    gwi_cell any = 0;
    GWI_COUNT_WORK(rect.width * rect.height / 8);
    for (int32_t y = rect.y; y < rect.y + rect.height && !any; y++) {
        const gwi_cell *row = layer->cells + gwi_layer_offset(layer, (gw_point){rect.x, y});
        for (int32_t x = 0; x < rect.width; x++)
            any |= row[x];
    }
    return !any;
}

// The map is taken in blocks, by their distance and then their number. A turn is those two
// together.
enum { BLOCK_SIDE = 256, MOST_BLOCKS = GW_MAX_SIDE / BLOCK_SIDE * (GW_MAX_SIDE / BLOCK_SIDE) };

static int64_t next_turn(const gwi_layer *layer, gw_rect goal, int64_t first, gw_rect *block) {
    int64_t turn = INT64_MAX, number = 0;
    for (int32_t y = 0; y < layer->height; y += BLOCK_SIDE)
        for (int32_t x = 0; x < layer->width; x += BLOCK_SIDE, number++) {
            const gw_rect rect = {x, y, GWI_MIN(BLOCK_SIDE, layer->width - x),
                                  GWI_MIN(BLOCK_SIDE, layer->height - y)};
            const int64_t own = distance_at_least(layer, rect, goal) * MOST_BLOCKS + number;
            if (own >= first && own < turn) {
                turn = own;
                *block = rect;
            }
        }
    GWI_COUNT_WORK(8 * number);
    return turn;
}

gw_status gwi_keep_moving(const gwi_layer *layer, gwi_moving *moving, const gwi_pace *pace,
                          gw_point *point) {
    const gw_rect goal = gwi_rect_at(*point);
    gwi_points cells = {.allocator = layer->engine->allocator};
    gw_status status = GW_OK;
    while (layer->census.open && status == GW_OK) {
        gwi_nearest nearest = {layer, &goal, 1, moving->found ? moving->best : INT64_MAX, &cells};
        gw_rect block = {0};
        const int64_t turn = next_turn(layer, goal, moving->turn, &block);
        if (turn == INT64_MAX || turn / MOST_BLOCKS > nearest.best) {
            *point = moving->cell;
            break;
        }
        cells.count = 0;
        status = moving->found ? gwi_points_add(&cells, moving->cell) : GW_OK;
        if (status == GW_OK && !is_all_wall(layer, block))
            status = scan((scanner){&nearest, .bounds = block});
        if (status != GW_OK)
            break;
        *moving = (gwi_moving){turn + 1, cells.count > 0, nearest.best,
                               cells.count ? *cells.items : *point};
        status = gwi_pace_check(pace);
    }
    gwi_free(cells.items);
    return status;
}
