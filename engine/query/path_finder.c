#include "path_finder.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/platform/clock.h"
#include "engine/search/workload.h"

#include <math.h>

enum {
    FEW_TARGETS = 16,
    MOST_TARGETS_SCREENED_IN_A_STEP = 4096, // Past these, the search itself finds out.
    FEW_STARTS = 3,
    PATIENCE_AMONG_OCCUPIED = 8,
    // A flood that covers under this share of the map is quicker than labelling it would be.
    SMALL_FLOODS_PER_MAP = 256
};

// A flood to the starts is looked at this often, to see if it can stop. So is a search in a maze.
static const double PROBING_MS = 0.25;

// ---- Searches

static void end_search(gwi_path_finder *finder) {
    if (finder->search)
        finder->strategy->end(finder->search);
    finder->search = NULL;
}

// Reading the clock is a good part of a quick path's time, so each reading also starts the next
// lap.
static void time_lap(gwi_path_finder *finder) {
    const double now = gwi_now_ms();
    finder->search_ms += now - finder->timed_since;
    finder->timed_since = now;
}

static gw_status finish(gwi_path_finder *finder, gw_outcome outcome) {
    finder->stage = GWI_FINISHED;
    finder->outcome = outcome;
    return GW_OK;
}

static gwi_workload workload_of(const gwi_path_finder *finder, size_t targets) {
    const gwi_setup *setup = &finder->request->setup;
    const gw_point start = finder->start, *cells = finder->targets.cells.items;
    gw_point nearest = {setup->layer->width, setup->layer->height};
    for (size_t i = 0; i < targets; i++) {
        const gw_point offset = {abs(cells[i].x - start.x), abs(cells[i].y - start.y)};
        if (offset.x + offset.y < nearest.x + nearest.y)
            nearest = offset;
    }
    return (gwi_workload){.layer = setup->layer,
                          .count = 1,
                          .distance = gwi_work_distance(setup, (gw_point){0, 0}, nearest),
                          .corridors = targets && !setup->stepped && !finder->has_left_maze
                                           ? gwi_corridors_between(setup->layer, start, *cells)
                                           : 0,
                          .flood = !targets,
                          .waypoints = true,
                          .canonical = setup->canonical,
                          .targets = targets};
}

static gw_status begin_search(gwi_path_finder *finder, gwi_stage stage) {
    gwi_request *request = finder->request;
    const gwi_points *cells = &finder->targets.cells;
    const bool backward = stage == GWI_FLOOD_TO_STARTS;
    const size_t targets = backward || stage == GWI_FLOOD_IN_LIMIT ? 0 : cells->count;
    const gwi_points sources = backward   ? *cells
                               : !targets ? finder->starts
                                          : (gwi_points){NULL, &finder->start, 1};
    end_search(finder);
    finder->stage = finder->searched_stage = stage;
    finder->search_is_done = false;
    finder->trial = (gwi_route){.waypoints = {cells->allocator, finder->trial.waypoints.items}};
    const gwi_workload workload = workload_of(finder, targets);
    gwi_choose(&request->choice, &request->setup, &workload);
    finder->strategy = request->setup.strategy;
    finder->in_maze = !request->choice.named && !finder->strategy->info.uses_index &&
                      gwi_is_local_maze(&workload);
    finder->task = (gwi_task){
        &request->setup,           sources.items, sources.count, cells->items, targets, backward,
        .report = &request->report};
    finder->expanded_before = request->report.expanded;
    finder->search_ms = 0;
    finder->timed_since = gwi_now_ms();
    void *search = NULL;
    GWI_TRY(finder->strategy->begin(&finder->task, &search));
    finder->search = search;
    return GW_OK;
}

static bool are_too_far(const gwi_path_finder *finder, const gw_point *targets, size_t count,
                        uint64_t limit) {
    if (limit == GWI_NO_COST)
        return false;
    const gwi_heuristic heuristic =
        gwi_layer_heuristic(finder->request->setup.layer, targets, count);
    return gwi_estimate(&heuristic, finder->start.x, finder->start.y) > limit;
}

