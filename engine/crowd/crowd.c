// A crowd's public calls. A step has three stages: plans.c gives units their ways, traffic.c moves
// them, and this file says what has become of each.
#include "engine/core/status.h"
#include "gathering.h"
#include "order.h"
#include "plans.h"
#include "traffic.h"

enum { MOST_FIELD_CELLS = 1 << 26, FEWEST_SHARED_GOALS = 8 };

// Memory is fetched so many units ahead.
enum { LOOK_AHEAD = 32 };

static const gw_point nowhere = {-1, -1};

// ---- Making a crowd

static gw_status check_rules(gw_map *map, const gw_query *rules) {
    if (rules->agent_size > 1)
        return gwi_fail(GW_UNSUPPORTED, "unsupported: a crowd's units take one cell each, so their "
                                        "agent size must be 1");
    if (rules->radius > 0.5)
        return gwi_fail(GW_UNSUPPORTED, "unsupported: a crowd's units take one cell each, so their "
                                        "radius must be at most 0.5");
    if (rules->flags & GW_ANY_ANGLE)
        return gwi_fail(GW_UNSUPPORTED, "unsupported: a crowd's units step from cell to cell, and "
                                        "not at any angle: steer free units by a field's headings");
    if (rules->occupied_count)
        return gwi_fail(GW_UNSUPPORTED, "unsupported: a crowd takes no occupied cells: hold units "
                                        "there, or make walls of them");
    // The strategy must build fields too, as it must for a partial path within a limit.
    gw_query needs = *rules;
    needs.flags =
        (rules->flags & ~(uint64_t)GW_SMOOTH) | GW_REPRODUCIBLE | GW_ALLOW_PARTIAL | GW_LIMIT_COST;
    needs.within = needs.max_cost = 0;
    return gw_map_supports(map, &needs);
}

static void fill_in_defaults(gw_crowd_options *options, const gw_map *map) {
    const size_t area = (size_t)gw_map_width(map) * (size_t)gw_map_height(map);
    if (!options->max_paths)
        options->max_paths = SIZE_MAX;
    if (!options->max_fields)
        options->max_fields = SIZE_MAX;
    if (!options->max_shared_goals)
        options->max_shared_goals = GWI_MAX(MOST_FIELD_CELLS / area, FEWEST_SHARED_GOALS);
}

gw_status gw_crowd_create(gw_map *map, const gw_query *rules, const gw_crowd_options *options,
                          gw_crowd **crowd) {
    GWI_REQUIRE(crowd);
    *crowd = NULL;
    GWI_REQUIRE(map);
    gw_query own_rules;
    gw_crowd_options own_options;
    GWI_TRY(gwi_read_options(&own_rules, sizeof own_rules, rules, "gw_query"));
    GWI_TRY(gwi_read_options(&own_options, sizeof own_options, options, "gw_crowd_options"));
    GWI_TRY(check_rules(map, &own_rules));
    fill_in_defaults(&own_options, map);
    gw_crowd *made = gwi_alloc_zeroed(gwi_allocator_of(map), 1, sizeof *made);
    if (!made)
        return GW_OUT_OF_MEMORY;
    made->options = own_options;
    const gw_status status = gwi_ground_open(&made->ground, map, &own_rules);
    if (status == GW_OK)
        *crowd = made;
    else
        gw_crowd_destroy(made);
    return status;
}

void gw_crowd_destroy(gw_crowd *crowd) {
    if (!crowd)
        return;
    gwi_forget_plans(crowd);
    gwi_free(crowd->turns);
    gwi_free(crowd->units);
    gwi_free(crowd->slots);
    gwi_ground_close(&crowd->ground);
    gwi_free(crowd);
}

// ---- States

