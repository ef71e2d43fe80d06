#include "path_finder.h"

#include "auto.h"
#include "engine/core/engine_state.h"
#include "engine/core/rects.h"
#include "engine/core/status.h"
#include "engine/map/nearest.h"
#include "engine/map/regions.h"
#include "engine/platform/clock.h"
#include "engine/search/solve.h"
#include "prices.h"

#include <math.h>

static void end_search(gwi_path_finder *finder) {
    if (finder->search)
        finder->strategy->methods->end(finder->search);
    finder->search = NULL;
}

static gw_status finish(gwi_path_finder *finder, gw_outcome outcome) {
    finder->stage = GWI_FINISHED;
    finder->outcome = outcome;
    return GW_OK;
}

static gwi_workload workload_of(const gwi_path_finder *finder) {
    const gwi_setup *setup = &finder->request->setup;
    const gwi_points *targets = &finder->targets;
    const gw_point far = {finder->start.x + setup->layer->width,
                          finder->start.y + setup->layer->height};
    const gw_point to =
        targets->count
            ? targets->items[gwi_nearest_point(finder->start, targets->items, targets->count)]
            : far;
    return (gwi_workload){.layer = setup->layer,
                          .count = 1,
                          .distance = gwi_work_distance(setup, finder->start, to),
                          .flood = !targets->count,
                          .waypoints = true,
                          .canonical = setup->canonical};
}

// Starts a search for the targets, or a flood if there are none.
static gw_status begin_stage(gwi_path_finder *finder, gwi_stage stage) {
    GWI_ASSERT(stage != GWI_FINISHED && (stage == GWI_FLOOD_IN_LIMIT) == !finder->targets.count);
    gwi_request *request = finder->request;
    end_search(finder);
    finder->stage = finder->searched_stage = stage;
    const gwi_workload workload = workload_of(finder);
    gwi_choose(request, &workload);
    finder->strategy = request->setup.strategy;
    finder->task = (gwi_task){&request->setup,       &finder->start,        1,
                              finder->targets.items, finder->targets.count, false,
                              &request->report};
    const double began = gwi_now_ms();
    void *search = NULL;
    GWI_TRY(finder->strategy->methods->begin(&finder->task, &search));
    finder->search = search;
    finder->stage_ms = gwi_now_ms() - began;
    return GW_OK;
}

// No goal can be reached.
static gw_status handle_no_path(gwi_path_finder *finder, gw_outcome outcome) {
    gwi_request *request = finder->request;
    if (!gwi_request_has(request, GW_ALLOW_PARTIAL))
        return finish(finder, outcome);
    end_search(finder);
    finder->targets.count = 0;
    if (request->setup.limit != GWI_NO_COST)
        return begin_stage(finder, GWI_FLOOD_IN_LIMIT);
    size_t count = 0;
    const gw_point *goals = gwi_request_goals(request, &count);
    GWI_TRY(
        gwi_nearest_reachable(request->setup.layer, finder->start, goals, count, &finder->targets));
    return begin_stage(finder, GWI_TO_NEAREST);
}

static gw_status finish_flood(gwi_path_finder *finder) {
    const gwi_setup *setup = &finder->request->setup;
    const gwi_layer *layer = setup->layer;
    const int32_t reach =
        (int32_t)GWI_MIN(setup->limit / GWI_STRAIGHT / layer->lightest, GW_MAX_SIDE);
    const gw_rect window = gwi_rect_grow((gw_rect){finder->start.x, finder->start.y, 1, 1}, reach,
                                         reach, (gw_rect){0, 0, layer->width, layer->height});
    double *costs =
        gwi_alloc(setup->engine->heap, (size_t)window.width * (size_t)window.height, sizeof *costs);
    if (!costs)
        return GW_OUT_OF_MEMORY;
    gw_status status = finder->strategy->methods->field(
        finder->search, &(gwi_field_window){window, .costs = costs});
    size_t count = 0;
    const gw_point *goals = gwi_request_goals(finder->request, &count);
    if (status == GW_OK)
        status = gwi_nearest_costed(window, costs, goals, count, &finder->targets);
    gwi_free(costs);
    return status == GW_OK ? begin_stage(finder, GWI_TO_NEAREST) : status;
}

static gw_status finish_stage(gwi_path_finder *finder) {
    if (finder->stage == GWI_FLOOD_IN_LIMIT)
        return finish_flood(finder);
    gwi_request *request = finder->request;
    gwi_route *route = &finder->route;
    const double began = gwi_now_ms();
    route->waypoints.count = 0;
    GWI_TRY(finder->strategy->methods->route(finder->search, true, route));
    finder->stage_ms += gwi_now_ms() - began;
    if (route->cost == GWI_NO_COST) {
        gwi_layer_relabel_if_repaid(request->setup.layer, finder->stage_ms * 1e3,
                                    request->setup.labelling_us);
        return finder->stage == GWI_TO_GOAL ? handle_no_path(finder, GW_NO_PATH)
                                            : finish(finder, GW_NO_PATH);
    }
    gwi_learn(request, finder->stage_ms);
    size_t count = 0;
    const gw_point *goals = gwi_request_goals(request, &count);
    finder->goal_index = gwi_nearest_point(finder->targets.items[route->target], goals, count);
    return finish(finder, finder->stage == GWI_TO_GOAL ? GW_FOUND : GW_PARTIAL);
}

