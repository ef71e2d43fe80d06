#include "journey.h"

#include "drive.h"
#include "nearest.h"
#include "regions.h"
#include "waypoints.h"

#include <math.h>

static void end_search(gwi_journey *journey) {
    if (journey->search)
        journey->strategy->end(journey->search);
    journey->search = NULL;
}

static gw_status arrive(gwi_journey *journey, gw_outcome outcome) {
    journey->leg = GWI_ARRIVED;
    journey->outcome = outcome;
    return GW_OK;
}

static gwi_workload workload_of(const gwi_journey *journey) {
    const gwi_call *call = &journey->request->call;
    const gwi_points *targets = &journey->targets;
    const gw_point far = {journey->start.x + call->layer->width,
                          journey->start.y + call->layer->height};
    const gw_point to =
        targets->count
            ? targets->items[gwi_nearest_point(journey->start, targets->items, targets->count)]
            : far;
    return (gwi_workload){.layer = call->layer,
                          .count = 1,
                          .distance = gwi_work_distance(call, journey->start, to),
                          .flood = !targets->count,
                          .waypoints = true,
                          .canonical = call->canonical};
}

// Starts a search for the targets, or a flood if there are none.
static gw_status begin_leg(gwi_journey *journey, gwi_leg leg) {
    gwi_request *request = journey->request;
    end_search(journey);
    journey->leg = journey->searched_leg = leg;
    const gwi_workload workload = workload_of(journey);
    gwi_choose(request, &workload);
    journey->strategy = request->call.strategy;
    journey->task = (gwi_task){&request->call,         &journey->start,        1,
                               journey->targets.items, journey->targets.count, false,
                               &request->report};
    const double began = gwi_now_ms();
    void *search = NULL;
    GWI_TRY(journey->strategy->begin(&journey->task, &search));
    journey->search = search;
    journey->leg_ms = gwi_now_ms() - began;
    return GW_OK;
}

// No goal can be reached.
static gw_status give_up(gwi_journey *journey, gw_outcome outcome) {
    gwi_request *request = journey->request;
    if (!gwi_request_has(request, GW_ALLOW_PARTIAL))
        return arrive(journey, outcome);
    end_search(journey);
    journey->targets.count = 0;
    if (request->call.limit != GWI_NO_COST)
        return begin_leg(journey, GWI_SURVEY);
    size_t count = 0;
    const gw_point *goals = gwi_request_goals(request, &count);
    GWI_TRY(gwi_nearest_reachable(request->call.layer, journey->start, goals, count,
                                  &journey->targets));
    return begin_leg(journey, GWI_TO_NEAREST);
}

static gw_status finish_survey(gwi_journey *journey) {
    const gwi_call *call = &journey->request->call;
    const gwi_layer *layer = call->layer;
    const int32_t reach =
        (int32_t)GWI_MIN(call->limit / GWI_STRAIGHT / layer->lightest, GW_MAX_SIDE);
    const gw_rect window = gwi_rect_grow((gw_rect){journey->start.x, journey->start.y, 1, 1}, reach,
                                         reach, (gw_rect){0, 0, layer->width, layer->height});
    double *costs =
        gwi_alloc(call->engine->heap, (size_t)window.width * (size_t)window.height, sizeof *costs);
    if (!costs)
        return GW_OUT_OF_MEMORY;
    gw_status status = journey->strategy->field(journey->search, window, costs, NULL);
    size_t count = 0;
    const gw_point *goals = gwi_request_goals(journey->request, &count);
    if (status == GW_OK)
        status = gwi_nearest_costed(window, costs, goals, count, &journey->targets);
    gwi_free(costs);
    return status == GW_OK ? begin_leg(journey, GWI_TO_NEAREST) : status;
}

static gw_status finish_leg(gwi_journey *journey) {
    if (journey->leg == GWI_SURVEY)
        return finish_survey(journey);
    gwi_request *request = journey->request;
    gwi_route *route = &journey->route;
    const double began = gwi_now_ms();
    route->waypoints.count = 0;
    GWI_TRY(journey->strategy->route(journey->search, true, route));
    journey->leg_ms += gwi_now_ms() - began;
    if (route->cost == GWI_NO_COST) {
        gwi_layer_relabel_if_repaid(request->call.layer, journey->leg_ms * 1e3);
        return journey->leg == GWI_TO_GOAL ? give_up(journey, GW_NO_PATH)
                                           : arrive(journey, GW_NO_PATH);
    }
    gwi_learn(request, journey->leg_ms);
    size_t count = 0;
    const gw_point *goals = gwi_request_goals(request, &count);
    journey->goal_index = gwi_nearest_point(journey->targets.items[route->target], goals, count);
    return arrive(journey, journey->leg == GWI_TO_GOAL ? GW_FOUND : GW_PARTIAL);
}

