#include "smooth.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/sight.h"
#include "waypoints.h"

#include <math.h>

// Rounding must not stop a line from replacing a run that costs just the same.
static const double ROUNDING = 1e-12;

enum { CELLS_PER_PAUSE = 4096, FIRST_CUTTING = 3, FEWEST_STEPS_WOVEN = 32 };

// The work goes in passes over the path. A pass's function does a little more of it, moves `at` on,
// and returns how many cells that took.
typedef size_t pass_function(gwi_smoothing *path);

// Whether a line can take the place of the path between two points.
typedef enum verdict { LINE_FITS, LINE_IS_BARRED, LINE_IS_DEARER } verdict;
typedef verdict line_test(gwi_smoothing *path, size_t from, size_t to, size_t *work);

// ---- Both kinds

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

// How many points away from `at`, up to `most`, a far one lies that a line reaches. The next always
// is one. The stride is doubled until a line fails, and then halved. A bend at an obstacle must be
// placed closely, but a line that is only just cheap enough saves nothing, so is not sought.
static GWI_ALWAYS_INLINE size_t reach_of_line(gwi_smoothing *path, line_test *test, size_t most,
                                              bool whole_first, size_t stride, size_t *work) {
    const size_t at = path->at;
    size_t good = 1, bad = most + 1, closeness = 1;
    for (; good + 1 < bad && (bad > most || bad - good > good / closeness); whole_first = false) {
        const size_t tried = whole_first  ? most
                             : bad > most ? GWI_MIN(good + stride, most)
                                          : (good + bad) / 2;
        const verdict found = path->pulling_back ? test(path, at - tried, at, work)
                                                 : test(path, at, at + tried, work);
        if (found == LINE_FITS) {
            good = tried;
            stride *= 2;
        } else if (!whole_first) {
            bad = tried;
            closeness = found == LINE_IS_BARRED ? 16 : 1;
        }
    }
    return good;
}

// ---- Lines of sight

// The toll of a line whose mean weight is known. A cost leaves out the cell that a line starts in,
// so by cost alone a line could linger in a heavy one. Its effort counts that cell too.
static inline gwi_toll toll_of(const gwi_layer *layer, gw_point from, gw_point to, double weight) {
    const double across = abs(to.x - from.x), down = abs(to.y - from.y);
    const double steps = GWI_MAX(across, down);
    const double length = layer->kind.equal_diagonals ? steps : sqrt(across * across + down * down);
    const double cost = length * weight;
    if (layer->kind.mean_step || gwi_is_level(layer))
        return (gwi_toll){cost, cost};
    const double drop = gwi_whole_weight(layer, gwi_layer_offset(layer, from)) -
                        gwi_whole_weight(layer, gwi_layer_offset(layer, to));
    return (gwi_toll){cost, cost + drop * length / (2 * steps)};
}

// The tolls are in whole weights, as sight.h has them.
static inline double denominator_of(const gwi_layer *layer) {
    return GWI_MAX(layer->kind.denominator, 1);
}

static size_t measure(gwi_smoothing *path) {
    const gwi_layer *layer = path->layer;
    const gw_point *points = path->points;
    gwi_toll sum = path->tolls[path->at];
    size_t at = path->at, work = 0;
    for (; at + 1 < path->count && work < CELLS_PER_PAUSE; at++, work++) {
        const gw_point from = gwi_waypoint_cell(points[at]), to = gwi_waypoint_cell(points[at + 1]);
        gwi_toll toll;
        if (gwi_is_jump(points[at + 1]))
            toll.cost = toll.effort =
                gwi_jump_between(layer, from, to)->real_cost * denominator_of(layer);
        else if (!layer->kind.mean_step)
            toll = toll_of(layer, from, to, gwi_whole_weight(layer, gwi_layer_offset(layer, to)));
        else
            toll = toll_of(layer, from, to, gwi_line_weight(layer, from, to));
        sum = (gwi_toll){sum.cost + toll.cost, sum.effort + toll.effort};
        path->tolls[at + 1] = sum;
    }
    path->at = at;
    return work;
}

