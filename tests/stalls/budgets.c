// Every call on a search in steps keeps near to its budget, whatever the search has to do.
#include "suites.h"

static const double BUDGET_MS = 0.25;
enum { MOST_WORK = CELLS_PER_MS / 2 };

// The search must be long enough to show something.
static void expect_brief_calls(const gw_query *query, gw_outcome outcome) {
    gw_search *search;
    gw_path *path;
    (void)work_done();
    expect_ok(gw_search_begin(meter.board.map, query, &search));
    ck_assert_uint_lt(work_done(), CELLS_PER_MS);
    int calls = 0;
    for (bool done = false; !done; calls++) {
        expect_ok(gw_search_advance(search, 0, BUDGET_MS, &done));
        ck_assert_uint_lt(work_done(), MOST_WORK);
    }
    ck_assert_int_gt(calls, 4);
    expect_ok(gw_search_finish(search, &path));
    ck_assert_uint_eq(work_done(), 0);
    ck_assert_int_eq(path->outcome, outcome);
    gw_path_free(path);
    gw_search_free(search);
}

// Its move rule is new to the map, so there is no layer for it, and no labels.
static gw_query query_for_a_walled_in_goal(gw_moves moves) {
    start_meter("open:1024", 0);
    gw_query query = query_between(NULL, (gw_point){0, 0}, (gw_point){800, 800});
    query.moves = moves;
    board_fill(&meter.board, (gw_rect){799, 799, 3, 3}, 0);
    board_fill(&meter.board, (gw_rect){800, 800, 1, 1}, 1);
    return query;
}

START_TEST(a_walled_in_goal_is_ruled_out_in_slices) {
    const gw_query query = query_for_a_walled_in_goal(GW_MOVES_ONE_CORNER);
    expect_brief_calls(&query, GW_NO_PATH);
    stop_meter();
}

// With four moves on open ground, ties make the queue grow to the size of the map.
START_TEST(a_partial_path_is_found_in_slices) {
    gw_query query = query_for_a_walled_in_goal(GW_MOVES_FOUR);
    query.strategy = "sequential";
    query.flags = GW_ALLOW_PARTIAL;
    expect_brief_calls(&query, GW_PARTIAL);
    query.strategy = NULL;
    query.flags |= GW_LIMIT_COST;
    query.max_cost = 1000;
    expect_brief_calls(&query, GW_PARTIAL);
    stop_meter();
}

// Once the start is walled in, every goal must be listed.
START_TEST(many_wide_goals_are_listed_in_slices) {
    enum { GOALS = 10000 };
    static gw_point goals[GOALS];
    start_meter("open:1024", 0);
    for (int i = 0; i < GOALS; i++)
        goals[i] = (gw_point){300 + i % 100 * 7, 300 + i / 100 * 7};
    gw_query query = query_between("sequential", (gw_point){0, 0}, (gw_point){0, 0});
    query.goals = goals;
    query.goal_count = GOALS;
    query.within = 30;
    expect_brief_calls(&query, GW_FOUND);
    board_fill(&meter.board, (gw_rect){0, 0, 2, 2}, 0);
    board_fill(&meter.board, (gw_rect){0, 0, 1, 1}, 1);
    expect_brief_calls(&query, GW_NO_PATH);
    stop_meter();
}

START_TEST(a_long_path_is_traced_and_smoothed_in_slices) {
    start_meter("open:8", 0);
    board_free(&meter.board);
    meter.board = board_serpentine(meter.engine, 701, 1);
    gw_query query = query_across(&meter.board, NULL);
    query.flags = GW_SMOOTH;
    expect_brief_calls(&query, GW_FOUND);
    stop_meter();
}

START_TEST(a_new_unit_size_gets_its_layer_in_slices) {
    start_meter("open:1400", 0);
    gw_query query = query_between(strategy_at(_i)->name, (gw_point){0, 0}, (gw_point){9, 5});
    query.agent_size = 3;
    query.flags = GW_LIMIT_COST;
    query.max_cost = 100;
    expect_brief_calls(&query, GW_FOUND);
    stop_meter();
}

START_TEST(what_a_new_query_needs_of_the_map_is_made_in_slices) {
    start_meter("open:1400", 0);
    gw_query query = query_between(NULL, (gw_point){700, 700}, (gw_point){709, 705});
    query.agent_size = 200;
    expect_brief_calls(&query, GW_FOUND);

    // The table's scale depends on whether the map holds the byte 2.
    board_fill(&meter.board, (gw_rect){0, 0, 1, 1}, 3);
    query.agent_size = 1;
    query.costs = (gw_cost[]){{1, 10}, {3, 10}};
    query.cost_count = 2;
    expect_brief_calls(&query, GW_FOUND);
    stop_meter();
}

START_TEST(a_start_is_moved_out_of_a_huge_wall_in_slices) {
    start_meter("open:3400", 0);
    board_fill(&meter.board, (gw_rect){3, 3, 3397, 3397}, 0);
    gw_query query = query_between(NULL, (gw_point){3000, 3001}, (gw_point){0, 3001});
    query.flags = GW_MOVE_BLOCKED_START;
    expect_ok(gw_map_supports(meter.board.map, &query));
    expect_brief_calls(&query, GW_FOUND);
    stop_meter();
}

// Each pair of cells has a link, a one-way step and a thin wall.
START_TEST(many_edges_are_taken_in_and_edited_in_slices) {
    enum { SIDE = 512 };
    static gw_edge edges[3 * SIDE * SIDE / 2];
    start_meter("open:512", 0);
    for (int32_t i = 0; i < (int32_t)COUNT_OF(edges); i++) {
        const gw_point from = {i / 3 * 2 % SIDE, i / 3 * 2 / SIDE};
        const gw_point to = {from.x + (i % 3 != GW_EDGE_THIN_WALL),
                             (from.y + (i % 3 != GW_EDGE_BLOCKED_STEP)) % SIDE};
        edges[i] = (gw_edge){from, to, (gw_edge_kind)(i % 3), 2};
    }
    const gw_query query = query_between(NULL, (gw_point){1, 0}, (gw_point){1, 5});
    expect_ok(gw_map_add_edges(meter.board.map, edges, COUNT_OF(edges)));
    expect_brief_calls(&query, GW_FOUND);
    expect_ok(gw_map_remove_edges(meter.board.map, edges, 1));
    expect_brief_calls(&query, GW_FOUND);
    stop_meter();
}

Suite *budgets_suite(void) {
    return make_suite("budgets",
                      TESTS(a_walled_in_goal_is_ruled_out_in_slices,
                            a_partial_path_is_found_in_slices, many_wide_goals_are_listed_in_slices,
                            what_a_new_query_needs_of_the_map_is_made_in_slices,
                            many_edges_are_taken_in_and_edited_in_slices,
                            a_start_is_moved_out_of_a_huge_wall_in_slices,
                            a_long_path_is_traced_and_smoothed_in_slices),
                      TESTS(a_new_unit_size_gets_its_layer_in_slices));
}
