#include "grid.h"

#include "engine/core/status.h"

#include <stdarg.h>

gwi_grid *gwi_grid_create(gwi_heap *heap) {
    gwi_grid *grid = gwi_alloc_zeroed(heap, 1, sizeof *grid);
    if (!grid)
        return NULL;
    grid->heap = heap;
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
    gwi_free(grid->openings);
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
    grid->view.weights = grid->weights = gwi_alloc(grid->heap, gwi_grid_cells(grid), 1);
    return grid->weights ? GW_OK : GW_OUT_OF_MEMORY;
}

void gwi_grid_warn(gwi_grid *grid, const char *format, ...) {
    const size_t index = grid->view.warning_count;
    if (index == GWI_MOST_WARNINGS)
        return;
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(grid->warning_text[index], GWI_WARNING_SIZE, format, arguments);
    va_end(arguments);
    grid->warnings[index] = grid->warning_text[index];
    grid->view.warning_count++;
}
