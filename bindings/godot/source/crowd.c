#include "crowd.h"

#include <math.h>
#include <stdlib.h>

typedef struct crowd {
    gd_instance instance;
    gw_crowd *units;
    const gw_crowd_view *view;
    gd_grid *grid;
    gd_variant held_grid;
    gd_layout layout;
    gd_query rules;
    // What the library's crowd was last given.
    const gw_map *map;
    uint64_t revision;
} crowd;

static void end(void *instance) {
    crowd *self = instance;
    gw_crowd_destroy(self->units);
    gd_free_query(&self->rules);
    gd_free(&self->held_grid);
}

gd_variant gd_make_crowd(gd_grid *grid, gw_map *map, gd_query *query,
                         const gw_crowd_options *options) {
    gd_variant object = {0};
    gw_crowd *units = NULL;
    crowd *self = gd_worked(gw_crowd_create(map, &query->query, options, &units))
                      ? gd_instantiate(&gd_crowd_class, &object)
                      : NULL;
    if (!self) {
        gw_crowd_destroy(units);
        return object;
    }
    self->units = units;
    self->view = gw_crowd_units(units);
    self->grid = grid;
    self->held_grid = gd_wrap(GD_TYPE(OBJECT), (const void *)&grid->instance.object);
    self->layout = grid->points->layout;
    self->map = map;
    gd_move_query(query, &self->rules);
    return object;
}

// A grid makes a new map after a large change, and a new weight scale changes its cost table.
static bool follow_grid(crowd *self) {
    gw_map *map = gd_renew_rules(self->grid, &self->layout, &self->rules);
    if (!map)
        return false;
    const bool new_rules = self->revision != self->rules.revision;
    if ((map != self->map || new_rules) &&
        !gd_worked(gw_crowd_set_map(self->units, map, new_rules ? &self->rules.query : NULL)))
        return false;
    self->map = map;
    self->revision = self->rules.revision;
    return true;
}

static void step(void *instance, const gd_value *arguments, gd_value *result) {
    crowd *self = instance;
    if (follow_grid(self))
        gd_worked(gw_crowd_step(self->units));
}

// ---- Units' numbers

static bool has_unit(const crowd *self, int64_t unit) {
    return (uint64_t)unit < self->view->count && self->view->states[unit] != GW_UNIT_REMOVED;
}

static bool check_unit(const crowd *self, int64_t unit) {
    return has_unit(self, unit) || GD_FAIL("The crowd has no unit %lld.", (long long)unit);
}

typedef struct unit_list {
    const uint32_t *numbers;
    size_t count;
} unit_list;

static bool read_units(const crowd *self, const gd_value *array, unit_list *units) {
    units->numbers = gd_packed_items(&array->variant, &units->count);
    for (size_t i = 0; i < units->count; i++)
        if (!check_unit(self, (int32_t)units->numbers[i]))
            return false;
    return true;
}

// ---- Orders

// One goal for each of `count` units, from an Array that has that many or only one. For free().
static gw_point *read_goals(const crowd *self, const gd_value *ids, size_t count) {
    size_t given = 0;
    gw_point *listed = gd_find_cells(&self->layout, &ids->variant, "goal_ids", &given);
    if (!listed || given == count)
        return listed;
    gw_point *goals = given == 1 ? gd_allocate(count, sizeof *goals) : NULL;
    if (given != 1)
        GD_ERROR("goal_ids has %lld points, but needs 1 or %lld.", (long long)given,
                 (long long)count);
    for (size_t i = 0; goals && i < count; i++)
        goals[i] = listed[0];
    free(listed);
    return goals;
}

// The library would name a point by its cell, and not by its id.
static bool has_room(const crowd *self, gw_point cell) {
    const bool taken = gw_crowd_unit_at(self->units, cell) != GW_NO_UNIT;
    if (!taken && !gd_is_wall(gd_get_point(self->grid->points, cell)))
        return true;
    const gw_point id = gd_id_of(&self->layout, cell);
    return GD_FAIL("No unit can be added at (%d, %d), which %s.", id.x, id.y,
                   taken ? "already has one" : "is solid");
}

static bool add(crowd *self, const gw_point *cells, const gw_point *goals, size_t count,
                uint32_t *numbers) {
    bool fits = follow_grid(self);
    for (size_t i = 0; fits && i < count; i++)
        fits = has_room(self, cells[i]);
    return fits && gd_worked(gw_crowd_add(self->units, cells, goals, count, numbers));
}

static void add_unit(void *instance, const gd_value *arguments, gd_value *result) {
    crowd *self = instance;
    gw_point cell, goal;
    uint32_t number = GW_NO_UNIT;
    if (gd_find_cell(&self->layout, arguments[0].id, &cell) &&
        gd_find_cell(&self->layout, arguments[1].id, &goal))
        add(self, &cell, &goal, 1, &number);
    result->integer = (int32_t)number;
}

