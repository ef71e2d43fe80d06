#include "bench/game/colony.h"

#include "bench/game/checks.h"
#include "bench/memory.h"
#include "common/progress.h"

#include <stdlib.h>

enum { FLOORS = 3, SIDE = 512, STAIRS = 16, STAIRS_COST = 10, HUTS = 40, HUT_SIDE = 9 };
enum { FACTIONS = 2, FIRST_DOOR = 254, ITEMS = 2000, PAWNS = 5 };
enum { TICKS = 2000, TICKS_PER_WALL = 4, CHECKED_EVERY = 200, PATHS = 200, CHECKED_PATHS = 2 };

// Each faction's doors are walls to the other.
static const gw_cost doors[FACTIONS][2] = {{{FIRST_DOOR, 2}, {FIRST_DOOR + 1, 0}},
                                           {{FIRST_DOOR, 0}, {FIRST_DOOR + 1, 2}}};

// The floors lie one below another on the map, with a row of wall between them.
typedef struct colony {
    world game;
    int32_t side;
    gw_point items[ITEMS];
    gw_point wall;
    uint8_t under_wall; // 0 while none stands.
} colony;

static gw_rect floor_area(const colony *home, int floor, int32_t margin) {
    return (gw_rect){0, floor * (home->side + 1), home->side - margin, home->side - margin};
}

static gw_point anywhere(colony *home) {
    return random_cell(&home->game, floor_area(home, roll(&home->game, FLOORS), 0));
}

static gw_query query_of(size_t faction) {
    gw_query query = gw_default_query();
    query.costs = doors[faction % FACTIONS];
    query.cost_count = COUNT_OF(*doors);
    return query;
}

static world open_floors(bench *run, host runs_on, int32_t side) {
    const size_t cells = (size_t)side * (size_t)side, stride = cells + (size_t)side;
    uint8_t *weights = allocate(FLOORS, stride);
    for (int floor = 0; floor < FLOORS; floor++) {
        gw_grid *grid = generate_grid("terrain", side, floor);
        memcpy(weights + (size_t)floor * stride, grid->weights, cells);
        gw_grid_free(grid);
    }
    const gw_grid all = {side, FLOORS * (side + 1) - 1, .weights = weights};
    const world game = open_world(run, runs_on, "colony", &all);
    free(weights);
    return game;
}

static void build_floor(colony *home, int floor) {
    world *game = &home->game;
    for (int i = 0; i < HUTS * home->side / SIDE; i++) {
        const gw_point at = random_cell(game, floor_area(home, floor, HUT_SIDE));
        fill(game, (gw_rect){at.x, at.y, HUT_SIDE, HUT_SIDE}, 0);
        fill(game, (gw_rect){at.x + 1, at.y + 1, HUT_SIDE - 2, HUT_SIDE - 2}, 1);
        set_cell(game, (gw_point){at.x + HUT_SIDE / 2, at.y}, (uint8_t)(FIRST_DOOR + i % FACTIONS));
    }
    for (int i = 0; floor > 0 && i < STAIRS; i++) {
        const gw_point below = random_cell(game, floor_area(home, floor, 0));
        const gw_point above = {below.x, below.y - home->side - 1};
        set_cell(game, above, 1);
        const gw_edge both_ways[] = {{below, above, GW_EDGE_LINK, STAIRS_COST},
                                     {above, below, GW_EDGE_LINK, STAIRS_COST}};
        require(gw_map_add_edges(game->map, both_ways, COUNT_OF(both_ways)));
    }
}

static void build_or_remove_wall(colony *home) {
    if (!home->under_wall)
        home->wall = anywhere(home);
    const uint8_t was = weight_at(&home->game, home->wall);
    set_cell(&home->game, home->wall, home->under_wall);
    home->under_wall = was;
}

static double play_tick(colony *home, size_t tick) {
    world *game = &home->game;
    gw_query queries[PAWNS];
    gw_path *paths[PAWNS];
    bool reachable[PAWNS];
    const double start = now_ms();
    if (tick % TICKS_PER_WALL == 0)
        build_or_remove_wall(home);
    for (size_t pawn = 0; pawn < PAWNS; pawn++) {
        gw_query *query = &queries[pawn];
        *query = query_of(pawn);
        query->start = anywhere(home);
        query->goal = home->items[roll(game, ITEMS)];
        require(gw_map_reachable(game->map, query, query->start, query->goal, &reachable[pawn]));
        query->goals = home->items;
        query->goal_count = ITEMS;
        paths[pawn] = find_timed(game, query, NULL);
    }
    const double ms = now_ms() - start;
    if (tick % CHECKED_EVERY == 0) {
        const size_t pawn = tick / CHECKED_EVERY % PAWNS;
        check_path(game, &queries[pawn], paths[pawn]);
        queries[pawn].goal_count = 0;
        gw_path *path = find_timed(game, &queries[pawn], NULL);
        expect(game, &queries[pawn], reachable[pawn] == (path->outcome == GW_FOUND),
               "a search disagrees about reach");
        gw_path_free(path);
    }
    for (size_t pawn = 0; pawn < PAWNS; pawn++)
        gw_path_free(paths[pawn]);
    return ms;
}

// The walls go on changing, one before each path.
static void time_paths_between_floors(colony *home) {
    world *game = &home->game;
    samples times = {0};
    const size_t count = runs_for(game->run, PATHS);
    for (size_t i = 0; i < count; i++) {
        build_or_remove_wall(home);
        gw_query query = query_of(i);
        const int from = roll(game, FLOORS), to = (from + 1 + roll(game, FLOORS - 1)) % FLOORS;
        query.start = random_cell(game, floor_area(home, from, 0));
        query.goal = random_cell(game, floor_area(home, to, 0));
        gw_path *path = find_timed(game, &query, &times);
        if (i + CHECKED_PATHS >= count)
            check_path(game, &query, path);
        gw_path_free(path);
    }
    record(game, "a path between floors", &times);
}

void play_colony(bench *run, host runs_on) {
    colony home = {.side = side_for(run, SIDE)};
    home.game = open_floors(run, runs_on, home.side);
    for (int floor = 0; floor < FLOORS; floor++)
        build_floor(&home, floor);
    for (size_t i = 0; i < ITEMS; i++)
        home.items[i] = anywhere(&home);
    const double start = now_ms();
    for (size_t faction = 0; faction < FACTIONS; faction++) {
        const gw_query query = query_of(faction);
        require(gw_map_prepare(home.game.map, &query, NULL));
    }
    home.game.line.prepare_ms = now_ms() - start;
    samples ticks = {0};
    for (size_t tick = 0; tick < runs_for(run, TICKS); tick++)
        add_sample(&ticks, play_tick(&home, tick));
    record(&home.game, "a tick of the colony game", &ticks);
    time_paths_between_floors(&home);
    close_world(&home.game);
}
