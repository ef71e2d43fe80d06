#include "harness.h"

#include "grid.h"

#include <stdlib.h>

// Refusing large blocks keeps each run short, and takes the readers down their ways out.
static void *allocate(size_t bytes, void *context) {
    (void)context;
    return bytes > 1 << 18 ? NULL : malloc(bytes);
}

static void release(void *block, size_t bytes, void *context) {
    (void)bytes;
    (void)context;
    free(block);
}

gwi_allocator *gwi_engine_allocator(gw_engine *engine) {
    (void)engine;
    static gwi_allocator *allocator;
    if (!allocator)
        allocator =
            gwi_allocator_create(&(gw_engine_options){.allocate = allocate, .release = release});
    return allocator;
}

void check_failure(gw_status status) {
    require(status > GW_OK && status <= GW_OUT_OF_MEMORY);
    require(*gw_error_message() && !strchr(gw_error_message(), '\n'));
}

static void check_points(const gw_grid *grid, const gw_point *points, size_t count) {
    for (size_t i = 0; i < count; i++)
        require(gwi_rect_holds((gw_rect){0, 0, grid->width, grid->height}, points[i]));
}

void check_grid(gw_grid *grid) {
    require(gwi_check_sides(grid->width, grid->height) == GW_OK);
    require(gwi_block_bytes(grid->weights) >= (size_t)grid->width * (size_t)grid->height);
    check_points(grid, grid->starts, grid->start_count);
    check_points(grid, grid->goals, grid->goal_count);
    check_points(grid, grid->openings, grid->opening_count);
    for (size_t i = 0; i < grid->warning_count; i++)
        require(*grid->warnings[i] != '\0');
    gw_grid_free(grid);
}

void decode(const uint8_t *data, size_t size) {
    static const gw_legend_entry legend[] = {{0x000000, 0}, {0x00FF00, 3}, {0xFFFFFF, 1}};
    static const gw_symbol symbols[] = {{"", 1}, {"x", 0}, {"1-9", 2}, {"*", 3}};
    static const gw_load_options choices[] = {
        {.mode = GW_IMAGE_DEFAULT},
        {.flags = GW_LOAD_CROP},
        {.flags = GW_LOAD_HEIGHTS | GW_LOAD_CROP},
        {.flags = GW_LOAD_FREE_ZERO, .symbols = symbols, .symbol_count = GWI_COUNT(symbols)},
        {.flags = GW_LOAD_INVERT | GW_LOAD_CROP},
        {.mode = GW_IMAGE_THRESHOLD, .threshold = 230},
        {.mode = GW_IMAGE_WEIGHTS, .max_weight = 255},
        {.mode = GW_IMAGE_LEGEND, .legend = legend, .legend_count = GWI_COUNT(legend)}};
    gw_load_options options = choices[size % GWI_COUNT(choices)];
    options.size = sizeof options;
    gw_grid *grid = NULL;
    const gw_status status = gw_grid_decode(NULL, data, size, &options, &grid);
    if (status == GW_OK)
        check_grid(grid);
    else
        check_failure(status);
}
