#include "bench/game/checks.h"

#include "bench/graph_checks.h"
#include "bench/memory.h"
#include "bench/verifier.h"

#include <math.h>
#include <stdlib.h>

// A reference search goes this much past the cost that it checks, which is more than any rounding.
static const double MARGIN = 1.001;

static plain_map read_world(const world *game) {
    const size_t cells = (size_t)game->width * (size_t)game->height;
    plain_map map = {game->width, game->height, .weights = allocate(cells, sizeof(float))};
    for (size_t i = 0; i < cells; i++)
        map.weights[i] = game->weights[i];
    require(gw_map_read_edges(game->map, &(gw_edge){0}, 0, &map.edge_count));
    map.edges = allocate(map.edge_count, sizeof *map.edges);
    require(gw_map_read_edges(game->map, map.edges, map.edge_count, &map.edge_count));
    return map;
}

static void free_reference(plain_map *map, graph *rules) {
    free_graph(rules);
    free(map->weights);
    free(map->edges);
}

void expect(world *game, const gw_query *query, bool holds, const char *fault) {
    if (!holds)
        add_mismatch(&game->line, (gw_pair){query->start, query->goal}, fault);
}

static void walk(world *game, const graph *rules, const gw_query *query, const gw_path *path) {
    if (path->cell_count == 0)
        return;
    const double cost = cost_of_cells(rules, path->cells, path->cell_count);
    expect(game, query,
           isfinite(cost) && path->cells[0].x == query->start.x &&
               path->cells[0].y == query->start.y,
           "the path takes an illegal step");
    expect(game, query,
           reference_same_cost(cost, path->cost) || (query->flags & GW_SMOOTH && path->cost < cost),
           "the path's steps have another cost");
    expect(game, query,
           path->outcome != GW_FOUND || is_at_goal(rules, query, path->cells[path->cell_count - 1]),
           "the path ends at no goal");
}

void check_steps(world *game, const gw_query *query, const gw_path *path) {
    plain_map map = read_world(game);
    graph rules = make_graph_for(&map, query, query->start);
    walk(game, &rules, query, path);
    free_reference(&map, &rules);
}

static double limit_of(const gw_query *query) {
    return query->flags & GW_LIMIT_COST ? query->max_cost : (double)INFINITY;
}

void check_path(world *game, const gw_query *query, const gw_path *path) {
    plain_map map = read_world(game);
    graph rules = make_graph_for(&map, query, query->start);
    walk(game, &rules, query, path);
    double *costs = flood_from(&rules, query->start, MARGIN * fmin(path->cost, limit_of(query)));
    const double best = cost_at_goals(&rules, query, costs);
    expect(game, query, reference_same_cost(best <= limit_of(query) ? best : INFINITY, path->cost),
           "the cost is not the reference's");
    free(costs);
    free_reference(&map, &rules);
}

void check_field(world *game, const gw_query *query, const gw_field *field) {
    plain_map map = read_world(game);
    graph rules = make_graph_for(&map, query, query->goal);
    double *costs = flood_from_goals(&rules, query, query->flags & GW_OUTWARD, limit_of(query));
    double dearest_stop = -1;
    for (size_t i = 0; i < query->stop_count; i++) {
        const double cost = costs[index_of(&rules, query->stops[i])];
        dearest_stop = isfinite(cost) ? fmax(dearest_stop, cost) : dearest_stop;
    }
    const double limit = dearest_stop >= 0 ? dearest_stop : limit_of(query);
    bool right = true;
    for (int i = 0; i < rules.cells; i++) {
        const double given = field->costs ? field->costs[i] : field->float_costs[i];
        // A cell that misses the limit by less than the precision of costs may be in or out.
        const bool is_close = costs[i] != limit && reference_same_cost(costs[i], limit);
        const bool is_in = is_close ? isfinite(given) : costs[i] <= limit;
        right = right && reference_same_cost(is_in ? costs[i] : INFINITY, given);
    }
    expect(game, query, right, "the field's cost is not the reference's");
    free(costs);
    free_reference(&map, &rules);
}