// False if the labels or the limit rule every target out. With few targets, "auto" also drops those
// that are ruled out. A named strategy must break ties in the same way whatever labels there are.
static bool may_reach_a_target(gwi_path_finder *finder, uint64_t limit, bool may_drop) {
    gwi_points *targets = &finder->targets.cells;
    const bool drops = may_drop && !finder->request->choice.named && targets->count <= FEW_TARGETS;
    // Each estimate weighs the layer's links, so there one must do for many targets.
    const bool together = targets->count > FEW_TARGETS && finder->request->setup.layer->link_set;
    if (together && are_too_far(finder, targets->items, targets->count, limit))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < targets->count && (drops || !kept); i++) {
        if (i == MOST_TARGETS_SCREENED_IN_A_STEP && finder->request->setup.stepped)
            return true;
        const gw_point target = targets->items[i];
        if ((!together && are_too_far(finder, &target, 1, limit)) ||
            gwi_layer_screen(finder->request->setup.layer, (gw_pair){finder->start, target}) !=
                GW_FOUND)
            continue;
        if (drops)
            targets->items[kept] = target;
        kept++;
    }
    targets->count = drops ? kept : targets->count;
    return kept > 0;
}

static gw_status try_starts(gwi_path_finder *finder, gwi_stage aim);

// ---- Partial paths

// The cells are in order. What a search is given must not depend on how often each was found.
static void drop_repeated_targets(gwi_points *targets) {
    size_t kept = 1;
    for (size_t i = 1; i < targets->count; i++)
        if (!gwi_same_point(targets->items[i], targets->items[kept - 1]))
            targets->items[kept++] = targets->items[i];
    targets->count = kept;
}

static gw_status begin_partial_path(gwi_path_finder *finder) {
    const gwi_request *request = finder->request;
    const gwi_layer *layer = request->setup.layer;
    const size_t count = gwi_goal_count(&request->query);
    end_search(finder);
    gwi_free(finder->goals);
    finder->goals = gwi_alloc(layer->engine->allocator, count, sizeof *finder->goals);
    if (!finder->goals)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++)
        finder->goals[i] = gwi_goal_rect(&request->query, i);
    finder->nearest = (gwi_nearest){layer, finder->goals, count, INT64_MAX, &finder->targets.cells};
    finder->start = finder->starts.items[0];
    finder->stage = GWI_FINDING_NEAREST;
    const double side = 2 * (double)request->setup.limit / layer->average_step;
    return side * side * SMALL_FLOODS_PER_MAP < (double)gwi_layer_area(layer)
               ? begin_search(finder, GWI_FLOOD_IN_LIMIT)
               : GW_OK;
}

static gw_status find_nearest(gwi_path_finder *finder) {
    const gwi_setup *setup = &finder->request->setup;
    const gwi_regions *regions = NULL;
    GWI_TRY(gwi_layer_label(setup->layer, &setup->pace, &regions));
    const gw_point *starts = finder->starts.items;
    for (size_t i = 0; i < finder->starts.count; i++) {
        const gwi_position region = i ? gwi_region_of(regions, starts[i]) : GWI_NOWHERE;
        if (!i || (region != gwi_region_of(regions, starts[0]) &&
                   region != gwi_region_of(regions, starts[i - 1])))
            GWI_TRY(gwi_nearest_reachable(&finder->nearest, regions, starts[i]));
    }
    drop_repeated_targets(&finder->targets.cells);
    return try_starts(finder, GWI_TO_NEAREST);
}

// The start is affordable, so only the parts of the flood that are as near need be read.
static gw_status begin_reading_flood(gwi_path_finder *finder) {
    finder->stage = GWI_FINDING_AFFORDABLE;
    finder->unread = gwi_flood_extent(&finder->task, finder->search);
    finder->nearest.best = INT64_MAX;
    return gwi_nearest_costed(&finder->nearest, gwi_rect_at(finder->start), &(double){0});
}

static gw_status read_window(gwi_path_finder *finder, gw_rect rect) {
    const gwi_setup *setup = &finder->request->setup;
    double *costs = gwi_alloc(setup->engine->allocator, (size_t)rect.width * (size_t)rect.height,
                              sizeof *costs);
    if (!costs)
        return GW_OUT_OF_MEMORY;
    gw_status status =
        finder->strategy->field(finder->search, &(gwi_field_window){rect, (size_t)rect.width,
                                                                    setup->limit, .costs = costs});
    if (status == GW_OK)
        status = gwi_nearest_costed(&finder->nearest, rect, costs);
    gwi_free(costs);
    return status;
}

