// Batches. A strategy answers the plain queries; moved starts come before it, and partial paths
// and smoothing after.
#include "batch.h"

#include "auto.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/nearest.h"
#include "engine/map/regions.h"
#include "engine/platform/clock.h"
#include "engine/search/batch_fill.h"
#include "engine/search/smooth.h"
#include "engine/search/waypoints.h"
#include "path.h"
#include "prices.h"
#include "shared_goals.h"

#include <math.h>

// The share of a batch's time that is taken to be lost to unreachable goals without labels.
static const double UNREACHABLE_SHARE = 0.1;

typedef struct whole_batch {
    gw_batch batch;
    gwi_kept_report report;
    double *costs; // Followed by the offsets and the outcomes.
    gwi_points waypoints;
    bool smoothed;
} whole_batch;

static gw_status answer_plainly(gwi_request *request, const gwi_batch_task *task) {
    const gwi_workload workload = gwi_batch_workload(task);
    gw_status status = GW_OK;
    do {
        gwi_choose(request, &workload);
        const gwi_strategy *strategy = request->setup.strategy;
        if (task->count > 1 && strategy->info.builds_fields && strategy->price)
            gwi_layer_relabel_if_repaid(
                workload.layer, UNREACHABLE_SHARE * strategy->price(strategy, &workload).run,
                request->setup.labelling_us);
        const double began = gwi_now_ms();
        task->waypoints->count = 0;
        gwi_batch_task planned = *task;
        status = strategy->plan ? strategy->plan(&planned, &workload) : GW_OK;
        if (status == GW_OK)
            status = gwi_solve_batch_sharing(&planned, &workload);
        if (status == GW_OK)
            gwi_learn(request, gwi_now_ms() - began);
    } while (gwi_request_falls_back(request, status));
    return status;
}

typedef struct refinement {
    const gwi_request *request;
    const gwi_batch_task *plain;
} refinement;

static gw_status give_waypoints(const gwi_request *request, const gw_point *waypoints, size_t count,
                                gwi_answer *answer) {
    if (gwi_request_has(request, GW_SMOOTH))
        return gwi_smooth(request->setup.layer, waypoints, count, answer->waypoints, &answer->cost);
    return gwi_append_points(answer->waypoints, waypoints, count);
}

static gw_status find_partial(const gwi_request *batch, gw_pair pair, gwi_answer *answer) {
    gwi_request request = *batch; // It borrows the layer, and is not closed.
    request.query.start = pair.start;
    request.query.goal = pair.goal;
    request.report = (gw_report){0};
    gwi_path_finder finder;
    gw_status status = gwi_path_finder_begin(&finder, &request);
    if (status == GW_OK)
        status = gwi_path_finder_advance(&finder, UINT64_MAX, INFINITY);
    if (status == GW_OK) {
        const gwi_points *found = &finder.route.waypoints;
        answer->outcome = finder.outcome;
        answer->cost = answer->waypoints
                           ? gwi_waypoints_cost(request.setup.layer, found->items, found->count)
                           : (double)finder.route.cost / GWI_STRAIGHT;
        if (answer->waypoints)
            status = give_waypoints(batch, found->items, found->count, answer);
    }
    gwi_path_finder_end(&finder);
    gwi_add_work(answer->report, &request.report);
    return status;
}

static gw_status refine_pair(void *context, gwi_answer *answer) {
    const refinement *refine = context;
    const gwi_batch_task *plain = refine->plain;
    answer->outcome = plain->outcomes[answer->index];
    answer->cost = plain->costs[answer->index];
    if ((answer->outcome == GW_NO_PATH || answer->outcome == GW_GOAL_BLOCKED) &&
        gwi_request_has(refine->request, GW_ALLOW_PARTIAL))
        return find_partial(refine->request, plain->pairs[answer->index], answer);
    if (answer->outcome != GW_FOUND || !answer->waypoints)
        return GW_OK;
    const size_t *offset = &plain->offsets[answer->index];
    return give_waypoints(refine->request, plain->waypoints->items + offset[0],
                          offset[1] - offset[0], answer);
}

static gw_status answer_and_refine(gwi_request *request, const gwi_batch_task *task) {
    if (!gwi_request_has(request, GW_ALLOW_PARTIAL | GW_SMOOTH))
        return answer_plainly(request, task);
    gwi_points waypoints = {.heap = task->waypoints->heap};
    gwi_batch_task plain = *task;
    plain.waypoints = &waypoints;
    if (task->offsets) {
        plain.offsets = gwi_alloc(waypoints.heap, task->count + 1, sizeof(size_t));
        if (!plain.offsets)
            return GW_OUT_OF_MEMORY;
    }
    gw_status status = answer_plainly(request, &plain);
    refinement refine = {request, &plain};
    // Searches on a named GPU strategy go one at a time, so that they keep within the budget.
    const bool parallel = !request->named || !request->named->info.needs_gpu ||
                          !gwi_request_has(request, GW_ALLOW_PARTIAL);
    if (status == GW_OK)
        status = gwi_fill_batch(task, parallel, refine_pair, &refine);
    gwi_free(plain.offsets);
    gwi_free(waypoints.items);
    return status;
}

