#include "route.h"

#include "engine/core/status.h"

// The most moves that are shifted. A longer reach finds more ways that cost the same, but takes
// longer.
enum { REACH = 32 };

// Room for a few steps aside.
enum { SPARE_MOVES = 8 };

static gw_status make_room(const gwi_ground *ground, gwi_route *route, size_t count) {
    if (count <= route->capacity)
        return GW_OK;
    const size_t capacity = count + count / 8 + SPARE_MOVES;
    gwi_move *moves = gwi_resize(ground->allocator, route->moves, capacity, sizeof *moves);
    if (!moves)
        return GW_OUT_OF_MEMORY;
    route->moves = moves;
    route->capacity = (uint32_t)capacity;
    return GW_OK;
}

void gwi_clear_route(gwi_route *route) {
    gwi_free(route->moves);
    *route = (gwi_route){0};
}

// ---- Steps aside

// The one step that, after a step `aside`, ends where a step `ahead` would have. Those two differ.
// GWI_STAYING if it would take more than one.
static int joining_step(int ahead, int aside) {
    const int dx = gwi_dx(ahead) - gwi_dx(aside), dy = gwi_dy(ahead) - gwi_dy(aside);
    return dx * dx > 1 || dy * dy > 1 ? GWI_STAYING : gwi_direction(dx, dy);
}

typedef struct best_shift {
    gwi_shift shift;
    float extra;
} best_shift;

// Of joins that cost the same the later wins, so that a unit keeps to the lane that it has found.
static void offer(best_shift *best, float extra, uint32_t shifted, int dropped, int join) {
    if (extra <= best->extra)
        *best = (best_shift){{(uint8_t)shifted, (uint8_t)dropped, (uint8_t)join}, extra};
}

float gwi_weigh_shift(const gwi_ground *ground, const gwi_route *route, uint32_t cell, int heading,
                      gwi_shift *shift) {
    const int back = heading ^ 4;
    const uint32_t reach = GWI_MIN(route->count, REACH);
    best_shift best = {.extra = INFINITY};
    // One walker follows the route, and another keeps pace beside it, having paid `extra` more.
    uint32_t beside = gwi_beside(ground, cell, heading);
    float extra = gwi_cost_of_step(ground, cell, heading);
    int ahead = GWI_STAYING, join = GWI_STAYING;
    for (uint32_t i = 0;; i++) {
        if (gwi_has_step(ground, beside, back))
            offer(&best, extra + gwi_cost_of_step(ground, beside, back), i, 0, back);
        if (i == reach)
            break;
        const gwi_move move = route->moves[route->count - 1 - i];
        if (gwi_heading_of(move) != ahead) {
            ahead = gwi_heading_of(move);
            join = ahead == heading || ahead == GWI_BY_LINK ? GWI_STAYING
                                                            : joining_step(ahead, heading);
        }
        if (!gwi_has_step(ground, cell, ahead) || (i == 0 && ahead == back))
            break;
        const float cost = gwi_cost_of_step(ground, cell, ahead);
        if (ahead == heading) {
            offer(&best, extra - cost, i, 1, GWI_STAYING);
            break;
        }
        if (gwi_has_step(ground, beside, join))
            offer(&best, extra + (gwi_cost_of_step(ground, beside, join) - cost), i, 1, join);
        if (!gwi_has_step(ground, beside, ahead))
            break;
        extra += gwi_cost_of_step(ground, beside, ahead) - cost;
        beside = gwi_beside(ground, beside, ahead);
        cell = gwi_end_of(move);
    }
    *shift = best.shift;
    return best.extra;
}

gw_status gwi_shift_route(const gwi_ground *ground, gwi_route *route, uint32_t cell,
                          gwi_shift shift) {
    const uint32_t count = gwi_count_after_shift(route, shift);
    GWI_TRY(make_room(ground, route, count));
    gwi_move *next = route->moves + count;
    memmove(next - shift.shifted, route->moves + route->count - shift.shifted,
            shift.shifted * sizeof *next);
    for (int i = 0; i < shift.shifted; i++) {
        next--;
        *next = gwi_step_from(ground, cell, gwi_heading_of(*next));
        cell = gwi_end_of(*next);
    }
    if (shift.join != GWI_STAYING)
        next[-1] = gwi_step_from(ground, cell, shift.join);
    route->count = count;
    return GW_OK;
}

// ---- Whole routes

gw_status gwi_splice_route(const gwi_ground *ground, gwi_route *route, uint32_t replaced,
                           const gw_point *cells, size_t count) {
    GWI_ASSERT(count > 0);
    const uint32_t kept = route->count - GWI_MIN(replaced, route->count);
    GWI_TRY(make_room(ground, route, kept + count - 1));
    route->count = kept;
    int heading = GWI_STAYING;
    for (size_t i = count - 1; i > 0; i--) {
        const uint32_t from = gwi_cell_number(ground, cells[i - 1]);
        const uint32_t to = gwi_cell_number(ground, cells[i]);
        if (!gwi_has_step(ground, from, heading) || gwi_beside(ground, from, heading) != to)
            heading = gwi_heading_of(gwi_move_between(ground, from, to));
        route->moves[route->count++] = gwi_make_move(to, heading);
    }
    return GW_OK;
}

bool gwi_route_meets(const gwi_ground *ground, const gwi_route *route, const gwi_rects *rects) {
    for (const gw_rect *rect = rects->items; rect < rects->items + rects->count; rect++) {
        const uint32_t first = gwi_cell_number(ground, (gw_point){rect->x, rect->y});
        const uint32_t span = (uint32_t)((rect->height - 1) * ground->width + rect->width);
        // Most routes miss the rectangle's rows altogether, which is quick to see.
        int32_t in_rows = 0;
        for (uint32_t i = 0; i < route->count; i++)
            in_rows |= gwi_end_of(route->moves[i]) - first < span;
        for (uint32_t i = 0; in_rows && i < route->count; i++) {
            const uint32_t past_first = gwi_end_of(route->moves[i]) - first;
            if (past_first < span && past_first % (uint32_t)ground->width < (uint32_t)rect->width)
                return true;
        }
    }
    return false;
}
