#include "navigation.h"

#include <SDL.h>
#include <math.h>

static gw_query chase_query(const game_swarm *swarm) {
    gw_query query = gw_default_query();
    query.goal = cell_at(swarm->target);
    query.flags = GW_FLOAT_COSTS; // Half as much to bring from the GPU as doubles.
    return query;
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
    for (int i = 0; i < SWARMS && status == GW_OK; i++) {
        const gw_query query = chase_query(&world->swarms[i]);
        status = gw_build_field(navigation->map, &query, &navigation->searches[i].field);
    }
    return status;
}

void navigation_stop(game_navigation *navigation) {
    for (int i = 0; i < SWARMS; i++) {
        swarm_searches *searches = &navigation->searches[i];
        gw_job_free(searches->field_job);
        gw_job_free(searches->path_job);
        gw_field_free(searches->field);
        gw_path_free(searches->path);
    }
    gw_map_destroy(navigation->map);
    gw_engine_destroy(navigation->engine);
}

static void note_time(game_navigation *navigation, Uint64 since) {
    navigation->main_thread_ms +=
        1e3 * (double)(SDL_GetPerformanceCounter() - since) / (double)SDL_GetPerformanceFrequency();
}

gw_status navigation_edit(game_navigation *navigation, const game_world *world, gw_rect changed) {
    if (changed.width == 0 || changed.height == 0)
        return GW_OK;
    const Uint64 start = SDL_GetPerformanceCounter();
    const gw_status status =
        gw_map_edit(navigation->map, changed, &world->tiles[changed.y][changed.x], SIDE);
    note_time(navigation, start);
    return status;
}

// One job at a time, never cancelled: with an edit every frame, a job that was restarted on each
// edit would never finish.
static gw_status refresh_field(game_navigation *navigation, swarm_searches *searches,
                               const game_world *world, const game_swarm *swarm) {
    if (searches->field_job && gw_job_poll(searches->field_job)) {
        gw_field *field;
        const gw_status status = gw_job_take_field(searches->field_job, &field);
        if (status != GW_OK)
            return status;
        gw_job_free(searches->field_job);
        gw_field_free(searches->field);
        searches->field_job = NULL;
        searches->field = field;
        navigation->fields_built++;
    }
    // A buried goal would give an empty field. The old one serves until the target is out.
    if (searches->field_job || world_tile(world, swarm->target) == WALL)
        return GW_OK;
    const gw_query query = chase_query(swarm);
    return gw_submit_field(navigation->map, &query, &searches->field_job);
}

// The target has moved since its field was submitted, so the last stretch is a straight dash.
static void steer_units(const gw_field *field, game_swarm *swarm) {
    const float dash = 40;
    for (game_unit *unit = swarm->units; unit < swarm->units + SWARM_SIZE; unit++) {
        const gw_point cell = cell_at(unit->position);
        const gw_point next = gw_field_next(field, cell);
        vector offset = {swarm->target.x - unit->position.x, swarm->target.y - unit->position.y};
        if (offset.x * offset.x + offset.y * offset.y > dash * dash ||
            field->float_costs[cell.y * SIDE + cell.x] > dash)
            offset = (vector){(float)(next.x - cell.x), (float)(next.y - cell.y)};
        const float length = SDL_max(1, sqrtf(offset.x * offset.x + offset.y * offset.y));
        unit->heading = (vector){offset.x / length, offset.y / length};
    }
}

static gw_status plan_path(gw_map *map, swarm_searches *searches, game_world *world,
                           game_swarm *swarm) {
    if (!searches->path_job) {
        gw_query query = gw_default_query();
        query.start = cell_at(swarm->target);
        query.goal = cell_at(world_random_place(world));
        // The player may have buried the target, or walled it in.
        query.flags = GW_SMOOTH | GW_MOVE_BLOCKED_START | GW_ALLOW_PARTIAL;
        return gw_submit_path(map, &query, &searches->path_job);
    }
    if (!gw_job_poll(searches->path_job))
        return GW_OK;
    const gw_status status = gw_job_take_path(searches->path_job, &searches->path);
    if (status != GW_OK)
        return status;
    gw_job_free(searches->path_job);
    searches->path_job = NULL;
    searches->waypoint = 1;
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
    if (walkable == 2) {
        searches->waypoint +=
            world_move_target(swarm, centre_of(path->waypoints[searches->waypoint]));
    } else {
        gw_path_free(searches->path);
        searches->path = NULL;
    }
    return status;
}

gw_status navigation_update(game_navigation *navigation, game_world *world) {
    const Uint64 start = SDL_GetPerformanceCounter();
    gw_status status = GW_OK;
    for (int i = 0; i < SWARMS && status == GW_OK; i++) {
        swarm_searches *searches = &navigation->searches[i];
        status = searches->path ? follow_path(navigation->map, searches, &world->swarms[i])
                                : plan_path(navigation->map, searches, world, &world->swarms[i]);
    }
    for (int i = 0; i < SWARMS && status == GW_OK; i++) {
        status = refresh_field(navigation, &navigation->searches[i], world, &world->swarms[i]);
        steer_units(navigation->searches[i].field, &world->swarms[i]);
    }
    note_time(navigation, start);
    return status;
}
