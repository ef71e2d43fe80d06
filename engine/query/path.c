#include "path.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/map.h"
#include "engine/platform/clock.h"
#include "engine/search/smooth.h"
#include "engine/search/waypoints.h"
#include "engine/strategies/sequential/short_path.h"
#include "path_finder.h"

#include <math.h>

// ---- Making a gw_path from a grid path's waypoints
//
// A path may have millions of cells, so this can stop and resume.

enum { CELLS_PER_PAUSE = 8192 };

// Its cells are followed by its waypoints, and then any jumps.
typedef struct whole_path {
    gw_path path;
    gwi_kept_report report;
    gw_point points[];
} whole_path;

// The caller sets the first four, and the rest start as zeros.
typedef struct path_builder {
    gwi_allocator *allocator;
    gw_path outline; // It has no cells. Its waypoints' jumps are marked, or listed in its `jumps`.
    const gwi_layer *layer; // With one, the cost is worked out; else the outline's stands.
    bool smooths;

    int pass;
    size_t at, cells;
    gwi_path_cost cost;
    bool has_jumps;
    gwi_smoothing smoothing;
    whole_path *made;
} path_builder;

static inline gw_point grid_waypoint(const gw_path *outline, size_t index) {
    gw_point point = outline->waypoints[index];
    point.x |= outline->jumps && outline->jumps[index] ? GWI_JUMP : 0;
    return point;
}

// The passes take the waypoints in turn. Each of these goes on from `at` until it reaches `end` or
// has dealt with enough cells for a pause, and returns how many cells that was. They work on copies
// of the builder's fields, which the compiler can keep in registers.

static size_t survey(path_builder *builder, size_t end) {
    const gw_path outline = builder->outline;
    const gwi_layer *layer = builder->layer;
    const bool one_weight = layer && gwi_has_one_weight(layer);
    size_t at = builder->at, cells = !at, steps = 0, across_and_down = 0;
    for (gw_point from = grid_waypoint(&outline, at ? at - 1 : 0), to;
         at < end && cells + steps < CELLS_PER_PAUSE; at++, from = to) {
        to = grid_waypoint(&outline, at);
        if (one_weight && !((from.x | to.x) & GWI_JUMP)) {
            steps += gwi_run_length(from, to);
            across_and_down += (size_t)(abs(to.x - from.x) + abs(to.y - from.y));
            continue;
        }
        cells += gwi_run_length(from, to);
        builder->has_jumps |= gwi_is_jump(to);
        if (layer)
            gwi_add_run_cost(layer, from, to, &builder->cost);
    }
    if (one_weight) {
        builder->cost.weights[0] += (2 * steps - across_and_down) * layer->lightest;
        builder->cost.weights[1] += (across_and_down - steps) * layer->lightest;
    }
    builder->at = at;
    builder->cells += cells + steps;
    return cells + steps;
}

static size_t write_cells(path_builder *builder, size_t end) {
    const gw_path outline = builder->outline;
    gw_point *cells = builder->made->points + builder->made->path.cell_count;
    size_t at = builder->at, count = 0;
    if (!at)
        cells[count++] = outline.waypoints[at++];
    for (gw_point from = grid_waypoint(&outline, at - 1), to; at < end && count < CELLS_PER_PAUSE;
         at++, from = to) {
        to = grid_waypoint(&outline, at);
        if (gwi_is_jump(to))
            cells[count++] = gwi_waypoint_cell(to);
        else
            count += gwi_expand_run(from, to, cells + count);
    }
    builder->at = at;
    builder->made->path.cell_count += count;
    return count;
}