static void add_units(void *instance, const gd_value *arguments, gd_value *result) {
    crowd *self = instance;
    size_t count = 0;
    gw_point *cells = gd_find_cells(&self->layout, &arguments[0].variant, "ids", &count);
    gw_point *goals = NULL;
    if (cells &&
        (!gd_size(&arguments[1].variant) || (goals = read_goals(self, &arguments[1], count)))) {
        uint32_t *numbers = gd_make_array(GD_TYPE(PACKED_INT32_ARRAY), count, &result->variant);
        if (!add(self, cells, goals, count, numbers))
            gd_free(&result->variant);
    }
    free(cells);
    free(goals);
}

static void remove_unit(void *instance, const gd_value *arguments, gd_value *result) {
    const crowd *self = instance;
    if (check_unit(self, arguments[0].integer))
        gd_worked(gw_crowd_remove(self->units, &(uint32_t){(uint32_t)arguments[0].integer}, 1));
}

static void remove_units(void *instance, const gd_value *arguments, gd_value *result) {
    const crowd *self = instance;
    unit_list units;
    if (read_units(self, &arguments[0], &units))
        gd_worked(gw_crowd_remove(self->units, units.numbers, units.count));
}

static void send_unit(void *instance, const gd_value *arguments, gd_value *result) {
    const crowd *self = instance;
    gw_point goal;
    if (check_unit(self, arguments[0].integer) &&
        gd_find_cell(&self->layout, arguments[1].id, &goal))
        gd_worked(
            gw_crowd_send(self->units, &(uint32_t){(uint32_t)arguments[0].integer}, &goal, 1));
}

static void send_units(void *instance, const gd_value *arguments, gd_value *result) {
    const crowd *self = instance;
    unit_list units;
    gw_point *goals = read_units(self, &arguments[0], &units)
                          ? read_goals(self, &arguments[1], units.count)
                          : NULL;
    if (goals)
        gd_worked(gw_crowd_send(self->units, units.numbers, goals, units.count));
    free(goals);
}

enum { HOLD_FOREVER = -1 };

static void hold(const crowd *self, unit_list units, int64_t steps) {
    if (steps < HOLD_FOREVER || steps >= GW_HOLD_FOREVER) {
        GD_ERROR("A hold lasts from 0 to 4294967294 steps, or is HOLD_FOREVER, not %lld.",
                 (long long)steps);
        return;
    }
    for (size_t i = 0; i < units.count; i++)
        gd_worked(gw_crowd_hold(self->units, &units.numbers[i], &(uint32_t){(uint32_t)steps}, 1));
}

static void hold_unit(void *self, const gd_value *arguments, gd_value *result) {
    if (check_unit(self, arguments[0].integer))
        hold(self, (unit_list){&(uint32_t){(uint32_t)arguments[0].integer}, 1},
             arguments[1].integer);
}

static void hold_units(void *self, const gd_value *arguments, gd_value *result) {
    unit_list units;
    if (read_units(self, &arguments[0], &units))
        hold(self, units, arguments[1].integer);
}

// ---- Reading

// Any small id may be a point's, so a number that no unit has gets Vector2i.MIN and Vector2.INF.
static gw_point id_in(const crowd *self, const gw_point *cells, int64_t unit) {
    return has_unit(self, unit) ? gd_id_of(&self->layout, cells[unit])
                                : (gw_point){INT32_MIN, INT32_MIN};
}

static gd_vector position_of(const crowd *self, int64_t unit) {
    return has_unit(self, unit)
               ? gd_position_of(&self->layout, gd_id_of(&self->layout, self->view->cells[unit]))
               : (gd_vector){INFINITY, INFINITY};
}

static void get_id(void *instance, const gd_value *arguments, gd_value *result) {
    const crowd *self = instance;
    result->id = id_in(self, self->view->cells, arguments[0].integer);
}

static void get_goal_id(void *instance, const gd_value *arguments, gd_value *result) {
    const crowd *self = instance;
    result->id = id_in(self, self->view->goals, arguments[0].integer);
}

static void get_position(void *self, const gd_value *arguments, gd_value *result) {
    result->vector = position_of(self, arguments[0].integer);
}

static void get_state(void *instance, const gd_value *arguments, gd_value *result) {
    const crowd *self = instance;
    const int64_t unit = arguments[0].integer;
    result->integer = has_unit(self, unit) ? self->view->states[unit] : GW_UNIT_REMOVED;
}

static void list_ids(const crowd *self, const gw_point *cells, gd_variant *array) {
    gd_variant *ids = gd_make_array(GD_TYPE(VECTOR2I), self->view->count, array);
    for (size_t unit = 0; ids && unit < self->view->count; unit++) {
        gw_point id = id_in(self, cells, (int64_t)unit);
        godot.wrap[GD_TYPE(VECTOR2I)](&ids[unit], &id);
    }
}

static void get_ids(void *self, const gd_value *arguments, gd_value *result) {
    list_ids(self, ((crowd *)self)->view->cells, &result->variant);
}

static void get_goal_ids(void *self, const gd_value *arguments, gd_value *result) {
    list_ids(self, ((crowd *)self)->view->goals, &result->variant);
}