static gw_unit_state state_of(const gw_crowd *crowd, const gwi_unit *unit, bool moved) {
    if (unit->removed)
        return GW_UNIT_REMOVED;
    if (unit->walled_in)
        return GW_UNIT_WALLED_IN;
    if (unit->held)
        return GW_UNIT_HELD;
    if (unit->cell == unit->goal)
        return GW_UNIT_ARRIVED;
    if (unit->gathered && !moved)
        return GW_UNIT_GATHERED;
    const gwi_shared_goal *shared = unit->shared;
    if (unit->route.count || (shared && shared->field->directions[unit->cell] != GW_NO_DIRECTION))
        return moved ? GW_UNIT_MOVING : GW_UNIT_WAITING;
    const bool awaits_plan =
        shared ? shared->changes != crowd->changes : unit->need == GWI_NEEDS_A_PATH;
    return awaits_plan ? GW_UNIT_PLANNING : GW_UNIT_CUT_OFF;
}

static bool is_under_way(uint8_t state) {
    return (1U << GW_UNIT_MOVING | 1U << GW_UNIT_WAITING | 1U << GW_UNIT_PLANNING) >> state & 1;
}

// For a unit whose orders have changed.
static void show_state(gw_crowd *crowd, gwi_unit *unit) {
    uint8_t *state = &crowd->states[unit->number];
    unit->walled_in = !gwi_is_open(&crowd->ground, unit->cell);
    crowd->view.under_way -= is_under_way(*state);
    *state = (uint8_t)state_of(crowd, unit, false);
    crowd->view.under_way += is_under_way(*state);
}

const char *gw_unit_state_name(gw_unit_state state) {
    static const char *const names[] = {"moving",   "waiting", "arrived",   "gathered", "held",
                                        "planning", "cut-off", "walled-in", "removed"};
    return (size_t)state < GWI_COUNT(names) ? names[state] : NULL;
}

const gw_crowd_view *gw_crowd_units(const gw_crowd *crowd) {
    return crowd ? &crowd->view : NULL;
}

uint32_t gw_crowd_unit_at(const gw_crowd *crowd, gw_point cell) {
    if (!crowd || !gwi_ground_holds(&crowd->ground, cell))
        return GW_NO_UNIT;
    const gwi_unit *unit = gwi_unit_at(crowd, gwi_cell_number(&crowd->ground, cell));
    return unit ? unit->number : GW_NO_UNIT;
}

// ---- Another map

static gw_status change_rules(gw_crowd *crowd, gw_map *map, const gw_query *rules) {
    gwi_ground fresh;
    const gw_status status = gwi_ground_open(&fresh, map, rules);
    gwi_ground_close(status == GW_OK ? &crowd->ground : &fresh);
    GWI_TRY(status);
    crowd->ground = fresh;
    gwi_forget_plans(crowd);
    for (uint32_t slot = 0; slot < crowd->view.count; slot++) {
        gwi_unit *unit = &crowd->units[slot];
        if (unit->removed)
            continue;
        fresh.spots[unit->cell].unit = slot;
        gwi_take_goal(crowd, unit, unit->goal);
        show_state(crowd, unit);
    }
    return GW_OK;
}

gw_status gw_crowd_set_map(gw_crowd *crowd, gw_map *map, const gw_query *rules) {
    GWI_REQUIRE(crowd);
    GWI_REQUIRE(map);
    gwi_ground *ground = &crowd->ground;
    if (gw_map_width(map) != ground->width || gw_map_height(map) != ground->height)
        return gwi_fail(GW_BAD_ARGUMENT, "a crowd on a %s map cannot move to a %s one",
                        gwi_size_text(ground->width, ground->height).text,
                        gwi_size_text(gw_map_width(map), gw_map_height(map)).text);
    if (map == ground->map && !rules)
        return GW_OK;
    gw_query own_rules = ground->rules;
    if (rules)
        GWI_TRY(gwi_read_options(&own_rules, sizeof own_rules, rules, "gw_query"));
    GWI_TRY(check_rules(map, &own_rules));
    if (rules)
        return change_rules(crowd, map, &own_rules);
    gwi_ground_set_map(ground, map);
    return GW_OK;
}

// ---- Checking orders

static uint32_t listed(const uint32_t *units, size_t index) {
    return units ? units[index] : (uint32_t)index;
}

static gwi_unit *listed_unit(const gw_crowd *crowd, const uint32_t *units, size_t index) {
    return &crowd->units[crowd->slots[listed(units, index)]];
}

