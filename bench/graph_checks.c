#include "bench/graph_checks.h"

#include "bench/memory.h"

#include <math.h>
#include <stdlib.h>

graph make_graph_for(const plain_map *map, const gw_query *query, gw_point own_cell) {
    return make_graph(map, query, &(gw_rect){own_cell.x, own_cell.y, 1, 1}, 1);
}

// The open cells that count as a goal, by their indexes. The caller frees them.
static int *list_goal_cells(const graph *rules, const gw_query *query, size_t *count) {
    const gw_point *goals = query->goal_count ? query->goals : &query->goal;
    const gw_point *end = goals + (query->goal_count ? query->goal_count : 1);
    const int reach = (int)ceil(query->within / sqrt(0.75)); // Rows of hexes lie closer than 1.
    int *cells = NULL;
    *count = 0;
    for (const gw_point *goal = goals; goal < end; goal++)
        for (int dy = -reach; dy <= reach; dy++)
            for (int dx = -reach; dx <= reach; dx++) {
                gw_point cell;
                if (shifted(rules, *goal, dx, dy, &cell) &&
                    rules->weights[index_of(rules, cell)] > 0 &&
                    distance_between(rules, cell, *goal) <= query->within + 1e-6) {
                    cells = grow_array(cells, *count, sizeof *cells);
                    cells[(*count)++] = index_of(rules, cell);
                }
            }
    return cells;
}

double *flood_from_goals(const graph *rules, const gw_query *query, bool outward, double limit) {
    double *costs = allocate((size_t)rules->cells, sizeof *costs);
    for (int i = 0; i < rules->cells; i++)
        costs[i] = INFINITY;
    size_t count;
    int *goals = list_goal_cells(rules, query, &count);
    for (size_t i = 0; i < count; i++)
        costs[goals[i]] = 0;
    free(goals);
    spread_costs_up_to(rules, !outward, limit, costs);
    return costs;
}

double *flood_from(const graph *rules, gw_point start, double limit) {
    return flood_from_goals(rules, &(gw_query){.goal = start}, true, limit);
}

double cost_at_goals(const graph *rules, const gw_query *query, const double *costs) {
    size_t count;
    int *goals = list_goal_cells(rules, query, &count);
    double least = INFINITY;
    for (size_t i = 0; i < count; i++)
        least = fmin(least, costs[goals[i]]);
    free(goals);
    return least;
}

bool is_at_goal(const graph *rules, const gw_query *query, gw_point cell) {
    size_t count;
    int *goals = list_goal_cells(rules, query, &count);
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= goals[i] == index_of(rules, cell);
    free(goals);
    return found;
}

static bool all_on_map(const graph *rules, const gw_point *points, size_t count) {
    for (const gw_point *point = points; point < points + count; point++)
        if (point->x < 0 || point->y < 0 || point->x >= rules->map->width ||
            point->y >= rules->map->height)
            return false;
    return true;
}

double cost_of_cells(const graph *rules, const gw_point *cells, size_t count) {
    double cost = all_on_map(rules, cells, count) ? 0 : INFINITY;
    for (size_t i = 1; i < count && isfinite(cost); i++)
        cost += arc_cost(rules, cells[i - 1], cells[i]);
    return cost;
}

static double cost_of_run(const graph *rules, gw_point from, gw_point to) {
    const int across = to.x - from.x, down = to.y - from.y;
    if (across && down && abs(across) != abs(down))
        return INFINITY;
    double cost = 0;
    while (from.x != to.x || from.y != to.y) {
        const gw_point next = {from.x + (across > 0) - (across < 0),
                               from.y + (down > 0) - (down < 0)};
        cost += arc_cost(rules, from, next);
        from = next;
    }
    return cost;
}

double cost_of_waypoints(const graph *rules, const gw_point *waypoints, const uint8_t *jumps,
                         size_t count) {
    double cost = all_on_map(rules, waypoints, count) ? 0 : INFINITY;
    for (size_t i = 1; i < count && isfinite(cost); i++)
        cost += (jumps && jumps[i] ? arc_cost : cost_of_run)(rules, waypoints[i - 1], waypoints[i]);
    return cost;
}