static gw_status set_out(gwi_journey *journey) {
    gwi_request *request = journey->request;
    gwi_layer *layer = request->call.layer;
    gwi_points *targets = &journey->targets;
    if (!gwi_layer_cell(layer, journey->start) && gwi_request_has(request, GW_MOVE_BLOCKED_START)) {
        GWI_TRY(gwi_nearest_open(layer, journey->start, targets));
        journey->start = targets->count ? targets->items[0] : journey->start;
        targets->count = 0;
    }
    if (!gwi_layer_cell(layer, journey->start))
        return arrive(journey, GW_START_BLOCKED);

    size_t count = 0;
    const gw_point *goals = gwi_request_goals(request, &count);
    gw_outcome otherwise = GW_GOAL_BLOCKED;
    bool hopeful = false;
    for (const gw_point *goal = goals; goal < goals + count; goal++) {
        const gw_outcome outcome = gwi_layer_screen(layer, (gw_pair){journey->start, *goal});
        if (outcome == GW_GOAL_BLOCKED)
            continue;
        otherwise = GW_NO_PATH;
        const gwi_heuristic heuristic = gwi_layer_heuristic(layer, goal, 1);
        if (gwi_estimate(&heuristic, journey->start.x, journey->start.y) > request->call.limit)
            continue;
        hopeful = hopeful || outcome == GW_FOUND;
        // Labels come and go, and a named strategy must break ties in the same way without them.
        if (outcome == GW_FOUND || request->named)
            GWI_TRY(gwi_points_add(targets, *goal));
    }
    return hopeful ? begin_leg(journey, GWI_TO_GOAL) : give_up(journey, otherwise);
}

// After a failure, "auto" may start the leg again with another strategy.
static gw_status recover(gwi_journey *journey, gw_status status) {
    while (gwi_request_falls_back(journey->request, status))
        status = begin_leg(journey, journey->leg);
    return status;
}

gw_status gwi_journey_begin(gwi_journey *journey, gwi_request *request) {
    gwi_heap *heap = request->call.engine->heap;
    *journey = (gwi_journey){
        .request = request,
        .start = request->query.start,
        .targets = {.heap = heap},
        .route = {.waypoints = {.heap = heap}},
    };
    return recover(journey, set_out(journey));
}

static gw_status advance_leg(gwi_journey *journey, gwi_budget budget) {
    const double began = gwi_now_ms();
    bool done = false;
    GWI_TRY(journey->strategy->advance(journey->search, budget, &done));
    journey->leg_ms += gwi_now_ms() - began;
    return done ? finish_leg(journey) : GW_OK;
}

gw_status gwi_journey_advance(gwi_journey *journey, uint64_t steps, double ms) {
    gwi_request *request = journey->request;
    const double deadline = gwi_now_ms() + ms;
    const uint64_t steps_before = request->report.steps;
    if (steps != UINT64_MAX) // Small steps say little about a strategy's speed.
        request->choice = (gwi_choice){0};
    while (journey->leg != GWI_ARRIVED) {
        GWI_TRY(gwi_call_check(&request->call));
        gwi_budget budget = gwi_full_budget(&request->call);
        budget.ms = fmin(budget.ms, ms);
        if (steps != UINT64_MAX)
            budget.steps = steps - (request->report.steps - steps_before);
        GWI_TRY(recover(journey, advance_leg(journey, budget)));
        ms = deadline - gwi_now_ms();
        if (ms <= 0 || request->report.steps - steps_before >= steps)
            break;
    }
    return GW_OK;
}

gw_status gwi_journey_inspect(gwi_journey *journey, float *costs, uint8_t *marks) {
    if (!journey->search) {
        const gwi_layer *layer = journey->request->call.layer;
        const size_t cells = (size_t)layer->width * (size_t)layer->height;
        for (size_t i = 0; i < cells; i++)
            costs[i] = INFINITY;
        memset(marks, 0, cells);
        return GW_OK;
    }
    const gw_status status = journey->strategy->inspect(journey->search, costs, marks);
    if (!gwi_request_falls_back(journey->request, status))
        return status;
    // The state went with the device, so the CPU starts again; and ends, if the device had.
    const bool arrived = journey->leg == GWI_ARRIVED;
    GWI_TRY(begin_leg(journey, journey->searched_leg));
    if (arrived)
        GWI_TRY(gwi_journey_advance(journey, UINT64_MAX, INFINITY));
    return gwi_journey_inspect(journey, costs, marks);
}

void gwi_journey_end(gwi_journey *journey) {
    end_search(journey);
    gwi_free(journey->targets.items);
    gwi_free(journey->route.waypoints.items);
}