static gw_status find_affordable(gwi_path_finder *finder) {
    const gwi_setup *setup = &finder->request->setup;
    const int32_t cells =
        finder->strategy->info.needs_gpu ? 16 * GWI_SLICE_CELLS : GWI_SLICE_CELLS / 4;
    while (finder->unread.count) {
        gw_rect *rest = &finder->unread.items[finder->unread.count - 1], window = *rest;
        window.height = GWI_MIN(cells / window.width + 1, window.height);
        if (gwi_may_hold_nearest(&finder->nearest, window))
            GWI_TRY(read_window(finder, window));
        rest->y += window.height;
        rest->height -= window.height;
        finder->unread.count -= rest->height == 0;
        GWI_TRY(gwi_pace_check(&setup->pace));
    }
    drop_repeated_targets(&finder->targets.cells);
    return try_starts(finder, GWI_TO_AFFORDABLE);
}

// ---- Whole paths

// Of many large goals, only the nearest are tried at first. If a farther one could be as cheap as
// the best of those, the search is made again with all that could.
static bool looks_farther(gwi_path_finder *finder) {
    const gwi_layer *layer = finder->request->setup.layer;
    gwi_goal_cells *targets = &finder->targets;
    const uint64_t steps =
        finder->route.cost / GWI_MIN(layer->cheapest_straight, layer->cheapest_diagonal);
    if (!targets->left_some_out || steps <= (uint64_t)targets->horizon)
        return false;
    end_search(finder);
    targets->horizon = steps < GW_MAX_SIDE ? (int32_t)steps : 0;
    finder->route.cost = GWI_NO_COST;
    finder->route.waypoints.count = 0;
    finder->stage = GWI_FINDING_GOALS;
    return true;
}

static gw_status polish(gwi_path_finder *finder, gw_outcome outcome) {
    const gwi_request *request = finder->request;
    const gwi_layer *layer = request->setup.layer;
    const gwi_points *waypoints = &finder->route.waypoints;
    finish(finder, outcome);
    if (!finder->zoomed &&
        GWI_MIN(finder->route.cost, request->setup.limit) < gwi_request_blur(request)) {
        finder->stage = GWI_ZOOMING;
    } else if (layer->kind.equal_diagonals && waypoints->count && !request->borrows) {
        // A row of a batch leaves its ties to the batch.
        finder->stage = GWI_SETTLING_TIES;
        finder->ties = (gwi_smoothing){layer, waypoints->items, waypoints->count, .on_grid = true};
    }
    return GW_OK;
}

static gw_status conclude(gwi_path_finder *finder, gw_outcome otherwise) {
    const gwi_points *waypoints = &finder->route.waypoints;
    if (looks_farther(finder))
        return GW_OK;
    if (finder->route.cost == GWI_NO_COST)
        return gwi_request_has(finder->request, GW_ALLOW_PARTIAL) ? begin_partial_path(finder)
                                                                  : polish(finder, otherwise);
    finder->goal_index =
        gwi_goal_at(finder->request, gwi_waypoint_cell(waypoints->items[waypoints->count - 1]));
    return polish(finder, finder->stage == GWI_TO_GOAL ? GW_FOUND : GW_PARTIAL);
}

typedef struct gwi_zoomed_finder {
    gwi_request request;
    gwi_path_finder finder; // It has no request until it is begun.
} gwi_zoomed_finder;

static gw_status zoom(gwi_path_finder *finder, uint64_t steps) {
    gwi_request *whole = finder->request;
    if (!finder->zoomed) {
        finder->zoomed = gwi_alloc_zeroed(finder->starts.allocator, 1, sizeof *finder->zoomed);
        if (!finder->zoomed)
            return GW_OUT_OF_MEMORY;
        finder->zoomed->request = gwi_request_zoom(whole, 2);
    }
    gwi_request *part = &finder->zoomed->request;
    gwi_path_finder *other = &finder->zoomed->finder;
    part->setup.pace = whole->setup.pace;
    if (!part->opened)
        GWI_TRY(gwi_request_open(part));
    const gw_status status =
        other->request ? gwi_path_finder_advance(other, steps) : gwi_path_finder_begin(other, part);
    gwi_request_count_part(whole, part);
    if (status != GW_OK || other->stage != GWI_FINISHED)
        return status;
    const gwi_route blurred = finder->route;
    finder->route = other->route;
    other->route = blurred;
    if (finder->route.cost != GWI_NO_COST)
        finder->route.cost =
            (uint64_t)round((double)finder->route.cost / part->setup.layer->scale.unit *
                            whole->setup.layer->scale.unit);
    finder->goal_index = other->goal_index;
    return polish(finder, other->outcome);
}

