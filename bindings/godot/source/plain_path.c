// The library answers most of these queries as they stand. Two cases take more:
// - A path may be allowed to start on a point that is a wall to the library. It is then the best of
//   the paths from that point's neighbours.
// - A partial path ends at the lowest estimate, which the library knows only as a straight line.
//   Under another estimate, the end is picked from a field of all that can be reached.
#include "plain_path.h"

#include "step_costs.h"

#include <math.h>
#include <stdlib.h>

// The cells at which the library's part of a path may begin, and what it costs to get to each.
typedef struct departures {
    gw_point cells[GD_DIRECTIONS];
    double costs[GD_DIRECTIONS];
    size_t count;
} departures;

// ---- Leaving a wall

static bool same_cell(gw_point a, gw_point b) {
    return a.x == b.x && a.y == b.y;
}

static bool is_corner_of_step(gw_point cell, gw_pair step) {
    return (cell.x == step.start.x || cell.x == step.goal.x) &&
           (cell.y == step.start.y || cell.y == step.goal.y);
}

// Any thin wall among the four cells round a diagonal step is taken to stop it.
static bool is_barred(const gw_edge *edges, size_t count, gw_pair step) {
    for (const gw_edge *edge = edges; edge < edges + count; edge++)
        if ((edge->kind == GW_EDGE_BLOCKED_STEP && same_cell(edge->from, step.start) &&
             same_cell(edge->to, step.goal)) ||
            (edge->kind == GW_EDGE_THIN_WALL && is_corner_of_step(edge->from, step) &&
             is_corner_of_step(edge->to, step)))
            return true;
    return false;
}

static departures step_out(const gd_grid *grid, gw_point start) {
    departures ways = {0};
    size_t edge_count = 0;
    gw_edge *edges = gd_read_edges(grid->points->map, &edge_count);
    for (int direction = 0; edges && direction < GD_DIRECTIONS; direction++) {
        gw_point to;
        const float cost = gd_step_cost(grid, start, direction, &to);
        if (isfinite(cost) && !is_barred(edges, edge_count, (gw_pair){start, to})) {
            ways.cells[ways.count] = to;
            ways.costs[ways.count++] = cost;
        }
    }
    free(edges);
    return ways;
}

// Null if the goal cannot be reached. Each search need only beat the best before it.
static gw_path *cheapest_path(gd_grid *grid, gw_query query, const departures *ways) {
    gw_path *best = NULL;
    double least = INFINITY;
    for (size_t i = 0; i < ways->count; i++) {
        gw_path *path = NULL;
        query.start = ways->cells[i];
        query.max_cost = least - ways->costs[i];
        query.flags |= best ? GW_LIMIT_COST : 0;
        if (query.max_cost >= 0 && gd_find_path(grid, &query, &path) &&
            path->cost < query.max_cost) {
            gw_path *beaten = best;
            least = ways->costs[i] + path->cost;
            best = path;
            path = beaten;
        }
        gw_path_free(path);
    }
    return best;
}

// ---- Ending at the lowest estimate

static float estimate(const gd_grid *grid, bool by_script, gw_point cell, gw_point goal) {
    const gd_layout *layout = &grid->points->layout;
    return by_script ? gd_ask_script(grid, &gd_estimate_cost_name, gd_id_of(layout, cell),
                                     gd_id_of(layout, goal))
                     : gd_heuristic_distance(grid->estimate_heuristic.integer, goal.x - cell.x,
                                             goal.y - cell.y);
}

// Of equal estimates the cheapest wins. Null if that is the start.
static gw_path *path_to_lowest_estimate(const gd_grid *grid, gw_query query,
                                        const departures *ways) {
    const bool by_script = gd_script_defines(grid, &gd_estimate_cost_name);
    query.goals = ways->cells;
    query.goal_count = ways->count;
    query.goal_costs = same_cell(ways->cells[0], query.start) ? NULL : ways->costs;
    query.flags |= GW_OUTWARD;
    gw_field *field = NULL;
    if (!ways->count || !gd_worked(gw_build_field(grid->points->map, &query, &field)))
        return NULL;
    gw_point end = query.start;
    float lowest = estimate(grid, by_script, end, query.goal);
    double cheapest = 0;
    const double *cost = field->costs;
    for (gw_point cell = {0, 0}; cell.y < field->height; cell.y++)
        for (cell.x = 0; cell.x < field->width; cell.x++, cost++) {
            if (*cost == INFINITY)
                continue;
            const float own = estimate(grid, by_script, cell, query.goal);
            if (own < lowest || (own == lowest && *cost < cheapest))
                end = cell, lowest = own, cheapest = *cost;
        }
    gw_path *path = NULL;
    if (!same_cell(end, query.start))
        gd_worked(gw_field_path(field, end, &path));
    gw_field_free(field);
    return path;
}

// Hexes and wraps are not AStarGrid2D's, and its heuristics know nothing of them.
static bool estimates_straight_lines(const gd_grid *grid, const gw_query *query) {
    return !gd_script_defines(grid, &gd_estimate_cost_name) &&
           (grid->estimate_heuristic.integer == GD_EUCLIDEAN || query->wrap ||
            gd_is_hex(&grid->points->layout));
}

// ---- Whole paths

// The start, and then the path, which may be null and may begin with it.
static gd_variant to_array(const gd_grid *grid, gw_point start, const gw_path *path,
                           gd_array_maker *make) {
    const gd_layout *layout = &grid->points->layout;
    if (!path)
        return make(layout, &start, 1);
    const bool turns_only = grid->jumping_enabled.flag;
    const gw_point *cells = turns_only ? path->waypoints : path->cells;
    const size_t count = turns_only ? path->waypoint_count : path->cell_count;
    if (same_cell(cells[0], start))
        return make(layout, cells, count);
    gw_point *joined = gd_allocate(count + 1, sizeof *joined);
    if (!joined)
        return (gd_variant){0};
    joined[0] = start;
    memcpy(joined + 1, cells, count * sizeof *cells);
    const gd_variant array = make(layout, joined, count + 1);
    free(joined);
    return array;
}

gd_variant gd_plain_path(gd_grid *grid, const gw_query *query, bool allow_partial,
                         gd_array_maker *make) {
    const gd_point point = gd_get_point(grid->points, query->start);
    if (point.solid && !grid->solid_start_allowed.flag)
        return (gd_variant){0};
    if (same_cell(query->start, query->goal))
        return to_array(grid, query->start, NULL, make);

    const bool on_wall = gd_is_wall(point);
    const departures ways =
        on_wall ? step_out(grid, query->start) : (departures){{query->start}, {0}, 1};
    gw_query asked = *query;
    if (allow_partial && !on_wall && estimates_straight_lines(grid, query))
        asked.flags |= GW_ALLOW_PARTIAL;
    gw_path *path = cheapest_path(grid, asked, &ways);
    if (!path && !allow_partial)
        return (gd_variant){0};
    if (!path)
        path = path_to_lowest_estimate(grid, *query, &ways);
    const gd_variant array = to_array(grid, query->start, path, make);
    gw_path_free(path);
    return array;
}
