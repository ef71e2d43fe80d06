#include "smooth.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/sight.h"
#include "waypoints.h"

#include <math.h>

// Rounding must not stop a line from replacing a run that costs just the same.
static const double ROUNDING = 1e-12;

enum { CELLS_PER_PAUSE = 4096 };

// Each of these does one point's part of a pass, moves `at` on, and returns how many cells that
// took.

static size_t count_run(gwi_smoothing *path) {
    path->count += gwi_run_length(path->waypoints[path->at], path->waypoints[path->at + 1]);
    path->at++;
    return 1;
}

static size_t expand_run(gwi_smoothing *path) {
    const size_t cells = gwi_expand_run(path->waypoints[path->at], path->waypoints[path->at + 1],
                                        path->points + path->kept);
    path->kept += cells;
    path->at++;
    return cells;
}

static double line_cost(const gwi_smoothing *path, size_t from, size_t to, size_t *work) {
    const gw_point a = gwi_waypoint_cell(path->points[from]),
                   b = gwi_waypoint_cell(path->points[to]);
    const gwi_sight_map surface = {&path->layer->kind, path->layer, NULL};
    *work += (size_t)(abs(b.x - a.x) + abs(b.y - a.y));
    return gwi_is_jump(path->points[to]) ? gwi_jump_between(path->layer, a, b)->real_cost
                                         : gwi_sight_cost(&surface, a, b);
}

static double line_surplus(const gwi_smoothing *path, size_t from, size_t to) {
    const gwi_sight_map surface = {&path->layer->kind, path->layer, NULL};
    return gwi_is_jump(path->points[to])
               ? 0
               : gwi_sight_surplus(&surface, gwi_waypoint_cell(path->points[from]),
                                   gwi_waypoint_cell(path->points[to]));
}

static size_t measure(gwi_smoothing *path) {
    size_t work = 1;
    path->costs[path->at + 1] =
        path->costs[path->at] + line_cost(path, path->at, path->at + 1, &work);
    path->surpluses[path->at + 1] =
        path->surpluses[path->at] + line_surplus(path, path->at, path->at + 1);
    path->at++;
    return work;
}

// A cost leaves out the cell that a line starts in, so by cost alone a line could linger in a heavy
// one. It must be no dearer by weight times length either.
static bool shortcut(const gwi_smoothing *path, size_t to, size_t *work) {
    const size_t at = path->at;
    const double saving = path->costs[to] - path->costs[at] + ROUNDING * path->costs[to] -
                          line_cost(path, at, to, work);
    return saving >= 0 &&
           line_surplus(path, at, to) - (path->surpluses[to] - path->surpluses[at]) <=
               saving + ROUNDING * fabs(path->surpluses[to]);
}

// Keeps a far point that one line reaches, by doubling and then halving the stride. The next point
// always is one.
static size_t straighten(gwi_smoothing *path) {
    if (!path->layer->link_set)
        path->stretch_end = path->count - 1;
    path->stretch_end = GWI_MAX(path->stretch_end, path->at);
    if (path->stretch_end + 1 < path->count && !gwi_is_jump(path->points[path->stretch_end + 1])) {
        path->stretch_end++;
        return 1;
    }
    const size_t last = path->stretch_end;
    size_t good = path->at + 1, bad = last + 1, work = 1;
    if ((path->at == 0 || gwi_is_jump(path->points[path->at])) && good < last &&
        shortcut(path, last, &work))
        good = last;
    for (size_t stride = 1; good + 1 < bad; stride *= 2) {
        const size_t tried = bad > last ? GWI_MIN(good + stride, last) : (good + bad) / 2;
        if (shortcut(path, tried, &work))
            good = tried;
        else
            bad = tried;
    }
    path->at = good;
    path->points[path->kept++] = path->points[good];
    return work;
}

// The first straightening finds the bends; the second drops those that the others made needless.
static size_t (*const passes[])(gwi_smoothing *path) = {count_run, expand_run, measure, straighten,
                                                        measure,   straighten, measure};

static gw_status end_pass(gwi_smoothing *path) {
    if (passes[path->pass] == count_run) {
        path->costs = gwi_alloc(path->layer->engine->allocator, path->count + 1 + GWI_RUN_SPARE,
                                2 * sizeof(double) + sizeof(gw_point));
        if (!path->costs)
            return GW_OUT_OF_MEMORY;
        path->surpluses = path->costs + ++path->count;
        path->points = (gw_point *)(path->surpluses + path->count);
        path->points[0] = path->waypoints[0];
        path->costs[0] = path->surpluses[0] = 0;
    } else if (passes[path->pass] == straighten) {
        path->count = path->kept;
    }
    path->pass++;
    path->at = path->stretch_end = 0;
    path->kept = 1;
    return GW_OK;
}

gw_status gwi_smooth_more(gwi_smoothing *path, const gwi_pace *pace) {
    for (size_t work = 0; path->pass < (int)GWI_COUNT(passes);) {
        const bool by_waypoints =
            passes[path->pass] == count_run || passes[path->pass] == expand_run;
        if (path->at + 1 >= (by_waypoints ? path->waypoint_count : path->count)) {
            GWI_TRY(end_pass(path));
            continue;
        }
        GWI_COUNT_WORK(1);
        work += passes[path->pass](path);
        if (work >= CELLS_PER_PAUSE) {
            work = 0;
            GWI_TRY(gwi_pace_check(pace));
        }
    }
    return GW_OK;
}

gw_status gwi_smooth(const gwi_layer *layer, const gwi_pace *pace, const gw_point *waypoints,
                     size_t count, gwi_points *smoothed, double *cost) {
    gwi_smoothing path = {layer, waypoints, .waypoint_count = count};
    gw_status status = gwi_smooth_more(&path, pace);
    if (status == GW_OK) {
        *cost = fmin(*cost, path.costs[path.count - 1]);
        status = gwi_append_points(smoothed, path.points, path.count);
    }
    gwi_free(path.costs);
    return status;
}