static gw_status settle_ties(gwi_path_finder *finder) {
    gwi_points *waypoints = &finder->route.waypoints;
    GWI_TRY(gwi_smooth_more(&finder->ties, &finder->request->setup.pace));
    gwi_free(waypoints->items);
    *waypoints = (gwi_points){waypoints->allocator, finder->ties.points, finder->ties.count};
    finder->ties.points = NULL;
    return finish(finder, finder->outcome);
}

// Whether searches like the last, from all the starts that are left, would outlast one flood.
static bool should_flood(const gwi_path_finder *finder) {
    const gwi_request *request = finder->request;
    const gwi_layer *layer = request->setup.layer;
    const size_t left = finder->starts.count - finder->next_start;
    if (left <= FEW_STARTS || !finder->next_start || !finder->search ||
        !finder->strategy->info.builds_fields)
        return false;
    const double side =
        2 * (double)GWI_MIN(finder->route.cost, request->setup.limit) / layer->average_step;
    return (double)left * (double)(request->report.expanded - finder->expanded_before) >
           2 * fmin(side * side, (double)layer->census.open);
}

static gw_status try_next_start(gwi_path_finder *finder) {
    finder->stage = finder->aim;
    if (should_flood(finder))
        return begin_search(finder, GWI_FLOOD_TO_STARTS);
    while (finder->next_start < finder->starts.count) {
        finder->start = finder->starts.items[finder->next_start++];
        const uint64_t limit = GWI_MIN(finder->request->setup.limit, finder->route.cost);
        if (may_reach_a_target(finder, limit,
                               finder->aim == GWI_TO_GOAL && finder->starts.count == 1))
            return begin_search(finder, finder->aim);
    }
    if (finder->aim == GWI_TO_GOAL || finder->route.cost != GWI_NO_COST)
        return conclude(finder, GW_NO_PATH);
    return finder->aim == GWI_TO_NEAREST ? begin_search(finder, GWI_FLOOD_IN_LIMIT)
                                         : finish(finder, GW_NO_PATH);
}

static gw_status try_starts(gwi_path_finder *finder, gwi_stage aim) {
    finder->aim = aim;
    finder->next_start = 0;
    return try_next_start(finder);
}

// The flood need go no further than the cheapest start so far. Once it is done, the path is
// searched for from the first of the cheapest.
static gw_status probe_starts(gwi_path_finder *finder) {
    const gwi_points *starts = &finder->starts;
    const gwi_strategy *strategy = finder->strategy;
    if (!finder->search_is_done && !strategy->lower_limit)
        return GW_OK;
    uint64_t *costs = gwi_alloc(starts->allocator, starts->count, sizeof *costs);
    if (!costs)
        return GW_OUT_OF_MEMORY;
    const gw_status status = strategy->probe(finder->search, starts->items, starts->count, costs);
    size_t best = 0;
    for (size_t i = 1; status == GW_OK && i < starts->count; i++)
        best = costs[i] < costs[best] ? i : best;
    const uint64_t least = status == GW_OK ? costs[best] : GWI_NO_COST;
    gwi_free(costs);
    GWI_TRY(status);
    if (!finder->search_is_done) {
        strategy->lower_limit(finder->search, GWI_MIN(least, finder->route.cost));
        return GW_OK;
    }
    end_search(finder);
    finder->next_start = starts->count;
    finder->start = starts->items[best];
    finder->route.cost = GWI_NO_COST;
    return least != GWI_NO_COST && least <= finder->request->setup.limit
               ? begin_search(finder, finder->aim)
               : try_next_start(finder);
}

static gw_status find_goals(gwi_path_finder *finder) {
    finder->stage = GWI_FINDING_GOALS;
    GWI_TRY(gwi_find_goal_cells(finder->request, &finder->starts, &finder->targets));
    return finder->targets.cells.count ? try_starts(finder, GWI_TO_GOAL)
                                       : conclude(finder, GW_GOAL_BLOCKED);
}

