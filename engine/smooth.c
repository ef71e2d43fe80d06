// Lines of sight, and any-angle paths made by pulling a grid path taut along them.
#include "waypoints.h"

#include <math.h>
#include <stdlib.h>

// Rounding must not stop a line from replacing a run that costs just the same.
static const double ROUNDING = 1e-12;

static bool may_cross_corner(const gwi_layer *layer, gw_point from, int direction) {
    const gwi_cell cell = gwi_layer_cell(layer, from);
    if (layer->moves != GW_MOVES_FOUR)
        return gwi_can_move(cell, direction);
    return gwi_can_move(cell, direction - 1) && gwi_can_move(cell, (direction + 1) % 8) &&
           gwi_layer_cell(layer, gwi_step(from, direction));
}

double gwi_sight_cost(const gwi_layer *layer, gw_point from, gw_point to) {
    if (!gwi_layer_cell(layer, from))
        return INFINITY;
    const int64_t across = abs(to.x - from.x), down = abs(to.y - from.y);
    // Places along the line are whole numbers from 0 to `end`, so that corners are met exactly.
    const int64_t column = 2 * GWI_MAX(down, 1), row = 2 * GWI_MAX(across, 1);
    const int64_t end = column * row / 2;
    int64_t next_column = across ? column / 2 : end, next_row = down ? row / 2 : end;
    int64_t place = 0, weighted = 0;
    uint32_t weight = gwi_weight(gwi_layer_cell(layer, to));
    for (gw_point at = from; !gwi_same_point(at, to);) {
        const int64_t border = GWI_MIN(next_column, next_row);
        const int dx = next_column == border ? (to.x > from.x ? 1 : -1) : 0;
        const int dy = next_row == border ? (to.y > from.y ? 1 : -1) : 0;
        const int direction = gwi_direction(dx, dy);
        if (dx && dy ? !may_cross_corner(layer, at, direction)
                     : !gwi_can_move(gwi_layer_cell(layer, at), direction))
            return INFINITY;
        weighted += (border - place) * weight;
        place = border;
        next_column += dx ? column : 0;
        next_row += dy ? row : 0;
        at = gwi_step(at, direction);
        weight = gwi_weight(gwi_layer_cell(layer, at));
    }
    weighted += (end - place) * weight;
    return sqrt((double)(across * across + down * down)) * ((double)weighted / (double)end);
}

// A path, and the cost from its first point to each of them.
typedef struct string {
    const gwi_layer *layer;
    gw_point *points;
    double *costs;
    size_t count;
} string;

static bool shortcut(const string *path, size_t from, size_t to) {
    return gwi_sight_cost(path->layer, path->points[from], path->points[to]) <=
           path->costs[to] - path->costs[from] + ROUNDING * path->costs[to];
}

// A far point that one line reaches, by doubling and then halving the stride. The next always is.
static size_t far_point(const string *path, size_t from) {
    const size_t last = path->count - 1;
    if (from == 0 && shortcut(path, from, last))
        return last;
    size_t good = from + 1, bad = last + 1;
    for (size_t stride = 1; good + 1 < bad; stride *= 2) {
        const size_t tried = bad > last ? GWI_MIN(good + stride, last) : (good + bad) / 2;
        if (shortcut(path, from, tried))
            good = tried;
        else
            bad = tried;
    }
    return good;
}

static void measure(const string *path) {
    path->costs[0] = 0;
    for (size_t i = 1; i < path->count; i++)
        path->costs[i] =
            path->costs[i - 1] + gwi_sight_cost(path->layer, path->points[i - 1], path->points[i]);
}

static void pull(string *path) {
    size_t kept = 1;
    for (size_t at = 0; at + 1 < path->count; kept++) {
        at = far_point(path, at);
        path->points[kept] = path->points[at];
    }
    path->count = kept;
    measure(path);
}

gw_status gwi_smooth(const gwi_layer *layer, const gw_point *waypoints, size_t count,
                     gwi_points *smoothed, double *cost) {
    const size_t cells = gwi_count_cells(waypoints, count);
    double *costs = gwi_alloc(smoothed->heap, cells, sizeof(double) + sizeof(gw_point));
    if (!costs)
        return GW_OUT_OF_MEMORY;
    string path = {layer, (gw_point *)(costs + cells), costs, cells};
    gwi_expand_waypoints(waypoints, count, path.points);
    measure(&path);
    // The first pass finds the bends; the second drops those that the others made needless.
    pull(&path);
    pull(&path);
    *cost = fmin(*cost, costs[path.count - 1]);
    const gw_status status = gwi_append_points(smoothed, path.points, path.count);
    gwi_free(costs);
    return status;
}
