// All planning goes through the public calls, and asks only for what every strategy gives alike:
// fields, and paths with GW_REPRODUCIBLE. Its bounds count work, and never time.
#include "plans.h"

#include "engine/core/status.h"

enum {
    // A field takes about as long as this many paths. It is kept until few units are left.
    FEWEST_TO_SHARE = 8,
    FEWEST_TO_KEEP = 3,
    // A cell counts the units that are bound for it up to the first, unless it has a field.
    MOST_COUNTED = UINT8_MAX - 1,
    HAS_FIELD = UINT8_MAX,

    // After an edit that may have opened better ways, units look for them a few at a time. In one
    // step their routes come to about this many moves, and one more for every few units.
    MOVES_PLANNED_AGAIN = 512,
    UNITS_FOR_EACH_MOVE = 4,
    // Even the shortest route counts as so many.
    FEWEST_MOVES_COUNTED = 32,

    // Paths begin to steer round jams once so many units are being held up.
    FEWEST_JAMMED = 16,

    // A batch's paths are expanded in memory at once.
    LARGEST_BATCH = 1 << 14,

    // A delayed unit looks so far ahead for a held one, and aims for its way so far past that.
    DETOUR_SIGHT = 6,
    DETOUR_REACH = 24,
    DETOUR_PAUSE = 32
};

// ---- Goals

static gwi_shared_goal *shared_goal_at(const gw_crowd *crowd, uint32_t cell) {
    size_t i = 0;
    while (crowd->shared[i]->cell != cell)
        i++;
    return crowd->shared[i];
}

// Gives a unit its goal's field if that has one, and else has it ask for a path.
static void seek_way(gw_crowd *crowd, gwi_unit *unit) {
    gwi_spot *spot = &crowd->ground.spots[unit->goal];
    unit->need = GWI_NEEDS_NOTHING;
    unit->route.count = 0;
    unit->shared = spot->bound == HAS_FIELD ? shared_goal_at(crowd, unit->goal) : NULL;
    if (unit->shared) {
        unit->shared->units++;
        gwi_clear_route(&unit->route);
        return;
    }
    spot->bound = (uint8_t)GWI_MIN(spot->bound + 1, MOST_COUNTED);
    if (unit->cell != unit->goal)
        gwi_need_path(crowd, unit);
}

void gwi_take_goal(gw_crowd *crowd, gwi_unit *unit, uint32_t goal) {
    *unit = (gwi_unit){.number = unit->number,
                       .cell = unit->cell,
                       .goal = goal,
                       .held = unit->held,
                       .gives_way = true};
    seek_way(crowd, unit);
}

void gwi_drop_goal(gw_crowd *crowd, gwi_unit *unit) {
    gwi_spot *spot = &crowd->ground.spots[unit->goal];
    gwi_clear_route(&unit->route);
    if (unit->shared)
        unit->shared->units--;
    else if (spot->bound < MOST_COUNTED) // A full count is no longer exact, and stays.
        spot->bound--;
}

// Has every unit with that goal seek its way again, once the goal has gained or lost a field.
static void reassign(gw_crowd *crowd, uint32_t goal) {
    for (gwi_unit *unit = crowd->units; unit < crowd->units + crowd->view.count; unit++)
        if (!unit->removed && unit->goal == goal)
            seek_way(crowd, unit);
}

// ---- Fields

static bool may_build_field(const gw_crowd *crowd) {
    return crowd->view.fields_built < crowd->options.max_fields;
}

static gw_status build_field(gw_crowd *crowd, gwi_shared_goal *shared) {
    gw_query query = crowd->ground.rules;
    query.goal = gwi_cell_point(&crowd->ground, shared->cell);
    query.flags |= GW_FLOAT_COSTS;
    GWI_TRY(shared->field ? gw_update_field(crowd->ground.map, &shared->field)
                          : gw_build_field(crowd->ground.map, &query, &shared->field));
    shared->changes = crowd->changes;
    crowd->view.fields_built++;
    return GW_OK;
}

static void free_shared_goal(gwi_shared_goal *shared) {
    gw_field_free(shared->field);
    gwi_free(shared);
}