static gw_status check_units(const gw_crowd *crowd, const uint32_t *units, size_t count) {
    for (size_t i = 0; i < count; i++) {
        const uint32_t number = listed(units, i);
        if (number >= crowd->view.count || crowd->states[number] == GW_UNIT_REMOVED)
            return gwi_fail(GW_BAD_ARGUMENT, "the crowd has no unit %lu", (unsigned long)number);
    }
    return GW_OK;
}

static gw_status check_points(const gw_crowd *crowd, const char *what, const gw_point *points,
                              size_t count) {
    const gwi_ground *ground = &crowd->ground;
    for (size_t i = 0; i < count; i++)
        if (!gwi_ground_holds(ground, points[i]))
            return gwi_fail(GW_BAD_ARGUMENT, "the %s %s is outside the %s map", what,
                            gwi_point_text(points[i]).text,
                            gwi_size_text(ground->width, ground->height).text);
    return GW_OK;
}

// Each cell is taken while they are checked, which shows any that is listed twice.
static gw_status check_room(gw_crowd *crowd, const gw_point *cells, size_t count) {
    const uint32_t newcomer = GW_NO_UNIT - 1;
    gwi_ground *ground = &crowd->ground;
    const char *fault = NULL;
    size_t taken = 0;
    while (!fault && taken < count) {
        gwi_spot *spot = &ground->spots[gwi_cell_number(ground, cells[taken])];
        fault = !(spot->marks & GWI_IS_OPEN) ? "is a wall"
                : spot->unit == newcomer     ? "is listed twice"
                : spot->unit != GW_NO_UNIT   ? "already has one"
                                             : NULL;
        if (!fault)
            spot->unit = newcomer, taken++;
    }
    for (size_t i = 0; i < taken; i++)
        ground->spots[gwi_cell_number(ground, cells[i])].unit = GW_NO_UNIT;
    return fault ? gwi_fail(GW_BAD_ARGUMENT, "no unit can be added at %s: that cell %s",
                            gwi_point_text(cells[taken]).text, fault)
                 : GW_OK;
}

// ---- Orders

static void *move_array(gwi_layout *layout, size_t capacity, const void *old, size_t count,
                        size_t size) {
    void *array = gwi_layout_add(layout, capacity, size);
    return array && count ? memcpy(array, old, count * size) : array;
}

static size_t lay_out_arrays(gw_crowd *to, const gw_crowd *from, char *block) {
    gwi_layout layout = {block, 0};
    const size_t room = to->capacity, count = from->view.count;
    to->slots = move_array(&layout, room, from->slots, count, sizeof *to->slots);
    to->view.cells = to->cells = move_array(&layout, room, from->cells, count, sizeof *to->cells);
    to->view.goals = to->goals = move_array(&layout, room, from->goals, count, sizeof *to->goals);
    to->view.states = to->states = move_array(&layout, room, from->states, count, 1);
    to->order = move_array(&layout, room, from->order, count, sizeof *to->order);
    to->ranks = move_array(&layout, room, NULL, 0, 1);
    to->scratch = move_array(&layout, room, NULL, 0, sizeof *to->scratch);
    return layout.bytes;
}

static gw_status make_room(gw_crowd *crowd, size_t more) {
    if (crowd->living + more <= crowd->capacity)
        return GW_OK;
    const size_t capacity = GWI_MAX(crowd->living + more, 2 * crowd->capacity);
    gwi_unit *units = gwi_resize(crowd->ground.allocator, crowd->units, capacity, sizeof *units);
    if (!units)
        return GW_OUT_OF_MEMORY;
    crowd->units = units;
    gw_crowd larger = *crowd;
    larger.capacity = capacity;
    char *block = gwi_alloc(crowd->ground.allocator, 1, lay_out_arrays(&larger, crowd, NULL));
    if (!block)
        return GW_OUT_OF_MEMORY;
    (void)lay_out_arrays(&larger, crowd, block);
    gwi_free(crowd->slots);
    *crowd = larger;
    return GW_OK;
}

