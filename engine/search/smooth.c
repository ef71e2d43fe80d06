// Any-angle paths, made by pulling a grid path taut along lines of sight.
#include "smooth.h"

#include "engine/map/sight.h"
#include "waypoints.h"

#include <math.h>

// Rounding must not stop a line from replacing a run that costs just the same.
static const double ROUNDING = 1e-12;

// A path, and the cost from its first point to each of them.
typedef struct polyline {
    gwi_sight_map surface;
    gw_point *points;
    double *costs;
    size_t count;
} polyline;

static bool shortcut(const polyline *path, size_t from, size_t to) {
    return gwi_sight_cost(&path->surface, path->points[from], path->points[to]) <=
           path->costs[to] - path->costs[from] + ROUNDING * path->costs[to];
}

// A far point that one line reaches, by doubling and then halving the stride. The next always is.
static size_t far_point(const polyline *path, size_t from) {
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

static void measure(const polyline *path) {
    path->costs[0] = 0;
    for (size_t i = 1; i < path->count; i++)
        path->costs[i] = path->costs[i - 1] +
                         gwi_sight_cost(&path->surface, path->points[i - 1], path->points[i]);
}

static void straighten(polyline *path) {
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
    polyline path = {{layer->moves, layer, NULL, 0}, (gw_point *)(costs + cells), costs, cells};
    gwi_expand_waypoints(waypoints, count, path.points);
    measure(&path);
    // The first pass finds the bends; the second drops those that the others made needless.
    straighten(&path);
    straighten(&path);
    *cost = fmin(*cost, costs[path.count - 1]);
    const gw_status status = gwi_append_points(smoothed, path.points, path.count);
    gwi_free(costs);
    return status;
}
