#include "options.h"

#include <math.h>
#include <stdlib.h>

typedef struct options {
    gd_instance instance;
    gd_value agent_size, terrain_costs, occupied_ids, max_cost, within, priority;
    gd_value partial_allowed, smoothed, reproducible, moving_solid_start, walking_out, mean_step;
} options;

static void begin(void *instance) {
    options *self = instance;
    self->agent_size.integer = 1;
    self->max_cost.number = INFINITY;
    self->priority.integer = GW_PRIORITY_NORMAL - GW_PRIORITY_LOW;
}

static bool accept_size(void *self, const gd_value *value) {
    (void)self;
    return (value->integer >= 1 && value->integer <= GW_MAX_SIDE) ||
           GD_FAIL("agent_size must be from 1 to %d.", GW_MAX_SIDE);
}

static bool accept_distance(void *self, const gd_value *value) {
    (void)self;
    return value->number >= 0 ||
           GD_FAIL("max_cost and within must be 0 or more, not %g.", value->number);
}

// Scripts change the dictionary in place, so it is read afresh for each query.
static bool read_terrain_costs(const gd_variant *dictionary, size_t count, float *costs) {
    for (int terrain = 0; terrain < GD_TERRAINS; terrain++)
        costs[terrain] = 1;
    gd_variant keys = gd_call(dictionary, "keys", NULL, 0);
    bool worked = true;
    for (size_t i = 0; worked && i < count; i++) {
        gd_variant value;
        int64_t terrain = 0;
        double cost = 0;
        godot.variant_get_keyed(dictionary, gd_element(&keys, i), &value, &(GDExtensionBool){0});
        if (!gd_unwrap(gd_element(&keys, i), GD_TYPE(INT), &terrain) || terrain < 0 ||
            terrain >= GD_TERRAINS || !gd_unwrap(&value, GD_TYPE(FLOAT), &cost))
            worked = GD_FAIL("terrain_costs must map terrains, from 0 to 255, to numbers.");
        else if ((worked = gd_check_weight(cost, "A terrain's cost")))
            costs[terrain] = (float)cost;
        gd_free(&value);
    }
    gd_free(&keys);
    return worked;
}

static uint64_t flags_of(const options *self) {
    return (self->partial_allowed.flag ? GW_ALLOW_PARTIAL : 0U) |
           (self->smoothed.flag ? GW_SMOOTH : 0U) |
           (self->reproducible.flag ? GW_REPRODUCIBLE : 0U) |
           (self->moving_solid_start.flag ? GW_MOVE_BLOCKED_START : 0U) |
           (self->walking_out.flag ? GW_WALK_OUT : 0U) |
           (self->mean_step.flag ? GW_MEAN_STEP : 0U) |
           (isfinite(self->max_cost.number) ? GW_LIMIT_COST : 0U);
}

bool gd_apply_options(const gd_variant *given, const gd_points *points, gd_query *made) {
    gw_query *query = &made->query;
    query->costs = made->costs;
    if (!given || !godot.variant_get_object_instance_id(given))
        return gd_fill_cost_table(points, NULL, made->costs, &query->cost_count);
    const options *self = gd_instance_of(&gd_options_class, given);
    if (!self)
        return GD_FAIL("The options must be a GridwaveOptions, or null.");
    query->flags |= flags_of(self);
    query->agent_size = (int32_t)self->agent_size.integer;
    query->max_cost = isfinite(self->max_cost.number) ? self->max_cost.number : 0;
    query->within = self->within.number;
    query->priority = (gw_priority)(self->priority.integer + GW_PRIORITY_LOW);
    query->occupied = made->occupied = gd_find_cells(&points->layout, &self->occupied_ids.variant,
                                                     "occupied_ids", &query->occupied_count);
    float costs[GD_TERRAINS];
    const size_t listed = gd_size(&self->terrain_costs.variant);
    made->has_terrain_costs = listed > 0;
    return made->occupied &&
           (!listed || read_terrain_costs(&self->terrain_costs.variant, listed, costs)) &&
           gd_fill_cost_table(points, listed ? costs : NULL, made->costs, &query->cost_count);
}

void gd_free_query(gd_query *query) {
    free(query->occupied);
    free(query->goals);
}

#define AT(field) .offset = offsetof(options, field)

static const gd_property PROPERTIES[] = {
    {"agent_size", {GD_INT}, AT(agent_size), .accept = accept_size},
    {"terrain_costs", {GD_DICTIONARY}, AT(terrain_costs)},
    {"occupied_ids", {GD_IDS}, AT(occupied_ids)},
    {"max_cost", {GD_FLOAT}, AT(max_cost), .accept = accept_distance},
    {"within", {GD_FLOAT}, AT(within), .accept = accept_distance},
    {"allow_partial_path", {GD_BOOL}, AT(partial_allowed)},
    {"smooth", {GD_BOOL}, AT(smoothed)},
    {"reproducible", {GD_BOOL}, AT(reproducible)},
    {"move_solid_start", {GD_BOOL}, AT(moving_solid_start)},
    {"walk_out", {GD_BOOL}, AT(walking_out)},
    {"mean_step", {GD_BOOL}, AT(mean_step)},
    {"priority", {GD_INT, "GridwaveOptions.Priority"}, AT(priority), "Low,Normal,High"},
    {0},
};

static const gd_constant CONSTANTS[] = {
    {"Priority", "PRIORITY_LOW", 0},
    {"Priority", "PRIORITY_NORMAL", 1},
    {"Priority", "PRIORITY_HIGH", 2},
    {0},
};

const gd_class gd_options_class = {"GridwaveOptions",        "Resource",
                                   sizeof(options),          .begin = begin,
                                   .properties = PROPERTIES, .constants = CONSTANTS};