static void get_positions(void *instance, const gd_value *arguments, gd_value *result) {
    const crowd *self = instance;
    const gw_crowd_view *view = self->view;
    gd_vector *positions =
        gd_list_positions(&self->layout, view->cells, view->count, &result->variant);
    for (size_t unit = 0; positions && unit < view->count; unit++) {
        const uint8_t *removed = memchr(view->states + unit, GW_UNIT_REMOVED, view->count - unit);
        if (!removed)
            break;
        unit = (size_t)(removed - view->states);
        positions[unit] = position_of(self, (int64_t)unit);
    }
}

static void get_states(void *instance, const gd_value *arguments, gd_value *result) {
    const gw_crowd_view *view = ((crowd *)instance)->view;
    void *states = gd_make_array(GD_TYPE(PACKED_BYTE_ARRAY), view->count, &result->variant);
    if (states)
        memcpy(states, view->states, view->count);
}

static void get_unit_at(void *instance, const gd_value *arguments, gd_value *result) {
    const crowd *self = instance;
    const gw_point id = arguments[0].id;
    result->integer = gd_rect_has(self->layout.region, id)
                          ? (int32_t)gw_crowd_unit_at(self->units, gd_cell_of(&self->layout, id))
                          : -1;
}

#define COUNTER(name, field)                                                                       \
    static void name(void *self, const gd_value *arguments, gd_value *result) {                    \
        result->integer = (int64_t)((crowd *)self)->view->field;                                   \
    }

COUNTER(size, count)
COUNTER(get_step_count, steps)
COUNTER(get_moved_count, moved)
COUNTER(get_under_way_count, under_way)
COUNTER(get_paths_found, paths_found)
COUNTER(get_fields_built, fields_built)
COUNTER(get_shared_goal_count, shared_goals)

// ---- The tables

#define UNIT {"unit", {GD_INT}, GD_REQUIRED}
#define UNITS {"units", {GD_INTS}, GD_REQUIRED}
#define STEPS {"steps", {GD_INT}, GD_REQUIRED}

static const gd_method METHODS[] = {
    {GD_METHOD(step)},
    {GD_METHOD(add_unit), {GD_INT}, {{"id", {GD_ID}}, {"goal_id", {GD_ID}}}},
    {GD_METHOD(add_units), {GD_INTS}, {{"ids", {GD_ARRAY}}, {"goal_ids", {GD_ARRAY}, GD_EMPTY}}},
    {GD_METHOD(remove_unit), .parameters = {UNIT}},
    {GD_METHOD(remove_units), .parameters = {UNITS}},
    {GD_METHOD(send_unit), .parameters = {UNIT, {"goal_id", {GD_ID}}}},
    {GD_METHOD(send_units), .parameters = {UNITS, {"goal_ids", {GD_ARRAY}}}},
    {GD_METHOD(hold_unit), .parameters = {UNIT, STEPS}},
    {GD_METHOD(hold_units), .parameters = {UNITS, STEPS}},
    {GD_METHOD(get_id), {GD_ID}, {UNIT}},
    {GD_METHOD(get_goal_id), {GD_ID}, {UNIT}},
    {GD_METHOD(get_position), {GD_VECTOR}, {UNIT}},
    {GD_METHOD(get_state), {GD_INT, "GridwaveCrowd.State"}, {UNIT}},
    {GD_METHOD(get_ids), {GD_IDS}},
    {GD_METHOD(get_goal_ids), {GD_IDS}},
    {GD_METHOD(get_positions), {GD_VECTORS}},
    {GD_METHOD(get_states), {GD_BYTES}},
    {GD_METHOD(get_unit_at), {GD_INT}, {{"id", {GD_ID}}}},
    {GD_METHOD(size), {GD_INT}},
    {GD_METHOD(get_step_count), {GD_INT}},
    {GD_METHOD(get_moved_count), {GD_INT}},
    {GD_METHOD(get_under_way_count), {GD_INT}},
    {GD_METHOD(get_paths_found), {GD_INT}},
    {GD_METHOD(get_fields_built), {GD_INT}},
    {GD_METHOD(get_shared_goal_count), {GD_INT}},
    {0},
};

static const gd_constant CONSTANTS[] = {
    {"", "HOLD_FOREVER", HOLD_FOREVER},
    {"State", "STATE_MOVING", GW_UNIT_MOVING},
    {"State", "STATE_WAITING", GW_UNIT_WAITING},
    {"State", "STATE_ARRIVED", GW_UNIT_ARRIVED},
    {"State", "STATE_GATHERED", GW_UNIT_GATHERED},
    {"State", "STATE_HELD", GW_UNIT_HELD},
    {"State", "STATE_PLANNING", GW_UNIT_PLANNING},
    {"State", "STATE_CUT_OFF", GW_UNIT_CUT_OFF},
    {"State", "STATE_WALLED_IN", GW_UNIT_WALLED_IN},
    {"State", "STATE_REMOVED", GW_UNIT_REMOVED},
    {0},
};

const gd_class gd_crowd_class = {"GridwaveCrowd",       "RefCounted", sizeof(crowd),
                                 .is_result = true,     .end = end,   .methods = {METHODS},
                                 .constants = CONSTANTS};
