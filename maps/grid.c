#include "grid.h"

#include "engine/core/status.h"

#include <math.h>
#include <stdarg.h>

gwi_grid *gwi_grid_create(gwi_allocator *allocator) {
    gwi_grid *grid = gwi_alloc_zeroed(allocator, 1, sizeof *grid);
    if (!grid)
        return NULL;
    grid->allocator = allocator;
    grid->view.starts = grid->starts;
    grid->view.goals = grid->goals;
    grid->view.colours = grid->colours;
    grid->view.warnings = grid->warnings;
    return grid;
}

void gw_grid_free(gw_grid *grid) {
    if (!grid)
        return;
    gwi_free(grid->weights);
    gwi_free(grid->real_weights);
    gwi_free(grid->step_costs);
    gwi_free(grid->heights);
    gwi_free(grid->edges);
    gwi_free(grid->openings);
    gwi_free(grid->image_file);
    gwi_free(grid);
}

gw_status gwi_check_sides(double width, double height) {
    if (width > GW_MAX_SIDE || height > GW_MAX_SIDE)
        return gwi_fail(GW_TOO_LARGE, "%.0fx%.0f is too large: a side may be at most %d", width,
                        height, GW_MAX_SIDE);
    if (width < 1 || height < 1)
        return gwi_fail(GW_BAD_FILE, "%.0fx%.0f has no cells: a side must be at least 1", width,
                        height);
    return GW_OK;
}

gw_status gwi_grid_allocate(gwi_grid *grid, double width, double height) {
    GWI_ASSERT(!grid->weights);
    GWI_TRY(gwi_check_sides(width, height));
    grid->view.width = (int32_t)width;
    grid->view.height = (int32_t)height;
    grid->view.weights = grid->weights = gwi_alloc(grid->allocator, gwi_grid_cells(grid), 1);
    return grid->weights ? GW_OK : GW_OUT_OF_MEMORY;
}

gw_status gwi_grid_allocate_real(gwi_grid *grid) {
    GWI_ASSERT(!grid->real_weights);
    grid->view.real_weights = grid->real_weights =
        gwi_alloc(grid->allocator, gwi_grid_cells(grid), sizeof(float));
    return grid->real_weights ? GW_OK : GW_OUT_OF_MEMORY;
}

gw_status gwi_grid_allocate_steps(gwi_grid *grid) {
    GWI_ASSERT(!grid->step_costs);
    grid->view.step_costs = grid->step_costs =
        gwi_alloc(grid->allocator, gwi_grid_cells(grid), GWI_DIRECTIONS * sizeof(float));
    return grid->step_costs ? GW_OK : GW_OUT_OF_MEMORY;
}

static gw_status reserve_real_weights(gwi_grid *grid, size_t filled, size_t count) {
    float *real = gwi_reserve(grid->allocator, grid->real_weights, count, sizeof *real);
    if (!real)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; !grid->real_weights && i < filled; i++)
        real[i] = grid->weights[i];
    grid->view.real_weights = grid->real_weights = real;
    return GW_OK;
}

// Returns whether the bytes hold the weights exactly.
static bool narrow_row(const float *restrict weights, size_t count, uint8_t *restrict bytes) {
    int misfits = 0;
    for (size_t x = 0; x < count; x++) {
        const int whole = (int)(weights[x] < UINT8_MAX ? weights[x] : UINT8_MAX);
        bytes[x] = (uint8_t)whole;
        misfits |= (float)whole != weights[x];
    }
    return !misfits;
}

gw_status gwi_grid_add_row(gwi_grid *grid, const float *weights) {
    const size_t width = (size_t)grid->view.width, first = gwi_grid_cells(grid);
    GWI_TRY(gwi_check_sides(grid->view.width, grid->view.height + 1));
    uint8_t *bytes = gwi_reserve(grid->allocator, grid->weights, first + width, 1);
    if (!bytes)
        return GW_OUT_OF_MEMORY;
    grid->view.weights = grid->weights = bytes;
    if (!narrow_row(weights, width, bytes + first) || grid->real_weights) {
        GWI_TRY(reserve_real_weights(grid, first, first + width));
        memcpy(grid->real_weights + first, weights, width * sizeof *weights);
    }
    grid->view.height++;
    return GW_OK;
}

gw_status gwi_grid_settle_weights(gwi_grid *grid) {
    const float *real = grid->real_weights;
    if (!real)
        return GW_OK;
    const size_t count = gwi_grid_cells(grid), width = (size_t)grid->view.width;
    size_t light = 0, heavy = 0;
    for (size_t i = 0; i < count; i++) {
        if (!(real[i] >= 0) || isinf(real[i]))
            return gwi_fail(GW_BAD_FILE, "cell %zu,%zu weighs %g", i % width, i / width, real[i]);
        light = real[i] > GW_FREE && (real[light] <= GW_FREE || real[i] < real[light]) ? i : light;
        heavy = real[i] > real[heavy] ? i : heavy;
    }
    if (real[light] > GW_FREE && real[heavy] > (double)real[light] * GW_MAX_WEIGHT_RATIO)
        return gwi_fail(
            GW_BAD_FILE,
            "cell %zu,%zu weighs %g and cell %zu,%zu weighs %g, but the heaviest may be "
            "at most %d times the lightest (a wall is 0 or inf)",
            heavy % width, heavy / width, real[heavy], light % width, light / width, real[light],
            GW_MAX_WEIGHT_RATIO);
    for (size_t i = 0; i < count; i++)
        grid->weights[i] =
            real[i] > 0 ? (uint8_t)GWI_MAX(real[i] / real[heavy] * UINT8_MAX + 0.5F, 1.0F) : 0;
    return GW_OK;
}

size_t gwi_count_walls(const gwi_grid *grid, gw_rect rect) {
    size_t walls = 0;
    for (int32_t y = rect.y; y < rect.y + rect.height; y++) {
        const uint8_t *row = &grid->weights[gwi_grid_index(grid, (gw_point){rect.x, y})];
        for (int32_t x = 0; x < rect.width; x++)
            walls += !row[x];
    }
    return walls;
}

double gwi_grey_share(const gwi_grid *grid, uint32_t grey) {
    for (size_t i = 0; i < grid->view.colour_count; i++)
        if (grid->colours[i].rgb == grey * 0x010101U)
            return grid->colours[i].share;
    return 0;
}

void gwi_grid_warn(gwi_grid *grid, const char *format, ...) {
    const size_t index = grid->view.warning_count;
    if (index == GWI_MOST_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    gwi_write_message(grid->warning_text[index], GWI_WARNING_SIZE, format, arguments);
    va_end(arguments);
    grid->warnings[index] = grid->warning_text[index];
    grid->view.warning_count++;
}