static size_t write_waypoints(path_builder *builder, size_t end) {
    const gw_path from =
        builder->smooths ? (gw_path){.waypoints = builder->smoothing.points} : builder->outline;
    gw_point *restrict waypoints = (gw_point *)builder->made->path.waypoints;
    uint8_t *jumps = (uint8_t *)builder->made->path.jumps;
    const size_t first = builder->at;
    builder->at = end = GWI_MIN(end, first + CELLS_PER_PAUSE);
    for (size_t i = first; i < end; i++)
        waypoints[i] = gwi_waypoint_cell(from.waypoints[i]);
    for (size_t i = first; jumps && i < end; i++)
        jumps[i] = gwi_is_jump(grid_waypoint(&from, i));
    return end - first;
}

static gw_status run_pass(path_builder *builder, const gwi_pace *pace, int pass, size_t count,
                          size_t (*take)(path_builder *builder, size_t end)) {
    if (builder->pass != pass)
        return GW_OK;
    while (builder->at < count) {
        const size_t cells = take(builder, count);
        GWI_COUNT_WORK(4 * cells);
        if (cells >= CELLS_PER_PAUSE)
            GWI_TRY(gwi_pace_check(pace));
    }
    builder->pass++;
    builder->at = 0;
    return GW_OK;
}

static gw_status smooth_and_allocate(path_builder *builder, const gwi_pace *pace) {
    gw_path path = builder->outline;
    gwi_smoothing *smoothing = &builder->smoothing;
    if (builder->layer && path.waypoint_count)
        path.cost = gwi_total_cost(builder->layer, &builder->cost);
    if (builder->smooths && path.waypoint_count) {
        smoothing->layer = builder->layer;
        smoothing->waypoints = path.waypoints;
        smoothing->waypoint_count = path.waypoint_count;
        GWI_TRY(gwi_smooth_more(smoothing, pace));
        path.cost = fmin(path.cost, smoothing->cost);
        path.waypoint_count = smoothing->count;
    }
    const size_t points = builder->cells + path.waypoint_count;
    whole_path *whole = builder->made =
        gwi_alloc(builder->allocator, 1,
                  gwi_size_sum(sizeof *whole + path.waypoint_count,
                               gwi_size_product(points + GWI_RUN_SPARE, sizeof(gw_point))));
    if (!whole)
        return GW_OUT_OF_MEMORY;
    if (path.report)
        gwi_keep_report(&whole->report, path.report);
    path.cells = whole->points;
    path.waypoints = whole->points + builder->cells;
    path.jumps = builder->has_jumps ? (uint8_t *)(whole->points + points) : NULL;
    path.report = &whole->report.report;
    whole->path = path;
    return GW_OK;
}

// It may be paused. Once it is done, `path` is the caller's, and the builder can only be ended.
static gw_status build_path(path_builder *builder, const gwi_pace *pace, gw_path **path) {
    const size_t turns = builder->outline.waypoint_count;
    GWI_TRY(run_pass(builder, pace, 0, turns, survey));
    if (!builder->made)
        GWI_TRY(smooth_and_allocate(builder, pace));
    GWI_TRY(run_pass(builder, pace, 1, turns, write_cells));
    GWI_TRY(run_pass(builder, pace, 2, builder->made->path.waypoint_count, write_waypoints));
    *path = &builder->made->path;
    builder->made = NULL;
    return GW_OK;
}

static void end_path_builder(path_builder *builder) {
    gwi_free(builder->smoothing.points);
    gwi_free(builder->made);
    *builder = (path_builder){0};
}

static gwi_kept_report *report_of_path(gw_path *path) {
    return &((whole_path *)path)->report;
}

gw_status gwi_expand_path(gwi_allocator *allocator, const gw_path *outline, gw_path **path) {
    path_builder builder = {allocator, .outline = *outline};
    const gw_status status = build_path(&builder, NULL, path);
    end_path_builder(&builder);
    return status;
}

// ---- The blocking call

static path_builder builder_for(const gwi_path_finder *finder) {
    GWI_ASSERT(finder->stage == GWI_FINISHED);
    const gwi_request *request = finder->request;
    const gwi_points *waypoints = &finder->route.waypoints;
    return (path_builder){.allocator = request->setup.engine->allocator,
                          .outline = {.outcome = finder->outcome,
                                      .cost = INFINITY,
                                      .waypoints = waypoints->items,
                                      .waypoint_count = waypoints->count,
                                      .goal_index = finder->goal_index},
                          .layer = request->setup.layer,
                          .smooths = gwi_request_has(request, GW_SMOOTH)};
}