static uint32_t take_free_number(gw_crowd *crowd) {
    while (crowd->first_free < crowd->view.count &&
           crowd->states[crowd->first_free] != GW_UNIT_REMOVED)
        crowd->first_free++;
    const uint32_t number = (uint32_t)crowd->first_free++;
    if (number == crowd->view.count) {
        crowd->order[crowd->view.count++] = crowd->slots[number] = number;
        crowd->states[number] = GW_UNIT_REMOVED;
    }
    crowd->living++;
    return number;
}

static void give_goal(gw_crowd *crowd, gwi_unit *unit, gw_point goal) {
    gwi_take_goal(crowd, unit, gwi_cell_number(&crowd->ground, goal));
    crowd->goals[unit->number] = goal;
    show_state(crowd, unit);
}

gw_status gw_crowd_add(gw_crowd *crowd, const gw_point *cells, const gw_point *goals, size_t count,
                       uint32_t *units) {
    GWI_REQUIRE(crowd);
    if (!count)
        return GW_OK;
    GWI_REQUIRE(cells);
    GWI_TRY(check_points(crowd, "cell", cells, count));
    GWI_TRY(check_points(crowd, "goal", goals, goals ? count : 0));
    GWI_TRY(gwi_ground_catch_up(&crowd->ground));
    GWI_TRY(check_room(crowd, cells, count));
    // The lists may be the view's own, which move when room is made.
    gw_pair *pairs = gwi_alloc(crowd->ground.allocator, count, sizeof *pairs);
    if (!pairs)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++)
        pairs[i] = (gw_pair){cells[i], goals ? goals[i] : cells[i]};
    const gw_status status = make_room(crowd, count);
    for (size_t i = 0; status == GW_OK && i < count; i++) {
        const uint32_t number = take_free_number(crowd);
        const uint32_t cell = gwi_cell_number(&crowd->ground, pairs[i].start);
        gwi_unit *unit = &crowd->units[crowd->slots[number]];
        *unit = (gwi_unit){.number = number, .cell = cell};
        crowd->ground.spots[cell].unit = crowd->slots[number];
        crowd->cells[number] = pairs[i].start;
        give_goal(crowd, unit, pairs[i].goal);
        if (units)
            units[i] = number;
    }
    gwi_free(pairs);
    return status;
}

gw_status gw_crowd_remove(gw_crowd *crowd, const uint32_t *units, size_t count) {
    GWI_REQUIRE(crowd);
    GWI_TRY(check_units(crowd, units, count));
    for (size_t i = 0; i < count; i++) {
        gwi_unit *unit = listed_unit(crowd, units, i);
        const uint32_t number = unit->number;
        if (unit->removed)
            continue;
        gwi_drop_goal(crowd, unit);
        crowd->ground.spots[unit->cell].unit = GW_NO_UNIT;
        crowd->ground.spots[unit->cell].claim = 0;
        *unit = (gwi_unit){.number = number, .removed = true};
        crowd->cells[number] = crowd->goals[number] = nowhere;
        crowd->first_free = GWI_MIN(crowd->first_free, number);
        crowd->living--;
        show_state(crowd, unit);
    }
    return GW_OK;
}

gw_status gw_crowd_send(gw_crowd *crowd, const uint32_t *units, const gw_point *goals,
                        size_t count) {
    GWI_REQUIRE(crowd);
    if (count)
        GWI_REQUIRE(goals);
    GWI_TRY(check_units(crowd, units, count));
    GWI_TRY(check_points(crowd, "goal", goals, count));
    for (size_t i = 0; i < count; i++) {
        gwi_unit *unit = listed_unit(crowd, units, i);
        if (gwi_same_point(crowd->goals[unit->number], goals[i]))
            continue;
        gwi_drop_goal(crowd, unit);
        give_goal(crowd, unit, goals[i]);
    }
    return GW_OK;
}

gw_status gw_crowd_hold(gw_crowd *crowd, const uint32_t *units, const uint32_t *steps,
                        size_t count) {
    GWI_REQUIRE(crowd);
    if (count)
        GWI_REQUIRE(steps);
    GWI_TRY(check_units(crowd, units, count));
    for (size_t i = 0; i < count; i++) {
        gwi_unit *unit = listed_unit(crowd, units, i);
        unit->held = steps[i];
        show_state(crowd, unit);
    }
    return GW_OK;
}