static gw_status share_goal(gw_crowd *crowd, uint32_t cell) {
    gwi_allocator *allocator = crowd->ground.allocator;
    gwi_shared_goal **list = gwi_reserve(allocator, crowd->shared, crowd->view.shared_goals + 1,
                                         sizeof(gwi_shared_goal *));
    if (!list)
        return GW_OUT_OF_MEMORY;
    crowd->shared = list;
    gwi_shared_goal *shared = gwi_alloc_zeroed(allocator, 1, sizeof *shared);
    if (!shared)
        return GW_OUT_OF_MEMORY;
    shared->cell = cell;
    const gw_status status = build_field(crowd, shared);
    if (status != GW_OK) {
        free_shared_goal(shared);
        return status;
    }
    list[crowd->view.shared_goals++] = shared;
    crowd->ground.spots[cell].bound = HAS_FIELD;
    reassign(crowd, cell);
    return GW_OK;
}

static void drop_idle_fields(gw_crowd *crowd) {
    size_t kept = 0;
    for (size_t i = 0; i < crowd->view.shared_goals; i++) {
        gwi_shared_goal *shared = crowd->shared[i];
        if (shared->units >= FEWEST_TO_KEEP) {
            crowd->shared[kept++] = shared;
            continue;
        }
        crowd->ground.spots[shared->cell].bound = 0;
        reassign(crowd, shared->cell);
        free_shared_goal(shared);
    }
    crowd->view.shared_goals = kept;
}

// Each goes to the back of the list once it is done, so that under a bound they take turns.
static gw_status update_fields(gw_crowd *crowd) {
    const size_t count = crowd->view.shared_goals;
    while (count && crowd->shared[0]->changes != crowd->changes && may_build_field(crowd)) {
        gwi_shared_goal *shared = crowd->shared[0];
        GWI_TRY(build_field(crowd, shared));
        memmove(crowd->shared, crowd->shared + 1, (count - 1) * sizeof(gwi_shared_goal *));
        crowd->shared[count - 1] = shared;
    }
    return GW_OK;
}

// ---- Batches

// The paths that are wanted. Their units are listed in the crowd's scratch.
typedef struct requests {
    gw_pair *pairs;
    size_t count;
    gw_map *map;
    gw_query query;
    gw_status (*receive)(gw_crowd *crowd, gwi_unit *unit, const gw_point *cells, size_t count);
} requests;

static bool may_request(const gw_crowd *crowd, const requests *wanted) {
    return crowd->view.paths_found + wanted->count < crowd->options.max_paths;
}

static gw_status request(gw_crowd *crowd, requests *wanted, const gwi_unit *unit, uint32_t end) {
    const gwi_ground *ground = &crowd->ground;
    gw_pair *pairs =
        gwi_reserve(ground->allocator, wanted->pairs, wanted->count + 1, sizeof *pairs);
    if (!pairs)
        return GW_OUT_OF_MEMORY;
    wanted->pairs = pairs;
    crowd->scratch[wanted->count] = (uint32_t)(unit - crowd->units);
    pairs[wanted->count++] =
        (gw_pair){gwi_cell_point(ground, unit->cell), gwi_cell_point(ground, end)};
    return GW_OK;
}

static gw_status hand_out_batch(gw_crowd *crowd, const requests *wanted, const uint32_t *units) {
    gw_status status = GW_OK;
    for (size_t i = 0; status == GW_OK && i < crowd->batch->count; i++) {
        gw_path *path = NULL;
        status = gw_batch_path(crowd->batch, i, &path);
        if (status == GW_OK)
            status = wanted->receive(crowd, &crowd->units[units[i]], path->cells, path->cell_count);
        gw_path_free(path);
    }
    return status;
}

// Answers the requests unless listing them has failed, and frees them.
static gw_status answer(gw_crowd *crowd, requests *wanted, gw_status status) {
    wanted->query.flags |= GW_REPRODUCIBLE | GW_WAYPOINTS;
    for (size_t first = 0; status == GW_OK && first < wanted->count; first += LARGEST_BATCH) {
        const size_t count = GWI_MIN(wanted->count - first, LARGEST_BATCH);
        status =
            gw_find_paths(wanted->map, &wanted->query, wanted->pairs + first, count, &crowd->batch);
        if (status == GW_OK)
            status = hand_out_batch(crowd, wanted, crowd->scratch + first);
        crowd->view.paths_found += count;
    }
    gwi_free(wanted->pairs);
    return status;
}

