#include "ground.h"

#include "step_costs.h"

#include <math.h>
#include <stdlib.h>

typedef struct ground {
    gd_instance instance;
    gd_value cell_size, heights, max_slope, in_degrees, north;
} ground;

static void begin(void *instance) {
    ground *self = instance;
    self->cell_size.vector = (gd_vector){1, 1};
    self->max_slope.number = 3;
}

static bool accept_cell_size(void *self, const gd_value *value) {
    const gd_vector size = value->vector;
    return (size.x > 0 && size.y > 0 && isfinite(size.x + size.y)) ||
           GD_FAIL("The ground's cell_size must be above 0, and finite.");
}

static bool accept_slope(void *self, const gd_value *value) {
    return value->number > 0 || GD_FAIL("max_slope must be above 0, not %g.", value->number);
}

// Heights by cell in place of by id, for free().
static float *skew_heights(const gd_layout *layout, const float *heights) {
    const gw_rect ids = layout->region;
    float *by_cell = gd_allocate(gd_cell_count(layout), sizeof *by_cell);
    for (int32_t y = ids.y; by_cell && y < ids.y + ids.height; y++)
        for (int32_t x = ids.x; x < ids.x + ids.width; x++)
            by_cell[gd_cell_index(layout, gd_cell_of(layout, (gw_point){x, y}))] = *heights++;
    return by_cell;
}

static bool work_out_costs(const ground *self, const gd_layout *layout, float *costs) {
    gw_ground given = gw_default_ground();
    size_t count = 0;
    given.heights = gd_packed_items(&self->heights.variant, &count);
    given.cell_width = self->cell_size.vector.x;
    given.cell_height = self->cell_size.vector.y;
    given.in_degrees = self->in_degrees.flag;
    given.north = self->north.number;
    given.max_slope = self->max_slope.number;
    const size_t area = (size_t)layout->region.width * (size_t)layout->region.height;
    if (gd_is_hex(layout))
        return GD_FAIL("Ground has rectangular cells. On hexes, use set_step_cost.");
    if (count && count != area)
        return GD_FAIL("The ground has %lld heights, but the grid has %lld points.",
                       (long long)count, (long long)area);
    float *skewed = NULL;
    if (count && layout->skewed && !(given.heights = skewed = skew_heights(layout, given.heights)))
        return false;
    const bool worked = gd_worked(gw_ground_steps(&given, layout->width, layout->height, costs));
    free(skewed);
    return worked;
}

static bool load(gd_grid *grid, const gd_variant *given) {
    if (!gd_grid_is_ready(grid) || !gd_grid_is_idle(grid))
        return false;
    if (!godot.variant_get_object_instance_id(given)) {
        gd_adopt_lengths(grid->points, NULL);
        return true;
    }
    const ground *self = gd_instance_of(&gd_ground_class, given);
    if (!self)
        return GD_FAIL("The ground must be a GridwaveGround, or null.");
    const gd_layout *layout = &grid->points->layout;
    float *costs = gd_allocate(gd_cell_count(layout), GD_DIRECTIONS * sizeof *costs);
    const bool worked = costs && work_out_costs(self, layout, costs);
    if (worked)
        gd_adopt_lengths(grid->points, costs);
    else
        free(costs);
    return worked;
}

static void load_ground(void *grid, const gd_value *arguments, gd_value *result) {
    result->integer = load(grid, &arguments[0].variant) ? GD_OK : GD_INVALID_DATA;
}

const gd_method gd_ground_methods[] = {
    {GD_METHOD(load_ground), {GD_INT, "Error"}, {{"ground", {GD_OBJECT, "GridwaveGround"}}}},
    {0},
};

#define AT(field) .offset = offsetof(ground, field)

static const gd_property PROPERTIES[] = {
    {"cell_size", {GD_VECTOR}, AT(cell_size), .accept = accept_cell_size},
    {"heights", {GD_SINGLES}, AT(heights)},
    {"max_slope", {GD_FLOAT}, AT(max_slope), .accept = accept_slope},
    {"in_degrees", {GD_BOOL}, AT(in_degrees)},
    {"north", {GD_FLOAT}, AT(north)},
    {0},
};

const gd_class gd_ground_class = {"GridwaveGround", "Resource", sizeof(ground), .begin = begin,
                                  .properties = PROPERTIES};