// ---- Stepping

// Counts down a unit's hold and its pause, and clears its plans if it has arrived.
static void pass_time(gw_crowd *crowd, gwi_unit *unit, bool moved) {
    if (unit->cell == unit->goal) {
        unit->route.count = unit->strayed = 0;
        unit->delay = (uint8_t)GWI_MAX(unit->delay - !moved, 0);
        unit->need = GWI_NEEDS_NOTHING;
        unit->joined = true;
    }
    unit->pause = (uint8_t)GWI_MAX(unit->pause - 1, 0);
    unit->held -= unit->held > 0 && unit->held != GW_HOLD_FOREVER;
    crowd->long_holds += unit->held >= GWI_LONG_HOLD;
}

// Most units have a way on, and nothing else to report. No unit steps off its field, so that need
// not be read again.
static inline uint8_t state_after_turn(gw_crowd *crowd, gwi_unit *unit, bool moved) {
    static const uint8_t usual[2][2] = {{GW_UNIT_WAITING, GW_UNIT_GATHERED},
                                        {GW_UNIT_MOVING, GW_UNIT_MOVING}};
    const bool has_way = unit->shared ? gwi_is_a_move(unit->wanted) : unit->route.count > 0;
    if (has_way && !(unit->held | unit->pause | unit->walled_in) && unit->cell != unit->goal)
        return usual[moved][unit->gathered];
    pass_time(crowd, unit, moved);
    return (uint8_t)state_of(crowd, unit, moved);
}

static void finish_turns(gw_crowd *crowd) {
    gw_point *const cells = crowd->cells;
    uint8_t *const states = crowd->states, *keeps_place = crowd->ranks;
    size_t moved_units = 0, under_way = 0, delayed = 0;
    crowd->long_holds = 0;
    gwi_unit *const end = crowd->units + crowd->view.count;
    for (gwi_unit *unit = crowd->units; unit < end; unit++, keeps_place++) {
        gwi_prefetch(&cells[(end - unit > LOOK_AHEAD ? unit + LOOK_AHEAD : unit)->number]);
        if (unit->removed) {
            *keeps_place = false;
            continue;
        }
        const bool moved = gwi_has_moved(unit);
        const uint8_t state = state_after_turn(crowd, unit, moved);
        const bool keeps = !unit->gives_way & !unit->gathered & (unit->cell != unit->goal);
        moved_units += moved;
        under_way += is_under_way(state);
        delayed += (unit->delay >= GWI_HELD_UP) & !unit->shared & is_under_way(state);
        cells[unit->number] = gwi_cell_point(&crowd->ground, unit->cell);
        unit->waited = (uint8_t)(GWI_MIN(unit->waited + 1, UINT8_MAX) * !moved);
        unit->gives_way = false;
        states[unit->number] = state;
        *keeps_place = keeps;
    }
    crowd->view.moved = moved_units;
    crowd->view.under_way = under_way;
    crowd->delayed = delayed;
}

// The crowd says that all are at rest only if none will move in the next step.
static void wake_units_that_may_close_up(gw_crowd *crowd) {
    for (size_t slot = 0; slot < crowd->view.count; slot++) {
        gwi_unit *unit = &crowd->units[slot];
        if (gwi_may_close_up(crowd, unit)) {
            unit->gathered = false;
            show_state(crowd, unit);
        }
    }
}

gw_status gw_crowd_step(gw_crowd *crowd) {
    GWI_REQUIRE(crowd);
    GWI_TRY(gwi_sort_if_large(crowd));
    GWI_TRY(gwi_plan(crowd));
    const gw_status status = gwi_move_units(crowd);
    crowd->view.steps++;
    finish_turns(crowd);
    gwi_update_order(crowd);
    if (!crowd->view.under_way && (crowd->view.moved || crowd->path_needs))
        wake_units_that_may_close_up(crowd);
    return status;
}
