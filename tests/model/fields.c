// Fields, with all that they can be asked for.
#include "fields.h"

#include "suites.h"

#include <math.h>
#include <stdlib.h>

// One result serves every trial, whatever its map and flags were before.
static gw_field *field;

gw_query field_query(world *own) {
    static const uint64_t flags[] = {GW_OUTWARD, GW_LIMIT_COST, GW_NEAREST_GOALS, GW_LIST_CELLS};
    gw_query query = random_query(own);
    for (size_t i = 0; i < COUNT_OF(flags); i++)
        query.flags |= one_in(own, 2) ? flags[i] : 0;
    const double scale = own->plain.real ? own->unit_weight : 1;
    const bool whole = one_in(own, 2);
    for (size_t i = 0; i < MOST_LISTED; i++) {
        own->goal_costs[i] = scale * (whole ? below(own, 20) - 10 : 30 * fraction(own) - 10);
        own->stops[i] = random_cell(own);
    }
    query.goal_costs = one_in(own, 3) ? own->goal_costs : NULL;
    query.stops = own->stops;
    query.stop_count = one_in(own, 4) ? 1 + (size_t)below(own, 3) : 0;
    query.max_cost = 40 * scale * fraction(own) - (query.goal_costs ? 8 * scale : 0);
    return query;
}

graph graph_of_field(const world *own, const gw_query *query) {
    gw_rect exempt[MOST_LISTED];
    for (size_t i = 0; i < goal_count(query); i++)
        exempt[i] = goal_rect(query, i);
    return make_graph(&own->plain, query, exempt,
                      query->flags & GW_OUTWARD ? goal_count(query) : 0);
}

static double start_of(const gw_query *query, size_t goal) {
    return query->goal_costs ? query->goal_costs[goal] : 0;
}

static bool counts_as(const graph *arcs, const gw_query *query, gw_point cell, size_t goal) {
    return distance_to_rect(arcs, cell, goal_rect(query, goal)) <= query->within + 1e-9;
}

// Costs may pass through 0, so they are compared from a point below them all.
static bool agree(const world *own, const gw_query *query, double found, double right) {
    const double lift = query->goal_costs ? 10 * (own->plain.real ? own->unit_weight : 1) : 0;
    return costs_agree(own, found + lift, right + lift);
}

// Returns the cost past which cells have no way.
static double find_costs(const graph *arcs, const gw_query *query, double *costs) {
    for (int i = 0; i < arcs->cells; i++)
        for (size_t goal = 0; goal < goal_count(query) && arcs->weights[i] > 0; goal++)
            if (counts_as(arcs, query, cell_at(arcs, i), goal))
                costs[i] = fmin(costs[i], start_of(query, goal));
    spread_costs(arcs, !(query->flags & GW_OUTWARD), costs);
    const double limit = query->flags & GW_LIMIT_COST ? query->max_cost : INFINITY;
    double dearest = -INFINITY;
    for (size_t i = 0; i < query->stop_count; i++) {
        const int at = index_of(arcs, query->stops[i]);
        if (isfinite(field->costs[at]))
            dearest = fmax(dearest, costs[at]);
    }
    return isfinite(dearest) ? dearest : limit;
}

static void check_way(const world *own, const graph *arcs, const gw_query *query, int at) {
    const gw_point cell = cell_at(arcs, at), next = gw_field_next(field, cell);
    const int direction = field->directions[at];
    const size_t goal = field->nearest ? field->nearest[at] : 0;
    expect(own, goal < goal_count(query));
    if (direction == GW_NO_DIRECTION) {
        bool ends = false;
        for (size_t i = field->nearest ? goal : 0;
             i < (field->nearest ? goal + 1 : goal_count(query)); i++)
            ends |= counts_as(arcs, query, cell, i) &&
                    agree(own, query, field->costs[at], start_of(query, i));
        expect(own, ends);
        return;
    }
    static const int dx[] = {0, 1, 1, 1, 0, -1, -1, -1}, dy[] = {-1, -1, 0, 1, 1, 1, 0, -1};
    gw_point stepped = next;
    expect(own, direction == GW_LINK_DIRECTION ||
                    (direction < 8 && shifted(arcs, cell, dx[direction], dy[direction], &stepped)));
    expect(own, index_of(arcs, stepped) == index_of(arcs, next));
    const double step =
        query->flags & GW_OUTWARD ? arc_cost(arcs, next, cell) : arc_cost(arcs, cell, next);
    expect(own, agree(own, query, field->costs[at], field->costs[index_of(arcs, next)] + step));
    expect(own, !field->nearest || field->nearest[index_of(arcs, next)] == goal);
}

