#include "common/step_costs.h"

#include "common/geometry.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum { DIRECTIONS = 8 };

static const gw_point steps[DIRECTIONS] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                           {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};

// No raster in metres has cells this fine, but most in degrees do.
static const double finest_metres = 0.01;

static size_t count_cells(const gw_grid *grid) {
    return (size_t)grid->width * (size_t)grid->height;
}

static float weight_of(const gw_grid *grid, size_t cell) {
    return grid->real_weights ? grid->real_weights[cell] : grid->weights[cell];
}

// Each step costs what it would without step costs. One that leaves the map enters by the opposite
// side.
static void cost_by_weights(const gw_grid *grid, gw_moves moves, float *costs) {
    const lattice cells = {grid->width, grid->height, moves, GW_WRAP_XY};
    for (int direction = 0; direction < DIRECTIONS; direction++) {
        const gw_point step = steps[direction];
        const double length = is_hex(moves) ? 1 : hypot(step.x, step.y);
        for (int32_t y = 0; y < grid->height; y++) {
            gw_point next = wrapped_cell(&cells, (gw_point){step.x, y + step.y});
            for (int32_t x = 0; x < grid->width; x++) {
                const float weight = weight_of(grid, cell_index(next, grid->width));
                *costs++ = weight > GW_FREE ? (float)(length * weight) : weight;
                next.x = next.x + 1 < grid->width ? next.x + 1 : 0;
            }
        }
    }
}

static gw_status cost_by_ground(gw_ground ground, const gw_grid *grid, float *costs, problem *why) {
    float *weights = malloc(count_cells(grid) * sizeof *weights);
    if (!weights) {
        set_problem(why, "out of memory for the step costs");
        return GW_OUT_OF_MEMORY;
    }
    for (size_t i = 0; i < count_cells(grid); i++)
        weights[i] = weight_of(grid, i);
    const gw_frame *frame = &grid->frame;
    ground.cell_width = ground.cell_width > 0 ? ground.cell_width : frame->resolution;
    ground.north = frame->y + grid->height * frame->resolution;
    ground.heights = grid->heights;
    ground.weights = weights;
    const gw_status status = gw_ground_steps(&ground, grid->width, grid->height, costs);
    if (status != GW_OK)
        set_problem(why, "%s", gw_error_message());
    free(weights);
    return status;
}

static bool check_ground(const settings *chosen, const gw_grid *grid, problem *why) {
    const gw_ground *ground = &chosen->ground;
    const double resolution = grid->frame.resolution;
    if (is_hex(chosen->query.moves))
        return set_problem(
            why, "--cell-size, --degrees and --heights are for rectangular cells, not hexes");
    if (ground->in_degrees && (resolution == 0 || grid->image_file))
        return set_problem(
            why, "--degrees needs an ESRI grid of square cells, which gives its latitude");
    if (ground->in_degrees || ground->cell_width > 0 || resolution >= finest_metres)
        return true;
    return set_problem(why, "--heights needs the size of a cell in metres: give --cell-size%s",
                       resolution > 0 ? ", or --degrees if the grid's size is in degrees" : "");
}

gw_status begin_step_costs(settings *chosen, const gw_grid *grid, problem *why) {
    const bool has_ground =
        grid->heights || chosen->ground.cell_width > 0 || chosen->ground.in_degrees;
    bool has_file = false;
    for (size_t i = 0; i < chosen->place_count; i++)
        has_file |= chosen->places[i].kind == PLACE_STEP_COSTS;
    if (chosen->ground.max_slope > 0 && !grid->heights) {
        set_problem(why, "--max-slope needs --heights");
        return GW_BAD_ARGUMENT;
    }
    if (!has_ground && !has_file)
        return GW_OK;
    if (has_ground && !check_ground(chosen, grid, why))
        return GW_BAD_ARGUMENT;
    float *costs = chosen->step_costs = calloc(count_cells(grid), DIRECTIONS * sizeof *costs);
    if (!costs) {
        set_problem(why, "out of memory for the step costs");
        return GW_OUT_OF_MEMORY;
    }
    if (has_ground)
        return cost_by_ground(chosen->ground, grid, costs, why);
    if (grid->step_costs)
        memcpy(costs, grid->step_costs, count_cells(grid) * DIRECTIONS * sizeof *costs);
    else
        cost_by_weights(grid, chosen->query.moves, costs);
    return GW_OK;
}

float *step_cost_of(const settings *chosen, const gw_grid *grid, gw_point from, gw_point beside) {
    const gw_point step = {beside.x - from.x, beside.y - from.y};
    size_t direction = 0;
    while (direction + 1 < DIRECTIONS && !same_cell(steps[direction], step))
        direction++;
    assert(same_cell(steps[direction], step));
    return &chosen->step_costs[direction * count_cells(grid) + cell_index(from, grid->width)];
}
