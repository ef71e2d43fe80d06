// Files to and from an engine's maps. The rest of this folder needs no engine.
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/map.h"
#include "grid.h"
#include "save.h"

gw_status gw_map_from_grid(gw_engine *engine, const gw_grid *grid, gw_map **map) {
    GWI_REQUIRE(map);
    *map = NULL;
    GWI_REQUIRE(engine);
    GWI_REQUIRE(grid);
    GWI_TRY(grid->real_weights
                ? gw_map_create_real(engine, grid->width, grid->height, grid->real_weights, map)
                : gw_map_create(engine, grid->width, grid->height, grid->weights, map));
    gw_status status =
        grid->edge_count ? gw_map_add_edges(*map, grid->edges, grid->edge_count) : GW_OK;
    if (status == GW_OK && grid->step_costs)
        status =
            gw_map_edit_steps(*map, (gw_rect){0, 0, grid->width, grid->height}, grid->step_costs);
    if (status != GW_OK) {
        gw_map_destroy(*map);
        *map = NULL;
    }
    return status;
}

gw_status gw_map_load(gw_engine *engine, const char *source, const gw_load_options *options,
                      gw_map **map) {
    GWI_REQUIRE(map);
    *map = NULL;
    GWI_REQUIRE(engine);
    gw_grid *grid = NULL;
    GWI_TRY(gw_grid_load(engine, source, options, &grid));
    const gw_status status = gw_map_from_grid(engine, grid, map);
    gw_grid_free(grid);
    return status;
}

static gw_status copy_cells(gwi_grid *grid, const gwi_weights *weights) {
    const size_t width = (size_t)grid->view.width;
    if (weights->real)
        GWI_TRY(gwi_grid_allocate_real(grid));
    for (int32_t y = 0; y < grid->view.height; y++) {
        const size_t first = gwi_grid_index(grid, (gw_point){0, y});
        if (weights->real)
            memcpy(grid->real_weights + first, gwi_weight_address(weights, 0, y),
                   width * sizeof(float));
        else
            memcpy(grid->weights + first, gwi_weight_address(weights, 0, y), width);
    }
    return gwi_grid_settle_weights(grid);
}

static gw_status copy_edges(gwi_grid *grid, const gwi_weights *weights) {
    grid->view.edge_count = gwi_edge_count(&weights->edges);
    grid->view.edges = grid->edges =
        gwi_alloc(grid->allocator, grid->view.edge_count, sizeof(gw_edge));
    if (!grid->edges)
        return GW_OUT_OF_MEMORY;
    gwi_weights_list_edges(weights, grid->edges, grid->view.edge_count);
    return GW_OK;
}

static gw_status copy_steps(gwi_grid *grid, const gwi_weights *weights) {
    GWI_TRY(gwi_grid_allocate_steps(grid));
    const size_t width = (size_t)grid->view.width;
    float *costs = grid->step_costs;
    for (int direction = 0; direction < GWI_DIRECTIONS; direction++)
        for (int32_t y = 0; y < grid->view.height; y++, costs += width)
            memcpy(costs, gwi_step_address(weights, direction, 0, y), width * sizeof *costs);
    return GW_OK;
}

gw_status gw_map_save(gw_map *map, const char *file) {
    GWI_REQUIRE(map);
    GWI_REQUIRE(file);
    gwi_grid *grid = gwi_grid_create(gw_map_engine(map)->allocator);
    if (!grid)
        return GW_OUT_OF_MEMORY;
    // The cells, edges and steps come from one version, whatever other threads edit meanwhile.
    gwi_weights *weights = gwi_map_hold(map);
    gw_status status = gwi_grid_allocate(grid, gw_map_width(map), gw_map_height(map));
    if (status == GW_OK)
        status = copy_cells(grid, weights);
    if (status == GW_OK)
        status = copy_edges(grid, weights);
    if (status == GW_OK && weights->steps[0])
        status = copy_steps(grid, weights);
    gwi_weights_release(weights);
    if (status == GW_OK)
        status = gwi_save_grid(grid->allocator, file, &grid->view);
    gw_grid_free(&grid->view);
    return status;
}
