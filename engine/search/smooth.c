#include "smooth.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/sight.h"
#include "waypoints.h"

#include <math.h>

// Rounding must not stop a line from replacing a run that costs just the same.
static const double ROUNDING = 1e-12;

enum { CELLS_PER_PAUSE = 4096 };

// The work goes in passes over the path. A pass's function does a little more of it, moves `at` on,
// and returns how many cells that took.
typedef size_t pass_function(gwi_smoothing *path);

// Whether a line can take the place of the path between two points.
typedef enum verdict { LINE_FITS, LINE_IS_BARRED, LINE_IS_DEARER } verdict;
typedef verdict line_test(gwi_smoothing *path, size_t from, size_t to, size_t *work);

// ---- Both kinds

static size_t count_runs(gwi_smoothing *path) {
    const size_t first = path->at, end = GWI_MIN(path->waypoint_count - 1, first + CELLS_PER_PAUSE);
    size_t count = path->count;
    for (size_t at = first; at < end; at++)
        count += gwi_run_length(path->waypoints[at], path->waypoints[at + 1]);
    path->count = count;
    path->at = end;
    return end - first;
}

static size_t expand_runs(gwi_smoothing *path) {
    const gw_point *from = path->waypoints + path->at;
    const gw_point *last = path->waypoints + path->waypoint_count - 1;
    gw_point *points = path->points + path->kept;
    size_t cells = 0;
    for (; from < last && cells < CELLS_PER_PAUSE; from++)
        cells += gwi_expand_run(from[0], from[1], points + cells);
    path->kept += cells;
    path->at = (size_t)(from - path->waypoints);
    return cells;
}

// Each row's weights are in another cache line, and the processor would not foresee them.
static inline ptrdiff_t offset_ahead(const gwi_smoothing *path, size_t at) {
    enum { CELLS_AHEAD = 48 };
    const gw_point ahead = path->points[GWI_MIN(at + CELLS_AHEAD, path->count - 1)];
    return gwi_layer_offset(path->layer, gwi_waypoint_cell(ahead));
}