// ---- Paths

static gw_status receive_path(gw_crowd *crowd, gwi_unit *unit, const gw_point *cells,
                              size_t count) {
    if (count)
        GWI_TRY(gwi_splice_route(&crowd->ground, &unit->route, UINT32_MAX, cells, count));
    else
        gwi_clear_route(&unit->route);
    unit->need = GWI_NEEDS_NOTHING;
    unit->strayed = 0;
    return GW_OK;
}

static bool awaits_field(const gw_crowd *crowd, const gwi_unit *unit) {
    return crowd->ground.spots[unit->goal].bound >= FEWEST_TO_SHARE &&
           crowd->view.shared_goals < crowd->options.max_shared_goals;
}

static gw_status share_popular_goals(gw_crowd *crowd) {
    for (size_t i = 0; crowd->path_needs && i < crowd->view.count && may_build_field(crowd); i++) {
        const gwi_unit *unit = &crowd->units[crowd->order[i]];
        if (unit->need == GWI_NEEDS_A_PATH && awaits_field(crowd, unit))
            GWI_TRY(share_goal(crowd, unit->goal));
    }
    return GW_OK;
}

// Those that have been under way for longest come first, and then those with new orders.
static gw_status request_needed_paths(gw_crowd *crowd, requests *wanted, size_t *put_off) {
    for (size_t i = 0; crowd->path_needs && i < crowd->view.count; i++) {
        const gwi_unit *unit = &crowd->units[crowd->order[i]];
        if (unit->need != GWI_NEEDS_A_PATH)
            continue;
        if (may_request(crowd, wanted) && !awaits_field(crowd, unit))
            GWI_TRY(request(crowd, wanted, unit, unit->goal));
        else
            ++*put_off;
    }
    return GW_OK;
}

static gw_status request_better_paths(gw_crowd *crowd, requests *wanted) {
    const size_t count = crowd->view.count;
    size_t moves = 0;
    for (size_t i = 0; crowd->may_gain && i < count; i++) {
        if (moves >= MOVES_PLANNED_AGAIN + count / UNITS_FOR_EACH_MOVE ||
            !may_request(crowd, wanted))
            return GW_OK;
        crowd->next_gainer = crowd->next_gainer + 1 < count ? crowd->next_gainer + 1 : 0;
        const gwi_unit *unit = &crowd->units[crowd->next_gainer];
        if (unit->need != GWI_MAY_GAIN || gwi_is_at_rest(unit))
            continue;
        GWI_TRY(request(crowd, wanted, unit, unit->goal));
        moves += GWI_MAX(unit->route.count, FEWEST_MOVES_COUNTED);
    }
    crowd->may_gain = false;
    return GW_OK;
}

static gw_status find_paths(gw_crowd *crowd) {
    requests wanted = {.map = crowd->ground.map, crowd->ground.rules, receive_path};
    if (crowd->tolls.map)
        wanted.map = crowd->tolls.map, wanted.query = crowd->tolls.rules;
    size_t put_off = 0;
    gw_status status = request_needed_paths(crowd, &wanted, &put_off);
    if (status == GW_OK)
        status = request_better_paths(crowd, &wanted);
    GWI_TRY(answer(crowd, &wanted, status));
    crowd->path_needs = put_off;
    return GW_OK;
}

// ---- Detours

// The part of a unit's way that a detour would take the place of.
typedef struct stretch {
    uint32_t end, moves; // There are no moves if the unit needs no detour.
    uint32_t wait;       // For which the first unit that blocks it is held.
} stretch;

static uint32_t hold_at(const gw_crowd *crowd, uint32_t cell) {
    const gwi_unit *unit = gwi_unit_at(crowd, cell);
    return unit && unit->held >= GWI_LONG_HOLD ? unit->held : 0;
}

static stretch blocked_stretch(const gw_crowd *crowd, const gwi_unit *unit) {
    gwi_way way = gwi_way_of(unit);
    stretch found = {0};
    uint32_t moves = 0;
    for (; !found.wait && moves < DETOUR_SIGHT && gwi_walk_on(&crowd->ground, &way); moves++)
        found.wait = hold_at(crowd, way.cell);
    const uint32_t enough = moves + DETOUR_REACH;
    while (found.wait && (moves < enough || !found.moves) && gwi_walk_on(&crowd->ground, &way)) {
        moves++;
        if (!hold_at(crowd, way.cell))
            found.end = way.cell, found.moves = moves;
    }
    return found;
}