static gw_status find_starts(gwi_path_finder *finder) {
    gwi_request *request = finder->request;
    const gwi_layer *layer = request->setup.layer;
    gw_point start = request->query.start;
    if (!gwi_layer_cell(layer, start) && gwi_request_has(request, GW_WALK_OUT)) {
        GWI_TRY(gwi_walk_out_more(&finder->walk, request, &finder->starts));
        gwi_end_walk_out(&finder->walk);
    }
    if (!finder->starts.count) {
        if (!gwi_layer_cell(layer, start) && gwi_request_has(request, GW_MOVE_BLOCKED_START))
            GWI_TRY(gwi_keep_moving(layer, &finder->moving, &request->setup.pace, &start));
        if (!gwi_layer_cell(layer, start))
            return finish(finder, GW_START_BLOCKED);
        GWI_TRY(gwi_points_add(&finder->starts, start));
    }
    if (finder->starts.count == 1)
        finder->targets.horizon = gwi_near_horizon(request, finder->starts.items[0]);
    return find_goals(finder);
}

// ---- Going on with a search

static gw_status take_route(gwi_path_finder *finder) {
    gwi_request *request = finder->request;
    const gw_status status = finder->strategy->route(finder->search, true, &finder->trial);
    time_lap(finder);
    GWI_TRY(status);
    const gwi_route found = finder->trial;
    if (found.cost == GWI_NO_COST)
        gwi_layer_relabel_if_repaid(request->setup.layer, &request->setup.pace,
                                    finder->search_ms * 1e3);
    else
        gwi_learn(&request->choice, &request->setup, finder->search_ms);
    if (found.cost < finder->route.cost) {
        finder->trial = finder->route;
        finder->route = found;
    }
    return try_next_start(finder);
}

// A search for a goal that is cut off fills its whole region. So one on the CPU goes on only for as
// long as labelling would take, and then the layer is labelled. That at most doubles its time. It
// goes on for longer among occupied cells, since the next query would not find the labels whole.
static gw_status watch_labels(gwi_path_finder *finder, gwi_budget *budget, bool *cut_off) {
    const gwi_setup *setup = &finder->request->setup;
    if (finder->stage != GWI_TO_GOAL || finder->strategy->info.needs_gpu ||
        budget->steps != UINT64_MAX)
        return GW_OK;
    double price_us = 0;
    const bool owed = gwi_labels_are_repaid(setup->layer, 0, &price_us);
    const double patience = finder->request->snapshot.occupied ? PATIENCE_AMONG_OCCUPIED : 1;
    const double left_ms = patience * price_us / 1e3 - finder->search_ms;
    if (left_ms > 0)
        budget->ms = fmin(budget->ms, left_ms);
    if (!owed && (price_us == 0 || left_ms > 0))
        return GW_OK;
    GWI_TRY(gwi_layer_label(setup->layer, &setup->pace, NULL));
    finder->timed_since = gwi_now_ms();
    *cut_off = !may_reach_a_target(finder, GWI_NO_COST, false);
    return GW_OK;
}

// "auto" chose for a maze, where a search passes many cells at each step. If it no longer does, it
// has found its way out, and the choice is made again for the map as a whole.
static bool leaves_maze(gwi_path_finder *finder, const gw_report *before) {
    const gw_report *now = &finder->request->report;
    finder->has_left_maze |= finder->in_maze && !finder->search_is_done &&
                             now->expanded - before->expanded < 2 * (now->steps - before->steps);
    return finder->in_maze && finder->has_left_maze;
}