// Ends are moved only on a whole layer. On an excerpt, a failure that would move one leads to more
// ground. End the finder even after a failure.
static gw_status find(gwi_path_finder *finder, gwi_request *request, bool *again) {
    const uint64_t flags = request->query.flags;
    const uint64_t moves_start = flags & (GW_MOVE_BLOCKED_START | GW_WALK_OUT);
    if (request->margin)
        request->query.flags &= ~(moves_start | GW_ALLOW_PARTIAL);
    GWI_TRY(gwi_path_finder_begin(finder, request));
    GWI_TRY(gwi_path_finder_advance(finder, UINT64_MAX));
    request->query.flags = flags;
    const gw_outcome outcome = finder->outcome;
    const bool moves = outcome == GW_START_BLOCKED ? moves_start : flags & GW_ALLOW_PARTIAL;
    const uint64_t to_beat = outcome == GW_FOUND     ? finder->route.cost
                             : moves                 ? GWI_NO_COST - 1
                             : outcome == GW_NO_PATH ? request->setup.limit
                                                     : 0;
    if (gwi_request_is_proved(request, to_beat))
        return GW_OK;
    *again = true;
    gwi_path_finder_end(finder);
    *finder = (gwi_path_finder){0};
    return gwi_request_widen(request, to_beat);
}

gw_status gwi_answer_path(gwi_request *request, gw_path **path) {
    gwi_path_finder finder;
    gw_status status = GW_OK;
    for (bool again = true; again && status == GW_OK;) {
        again = false;
        status = find(&finder, request, &again);
    }
    if (status == GW_OK) {
        path_builder builder = builder_for(&finder);
        status = build_path(&builder, &request->setup.pace, path);
        end_path_builder(&builder);
    }
    if (status == GW_OK)
        gwi_request_report(request, report_of_path(*path));
    gwi_path_finder_end(&finder);
    return status;
}

gw_status gw_find_path(gw_map *map, const gw_query *query, gw_path **path) {
    GWI_REQUIRE(path);
    *path = NULL;
    gwi_request request;
    gw_status status = gwi_request_begin(&request, GWI_FOR_PATH, map, query);
    if (status == GW_OK)
        status = gwi_answer_path(&request, path);
    gwi_request_close(&request);
    return status;
}

// Whether the query has no option but those that a short path serves. It is compared whole, so that
// an option that is added later is left to a map.
static bool has_plain_options(const gw_query *query) {
    gw_query plain = gw_default_query();
    plain.start = query->start;
    plain.goal = query->goal;
    plain.moves = query->moves;
    plain.max_cost = query->max_cost;
    plain.flags = query->flags & (GW_MEAN_STEP | GW_EQUAL_DIAGONALS | GW_LIMIT_COST | GW_WAYPOINTS |
                                  GW_ALLOW_PARTIAL | GW_MOVE_BLOCKED_START | GW_WALK_OUT);
    // Padding that differs only sends the query the longer way.
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison,cert-exp42-c,cert-flp37-c)
    return memcmp(&plain, query, sizeof plain) == 0 && (size_t)plain.moves <= GW_MOVES_FOUR;
}

