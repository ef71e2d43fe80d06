#include "rules.h"

#include "step_costs.h"

gw_map *gd_apply_rules(gd_grid *grid, gd_query *made) {
    gw_query *query = &made->query;
    gw_map *map = gd_grid_is_idle(grid) ? gd_current_map(grid->points) : NULL;
    if (!map)
        return NULL;
    if (grid->points->layout.skewed && grid->wrap_mode.integer != GW_WRAP_NONE) {
        GD_ERROR("To wrap, hexes need a stacked layout and isometric tiles a diamond one.");
        return NULL;
    }
    query->wrap = (gw_wrap)grid->wrap_mode.integer;
    query->moves = gd_grid_moves(grid);
    query->costs = made->costs;
    const float *terrain_costs = made->has_terrain_costs ? made->terrain_costs : NULL;
    const bool worked =
        gd_fill_cost_table(grid->points, terrain_costs, made->costs, &query->cost_count) &&
        gd_price_steps(grid, made);
    return worked ? map : NULL;
}

gw_map *gd_renew_rules(gd_grid *grid, gd_layout *layout, gd_query *made) {
    if (!gd_grid_is_ready(grid))
        return NULL;
    if (!gd_same_cells(layout, &grid->points->layout)) {
        GD_ERROR(
            "The grid has another region or tile shape than this field or crowd was made for.");
        return NULL;
    }
    *layout = grid->points->layout;
    const gw_query before = made->query, *now = &made->query;
    const size_t table_size = before.cost_count * sizeof(gw_cost);
    gw_cost table[GD_BYTE_VALUES];
    memcpy(table, made->costs, table_size);
    gw_map *map = gd_apply_rules(grid, made);
    made->revision += now->moves != before.moves || now->wrap != before.wrap ||
                      now->flags != before.flags || now->cost_count != before.cost_count ||
                      memcmp(table, made->costs, table_size) != 0;
    return map;
}
