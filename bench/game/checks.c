#include "bench/game/checks.h"

#include "bench/memory.h"
#include "bench/verifier.h"

#include <math.h>
#include <stdlib.h>

enum { DIRECTIONS = 8, MOST_LINKS = 256 };

// ---- The rules

typedef struct rules {
    const gw_query *query;
    reference_map map;
    gw_edge links[MOST_LINKS];
    size_t link_count;
} rules;

static rules read_rules(const world *game, const gw_query *query, gw_point own_cell) {
    uint8_t table[UINT8_MAX + 1];
    for (size_t byte = 0; byte < COUNT_OF(table); byte++)
        table[byte] = (uint8_t)byte;
    for (size_t i = 0; i < query->cost_count; i++)
        table[query->costs[i].byte] = (uint8_t)query->costs[i].weight;
    const size_t width = (size_t)game->width, cells = width * (size_t)game->height;
    uint8_t *weights = allocate(cells, 1);
    for (size_t i = 0; i < cells; i++)
        weights[i] = table[game->weights[i]];
    for (size_t i = 0; i < query->occupied_count; i++) {
        const gw_point cell = query->occupied[i];
        if (cell.x != own_cell.x || cell.y != own_cell.y)
            weights[(size_t)cell.y * width + (size_t)cell.x] = 0;
    }
    rules read = {query, .map = reference_map_make(weights, game->width, game->height,
                                                   GW_MOVES_NO_CORNERS, query->agent_size)};
    free(weights);
    require(gw_map_read_edges(game->map, read.links, MOST_LINKS, &read.link_count));
    return read;
}

static double distance(const rules *own, gw_point a, gw_point b) {
    if (own->query->moves != GW_MOVES_HEX_ODD_ROWS)
        return hypot(a.x - b.x, a.y - b.y);
    const double across = fabs(a.x - b.x + (a.y % 2 - b.y % 2) / 2.0);
    return hypot(fmin(across, own->map.width - across), (a.y - b.y) * sqrt(0.75));
}

// The units that a step or a link costs, or 0 if there is none.
static uint64_t move_cost(const rules *own, gw_point from, gw_point to) {
    const uint64_t weight = reference_weight(&own->map, to);
    if (own->query->moves == GW_MOVES_HEX_ODD_ROWS)
        return fabs(distance(own, from, to) - 1) < 1e-6 ? weight * REFERENCE_UNITS : 0;
    if (abs(from.x - to.x) <= 1 && abs(from.y - to.y) <= 1)
        return reference_step(&own->map, from, to);
    for (const gw_edge *link = own->links; weight && link < own->links + own->link_count; link++)
        if (link->from.x == from.x && link->from.y == from.y && link->to.x == to.x &&
            link->to.y == to.y)
            return (uint64_t)link->cost * REFERENCE_UNITS;
    return 0;
}

static bool is_goal(const rules *own, gw_point cell) {
    const gw_query *query = own->query;
    for (size_t i = 0; i < query->goal_count; i++)
        if (query->goals[i].x == cell.x && query->goals[i].y == cell.y)
            return true;
    return !query->goal_count && distance(own, cell, query->goal) <= query->within + 1e-6;
}

// ---- The search

typedef struct visit {
    uint64_t units;
    gw_point cell;
} visit;

typedef struct search {
    const rules *own;
    uint64_t *raised; // Each cell's units plus 1, so that untouched memory means unreached.
    visit *heap;
    size_t count;
} search;

static void offer(search *state, gw_point cell, uint64_t units) {
    uint64_t *raised = &state->raised[reference_index(&state->own->map, cell)];
    if (*raised && *raised <= units + 1)
        return;
    *raised = units + 1;
    size_t at = state->count++;
    for (; at > 0 && state->heap[(at - 1) / 2].units > units; at = (at - 1) / 2)
        state->heap[at] = state->heap[(at - 1) / 2];
    state->heap[at] = (visit){units, cell};
}

static visit take_cheapest(search *state) {
    visit *heap = state->heap;
    const visit cheapest = heap[0], last = heap[--state->count];
    size_t at = 0;
    for (size_t child = 1; child < state->count; at = child, child = 2 * at + 1) {
        child += heap[child + 1].units < heap[child].units;
        if (heap[child].units >= last.units)
            break;
        heap[at] = heap[child];
    }
    heap[at] = last;
    return cheapest;
}