static gw_status receive_detour(gw_crowd *crowd, gwi_unit *unit, const gw_point *cells,
                                size_t count) {
    const stretch blocked = blocked_stretch(crowd, unit);
    if (count && count - 1 < (uint64_t)blocked.moves + blocked.wait)
        return gwi_splice_route(&crowd->ground, &unit->route, blocked.moves, cells, count);
    unit->pause = DETOUR_PAUSE;
    return GW_OK;
}

static gw_status request_detours(gw_crowd *crowd, requests *wanted, gwi_points *held) {
    for (size_t i = 0; i < crowd->view.count; i++) {
        const gwi_unit *unit = &crowd->units[crowd->order[i]];
        if (unit->held >= GWI_LONG_HOLD)
            GWI_TRY(gwi_points_add(held, gwi_cell_point(&crowd->ground, unit->cell)));
        if (unit->held || !unit->delay || unit->pause || unit->gathered ||
            !may_request(crowd, wanted))
            continue;
        const stretch blocked = blocked_stretch(crowd, unit);
        if (blocked.moves)
            GWI_TRY(request(crowd, wanted, unit, blocked.end));
    }
    wanted->query.occupied = held->items;
    wanted->query.occupied_count = held->count;
    return GW_OK;
}

static gw_status find_detours(gw_crowd *crowd) {
    requests wanted = {.map = crowd->ground.map, crowd->ground.rules, receive_detour};
    gwi_points held = {.allocator = crowd->ground.allocator};
    const gw_status status = answer(crowd, &wanted, request_detours(crowd, &wanted, &held));
    gwi_free(held.items);
    return status;
}

// ---- Edits

static void review_routes(gw_crowd *crowd) {
    const gwi_ground *ground = &crowd->ground;
    for (gwi_unit *unit = crowd->units; unit < crowd->units + crowd->view.count; unit++) {
        if (unit->removed || gwi_follows_field(unit) || unit->cell == unit->goal)
            continue;
        const bool spoilt = gwi_route_meets(ground, &unit->route, &ground->worse);
        if (unit->shared) {
            unit->route.count = spoilt ? 0 : unit->route.count;
        } else if (spoilt || (ground->better && !unit->route.count)) {
            gwi_need_path(crowd, unit);
        } else if (ground->better && unit->need == GWI_NEEDS_NOTHING) {
            unit->need = GWI_MAY_GAIN;
            crowd->may_gain = true;
        }
    }
    crowd->changes++;
}

// ---- A step's planning

gw_status gwi_plan(gw_crowd *crowd) {
    crowd->view.paths_found = crowd->view.fields_built = 0;
    drop_idle_fields(crowd);
    GWI_TRY(gwi_ground_catch_up(&crowd->ground));
    if (crowd->ground.worse.count || crowd->ground.better)
        review_routes(crowd);
    const bool jammed = crowd->delayed >= FEWEST_JAMMED && !crowd->options.ignore_congestion;
    const gw_status status = gwi_update_tolls(&crowd->tolls, &crowd->ground, &crowd->view, jammed);
    gwi_ground_clear_edits(&crowd->ground);
    GWI_TRY(status);
    GWI_TRY(share_popular_goals(crowd));
    GWI_TRY(update_fields(crowd));
    GWI_TRY(find_paths(crowd));
    return crowd->long_holds ? find_detours(crowd) : GW_OK;
}

void gwi_forget_plans(gw_crowd *crowd) {
    for (size_t i = 0; i < crowd->view.count; i++)
        gwi_clear_route(&crowd->units[i].route);
    for (size_t i = 0; i < crowd->view.shared_goals; i++)
        free_shared_goal(crowd->shared[i]);
    gwi_free(crowd->shared);
    gw_batch_free(crowd->batch);
    gwi_drop_tolls(&crowd->tolls);
    crowd->shared = NULL;
    crowd->batch = NULL;
    crowd->view.shared_goals = 0;
}
