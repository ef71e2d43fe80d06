#include "path.h"

#include <stdlib.h>

typedef struct path {
    gd_instance instance;
    gd_value outcome, cost, goal_index;
    gd_layout layout;
    gw_path *found; // Null if the waypoints are all that there is.
    size_t waypoint_count;
    gw_point *waypoints;
    uint8_t *jumps;
} path;

static void end(void *instance) {
    path *self = instance;
    gw_path_free(self->found);
    free(self->waypoints);
}

static path *make(const gd_layout *layout, const gw_point *waypoints, const uint8_t *jumps,
                  size_t count, gd_variant *object) {
    gw_point *copy = gd_allocate(count, sizeof *copy + sizeof *jumps);
    path *self = copy ? gd_instantiate(&gd_path_class, object) : NULL;
    if (!self) {
        free(copy);
        return NULL;
    }
    self->layout = *layout;
    self->waypoint_count = count;
    self->waypoints = copy;
    self->jumps = (uint8_t *)(copy + count);
    for (size_t i = 0; i < count; i++) {
        self->waypoints[i] = waypoints[i];
        self->jumps[i] = jumps && jumps[i];
    }
    return self;
}

gd_variant gd_wrap_path(const gd_layout *layout, gw_path *found, bool smoothed) {
    gd_variant object = {0};
    path *self = make(layout, found->waypoints, found->jumps, found->waypoint_count, &object);
    if (self) {
        self->outcome.integer = found->outcome;
        self->cost.number = found->cost;
        self->goal_index.integer = found->cell_count ? (int64_t)found->goal_index : -1;
    }
    if (self && !smoothed)
        self->found = found;
    else
        gw_path_free(found);
    return object;
}

gd_variant gd_wrap_smoothed_row(const gd_layout *layout, const gw_batch *batch, size_t index) {
    gd_variant object = {0};
    const size_t first = batch->offsets[index], count = batch->offsets[index + 1] - first;
    path *self = make(layout, count ? batch->waypoints + first : NULL,
                      batch->jumps ? batch->jumps + first : NULL, count, &object);
    if (self) {
        self->outcome.integer = batch->outcomes[index];
        self->cost.number = batch->costs[index];
        self->goal_index.integer = count ? 0 : -1;
    }
    return object;
}

static void get_waypoint_ids(void *instance, const gd_value *arguments, gd_value *result) {
    const path *self = instance;
    result->variant = gd_id_array(&self->layout, self->waypoints, self->waypoint_count);
}

static void get_waypoints(void *instance, const gd_value *arguments, gd_value *result) {
    const path *self = instance;
    result->variant = gd_position_array(&self->layout, self->waypoints, self->waypoint_count);
}

static void get_waypoint_jumps(void *instance, const gd_value *arguments, gd_value *result) {
    const path *self = instance;
    void *jumps = gd_make_array(GD_TYPE(PACKED_BYTE_ARRAY), self->waypoint_count, &result->variant);
    if (jumps)
        memcpy(jumps, self->jumps, self->waypoint_count);
}

static void get_id_path(void *instance, const gd_value *arguments, gd_value *result) {
    const path *self = instance;
    if (self->found)
        result->variant = gd_id_array(&self->layout, self->found->cells, self->found->cell_count);
    else
        get_waypoint_ids(instance, arguments, result);
}

static void get_point_path(void *instance, const gd_value *arguments, gd_value *result) {
    const path *self = instance;
    if (self->found)
        result->variant =
            gd_position_array(&self->layout, self->found->cells, self->found->cell_count);
    else
        get_waypoints(instance, arguments, result);
}

static const gd_method METHODS[] = {
    {GD_METHOD(get_id_path), {GD_IDS}},          {GD_METHOD(get_point_path), {GD_VECTORS}},
    {GD_METHOD(get_waypoint_ids), {GD_IDS}},     {GD_METHOD(get_waypoints), {GD_VECTORS}},
    {GD_METHOD(get_waypoint_jumps), {GD_BYTES}}, {0},
};

static const gd_property PROPERTIES[] = {
    {"outcome", GD_OUTCOME_TYPE, offsetof(path, outcome), .read_only = true},
    {"cost", {GD_FLOAT}, offsetof(path, cost), .read_only = true},
    {"goal_index", {GD_INT}, offsetof(path, goal_index), .read_only = true},
    {0},
};

static const gd_constant CONSTANTS[] = {
    {"Outcome", "OUTCOME_FOUND", GW_FOUND},
    {"Outcome", "OUTCOME_PARTIAL", GW_PARTIAL},
    {"Outcome", "OUTCOME_NO_PATH", GW_NO_PATH},
    {"Outcome", "OUTCOME_START_SOLID", GW_START_BLOCKED},
    {"Outcome", "OUTCOME_GOAL_SOLID", GW_GOAL_BLOCKED},
    {"Outcome", "OUTCOME_OUT_OF_BOUNDS", GW_OUTSIDE_MAP},
    {0},
};

const gd_class gd_path_class = {"GridwavePath",    "RefCounted", sizeof(path),
                                .is_result = true, .end = end,   .methods = {METHODS},
                                PROPERTIES,        CONSTANTS};
