#include "navigation.h"

#include <SDL.h>
#include <math.h>

// In cells: how far a target goes before its field is replaced, and how near a unit is when it
// dashes.
enum { STRAY_DISTANCE = 12, DASH_DISTANCE = 32 };

double game_clock_ms(void) {
    return 1e3 * (double)SDL_GetPerformanceCounter() / (double)SDL_GetPerformanceFrequency();
}

double navigation_delay_ms(const game_navigation *navigation) {
    double oldest = navigation->searches[0].field_ms;
    for (int i = 1; i < SWARMS; i++)
        oldest = fmin(oldest, navigation->searches[i].field_ms);
    return game_clock_ms() - oldest;
}

// The query points at `marsh`, so one map serves every swarm.
static gw_query chase_query(const game_swarm *swarm, gw_cost *marsh) {
    *marsh = (gw_cost){MARSH, swarm->marsh_weight};
    gw_query query = gw_default_query();
    query.goal = cell_at(swarm->target);
    query.within =
        CATCH_DISTANCE / 2.0; // So the field serves even if the player buries the target.
    query.costs = marsh;
    query.cost_count = 1;
    query.flags = GW_ANY_ANGLE | GW_FLOAT_COSTS; // Headings then point straight across open ground.
    return query;
}

// Each cell of a pad is linked to the same cell of the other.
static gw_status link_portals(gw_map *map, const game_world *world) {
    gw_edge links[PORTALS * PORTAL_SIDE * PORTAL_SIDE];
    size_t count = 0;
    for (int i = 0; i < PORTALS; i++) {
        const gw_point from = world->portals[i];
        const gw_point to = world->portals[i ^ 1];
        for (int y = 0; y < PORTAL_SIDE; y++)
            for (int x = 0; x < PORTAL_SIDE; x++)
                links[count++] =
                    (gw_edge){{from.x + x, from.y + y}, {to.x + x, to.y + y}, GW_EDGE_LINK, 1};
    }
    return gw_map_add_edges(map, links, count);
}

static void count_build(game_navigation *navigation, const gw_field *field) {
    SDL_strlcpy(navigation->device, field->report->device, sizeof navigation->device);
    navigation->fields_built++;
}

gw_status navigation_start(game_navigation *navigation, const game_world *world, gw_device device) {
    gw_engine_options options = gw_default_engine_options();
    options.device = device;
    options.max_launch_ms = 1;                                   // The renderer needs the GPU too,
    options.threads = (size_t)SDL_max(1, SDL_GetCPUCount() - 1); // and the main thread a core.
    gw_status status = gw_engine_create(&options, &navigation->engine);
    if (status == GW_OK)
        status =
            gw_map_create(navigation->engine, SIDE, SIDE, &world->tiles[0][0], &navigation->map);
    if (status == GW_OK)
        status = link_portals(navigation->map, world);
    for (int i = 0; i < SWARMS && status == GW_OK; i++) {
        gw_cost marsh;
        const gw_query query = chase_query(&world->swarms[i], &marsh);
        navigation->searches[i].goal = world->swarms[i].target;
        status = gw_build_field(navigation->map, &query, &navigation->searches[i].field);
        if (status == GW_OK)
            count_build(navigation, navigation->searches[i].field);
    }
    for (int i = 0; i < SWARMS; i++)
        navigation->searches[i].field_ms = game_clock_ms();
    return status;
}

void navigation_stop(game_navigation *navigation) {
    for (int i = 0; i < SWARMS; i++) {
        swarm_searches *searches = &navigation->searches[i];
        gw_job_free(searches->update_job);
        gw_job_free(searches->build_job);
        gw_job_free(searches->path_job);
        gw_field_free(searches->field);
        gw_path_free(searches->path);
    }
    gw_map_destroy(navigation->map);
    gw_engine_destroy(navigation->engine);
}

gw_status navigation_edit(game_navigation *navigation, const game_world *world, gw_rect changed) {
    if (changed.width == 0 || changed.height == 0)
        return GW_OK;
    const double start = game_clock_ms();
    const gw_status status =
        gw_map_edit(navigation->map, changed, &world->tiles[changed.y][changed.x], SIDE);
    navigation->edits++;
    navigation->main_thread_ms += game_clock_ms() - start;
    return status;
}

// ---- Swarms

// Gives a job's field once it has ended, and else null.
static gw_status collect_field(game_navigation *navigation, gw_job **job, gw_field **field) {
    *field = NULL;
    if (!*job || !gw_job_poll(*job))
        return GW_OK;
    const gw_status status = gw_job_take_field(*job, field);
    gw_job_free(*job);
    *job = NULL;
    navigation->workers_ms += status == GW_OK ? (*field)->report->ms : 0;
    return status;
}

static gw_status collect_update(game_navigation *navigation, swarm_searches *searches) {
    if (searches->field)
        return GW_OK;
    const gw_status status = collect_field(navigation, &searches->update_job, &searches->field);
    if (searches->field) {
        searches->field_ms = searches->update_ms;
        navigation->updates++;
    }
    return status;
}