static verdict try_line_of_sight(gwi_smoothing *path, size_t from, size_t to, size_t *work) {
    const gw_point a = gwi_waypoint_cell(path->points[from]), b = path->points[to];
    *work += (size_t)(abs(b.x - a.x) + abs(b.y - a.y));
    const double weight = gwi_line_weight(path->layer, a, b);
    if (isinf(weight))
        return LINE_IS_BARRED;
    const gwi_toll line = toll_of(path->layer, a, b, weight), *tolls = path->tolls;
    if (line.cost > tolls[to].cost * (1 + ROUNDING) - tolls[from].cost ||
        line.effort > tolls[to].effort * (1 + ROUNDING) - tolls[from].effort)
        return LINE_IS_DEARER;
    path->line = line;
    return LINE_FITS;
}

// Keeps a far point that one line reaches. No line goes past a jump.
static size_t cut_corners(gwi_smoothing *path) {
    const size_t at = path->at;
    path->last = path->layer->link_set ? GWI_MAX(path->last, at) : path->count - 1;
    size_t work = 1;
    while (path->last + 1 < path->count && !gwi_is_jump(path->points[path->last + 1])) {
        path->last++;
        if (++work == CELLS_PER_PAUSE)
            return work;
    }
    gwi_toll *tolls = path->tolls;
    path->line =
        (gwi_toll){tolls[at + 1].cost - tolls[at].cost, tolls[at + 1].effort - tolls[at].effort};
    const bool by_cells = path->pass == FIRST_CUTTING;
    const bool whole_first = by_cells && (at == 0 || gwi_is_jump(path->points[at]));
    path->at += reach_of_line(path, try_line_of_sight, path->last - at, whole_first,
                              by_cells ? 8 : 1, &work);
    // The old toll at a point is needed until the next line has left it.
    tolls[path->kept - 1] = path->sum;
    path->sum = (gwi_toll){path->sum.cost + path->line.cost, path->sum.effort + path->line.effort};
    path->points[path->kept++] = path->points[path->at];
    return work;
}

// ---- Ties on the grid

// What the step from a point to the next costs, or GWI_NO_COST if that is a jump.
static inline uint64_t cost_after(const gwi_smoothing *path, size_t at) {
    const gw_point from = gwi_waypoint_cell(path->points[at]), to = path->points[at + 1];
    return gwi_is_jump(to) ? GWI_NO_COST
                           : gwi_cost_from(path->layer, from,
                                           gwi_direction(to.x - from.x, to.y - from.y), true);
}

// A line that fits is drawn at once, since it is as good as what it replaces.
static verdict try_tie(gwi_smoothing *path, size_t from, size_t to, size_t *work) {
    gw_point *points = path->points;
    *work += 4 * (to - from);
    if (!gwi_step_along_line(path->layer, gwi_waypoint_cell(points[from]), points[to], to - from,
                             path->step_cost, path->stitches))
        return LINE_IS_BARRED;
    for (size_t i = from + 1; i < to; i++)
        points[i] = path->stitches[i - from - 1].cell;
    return LINE_FITS;
}

// Redraws the path as far as one line reaches, within a stretch whose steps all cost the same. A
// line goes on past the obstacle that ends it, so a stretch that needs several is then pulled from
// its far end too.
static size_t settle_ties(gwi_smoothing *path) {
    const size_t at = path->at;
    size_t work = 1;
    if (path->last == path->first)
        path->step_cost = cost_after(path, path->last++);
    while (at == path->first && path->step_cost != GWI_NO_COST && path->last + 1 < path->count &&
           cost_after(path, path->last) == path->step_cost) {
        path->last++;
        if (++work == CELLS_PER_PAUSE)
            return work;
    }
    const bool back = path->pulling_back;
    const size_t most = back ? at - path->first : path->last - at;
    size_t steps = most;
    if (most > 1 &&
        try_tie(path, back ? path->first : at, back ? at : path->last, &work) != LINE_FITS) {
        if (!back && at >= path->woven && most >= FEWEST_STEPS_WOVEN) {
            path->woven = at + gwi_weave(path->layer, path->points + at, most, path->step_cost,
                                         path->stitches);
            work += 16 * (path->woven - at);
        }
        steps = reach_of_line(path, try_tie, most - 1, false, 4, &work);
    }
    path->at = back ? at - steps : at + steps;
    if (steps == most) {
        path->pulling_back = !back && at != path->first;
        path->at = path->last;
        path->first = path->pulling_back ? path->first : path->last;
    }
    return work;
}

