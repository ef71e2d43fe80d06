#include "bench/game/strategy.h"

#include "bench/game/checks.h"
#include "bench/memory.h"
#include "common/progress.h"
#include "engine/platform/clock.h"

enum { TICKS_PER_SECOND = 60, TICKS = 4 * TICKS_PER_SECOND, PATHS_PER_TICK = 4, KINDS = 3 };
enum { ORDERS = 8, GROUP = 20, GROUP_SPREAD = 24, BUILDING_SIDE = 6 };

static const double POLL_MS = 0.25;

// Infantry pay the map's weights. Tanks mind the ground less, and lorries much more.
static const gw_cost tank_costs[] = {{2, 1}, {3, 2}, {5, 3}};
static const gw_cost lorry_costs[] = {{2, 4}, {3, 6}, {5, 12}};

typedef struct order {
    gw_query query;
    gw_point units[GROUP];
    gw_job *job; // Null once its field has arrived.
    gw_field *field;
    double given_ms;
} order;

typedef struct battle {
    world game;
    order orders[ORDERS];
    gw_query last_queries[PATHS_PER_TICK];
    gw_path *last_paths[PATHS_PER_TICK];
    samples arrivals;
} battle;

static gw_query query_of(size_t kind) {
    gw_query query = gw_default_query();
    query.agent_size = 1 + (int32_t)(kind % KINDS);
    query.costs = query.agent_size == 2 ? tank_costs : lorry_costs;
    query.cost_count = query.agent_size == 1 ? 0 : COUNT_OF(tank_costs);
    return query;
}

static int32_t at_most(int32_t side, int32_t most) {
    return side < most ? side : most;
}

static gw_rect random_square(world *game, int32_t side) {
    const int32_t width = at_most(side, game->width), height = at_most(side, game->height);
    const gw_point corner =
        random_cell(game, (gw_rect){0, 0, game->width - width + 1, game->height - height + 1});
    return (gw_rect){corner.x, corner.y, width, height};
}

// Takes the fields that are ready, or waits for them all.
static void collect_fields(battle *state, bool waits) {
    for (order *given = state->orders; given < state->orders + ORDERS; given++) {
        if (!given->job || !(waits || gw_job_poll(given->job)))
            continue;
        gw_field_free(given->field);
        require(gw_job_take_field(given->job, &given->field));
        add_sample(&state->arrivals, now_ms() - given->given_ms);
        gw_job_free(given->job);
        given->job = NULL;
    }
}

// Each group is sent anywhere on the map, and its field stops at its units.
static void give_orders(battle *state) {
    world *game = &state->game;
    collect_fields(state, true);
    fill(game, random_square(game, BUILDING_SIDE), 0);
    for (size_t i = 0; i < ORDERS; i++) {
        order *given = &state->orders[i];
        const gw_rect camp = random_square(game, GROUP_SPREAD);
        for (size_t unit = 0; unit < GROUP; unit++)
            given->units[unit] = random_cell(game, camp);
        given->query = query_of(i);
        given->query.goal = random_cell(game, inner_area(game, 0));
        given->query.flags = GW_FLOAT_COSTS;
        given->query.stops = given->units;
        given->query.stop_count = GROUP;
        given->given_ms = now_ms();
        require(gw_submit_field(game->map, &given->query, &given->job));
    }
}

static void play_tick(battle *state, size_t tick) {
    world *game = &state->game;
    if (tick % TICKS_PER_SECOND == 0)
        give_orders(state);
    for (size_t i = 0; i < PATHS_PER_TICK; i++) {
        gw_query *query = &state->last_queries[i];
        *query = query_of(tick * PATHS_PER_TICK + i);
        query->start = random_cell(game, inner_area(game, 0));
        query->goal = random_cell(game, inner_area(game, 0));
        gw_path_free(state->last_paths[i]);
        state->last_paths[i] = find_timed(game, query, NULL);
    }
    collect_fields(state, false);
}

// The last orders and paths were all given on the map as it now stands.
static void check_and_free(battle *state) {
    for (size_t i = 0; i < PATHS_PER_TICK; i++) {
        if (i < KINDS)
            check_path(&state->game, &state->last_queries[i], state->last_paths[i]);
        gw_path_free(state->last_paths[i]);
    }
    for (size_t i = 0; i < ORDERS; i++) {
        if (i < KINDS)
            check_field(&state->game, &state->orders[i].query, state->orders[i].field);
        gw_field_free(state->orders[i].field);
    }
}

// It runs in real time, since the jobs work while the main thread waits for the next tick.
void play_strategy(bench *run, host runs_on, const char *name, const gw_grid *grid) {
    battle state = {.game = open_world(run, runs_on, name, grid)};
    const double loading = now_ms();
    for (size_t kind = 0; kind < KINDS; kind++) {
        const gw_query query = query_of(kind);
        require(gw_map_prepare(state.game.map, &query, NULL));
    }
    state.game.line.prepare_ms = now_ms() - loading;
    samples ticks = {0};
    for (size_t tick = 0; tick < runs_for(run, TICKS); tick++) {
        const double start = now_ms();
        play_tick(&state, tick);
        add_sample(&ticks, now_ms() - start);
        while (now_ms() < start + 1000.0 / TICKS_PER_SECOND) {
            gwi_sleep_ms(POLL_MS);
            collect_fields(&state, false);
        }
    }
    collect_fields(&state, true);
    check_and_free(&state);
    record(&state.game, "a tick of the strategy game", &ticks);
    record(&state.game, "an order's field", &state.arrivals);
    close_world(&state.game);
}
