#include "warm_up.h"

#include "engine/core/engine_state.h"
#include "engine/map/layer_cache.h"
#include "engine/map/weights.h"
#include "engine/search/solve.h"

enum { SIDE = 8, PAIRS = 2 };

static gwi_setup setup_for(gwi_layer *layer, const gwi_strategy *strategy) {
    return (gwi_setup){
        .engine = layer->engine, .strategy = strategy, .layer = layer, .limit = GWI_NO_COST};
}

static void warm_path(const gwi_setup *setup, gw_pair pair) {
    gw_report report = {0};
    const gwi_task task = {setup, &pair.start, 1, &pair.goal, 1, .report = &report};
    gwi_route route = {.waypoints = {.allocator = setup->engine->allocator}};
    (void)gwi_solve(&task, true, &route);
    gwi_free(route.waypoints.items);
}

static void warm_field(const gwi_setup *setup, gw_point goal) {
    gw_report report = {0};
    double costs[SIDE * SIDE];
    uint8_t directions[SIDE * SIDE];
    const gwi_task task = {setup, &goal, 1, .backward = true, .report = &report};
    (void)gwi_flood(
        &task,
        &(gwi_field_window){
            {0, 0, SIDE, SIDE}, SIDE, GWI_NO_COST, .costs = costs, .directions = directions});
}

static void warm_batch(const gwi_setup *setup, const gw_pair *pairs, bool with_waypoints) {
    gw_report report = {0};
    uint8_t outcomes[PAIRS];
    double costs[PAIRS];
    size_t offsets[PAIRS + 1];
    gwi_points waypoints = {.allocator = setup->engine->allocator};
    (void)gwi_solve_batch(&(gwi_batch_task){setup, pairs, PAIRS, outcomes, costs,
                                            with_waypoints ? offsets : NULL, &waypoints, &report,
                                            false});
    gwi_free(waypoints.items);
}

static void warm_strategy(gwi_layer *layer, const gwi_strategy *strategy) {
    const gwi_setup setup = setup_for(layer, strategy);
    const gw_point left = {0, 0}, right = {SIDE - 1, 0};
    const gw_pair pairs[PAIRS] = {{left, right}, {right, left}};
    if (strategy->methods->check && strategy->methods->check(&setup) != GW_OK)
        return;
    warm_path(&setup, pairs[0]);
    if (strategy->info.uses_waves) // Their other kernels are those of every search in a plane.
        return;
    if (strategy->info.builds_fields)
        warm_field(&setup, right);
    for (int indexed = 0; indexed <= (strategy->methods->prepare != NULL); indexed++) {
        size_t bytes = 0;
        if (indexed)
            (void)strategy->methods->prepare(&setup, &bytes);
        warm_batch(&setup, pairs, false);
        warm_batch(&setup, pairs, true);
    }
}

void gwi_warm_kernels(gw_engine *engine) {
    // A wall between the ends gives the map corners.
    uint8_t weights[SIDE][SIDE];
    memset(weights, 1, sizeof weights);
    for (int y = 0; y < SIDE / 2; y++)
        weights[y][SIDE / 2] = 0;
    const gwi_layer_kind kind = {.agent_size = 1, .denominator = 1};
    gwi_snapshot snapshot = {0};
    gwi_scale scale;
    gwi_layer *layer = NULL;
    if (gwi_weights_create(engine, SIDE, SIDE, false, weights, &snapshot.weights) == GW_OK &&
        gwi_choose_scale(&kind, snapshot.weights, &scale) == GW_OK &&
        gwi_layer_create(&kind, scale, snapshot, NULL, &layer) == GW_OK &&
        gwi_layer_make_ready(layer, NULL) == GW_OK)
        for (size_t i = 0; i < engine->built_in_count; i++)
            if (engine->built_in[i].info.needs_gpu)
                warm_strategy(layer, &engine->built_in[i]);
    gwi_layer_release(layer);
    gwi_snapshot_release(&snapshot);
}

// A search that is over at once still takes a whole workspace, which then stays in the pool.
void gwi_warm_layer(gwi_layer *layer) {
    const gw_engine *engine = layer->engine;
    if (!engine->device || !layer->census.open)
        return;
    gw_point cell = {0, 0};
    while (!gwi_layer_cell(layer, cell))
        cell =
            cell.x + 1 < layer->width ? (gw_point){cell.x + 1, cell.y} : (gw_point){0, cell.y + 1};
    for (size_t i = 0; i < engine->built_in_count; i++) {
        const gwi_setup setup = setup_for(layer, &engine->built_in[i]);
        if (setup.strategy->warms_maps)
            warm_path(&setup, (gw_pair){cell, cell});
    }
}