static gw_status move_blocked_starts(const gwi_setup *setup, gw_pair *pairs, size_t count) {
    const gwi_layer *layer = setup->layer;
    gwi_points nearest = {.heap = layer->engine->heap};
    gw_status status = GW_OK;
    for (gw_pair *pair = pairs; pair < pairs + count && status == GW_OK; pair++)
        if (layer->census.open && gwi_layer_contains(layer, pair->start) &&
            !gwi_layer_cell(layer, pair->start)) {
            status = gwi_check_cancelled(setup);
            if (status == GW_OK)
                status = gwi_nearest_open(layer, pair->start, &nearest);
            if (status == GW_OK)
                pair->start = nearest.items[0];
        }
    gwi_free(nearest.items);
    return status;
}

static gw_status move_starts_and_answer(gwi_request *request, gwi_batch_task task) {
    if (!gwi_request_has(request, GW_MOVE_BLOCKED_START))
        return answer_and_refine(request, &task);
    gw_pair *moved = gwi_alloc(task.waypoints->heap, task.count, sizeof *moved);
    if (!moved)
        return GW_OUT_OF_MEMORY;
    task.pairs = memcpy(moved, task.pairs, task.count * sizeof *moved);
    gw_status status = move_blocked_starts(&request->setup, moved, task.count);
    if (status == GW_OK)
        status = answer_and_refine(request, &task);
    gwi_free(moved);
    return status;
}

static gw_status fill(gwi_request *request, const gw_pair *pairs, size_t count,
                      whole_batch *whole) {
    gwi_heap *heap = request->setup.engine->heap;
    double *costs = gwi_reserve(heap, whole->costs, count + 1, sizeof(double) + sizeof(size_t) + 1);
    if (!costs)
        return GW_OUT_OF_MEMORY;
    whole->costs = costs;
    whole->waypoints.heap = heap;
    whole->waypoints.count = 0;
    whole->smoothed = gwi_request_has(request, GW_SMOOTH);
    size_t *offsets = (size_t *)(costs + count);
    uint8_t *outcomes = (uint8_t *)(offsets + count + 1);
    offsets[0] = 0;
    if (!gwi_request_has(request, GW_WAYPOINTS | GW_SMOOTH))
        offsets = NULL;
    else if (!gwi_points_extend(&whole->waypoints, 0))
        return GW_OUT_OF_MEMORY;

    if (count)
        GWI_TRY(move_starts_and_answer(
            request, (gwi_batch_task){&request->setup, pairs, count, outcomes, costs, offsets,
                                      &whole->waypoints, &request->report, false}));
    whole->batch = (gw_batch){count,
                              outcomes,
                              costs,
                              offsets,
                              offsets ? whole->waypoints.items : NULL,
                              &whole->report.report};
    gwi_request_report(request, &whole->report);
    return GW_OK;
}

gw_status gwi_answer_batch(gwi_request *request, const gw_pair *pairs, size_t count,
                           gw_batch **batch) {
    if (!*batch)
        *batch = gwi_alloc_zeroed(request->setup.engine->heap, 1, sizeof(whole_batch));
    return *batch ? fill(request, pairs, count, (whole_batch *)*batch) : GW_OUT_OF_MEMORY;
}

gw_status gw_find_paths(gw_map *map, const gw_query *query, const gw_pair *pairs, size_t count,
                        gw_batch **batch) {
    GWI_REQUIRE(batch);
    gwi_request request;
    gw_status status = gwi_request_begin(&request, GWI_FOR_BATCH, map, query);
    if (status == GW_OK)
        status = gwi_check_pairs(pairs, count);
    if (status == GW_OK)
        status = gwi_answer_batch(&request, pairs, count, batch);
    gwi_request_close(&request);
    if (status != GW_OK) {
        gw_batch_free(*batch);
        *batch = NULL;
    }
    return status;
}

gw_status gw_batch_path(const gw_batch *batch, size_t index, gw_path **path) {
    GWI_REQUIRE(path);
    *path = NULL;
    GWI_REQUIRE(batch);
    if (index >= batch->count)
        return gwi_fail(GW_BAD_ARGUMENT, "there is no query %zu in a batch of %zu", index,
                        batch->count);
    if (!batch->offsets || ((const whole_batch *)batch)->smoothed)
        return gwi_fail(GW_BAD_ARGUMENT,
                        "only a batch with GW_WAYPOINTS and without GW_SMOOTH expands to cells");
    const gw_path outline = {
        .outcome = (gw_outcome)batch->outcomes[index],
        .cost = batch->costs[index],
        .waypoints = batch->waypoints + batch->offsets[index],
        .waypoint_count = batch->offsets[index + 1] - batch->offsets[index],
        .report = batch->report,
    };
    return gwi_make_path(gwi_heap_of(batch), &outline, NULL, path);
}

void gw_batch_free(gw_batch *batch) {
    whole_batch *whole = (whole_batch *)batch;
    if (!whole)
        return;
    gwi_free(whole->costs);
    gwi_free(whole->waypoints.items);
    gwi_free(whole);
}