static void check_path_of(world *own, const graph *arcs, const gw_query *query, gw_point cell) {
    gw_path *path = NULL;
    expect_ok(gw_field_path(field, cell, &path));
    expect(own, path->cost == field->costs[index_of(arcs, cell)] &&
                    isfinite(path->cost) == (path->outcome == GW_FOUND));
    if (path->outcome == GW_FOUND) {
        const bool outward = query->flags & GW_OUTWARD;
        const gw_point first = path->cells[0], last = path->cells[path->cell_count - 1];
        const double start = field->costs[index_of(arcs, outward ? first : last)];
        expect(own, index_of(arcs, outward ? last : first) == index_of(arcs, cell));
        expect(own, agree(own, query, path->cost, start + walk_cells(own, arcs, path, false)));
    }
    gw_path_free(path);
}

static void check_same_field(const world *own, gw_query query) {
    gw_field *other = NULL;
    const size_t cells = (size_t)field->width * (size_t)field->height;
    query.strategy = "sequential";
    expect_ok(gw_build_field(own->map, &query, &other));
    for (size_t i = 0; i < cells; i++)
        expect(own,
               field->costs[i] == other->costs[i] && field->directions[i] == other->directions[i]);
    gw_field_free(other);
}

static void try_field(world *own) {
    const gw_query query = field_query(own);
    if (!is_served(own, &query))
        return;
    expect_ok(gw_build_field(own->map, &query, &field));
    graph arcs = graph_of_field(own, &query);
    double *costs = no_costs(&arcs);
    const double limit = find_costs(&arcs, &query, costs);
    for (size_t i = 0; i < query.stop_count; i++) {
        const int at = index_of(&arcs, query.stops[i]);
        const bool affordable = !(query.flags & GW_LIMIT_COST) || costs[at] <= query.max_cost;
        expect(own, isfinite(field->costs[at]) == (isfinite(costs[at]) && affordable) ||
                        agree(own, &query, costs[at], query.max_cost));
    }
    size_t listed = 0;
    for (int i = 0; i < arcs.cells; i++) {
        const bool has_way = isfinite(field->costs[i]);
        expect(own, has_way == (isfinite(costs[i]) && costs[i] <= limit) ||
                        (isfinite(limit) && agree(own, &query, costs[i], limit)));
        if (!has_way) {
            expect(own, field->directions[i] == GW_NO_DIRECTION &&
                            (!field->nearest || field->nearest[i] == GW_NO_GOAL));
            continue;
        }
        expect(own, agree(own, &query, field->costs[i], costs[i]));
        check_way(own, &arcs, &query, i);
        expect(own, !field->cells ||
                        (listed < field->cell_count && index_of(&arcs, field->cells[listed]) == i));
        listed += field->cells != NULL;
    }
    expect(own, listed == field->cell_count && !field->cells == !(query.flags & GW_LIST_CELLS));
    for (int i = 0; i < 4; i++)
        check_path_of(own, &arcs, &query,
                      listed ? field->cells[below(own, (int)listed)] : random_cell(own));
    check_same_field(own, query);
    free(costs);
    free_graph(&arcs);
}

START_TEST(fields_match_the_reference) {
    if (strategy_at(_i)->builds_fields)
        try_worlds(_i, 300000, try_field);
    gw_field_free(field);
    field = NULL;
}

Suite *model_fields_suite(void) {
    return make_suite("fields", NULL, TESTS(fields_match_the_reference));
}