gw_status gw_try_short_path(gw_engine *engine, int32_t width, int32_t height, const void *weights,
                            size_t weight_size, const gw_query *query, gw_path **path) {
    GWI_REQUIRE(path);
    *path = NULL;
    GWI_REQUIRE(engine);
    GWI_REQUIRE(weights);
    GWI_REQUIRE(query);
    if (weight_size != 1 && weight_size != sizeof(float) && weight_size != sizeof(double))
        return gwi_fail(GW_BAD_ARGUMENT, "no type of weight has size %zu", weight_size);
    gw_query own;
    GWI_TRY(gwi_check_map_size(width, height));
    GWI_TRY(gwi_check_not_forked(engine));
    GWI_TRY(gwi_read_options(&own, sizeof own, query, "gw_query"));
    const double began = gwi_now_ms();
    const gw_pair pair = {own.start, own.goal};
    const gwi_layer_kind rules = {own.moves, .agent_size = 1,
                                  .mean_step = (own.flags & GW_MEAN_STEP) != 0,
                                  .equal_diagonals = (own.flags & GW_EQUAL_DIAGONALS) != 0};
    gwi_plain_map map = {weights, weight_size, width, height, 0, 0};
    if (!has_plain_options(&own) || !gwi_may_be_short(&map, &rules, pair) ||
        !gwi_survey_plain_map(&map))
        return GW_OK;
    gw_report report = {.strategy = "sequential", .device = "cpu"};
    gwi_points waypoints = {.allocator = engine->allocator};
    gwi_answer answer = {.cost = INFINITY, .waypoints = &waypoints, .report = &report};
    bool done = false;
    gw_status status = gwi_find_short_path(engine, &map, &rules, pair, &answer, &done);
    done = done && (answer.outcome == GW_FOUND || !(own.flags & GW_ALLOW_PARTIAL)) &&
           (!(own.flags & GW_LIMIT_COST) || answer.cost <= own.max_cost);
    report.ms = gwi_now_ms() - began;
    const gw_path outline = {answer.outcome, answer.cost, .waypoints = waypoints.items,
                             .waypoint_count = waypoints.count, .report = &report};
    if (status == GW_OK && done)
        status = gwi_expand_path(engine->allocator, &outline, path);
    gwi_free(waypoints.items);
    return status;
}

void gw_path_free(gw_path *path) {
    gwi_free(path);
}

// ---- Searches in steps

// What gw_search_begin() may spend, which is enough for a small map or a recent edit.
static const double BEGINNING_MS = 0.5;

struct gw_search {
    gwi_request request;
    gwi_path_finder finder; // It has no request until it is begun.
    path_builder builder;   // It has no allocator until the finder has finished.
    gw_path *path;
    bool has_given_path, failed;
    gw_search_view view;
    gwi_kept_report report;
    float *costs; // The view's, followed by its marks. Null until the search is first inspected.
};

static gw_status resume(gw_search *search) {
    if (search->failed)
        return gwi_fail(GW_BAD_ARGUMENT, "this search has failed, and can only be freed");
    search->request.busy_since = gwi_now_ms();
    return GW_OK;
}

static gw_status suspend(gw_search *search, gw_status status) {
    search->failed = status != GW_OK && status != GWI_PAUSED;
    search->request.setup.pace.deadline = 0;
    gwi_use_small_pages(false);
    gwi_request_report(&search->request, &search->report);
    return search->failed ? status : GW_OK;
}

static void set_budget(gw_search *search, double ms) {
    search->request.setup.pace.deadline = ms > 0 ? gwi_now_ms() + ms : 0;
    gwi_use_small_pages(ms > 0);
}

static gw_status get_ready(gw_search *search) {
    if (!search->request.opened)
        GWI_TRY(gwi_request_open(&search->request));
    return search->finder.request ? GW_OK
                                  : gwi_path_finder_begin(&search->finder, &search->request);
}

static gw_status work(gw_search *search, uint64_t steps) {
    const gwi_pace *pace = &search->request.setup.pace;
    if (search->path)
        return GW_OK;
    if (!search->finder.request) {
        GWI_TRY(get_ready(search));
        GWI_TRY(gwi_pace_check(pace));
    }
    if (search->finder.stage != GWI_FINISHED)
        GWI_TRY(gwi_path_finder_advance(&search->finder, steps));
    if (!search->builder.allocator || search->has_given_path) {
        end_path_builder(&search->builder);
        search->builder = builder_for(&search->finder);
        search->has_given_path = false;
    }
    return build_path(&search->builder, pace, &search->path);
}

