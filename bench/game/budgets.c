#include "bench/game/budgets.h"

#include "bench/game/checks.h"
#include "common/progress.h"

enum { SIDE = 4096 };

static const double BUDGET_MS = 1;

// Each of the search's calls is a sample. A reference search would take many seconds here, so the
// path is walked, and must match that of a blocking call.
static void time_search(world *game, const char *measure, const gw_query *query,
                        gw_outcome outcome) {
    samples calls = {0};
    gw_search *search;
    gw_path *path;
    double start = now_ms();
    require(gw_search_begin(game->map, query, &search));
    const double begin_ms = now_ms() - start;
    add_sample(&calls, begin_ms);
    for (bool done = false; !done;) {
        start = now_ms();
        require(gw_search_advance(search, 0, BUDGET_MS, &done));
        add_sample(&calls, now_ms() - start);
    }
    start = now_ms();
    require(gw_search_finish(search, &path));
    const double finish_ms = now_ms() - start;
    add_sample(&calls, finish_ms);
    gw_search_free(search);

    set_text(game->line.strategy, "%s", query->strategy ? query->strategy : AUTOMATIC);
    if (is_ok(&game->line))
        set_text(game->line.note, "begun in %.3f ms, and finished in %.3f", begin_ms, finish_ms);
    gw_path *blocking = find_timed(game, query, NULL);
    expect(game, query, path->outcome == outcome && blocking->outcome == outcome,
           "the outcome is wrong");
    expect(game, query, reference_same_cost(path->cost, blocking->cost),
           "a blocking call gives another cost");
    check_steps(game, query, path);
    gw_path_free(blocking);
    gw_path_free(path);
    record(game, measure, &calls);
}

static void time_in_rooms(bench *run) {
    world game = open_generated(run, ONE_CORE, "rooms", SIDE);
    gw_query query = gw_default_query();
    query.start = (gw_point){2, 2};
    query.goal = (gw_point){game.width / 4, game.height / 4};
    fill(&game, (gw_rect){0, 0, query.goal.x + 2, 4}, 1);
    fill(&game, (gw_rect){query.goal.x, 0, 2, query.goal.y + 2}, 1);
    query.agent_size = 2;
    time_search(&game, "steps of 1 ms, a new unit size", &query, GW_FOUND);
    query.agent_size = 1;
    query.strategy = "corners-cpu";
    time_search(&game, "steps of 1 ms, a new corner graph", &query, GW_FOUND);
    close_world(&game);
}

// Each search has a new move rule, for which there is no layer and no labels yet.
static void time_walled_in(bench *run) {
    world game = open_generated(run, ONE_CORE, "open", SIDE);
    gw_query query = gw_default_query();
    query.goal = (gw_point){game.width / 2, game.height / 2};
    fill(&game, (gw_rect){query.goal.x - 1, query.goal.y - 1, 3, 3}, 0);
    set_cell(&game, query.goal, 1);
    query.moves = GW_MOVES_ONE_CORNER;
    time_search(&game, "steps of 1 ms, a walled-in goal", &query, GW_NO_PATH);
    query.moves = GW_MOVES_FOUR;
    query.flags = GW_ALLOW_PARTIAL;
    time_search(&game, "steps of 1 ms, a partial path", &query, GW_PARTIAL);
    close_world(&game);
}

static void time_in_a_maze(bench *run) {
    gw_grid *grid = generate_grid("maze", side_for(run, SIDE), 0);
    world game = open_world(run, ONE_CORE, "maze", grid);
    game.line.seed = 0;
    gw_query query = gw_default_query();
    query.start = grid->starts[0];
    query.goal = grid->goals[0];
    query.flags = GW_SMOOTH;
    gw_grid_free(grid);
    time_search(&game, "steps of 1 ms, a smoothed path", &query, GW_FOUND);
    close_world(&game);
}

void time_budgets(bench *run) {
    time_walled_in(run);
    time_in_rooms(run);
    time_in_a_maze(run);
}
