// Does the first-time work of the GPU ahead of the first query: loading the kernels, by using them
// on a tiny map, and allocating for each new map.
#include "drive.h"
#include "request.h"

enum { SIDE = 8 };

// Failures do not matter here: a lost device is noticed by the caller, and the rest will recur.
static void warm(gw_map *map, const gw_strategy_info *strategy) {
    gw_query query = gw_default_query();
    query.strategy = strategy->name;
    query.goal = (gw_point){SIDE - 1, 0};
    const gw_pair pairs[] = {{query.start, query.goal}, {query.goal, query.start}};

    gw_path *path = NULL;
    (void)gw_find_path(map, &query, &path);
    gw_path_free(path);
    if (strategy->uses_waves) // The rest of their kernels are those of `tiles`.
        return;

    gw_field *field = NULL;
    (void)gw_build_field(map, &query, &field);
    gw_field_free(field);

    gw_batch *batch = NULL;
    for (int indexed = 0; indexed <= (int)strategy->uses_index; indexed++) {
        if (indexed)
            (void)gw_map_prepare(map, &query, NULL);
        for (int waypoints = 0; waypoints <= 1; waypoints++) {
            query.flags = waypoints ? GW_WAYPOINTS : 0;
            (void)gw_find_paths(map, &query, pairs, GWI_COUNT(pairs), &batch);
        }
    }
    gw_batch_free(batch);
}

void gwi_warm_kernels(gw_engine *engine) {
    uint8_t weights[SIDE][SIDE];
    memset(weights, 1, sizeof weights);
    for (int y = 0; y < SIDE / 2; y++)
        weights[y][SIDE / 2] = 0;
    gw_map *map = NULL;
    if (gw_map_create(engine, SIDE, SIDE, &weights[0][0], &map) != GW_OK)
        return;
    for (size_t i = 0; gwi_built_in_strategy(i); i++)
        if (gwi_built_in_strategy(i)->info.needs_gpu)
            warm(map, &gwi_built_in_strategy(i)->info);
    gw_map_destroy(map);
}

// A search that is over at once still takes a whole workspace, which then stays in the pool.
void gwi_warm_layer(gwi_layer *layer) {
    gwi_call call = {.engine = layer->engine, .layer = layer};
    if (!layer->engine->device || !layer->census.open ||
        gwi_find_strategy(layer->engine, "tiles", &call.strategy) != GW_OK)
        return;
    gw_point cell = {0, 0};
    while (!gwi_layer_cell(layer, cell))
        cell =
            cell.x + 1 < layer->width ? (gw_point){cell.x + 1, cell.y} : (gw_point){0, cell.y + 1};
    gw_report report = {0};
    const gwi_task task = {&call, &cell, 1, &cell, 1, false, &report};
    gwi_route route = {.waypoints = {.heap = layer->engine->heap}};
    (void)gwi_solve(&task, true, &route);
    gwi_free(route.waypoints.items);
}
