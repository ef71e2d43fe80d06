#include "options.h"

#include <math.h>
#include <stdlib.h>

typedef struct options {
    gd_instance instance;
    gd_value agent_size, radius, terrain_costs, occupied_ids, max_cost, within, priority;
    gd_value partial_allowed, smoothed, reproducible, moving_solid_start, walking_out, mean_step,
        any_angle;
    gd_value max_paths, max_fields, max_shared_goals, ignoring_congestion;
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
           GD_FAIL("max_cost, within and radius must be 0 or more, not %g.", value->number);
}

static bool accept_bound(void *self, const gd_value *value) {
    return (value->integer >= 0 && value->integer <= INT32_MAX) ||
           GD_FAIL("A crowd's bounds must be from 0 to %d.", INT32_MAX);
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
           (self->smoothed.flag ? GW_SMOOTH : 0U) | (self->any_angle.flag ? GW_ANY_ANGLE : 0U) |
           (self->reproducible.flag ? GW_REPRODUCIBLE : 0U) |
           (self->moving_solid_start.flag ? GW_MOVE_BLOCKED_START : 0U) |
           (self->walking_out.flag ? GW_WALK_OUT : 0U) |
           (self->mean_step.flag ? GW_MEAN_STEP : 0U) |
           (isfinite(self->max_cost.number) ? GW_LIMIT_COST : 0U);
}

void gd_clear_query(gd_query *made) {
    made->query = gw_default_query();
    made->occupied = made->goals = NULL;
    made->has_terrain_costs = false;
    made->revision = 0;
}

bool gd_apply_options(const gd_variant *given, const gd_layout *layout, gd_query *made) {
    gw_query *query = &made->query;
    if (!given || !godot.variant_get_object_instance_id(given))
        return true;
    const options *self = gd_instance_of(&gd_options_class, given);
    if (!self)
        return GD_FAIL("The options must be a GridwaveOptions, or null.");
    query->flags |= flags_of(self);
    query->agent_size = (int32_t)self->agent_size.integer;
    query->radius = self->radius.number;
    query->max_cost = isfinite(self->max_cost.number) ? self->max_cost.number : 0;
    query->within = self->within.number;
    query->priority = (gw_priority)(self->priority.integer + GW_PRIORITY_LOW);
    query->occupied = made->occupied =
        gd_find_cells(layout, &self->occupied_ids.variant, "occupied_ids", &query->occupied_count);
    const size_t listed = gd_size(&self->terrain_costs.variant);
    made->has_terrain_costs = listed > 0;
    return made->occupied && (!listed || read_terrain_costs(&self->terrain_costs.variant, listed,
                                                            made->terrain_costs));
}

gw_crowd_options gd_crowd_options_of(const gd_variant *given) {
    const options *self = gd_instance_of(&gd_options_class, given);
    gw_crowd_options made = gw_default_crowd_options();
    if (self) {
        made.max_paths = (size_t)self->max_paths.integer;
        made.max_fields = (size_t)self->max_fields.integer;
        made.max_shared_goals = (size_t)self->max_shared_goals.integer;
        made.ignore_congestion = self->ignoring_congestion.flag;
    }
    return made;
}

void gd_move_query(gd_query *from, gd_query *to) {
    *to = *from;
    to->query.costs = to->costs;
    from->occupied = from->goals = NULL;
}

void gd_free_query(gd_query *query) {
    free(query->occupied);
    free(query->goals);
}

#define AT(field) .offset = offsetof(options, field)

static const gd_property PROPERTIES[] = {
    {"agent_size", {GD_INT}, AT(agent_size), .accept = accept_size},
    {"radius", {GD_FLOAT}, AT(radius), .accept = accept_distance},
    {"terrain_costs", {GD_DICTIONARY}, AT(terrain_costs)},
    {"occupied_ids", {GD_IDS}, AT(occupied_ids)},
    {"max_cost", {GD_FLOAT}, AT(max_cost), .accept = accept_distance},
    {"within", {GD_FLOAT}, AT(within), .accept = accept_distance},
    {"allow_partial_path", {GD_BOOL}, AT(partial_allowed)},
    {"smooth", {GD_BOOL}, AT(smoothed)},
    {"any_angle", {GD_BOOL}, AT(any_angle)},
    {"reproducible", {GD_BOOL}, AT(reproducible)},
    {"move_solid_start", {GD_BOOL}, AT(moving_solid_start)},
    {"walk_out", {GD_BOOL}, AT(walking_out)},
    {"mean_step", {GD_BOOL}, AT(mean_step)},
    {"priority", {GD_INT, "GridwaveOptions.Priority"}, AT(priority), "Low,Normal,High"},
    {"crowd_max_paths", {GD_INT}, AT(max_paths), .accept = accept_bound},
    {"crowd_max_fields", {GD_INT}, AT(max_fields), .accept = accept_bound},
    {"crowd_max_shared_goals", {GD_INT}, AT(max_shared_goals), .accept = accept_bound},
    {"crowd_ignore_congestion", {GD_BOOL}, AT(ignoring_congestion)},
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