static void expand(search *state, visit here, bool backward) {
    const rules *own = state->own;
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        gw_point next = reference_neighbour(here.cell, direction);
        if (own->query->wrap)
            next.x = (next.x + own->map.width) % own->map.width;
        if (!reference_weight(&own->map, next))
            continue;
        const uint64_t cost =
            backward ? move_cost(own, next, here.cell) : move_cost(own, here.cell, next);
        if (cost)
            offer(state, next, here.units + cost);
    }
    for (const gw_edge *link = own->links; link < own->links + own->link_count; link++)
        if (link->from.x == here.cell.x && link->from.y == here.cell.y &&
            move_cost(own, link->from, link->to))
            offer(state, link->to, here.units + move_cost(own, link->from, link->to));
}

// Stops at the first goal, if `goal_cost` is there to get its cost. The caller frees the result.
static uint64_t *flood(const rules *own, gw_point source, bool backward, double *goal_cost) {
    const size_t cells = (size_t)own->map.width * (size_t)own->map.height;
    const double limit = own->query->flags & GW_LIMIT_COST ? own->query->max_cost : INFINITY;
    search state = {own, allocate(cells, sizeof(uint64_t)),
                    .heap = allocate(DIRECTIONS * cells + MOST_LINKS, sizeof(visit))};
    if (reference_weight(&own->map, source))
        offer(&state, source, 0);
    while (state.count) {
        const visit here = take_cheapest(&state);
        if (here.units + 1 != state.raised[reference_index(&own->map, here.cell)])
            continue;
        if (reference_units_to_cost(here.units) > limit)
            break;
        if (goal_cost && is_goal(own, here.cell)) {
            *goal_cost = reference_units_to_cost(here.units);
            break;
        }
        expand(&state, here, backward);
    }
    free(state.heap);
    return state.raised;
}

// ---- The checks

void expect(world *game, const gw_query *query, bool holds, const char *fault) {
    if (!holds)
        add_mismatch(&game->line, (gw_pair){query->start, query->goal}, fault);
}

static void walk(world *game, const rules *own, const gw_path *path) {
    const gw_query *query = own->query;
    if (path->cell_count == 0)
        return;
    uint64_t units = 0;
    bool legal = path->cells[0].x == query->start.x && path->cells[0].y == query->start.y;
    for (size_t i = 1; i < path->cell_count; i++) {
        const uint64_t cost = move_cost(own, path->cells[i - 1], path->cells[i]);
        legal = legal && cost > 0;
        units += cost;
    }
    const double cost = reference_units_to_cost(units);
    expect(game, query, legal, "the path takes an illegal step");
    expect(game, query,
           reference_same_cost(cost, path->cost) || (query->flags & GW_SMOOTH && path->cost < cost),
           "the path's steps have another cost");
    expect(game, query,
           path->outcome != GW_FOUND || is_goal(own, path->cells[path->cell_count - 1]),
           "the path ends at no goal");
}

void check_steps(world *game, const gw_query *query, const gw_path *path) {
    rules own = read_rules(game, query, query->start);
    walk(game, &own, path);
    reference_map_free(&own.map);
}

void check_path(world *game, const gw_query *query, const gw_path *path) {
    rules own = read_rules(game, query, query->start);
    walk(game, &own, path);
    double best = INFINITY;
    free(flood(&own, query->start, false, &best));
    expect(game, query, reference_same_cost(best, path->cost), "the cost is not the reference's");
    reference_map_free(&own.map);
}

static double cost_at(const uint64_t *raised, size_t index) {
    return raised[index] ? reference_units_to_cost(raised[index] - 1) : INFINITY;
}

void check_field(world *game, const gw_query *query, const gw_field *field) {
    rules own = read_rules(game, query, query->goal);
    uint64_t *raised = flood(&own, query->goal, !(query->flags & GW_OUTWARD), NULL);
    double dearest_stop = -1;
    for (size_t i = 0; i < query->stop_count; i++) {
        const double cost = cost_at(raised, reference_index(&own.map, query->stops[i]));
        dearest_stop = isfinite(cost) ? fmax(dearest_stop, cost) : dearest_stop;
    }
    const double limit = dearest_stop >= 0              ? dearest_stop
                         : query->flags & GW_LIMIT_COST ? query->max_cost
                                                        : INFINITY;
    bool right = true;
    for (size_t i = 0; i < (size_t)game->width * (size_t)game->height; i++) {
        const double cost = cost_at(raised, i);
        const double given = field->costs ? field->costs[i] : field->float_costs[i];
        right = right && reference_same_cost(cost <= limit ? cost : INFINITY, given);
    }
    expect(game, query, right, "the field's cost is not the reference's");
    free(raised);
    reference_map_free(&own.map);
}
