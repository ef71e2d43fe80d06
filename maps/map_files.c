// Files to and from an engine's maps. The rest of this folder needs no engine.
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/map.h"
#include "save.h"

gw_status gw_map_load(gw_engine *engine, const char *source, const gw_load_options *options,
                      gw_map **map) {
    GWI_REQUIRE(map);
    *map = NULL;
    GWI_REQUIRE(engine);
    gw_grid *grid = NULL;
    GWI_TRY(gw_grid_load(engine, source, options, &grid));
    const gw_status status = gw_map_create(engine, grid->width, grid->height, grid->weights, map);
    gw_grid_free(grid);
    return status;
}

gw_status gw_map_save(gw_map *map, const char *file) {
    GWI_REQUIRE(map);
    GWI_REQUIRE(file);
    const gw_rect whole = {0, 0, gw_map_width(map), gw_map_height(map)};
    gwi_heap *heap = gwi_map_engine(map)->heap;
    uint8_t *weights = gwi_alloc(heap, (size_t)whole.width, (size_t)whole.height);
    if (!weights)
        return GW_OUT_OF_MEMORY;
    gw_status status = gw_map_read(map, whole, weights, 0);
    if (status == GW_OK)
        status = gwi_save_weights(heap, file, whole.width, whole.height, weights);
    gwi_free(weights);
    return status;
}