static gw_status begin_first_stage(gwi_path_finder *finder) {
    gwi_request *request = finder->request;
    gwi_layer *layer = request->setup.layer;
    gwi_points *targets = &finder->targets;
    if (!gwi_layer_cell(layer, finder->start) && gwi_request_has(request, GW_MOVE_BLOCKED_START)) {
        GWI_TRY(gwi_nearest_open(layer, finder->start, targets));
        finder->start = targets->count ? targets->items[0] : finder->start;
        targets->count = 0;
    }
    if (!gwi_layer_cell(layer, finder->start))
        return finish(finder, GW_START_BLOCKED);

    size_t count = 0;
    const gw_point *goals = gwi_request_goals(request, &count);
    gw_outcome otherwise = GW_GOAL_BLOCKED;
    bool reachable = false;
    for (const gw_point *goal = goals; goal < goals + count; goal++) {
        const gw_outcome outcome = gwi_layer_screen(layer, (gw_pair){finder->start, *goal});
        if (outcome == GW_GOAL_BLOCKED)
            continue;
        otherwise = GW_NO_PATH;
        const gwi_heuristic heuristic = gwi_layer_heuristic(layer, goal, 1);
        if (gwi_estimate(&heuristic, finder->start.x, finder->start.y) > request->setup.limit)
            continue;
        reachable = reachable || outcome == GW_FOUND;
        // Labels come and go, and a named strategy must break ties in the same way without them.
        if (outcome == GW_FOUND || request->named)
            GWI_TRY(gwi_points_add(targets, *goal));
    }
    return reachable ? begin_stage(finder, GWI_TO_GOAL) : handle_no_path(finder, otherwise);
}

// After a failure, "auto" may start the stage again with another strategy.
static gw_status recover(gwi_path_finder *finder, gw_status status) {
    while (gwi_request_falls_back(finder->request, status))
        status = begin_stage(finder, finder->stage);
    return status;
}

gw_status gwi_path_finder_begin(gwi_path_finder *finder, gwi_request *request) {
    gwi_heap *heap = request->setup.engine->heap;
    *finder = (gwi_path_finder){
        .request = request,
        .start = request->query.start,
        .targets = {.heap = heap},
        .route = {.waypoints = {.heap = heap}},
    };
    return recover(finder, begin_first_stage(finder));
}

static gw_status advance_stage(gwi_path_finder *finder, gwi_budget budget) {
    const double began = gwi_now_ms();
    bool done = false;
    GWI_TRY(finder->strategy->methods->advance(finder->search, budget, &done));
    finder->stage_ms += gwi_now_ms() - began;
    return done ? finish_stage(finder) : GW_OK;
}

gw_status gwi_path_finder_advance(gwi_path_finder *finder, uint64_t steps, double ms) {
    gwi_request *request = finder->request;
    const double deadline = gwi_now_ms() + ms;
    const uint64_t steps_before = request->report.steps;
    if (steps != UINT64_MAX) // Small steps say little about a strategy's speed.
        request->choice = (gwi_choice){0};
    while (finder->stage != GWI_FINISHED) {
        GWI_TRY(gwi_check_cancelled(&request->setup));
        gwi_budget budget = gwi_full_budget(&request->setup);
        budget.ms = fmin(budget.ms, ms);
        if (steps != UINT64_MAX)
            budget.steps = steps - (request->report.steps - steps_before);
        GWI_TRY(recover(finder, advance_stage(finder, budget)));
        ms = deadline - gwi_now_ms();
        if (ms <= 0 || request->report.steps - steps_before >= steps)
            break;
    }
    return GW_OK;
}

gw_status gwi_path_finder_inspect(gwi_path_finder *finder, float *costs, uint8_t *marks) {
    if (!finder->search) {
        const gwi_layer *layer = finder->request->setup.layer;
        const size_t cells = (size_t)layer->width * (size_t)layer->height;
        for (size_t i = 0; i < cells; i++)
            costs[i] = INFINITY;
        memset(marks, 0, cells);
        return GW_OK;
    }
    const gw_status status = finder->strategy->methods->inspect(finder->search, costs, marks);
    if (!gwi_request_falls_back(finder->request, status))
        return status;
    // The search's state was lost with the GPU, so restart it on the CPU. If the GPU had already
    // finished, run the CPU's search to the end too: the caller was told that it is done.
    const bool finished = finder->stage == GWI_FINISHED;
    GWI_TRY(begin_stage(finder, finder->searched_stage));
    if (finished)
        GWI_TRY(gwi_path_finder_advance(finder, UINT64_MAX, INFINITY));
    return gwi_path_finder_inspect(finder, costs, marks);
}

void gwi_path_finder_end(gwi_path_finder *finder) {
    end_search(finder);
    gwi_free(finder->targets.items);
    gwi_free(finder->route.waypoints.items);
}