gw_status gw_search_begin(gw_map *map, const gw_query *query, gw_search **search) {
    GWI_REQUIRE(search);
    *search = NULL;
    GWI_REQUIRE(map);
    gw_search *made = gwi_alloc_zeroed(gw_map_engine(map)->allocator, 1, sizeof *made);
    if (!made)
        return GW_OUT_OF_MEMORY;
    gw_status status = gwi_request_make(&made->request, GWI_FOR_PATH, map, query);
    if (status == GW_OK) {
        made->request.setup.stepped = true;
        // A strategy must refuse now, if at all, however long its layer takes to get ready.
        set_budget(made, gwi_request_may_be_refused(&made->request) ? 0 : BEGINNING_MS);
        status = suspend(made, get_ready(made));
    }
    if (status == GW_OK)
        *search = made;
    else
        gw_search_free(made);
    return status;
}

gw_status gwi_search_for(const gwi_request *request, gw_search **search) {
    GWI_ASSERT(!request->setup.layer);
    *search = gwi_alloc_zeroed(request->setup.engine->allocator, 1, sizeof **search);
    if (!*search)
        return GW_OUT_OF_MEMORY;
    (*search)->request = *request;
    (*search)->request.borrows = (*search)->request.setup.stepped = true;
    return GW_OK;
}

gw_status gw_search_advance(gw_search *search, uint64_t max_steps, double max_ms, bool *done) {
    GWI_REQUIRE(search);
    GWI_REQUIRE(done);
    *done = false;
    if (isnan(max_ms) || max_ms < 0)
        return gwi_fail(GW_BAD_ARGUMENT, "max_ms must be 0 or more");
    GWI_TRY(resume(search));
    set_budget(search, max_ms);
    GWI_TRY(suspend(search, work(search, max_steps ? max_steps : UINT64_MAX)));
    *done = search->path != NULL;
    return GW_OK;
}

// Looking is not the search's work, so it adds nothing to the report but a fall back.
gw_status gw_search_inspect(gw_search *search, const gw_search_view **view) {
    GWI_REQUIRE(view);
    *view = NULL;
    GWI_REQUIRE(search);
    GWI_TRY(resume(search));
    if (!search->finder.request)
        GWI_TRY(suspend(search, get_ready(search)));
    const gwi_layer *layer = search->request.setup.layer;
    const size_t cells = (size_t)layer->width * (size_t)layer->height;
    if (!search->costs)
        search->costs = gwi_alloc(layer->engine->allocator, cells, sizeof(float) + 1);
    if (!search->costs)
        return GW_OUT_OF_MEMORY;
    uint8_t *marks = (uint8_t *)(search->costs + cells);
    const bool had_fallen_back = search->request.choice.fallback[0];
    const gw_status status = gwi_path_finder_inspect(&search->finder, search->costs, marks);
    if (search->request.choice.fallback[0] && !had_fallen_back)
        suspend(search, status);
    GWI_TRY(status);
    search->view =
        (gw_search_view){layer->width, layer->height, search->costs, marks, &search->report.report};
    *view = &search->view;
    return GW_OK;
}

gw_status gw_search_finish(gw_search *search, gw_path **path) {
    GWI_REQUIRE(path);
    *path = NULL;
    bool done = false;
    GWI_TRY(gw_search_advance(search, 0, 0, &done));
    gwi_keep_report(report_of_path(search->path), &search->report.report);
    *path = search->path;
    search->path = NULL;
    search->has_given_path = true;
    return GW_OK;
}

void gw_search_free(gw_search *search) {
    if (!search)
        return;
    gw_path_free(search->path);
    end_path_builder(&search->builder);
    gwi_path_finder_end(&search->finder);
    gwi_request_close(&search->request);
    gwi_free(search->costs);
    gwi_free(search);
}
