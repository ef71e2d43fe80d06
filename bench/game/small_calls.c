#include "bench/game/small_calls.h"

#include "bench/game/checks.h"
#include "common/progress.h"

enum { CALLS = 500, CHECKED_EVERY = 50, SCATTERED_GOALS = 2000 };

static gw_query query_along(world *game, int32_t cells) {
    gw_query query = gw_default_query();
    query.start = random_cell(game, inner_area(game, 12));
    query.goal = (gw_point){query.start.x + cells, query.start.y};
    return query;
}

// Each call is the first after the edit that seals its goal in, so it also patches the map.
static void time_sealed_goals(bench *run) {
    world game = open_generated(run, ONE_CORE, "terrain", 1024);
    samples paths = {0}, questions = {0};
    for (size_t i = 0; i < 2 * runs_for(run, CALLS); i++) {
        const gw_query query = query_along(&game, 8);
        const gw_rect ring = {query.goal.x - 1, query.goal.y - 1, 3, 3};
        fill(&game, ring, 0);
        set_cell(&game, query.goal, 1);
        bool reachable = true;
        if (i % 2) {
            const double start = now_ms();
            require(gw_map_reachable(game.map, &query, query.start, query.goal, &reachable));
            add_sample(&questions, now_ms() - start);
        } else {
            gw_path *path = find_timed(&game, &query, &paths);
            reachable = path->outcome != GW_NO_PATH;
            gw_path_free(path);
        }
        expect(&game, &query, !reachable, "a sealed goal was reached");
        fill(&game, ring, 1);
        require(gw_map_reachable(game.map, &query, query.start, query.goal, &reachable));
    }
    record(&game, "a path to a goal just sealed in", &paths);
    record(&game, "whether a goal just sealed in is reachable", &questions);
    close_world(&game);
}

static void time_small_fields(bench *run, int32_t side) {
    world game = open_generated(run, ONE_CORE, "open", side);
    samples times = {0};
    gw_field *field = NULL;
    for (size_t i = 0; i <= runs_for(run, CALLS); i++) {
        gw_query query = query_along(&game, 0);
        query.flags = GW_LIMIT_COST;
        query.max_cost = 9.5; // It reaches 261 cells.
        const double start = now_ms();
        require(gw_build_field(game.map, &query, &field));
        if (i > 0) // The first makes the result that the others reuse.
            add_sample(&times, now_ms() - start);
        if (i == runs_for(run, CALLS))
            check_field(&game, &query, field);
    }
    gw_field_free(field);
    record(&game, "a field of 261 cells", &times);
    close_world(&game);
}

static void time_partial_paths(bench *run) {
    world game = open_generated(run, ONE_CORE, "open", 2048);
    samples times = {0};
    for (size_t i = 0; i < runs_for(run, CALLS); i++) {
        gw_query query = query_along(&game, 5);
        query.flags = GW_ALLOW_PARTIAL | GW_LIMIT_COST;
        query.max_cost = 1000;
        set_cell(&game, query.goal, 0);
        size_t regions;
        require(gw_map_count_regions(game.map, &query, &regions));
        gw_path *path = find_timed(&game, &query, &times);
        expect(&game, &query, path->outcome == GW_PARTIAL && path->cost == 4,
               "the path does not stop at the wall");
        gw_path_free(path);
        set_cell(&game, query.goal, 1);
    }
    record(&game, "a partial path with a limit, to a wall 5 cells off", &times);
    close_world(&game);
}

static void time_nearest_goals(bench *run) {
    world game = open_generated(run, ONE_CORE, "terrain", 512);
    gw_point goals[SCATTERED_GOALS];
    for (size_t i = 0; i < SCATTERED_GOALS; i++)
        goals[i] = random_cell(&game, inner_area(&game, 0));
    samples times = {0};
    for (size_t i = 0; i < runs_for(run, CALLS); i++) {
        gw_query query = query_along(&game, 0);
        query.goals = goals;
        query.goal_count = SCATTERED_GOALS;
        gw_path *path = find_timed(&game, &query, &times);
        if (i % CHECKED_EVERY == 0)
            check_path(&game, &query, path);
        gw_path_free(path);
    }
    record(&game, "the nearest of 2000 goals", &times);
    close_world(&game);
}

void time_small_calls(bench *run) {
    time_sealed_goals(run);
    time_small_fields(run, 1024);
    if (side_for(run, 4096) > 1024)
        time_small_fields(run, 4096);
    time_partial_paths(run);
    time_nearest_goals(run);
}