static gw_status search_more(gwi_path_finder *finder, uint64_t steps) {
    const gwi_setup *setup = &finder->request->setup;
    if (setup->stepped || setup->pace.cancel) // It may have been paused, or have made way.
        finder->timed_since = gwi_now_ms();
    if (!finder->search_is_done) {
        gwi_budget budget = {steps, gwi_full_budget(setup).ms};
        bool cut_off = false;
        GWI_TRY(watch_labels(finder, &budget, &cut_off));
        if (cut_off)
            return try_next_start(finder);
        if (finder->in_maze ||
            (finder->stage == GWI_FLOOD_TO_STARTS && finder->strategy->lower_limit))
            budget.ms = fmin(budget.ms, PROBING_MS);
        const gw_report before = finder->request->report;
        if (setup->pace.deadline > 0)
            budget.ms = fmax(fmin(budget.ms, setup->pace.deadline - finder->timed_since), 1e-9);
        GWI_TRY(finder->strategy->advance(finder->search, budget, &finder->search_is_done));
        if (!finder->search_is_done)
            time_lap(finder);
        if (leaves_maze(finder, &before))
            return begin_search(finder, finder->searched_stage);
    }
    if (finder->stage == GWI_FLOOD_TO_STARTS)
        return probe_starts(finder);
    if (!finder->search_is_done)
        return GW_OK;
    return finder->stage == GWI_FLOOD_IN_LIMIT ? begin_reading_flood(finder) : take_route(finder);
}

// After a failure, "auto" may start the latest search again with another strategy.
static gw_status work(gwi_path_finder *finder, uint64_t steps) {
    if (finder->stage == GWI_SETTLING_TIES)
        return settle_ties(finder);
    if (finder->stage == GWI_ZOOMING)
        return zoom(finder, steps);
    gw_status status = finder->stage == GWI_FINDING_STARTS       ? find_starts(finder)
                       : finder->stage == GWI_FINDING_GOALS      ? find_goals(finder)
                       : finder->stage == GWI_FINDING_NEAREST    ? find_nearest(finder)
                       : finder->stage == GWI_FINDING_AFFORDABLE ? find_affordable(finder)
                                                                 : search_more(finder, steps);
    while (status != GW_OK && finder->searched_stage != GWI_FINDING_STARTS &&
           gwi_request_falls_back(finder->request, status))
        status = begin_search(finder, finder->searched_stage);
    return status;
}

// ---- A finder's life

gw_status gwi_path_finder_begin(gwi_path_finder *finder, gwi_request *request) {
    gwi_allocator *allocator = request->setup.engine->allocator;
    *finder = (gwi_path_finder){
        .request = request,
        .starts = {.allocator = allocator},
        .targets = {.cells = {.allocator = allocator}},
        .route = {.cost = GWI_NO_COST, .waypoints = {.allocator = allocator}},
    };
    GWI_TRY(work(finder, 0));
    return finder->stage == GWI_FINDING_NEAREST ? work(finder, 0) : GW_OK;
}

gw_status gwi_path_finder_advance(gwi_path_finder *finder, uint64_t steps) {
    gwi_request *request = finder->request;
    const uint64_t before = request->report.steps;
    if (steps != UINT64_MAX) // Small steps say little about a strategy's speed.
        request->choice.error = NULL;
    for (bool first = true; finder->stage != GWI_FINISHED; first = false) {
        const uint64_t taken = request->report.steps - before;
        GWI_TRY(first ? gwi_check_cancelled(&request->setup)
                      : gwi_pace_check(&request->setup.pace));
        if (taken >= steps)
            return GWI_PAUSED;
        GWI_TRY(work(finder, steps == UINT64_MAX ? steps : steps - taken));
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
    const gw_status status = finder->strategy->inspect(finder->search, costs, marks);
    if (!gwi_request_falls_back(finder->request, status))
        return status;
    // The search's state was lost with the GPU, so restart it on the CPU. If the GPU had already
    // finished, run the CPU's search to the end too: the caller was told that it is done.
    const bool finished = finder->stage == GWI_FINISHED;
    GWI_TRY(begin_search(finder, finder->searched_stage));
    if (finished)
        GWI_TRY(gwi_path_finder_advance(finder, UINT64_MAX));
    return gwi_path_finder_inspect(finder, costs, marks);
}

void gwi_path_finder_end(gwi_path_finder *finder) {
    if (finder->zoomed) {
        gwi_path_finder_end(&finder->zoomed->finder);
        gwi_request_close(&finder->zoomed->request);
        gwi_free(finder->zoomed);
    }
    end_search(finder);
    gwi_end_walk_out(&finder->walk);
    gwi_free_goal_cells(&finder->targets);
    gwi_free(finder->starts.items);
    gwi_free(finder->goals);
    gwi_free(finder->ties.points);
    gwi_free(finder->trial.waypoints.items);
    gwi_free(finder->route.waypoints.items);
}