// Moves `last` on to the end of the path or the start of a jump, unless it is time for a pause.
static bool find_jump(gwi_smoothing *path, size_t *work) {
    path->last = path->layer->link_set ? GWI_MAX(path->last, path->at) : path->count - 1;
    for (; path->last + 1 < path->count && !gwi_is_jump(path->points[path->last + 1]); path->last++)
        if (++*work == CELLS_PER_PAUSE)
            return false;
    return true;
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

static inline gwi_toll add_tolls(gwi_toll a, gwi_toll b) {
    return (gwi_toll){a.cost + b.cost, a.effort + b.effort};
}

static inline gwi_toll toll_to_next(const gwi_smoothing *path, size_t at) {
    const gwi_toll *tolls = path->tolls + at;
    return (gwi_toll){tolls[1].cost - tolls[0].cost, tolls[1].effort - tolls[0].effort};
}

static inline double cost_of_jump(const gwi_layer *layer, gw_point from, gw_point to) {
    return gwi_jump_between(layer, from, to)->real_cost * denominator_of(layer);
}

static size_t measure_steps(gwi_smoothing *path) {
    const gwi_layer *layer = path->layer;
    const gw_point *points = path->points;
    const double lengths[] = {1, layer->kind.equal_diagonals ? 1 : GWI_ROOT_TWO};
    const size_t first = path->at, end = GWI_MIN(path->count - 1, first + CELLS_PER_PAUSE);
    gwi_toll sum = path->tolls[first];
    gw_point from = gwi_waypoint_cell(points[first]);
    double left = gwi_whole_weight(layer, gwi_layer_offset(layer, from));
    for (size_t at = first + 1; at <= end; at++) {
        const ptrdiff_t ahead = offset_ahead(path, at);
        gwi_prefetch(layer->cells + ahead);
        if (layer->steps.weights)
            gwi_prefetch(layer->steps.weights + ahead);
        const gw_point to = gwi_waypoint_cell(points[at]);
        const double entered = gwi_whole_weight(layer, gwi_layer_offset(layer, to));
        const double length = lengths[(from.x != to.x) & (from.y != to.y)];
        gwi_toll step = {length * entered, length * (left + entered) / 2};
        step.cost = layer->kind.mean_step ? step.effort : step.cost;
        if (gwi_is_jump(points[at]))
            step.cost = step.effort = cost_of_jump(layer, from, to);
        path->tolls[at] = sum = add_tolls(sum, step);
        from = to;
        left = entered;
    }
    path->at = end;
    return end - first;
}

// On level ground a line is never dearer than what it replaces, so only the last are measured.
static size_t measure_level_line(gwi_smoothing *path) {
    const gwi_layer *layer = path->layer;
    const gw_point from = gwi_waypoint_cell(path->points[path->at]),
                   next = path->points[++path->at];
    const gw_point to = gwi_waypoint_cell(next);
    const double weight = gwi_whole_weight(layer, gwi_layer_offset(layer, to));
    path->sum.cost +=
        gwi_is_jump(next) ? cost_of_jump(layer, from, to) : toll_of(layer, from, to, weight).cost;
    return 1;
}

static verdict try_line_of_sight(gwi_smoothing *path, size_t from, size_t to, size_t *work) {
    const gw_point a = gwi_waypoint_cell(path->points[from]), b = path->points[to];
    *work += (size_t)(abs(b.x - a.x) + abs(b.y - a.y));
    const gwi_toll *tolls = path->tolls;
    if (!tolls)
        return gwi_line_is_open(path->layer, a, b) ? LINE_FITS : LINE_IS_BARRED;
    const double weight = gwi_line_weight(path->layer, a, b);
    if (isinf(weight))
        return LINE_IS_BARRED;
    const gwi_toll line = toll_of(path->layer, a, b, weight);
    if (line.cost > tolls[to].cost * (1 + ROUNDING) - tolls[from].cost ||
        line.effort > tolls[to].effort * (1 + ROUNDING) - tolls[from].effort)
        return LINE_IS_DEARER;
    path->line = line;
    return LINE_FITS;
}

// Keeps the point that is so many on, to which `line` leads.
static void keep_line(gwi_smoothing *path, size_t reach) {
    if (path->tolls) { // The old toll at a point is needed until the next line has left it.
        path->tolls[path->kept - 1] = path->sum;
        path->sum = add_tolls(path->sum, path->line);
    }
    path->at += reach;
    path->points[path->kept++] = path->points[path->at];
}

// Keeps a far point that one line reaches. No line goes past a jump.
static GWI_ALWAYS_INLINE size_t cut_corner(gwi_smoothing *path, bool whole_first, size_t stride) {
    size_t work = 1;
    if (!find_jump(path, &work))
        return work;
    if (path->tolls)
        path->line = toll_to_next(path, path->at);
    keep_line(path, reach_of_line(path, try_line_of_sight, path->last - path->at, whole_first,
                                  stride, &work));
    return work;
}

static size_t find_bend(gwi_smoothing *path) {
    return cut_corner(path, path->at == 0 || gwi_is_jump(path->points[path->at]), 8);
}

// Drops the bends that the others have made needless.
static size_t join_lines(gwi_smoothing *path) {
    return cut_corner(path, false, 1);
}

// ---- Curves
//
// Where weights differ, a path at any angle follows a curve, and its steps cost some 5% more than
// that. A long line may beat those steps and yet waste all that the curve had gained. So the
// cheapest chain of short lines is found first, and a longer line must then beat those.

// Plans the way from one more point, working back from the end.
static size_t plan_line(gwi_smoothing *path) {
    static const size_t REACHES[] = {3, 5, 8};
    // Each line is charged this share of a step, so that a bend must be worth making.
    static const double FEE = 0.01;
    const size_t from = path->count - 2 - path->at++;
    gwi_plan *plans = path->plans;
    if (from + 2 == path->count)
        plans[path->last = from + 1] = (gwi_plan){0};
    if (gwi_is_jump(path->points[from + 1]))
        path->last = from;
    const gwi_toll step = toll_to_next(path, from);
    gwi_plan best = {step.cost + plans[from + 1].rest, step, 1};
    size_t work = 1;
    for (size_t i = 0, reach = 1; i < GWI_COUNT(REACHES) && from + reach < path->last; i++) {
        reach = GWI_MIN(REACHES[i], path->last - from);
        const verdict found = try_line_of_sight(path, from, from + reach, &work);
        if (found == LINE_IS_BARRED || (found == LINE_IS_DEARER && i > 0))
            break;
        const double rest = path->line.cost + plans[from + reach].rest;
        if (found == LINE_FITS && rest <= best.rest)
            best = (gwi_plan){rest, path->line, reach};
    }
    best.rest += FEE * step.cost;
    plans[from] = best;
    return 4 * work;
}

static size_t follow_plan(gwi_smoothing *path) {
    const gwi_plan *plan = &path->plans[path->at];
    path->line = plan->first;
    keep_line(path, plan->reach);
    return 1;
}

// ---- Ties on the grid

// Moves `last` on to the end of a stretch of steps at one price, unless it is time for a pause. It
// passes over single steps.
static bool find_stretch(gwi_smoothing *path, size_t *work) {
    const gwi_layer *layer = path->layer;
    if (!layer->steps.each && gwi_is_level(layer))
        return find_jump(path, work);
    const gw_point *points = path->points;
    const size_t end = GWI_MIN(path->count - 1, path->last + CELLS_PER_PAUSE);
    size_t first = path->first, last = path->last;
    float price = path->price;
    for (; last < end; last++) {
        gwi_prefetch(layer->steps.weights + offset_ahead(path, last));
        const float next =
            gwi_is_jump(points[last + 1])
                ? NAN
                : gwi_price_of_step(layer, gwi_waypoint_cell(points[last]), points[last + 1]);
        const bool ends = next != price;
        if (ends & (last - first > 1))
            break;
        first = ends ? last : first;
        price = next;
    }
    *work += last - path->last;
    path->at = path->first = first;
    path->last = last;
    path->price = price;
    return last < end || last + 1 == path->count;
}

// A line that fits is drawn at once, since it is as good as what it replaces.
static verdict try_tie(gwi_smoothing *path, size_t from, size_t to, size_t *work) {
    *work += 4 * (to - from);
    return gwi_redraw_line(path->layer, path->points + from, to - from, path->price, path->stitches)
               ? LINE_FITS
               : LINE_IS_BARRED;
}

// Varied ground breaks a long path into many short stretches, none of which can stray far. One that
// no single line serves is just tried in halves.
static bool settles_briefly(gwi_smoothing *path, size_t *work) {
    enum { FEWEST_HALVED = 6, MOST_STEPS = 64, PARTS_OF_PATH = 16 };
    const size_t first = path->first, last = path->last, steps = last - first;
    if (steps > 1 && (steps > MOST_STEPS || steps > path->count / PARTS_OF_PATH))
        return false;
    if (steps > 1 && try_tie(path, first, last, work) != LINE_FITS && steps >= FEWEST_HALVED) {
        try_tie(path, first, first + steps / 2, work);
        try_tie(path, first + steps / 2, last, work);
    }
    path->at = path->first = path->last = GWI_MAX(last, first + 1); // No stretch has a jump.
    return true;
}

// Redraws the path as far as one line reaches, within a stretch whose steps all cost the same. A
// line goes on past the obstacle that ends it, so a stretch that needs several is then pulled from
// its far end too.
static size_t settle_ties(gwi_smoothing *path) {
    enum { FEWEST_STEPS_WOVEN = 32 };
    size_t work = 1;
    if (path->at == path->first && (!find_stretch(path, &work) || settles_briefly(path, &work)))
        return work;
    const size_t at = path->at;
    const bool back = path->pulling_back;
    const size_t most = back ? at - path->first : path->last - at;
    size_t steps = most;
    if (most > 1 &&
        try_tie(path, back ? path->first : at, back ? at : path->last, &work) != LINE_FITS) {
        if (!back && at >= path->woven && most >= FEWEST_STEPS_WOVEN) {
            path->woven =
                at + gwi_weave(path->layer, path->points + at, most, path->price, path->stitches);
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

static pass_function *const *passes_of(const gwi_smoothing *path) {
    static pass_function *const on_grid[] = {count_runs, expand_runs, settle_ties, keep_turns,
                                             NULL};
    static pass_function *const on_level_ground[] = {count_runs, expand_runs,        find_bend,
                                                     join_lines, measure_level_line, NULL};
    static pass_function *const on_weights[] = {count_runs, expand_runs, measure_steps,
                                                find_bend,  join_lines,  NULL};
    static pass_function *const along_curves[] = {
        count_runs, expand_runs, measure_steps, plan_line, follow_plan, join_lines, NULL};
    return path->on_grid                 ? on_grid
           : gwi_is_level(path->layer)   ? on_level_ground
           : path->layer->kind.any_angle ? along_curves
                                         : on_weights;
}

static gw_status make_space(gwi_smoothing *path) {
    const size_t space = ++path->count + GWI_RUN_SPARE;
    const bool has_tolls = !path->on_grid && !gwi_is_level(path->layer);
    const bool has_plans = has_tolls && path->layer->kind.any_angle;
    path->points = gwi_alloc(path->layer->engine->allocator, space,
                             sizeof(gw_point) + path->on_grid * sizeof(gwi_stitch) +
                                 has_tolls * sizeof(gwi_toll) + has_plans * sizeof(gwi_plan));
    if (!path->points)
        return GW_OUT_OF_MEMORY;
    path->points[0] = path->waypoints[0];
    if (path->on_grid)
        path->stitches = (gwi_stitch *)(path->points + space);
    if (has_tolls)
        *(path->tolls = (gwi_toll *)(path->points + space)) = (gwi_toll){0, 0};
    if (has_plans)
        path->plans = (gwi_plan *)(path->tolls + space);
    return GW_OK;
}

static gw_status end_pass(gwi_smoothing *path, pass_function *pass) {
    if (pass == count_runs)
        GWI_TRY(make_space(path));
    if (pass == find_bend || pass == join_lines || pass == follow_plan || pass == keep_turns) {
        path->count = path->kept;
        if (path->tolls)
            path->tolls[path->count - 1] = path->sum;
    }
    path->cost = path->sum.cost / denominator_of(path->layer);
    path->sum = (gwi_toll){0, 0};
    path->pass++;
    path->at = path->first = path->last = 0;
    path->kept = 1;
    return GW_OK;
}

gw_status gwi_smooth_more(gwi_smoothing *path, const gwi_pace *pace) {
    GWI_ASSERT(path->waypoint_count > 0);
    GWI_ASSERT(path->on_grid ? path->layer->kind.equal_diagonals
                             : !gwi_is_hex(path->layer->kind.moves));
    pass_function *const *passes = passes_of(path);
    for (size_t work = 0; passes[path->pass];) {
        pass_function *pass = passes[path->pass];
        const size_t end =
            pass == count_runs || pass == expand_runs ? path->waypoint_count : path->count;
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
        // Real prices give another sum when they are added in another order.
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