// Keeps the turns, and both ends of each jump.
static size_t keep_turns(gwi_smoothing *path) {
    gw_point *points = path->points;
    const size_t first = path->at, end = GWI_MIN(path->count - 1, first + CELLS_PER_PAUSE);
    size_t kept = path->kept;
    for (size_t at = first + 1; at <= end; at++) {
        // Only points that have been passed are overwritten, and the last of those with itself.
        const gw_point before = gwi_waypoint_cell(points[at - 1]), here = points[at];
        const gw_point after = points[GWI_MIN(at + 1, path->count - 1)];
        points[kept] = here;
        kept += gwi_is_jump(here) | gwi_is_jump(after) | (here.x - before.x != after.x - here.x) |
                (here.y - before.y != after.y - here.y);
    }
    path->kept = kept;
    path->at = end;
    return end - first;
}

// ---- The passes

// The first cutting finds the bends, and the second drops those that the others made needless.
static pass_function *const by_sight[] = {count_run,   expand_run,  measure,
                                          cut_corners, cut_corners, NULL};
static pass_function *const on_grid_passes[] = {count_run, expand_run, settle_ties, keep_turns,
                                                NULL};

static gw_status end_pass(gwi_smoothing *path, pass_function *pass) {
    if (pass == count_run) {
        const size_t space = ++path->count + GWI_RUN_SPARE;
        path->points =
            gwi_alloc(path->layer->engine->allocator, space,
                      sizeof(gw_point) + (path->on_grid ? sizeof(gwi_stitch) : sizeof(gwi_toll)));
        if (!path->points)
            return GW_OUT_OF_MEMORY;
        path->points[0] = path->waypoints[0];
        if (path->on_grid)
            path->stitches = (gwi_stitch *)(path->points + space);
        else
            *(path->tolls = (gwi_toll *)(path->points + space)) = (gwi_toll){0, 0};
    } else if (pass == cut_corners || pass == keep_turns) {
        path->count = path->kept;
    }
    if (pass == cut_corners) {
        GWI_ASSERT(path->tolls);
        path->tolls[path->count - 1] = path->sum;
        path->cost = path->sum.cost / denominator_of(path->layer);
        path->sum = (gwi_toll){0, 0};
    }
    path->pass++;
    path->at = path->first = path->last = 0;
    path->kept = 1;
    return GW_OK;
}

gw_status gwi_smooth_more(gwi_smoothing *path, const gwi_pace *pace) {
    GWI_ASSERT(path->waypoint_count > 0);
    GWI_ASSERT(path->on_grid ? path->layer->kind.equal_diagonals
                             : !gwi_is_hex(path->layer->kind.moves));
    pass_function *const *passes = path->on_grid ? on_grid_passes : by_sight;
    for (size_t work = 0; passes[path->pass];) {
        pass_function *pass = passes[path->pass];
        const size_t end =
            pass == count_run || pass == expand_run ? path->waypoint_count : path->count;
        if (path->at + 1 >= end && !path->pulling_back) {
            GWI_TRY(end_pass(path, pass));
            continue;
        }
        const size_t cells = pass(path);
        GWI_COUNT_WORK(cells);
        if ((work += cells) >= CELLS_PER_PAUSE) {
            work = 0;
            GWI_TRY(gwi_pace_check(pace));
        }
    }
    return GW_OK;
}

static gw_status smooth(const gwi_setup *setup, bool on_grid, gwi_points *list, size_t first,
                        double *cost) {
    const gwi_layer *layer = setup->layer;
    gwi_smoothing path = {layer, list->items + first, list->count - first, .on_grid = on_grid};
    gw_status status = gwi_smooth_more(&path, &setup->pace);
    if (status == GW_OK) {
        // Steps that cost the same number of units may differ a little in their real weights.
        if (on_grid && (!layer->kind.denominator || layer->steps.each))
            *cost = gwi_waypoints_cost(layer, path.points, path.count);
        *cost = on_grid ? *cost : fmin(*cost, path.cost);
        list->count = first;
        status = gwi_append_points(list, path.points, path.count);
    }
    gwi_free(path.points);
    return status;
}

gw_status gwi_pull_taut(const gwi_setup *setup, bool smooths, gwi_points *list, size_t first,
                        double *cost) {
    if (setup->layer->kind.equal_diagonals)
        GWI_TRY(smooth(setup, true, list, first, cost));
    return smooths ? smooth(setup, false, list, first, cost) : GW_OK;
}
