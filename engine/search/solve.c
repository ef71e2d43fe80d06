#include "solve.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/regions.h"
#include "waypoints.h"

// A job on the CPU looks up this often, to see if it is cancelled or should make way.
static const double JOB_SLICE_MS = 0.5;

gwi_budget gwi_full_budget(const gwi_setup *setup) {
    const double launch = setup->engine->options.max_launch_ms;
    const bool brief = setup->pace.cancel && !setup->strategy->info.needs_gpu;
    return (gwi_budget){UINT64_MAX, brief ? GWI_MIN(launch, JOB_SLICE_MS) : launch};
}

static gw_status run_to_end(const gwi_setup *setup, void *search) {
    for (bool done = false; !done;) {
        GWI_TRY(gwi_check_cancelled(setup));
        GWI_TRY(setup->strategy->methods->advance(search, gwi_full_budget(setup), &done));
    }
    return GW_OK;
}

gw_status gwi_solve(const gwi_task *task, bool waypoints, gwi_route *route) {
    GWI_ASSERT(task->source_count == 1 && task->target_count > 0 && !task->backward);
    const gwi_strategy *strategy = task->setup->strategy;
    void *search = NULL;
    GWI_TRY(strategy->methods->begin(task, &search));
    gw_status status = run_to_end(task->setup, search);
    if (status == GW_OK)
        status = strategy->methods->route(search, waypoints, route);
    strategy->methods->end(search);
    return status;
}

gw_status gwi_flood(const gwi_task *task, const gwi_field_window *window) {
    GWI_ASSERT(task->source_count > 0 && task->target_count == 0);
    const gwi_strategy *strategy = task->setup->strategy;
    void *search = NULL;
    GWI_TRY(strategy->methods->begin(task, &search));
    gw_status status = run_to_end(task->setup, search);
    if (status == GW_OK)
        status = strategy->methods->field(search, window);
    strategy->methods->end(search);
    return status;
}

gwi_rects gwi_flood_extent(const gwi_task *task, void *search) {
    const gwi_setup *setup = task->setup;
    const gwi_layer *layer = setup->layer;
    gwi_rects rects = {0};
    if (setup->strategy->methods->reached) {
        setup->strategy->methods->reached(search, &rects);
        return rects;
    }
    const uint64_t steps = layer->link_set ? GW_MAX_SIDE : setup->limit / layer->cheapest_straight;
    const int32_t reach = (int32_t)GWI_MIN(steps, GW_MAX_SIDE);
    const gwi_heuristic box = gwi_layer_heuristic(layer, task->sources, task->source_count);
    gwi_rects_add(&rects, gwi_rect_grow((gw_rect){box.left, box.top, box.right - box.left + 1,
                                                  box.bottom - box.top + 1},
                                        reach, reach, gwi_layer_rect(layer)));
    return rects;
}

void gwi_settle_answer(const gwi_layer *layer, gwi_answer *answer, uint64_t cost, size_t first) {
    answer->outcome = cost == GWI_NO_COST ? GW_NO_PATH : GW_FOUND;
    if (cost == GWI_NO_COST)
        return;
    const gwi_points *list = answer->waypoints;
    answer->cost = list ? gwi_waypoints_cost(layer, list->items + first, list->count - first)
                        : (double)cost / layer->scale.unit;
}

static gw_status search_pair(void *context, gwi_answer *answer) {
    const gwi_batch_task *batch = context;
    const gw_pair *pair = &batch->pairs[answer->index];
    answer->outcome = gwi_layer_screen(batch->setup->layer, *pair);
    if (answer->outcome != GW_FOUND)
        return GW_OK;
    const gwi_task task = {batch->setup, &pair->start, 1, &pair->goal, 1, .report = answer->report};
    gwi_route route = {0};
    if (answer->waypoints)
        route.waypoints = *answer->waypoints;
    const size_t first = route.waypoints.count;
    const gw_status status = gwi_solve(&task, answer->waypoints != NULL, &route);
    if (answer->waypoints)
        *answer->waypoints = route.waypoints;
    if (status == GW_OK)
        gwi_settle_answer(batch->setup->layer, answer, route.cost, first);
    return status;
}

gw_status gwi_solve_batch(const gwi_batch_task *task) {
    const gwi_strategy *strategy = task->setup->strategy;
    if (strategy->methods->batch)
        return strategy->methods->batch(task);
    return gwi_fill_batch(task, !strategy->info.needs_gpu, search_pair, (void *)task);
}