// The target has moved since its field was built, so a unit that can see it dashes straight.
static gw_status steer_units(gw_map *map, const gw_field *field, game_swarm *swarm) {
    gw_status status = gw_field_headings(field, swarm->positions, SWARM_SIZE, swarm->headings);
    for (int unit = 0; unit < SWARM_SIZE && status == GW_OK; unit++) {
        const gw_vector at = swarm->positions[unit], target = swarm->target;
        const gw_point cell = cell_at(at);
        if (field->directions[cell.y * SIDE + cell.x] == GW_LINK_DIRECTION) {
            swarm->positions[unit] = centre_of(gw_field_next(field, cell));
            continue;
        }
        const float distance = SDL_max(1, distance_between(at, target));
        bool sees_target = false;
        if (distance < DASH_DISTANCE)
            status = gw_map_line_of_sight(map, NULL, cell, cell_at(target), &sees_target);
        if (sees_target)
            swarm->headings[unit] =
                (gw_vector){(target.x - at.x) / distance, (target.y - at.y) / distance};
    }
    return status;
}

// A new goal changes every cell, so that takes a new field. The old one serves until it is ready. A
// build is never restarted for an edit: with one every frame, it would never finish.
static gw_status follow_target(game_navigation *navigation, swarm_searches *searches,
                               const game_swarm *swarm) {
    if (!searches->build_job && distance_between(searches->goal, swarm->target) > STRAY_DISTANCE) {
        gw_cost marsh;
        const gw_query query = chase_query(swarm, &marsh);
        searches->goal = swarm->target;
        return gw_submit_field(navigation->map, &query, &searches->build_job);
    }
    gw_field *fresh = NULL;
    const gw_status status = collect_field(navigation, &searches->build_job, &fresh);
    if (fresh) {
        gw_field_free(searches->field);
        searches->field = fresh;
        count_build(navigation, fresh);
    }
    return status;
}

// An update runs while the frame is drawn, and is nearly always back for the next. Until it is, the
// units keep their headings.
static gw_status guide_swarm(game_navigation *navigation, swarm_searches *searches,
                             game_swarm *swarm) {
    gw_status status = collect_update(navigation, searches);
    if (status != GW_OK || !searches->field)
        return status;
    status = steer_units(navigation->map, searches->field, swarm);
    if (status == GW_OK)
        status = follow_target(navigation, searches, swarm);
    if (status != GW_OK)
        return status;
    searches->update_ms = game_clock_ms();
    if (searches->field->report->map_version != gw_map_version(navigation->map))
        return gw_submit_update(navigation->map, &searches->field, &searches->update_job);
    searches->field_ms = searches->update_ms;
    return GW_OK;
}

// ---- Targets

static gw_status plan_path(game_navigation *navigation, swarm_searches *searches, game_world *world,
                           game_swarm *swarm) {
    if (!searches->path_job) {
        gw_query query = gw_default_query();
        query.start = cell_at(swarm->target);
        query.goal = cell_at(world_random_place(world));
        // The player may have buried the target, or walled it in.
        query.flags = GW_SMOOTH | GW_WALK_OUT | GW_ALLOW_PARTIAL;
        query.priority = GW_PRIORITY_HIGH; // It stands still until it has a path.
        return gw_submit_path(navigation->map, &query, &searches->path_job);
    }
    if (!gw_job_poll(searches->path_job))
        return GW_OK;
    const gw_status status = gw_job_take_path(searches->path_job, &searches->path);
    if (status != GW_OK)
        return status;
    gw_job_free(searches->path_job);
    searches->path_job = NULL;
    searches->waypoint = 1;
    navigation->workers_ms += searches->path->report->ms;
    if (searches->path->waypoint_count > 0)
        swarm->target = centre_of(searches->path->waypoints[0]);
    return GW_OK;
}

// The check starts at the last waypoint: the line from a cell half way along is another line, which
// may clip a wall that the path misses.
static gw_status follow_path(gw_map *map, swarm_searches *searches, game_swarm *swarm) {
    const gw_path *path = searches->path;
    size_t walkable = 0;
    gw_status status = GW_OK;
    if (searches->waypoint < path->waypoint_count)
        status =
            gw_map_check_path(map, NULL, &path->waypoints[searches->waypoint - 1], 2, &walkable);
    if (walkable == 2 && path->jumps && path->jumps[searches->waypoint]) {
        swarm->target = centre_of(path->waypoints[searches->waypoint++]);
    } else if (walkable == 2) {
        searches->waypoint +=
            world_move_target(swarm, centre_of(path->waypoints[searches->waypoint]));
    } else {
        gw_path_free(searches->path);
        searches->path = NULL;
    }
    return status;
}

gw_status navigation_update(game_navigation *navigation, game_world *world) {
    const double start = game_clock_ms();
    gw_status status = GW_OK;
    for (int i = 0; i < SWARMS && status == GW_OK; i++) {
        swarm_searches *searches = &navigation->searches[i];
        status = searches->path ? follow_path(navigation->map, searches, &world->swarms[i])
                                : plan_path(navigation, searches, world, &world->swarms[i]);
    }
    for (int i = 0; i < SWARMS && status == GW_OK; i++)
        status = guide_swarm(navigation, &navigation->searches[i], &world->swarms[i]);
    navigation->main_thread_ms += game_clock_ms() - start;
    return status;
}
