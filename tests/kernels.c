// The least work that still reaches each strategy's every kind of kernel: the suite to run under
// compute-sanitizer, which is up to a hundred times slower.
#include "suites.h"

// Four tiles, three of them cut short, with a way through all of them.
static test_board small_board(gw_engine *engine, uint8_t heaviest) {
    test_board board = board_random(engine, 37, 34, heaviest, 2);
    board_fill(&board, (gw_rect){0, 0, 37, 1}, 1);
    board_fill(&board, (gw_rect){36, 0, 1, 34}, 1);
    board_fill(&board, (gw_rect){0, 33, 37, 1}, 1);
    return board;
}

static void try_each_call(test_board *board, const char *strategy) {
    gw_query query = query_across(board, strategy);
    expect_no_fault(trial_stepped(board, &query));
    expect_no_fault(trial_batch(board, &query, 2));
    query.flags = GW_WAYPOINTS;
    expect_no_fault(trial_batch(board, &query, 2));
    query.flags = GW_LIMIT_COST;
    query.max_cost = 20;
    expect_no_fault(trial_field(board, &query));
}

static void try_inspecting(test_board *board, const char *strategy) {
    const gw_query query = query_across(board, strategy);
    gw_search *search;
    const gw_search_view *view;
    bool done;
    expect_ok(gw_search_begin(board->map, &query, &search));
    expect_ok(gw_search_advance(search, 2, 0, &done));
    expect_ok(gw_search_inspect(search, &view));
    ck_assert(view->costs[0] == 0);
    gw_search_free(search);
}

START_TEST(each_kind_of_call_is_right) {
    const gw_query named = {.size = sizeof named, .strategy = strategy_at(_i)->name};
    test_board board = small_board(test_engine(), uses_corners(&named) ? 1 : 9);
    try_each_call(&board, named.strategy);
    try_inspecting(&board, named.strategy);

    board_fill(&board, (gw_rect){30, 0, 4, 3}, 0);
    const gw_point goals[] = {{0, 33}, {36, 33}};
    gw_query query = query_between(named.strategy, (gw_point){36, 20}, goals[0]);
    query.goals = goals;
    query.goal_count = COUNT_OF(goals);
    expect_no_fault(trial_path(&board, &query));

    if (strategy_at(_i)->uses_index) {
        expect_ok(gw_map_prepare(board.map, &named, NULL));
        try_each_call(&board, named.strategy);
    }
    board_free(&board);
}
END_TEST

// A batch takes other ways when its rows are many, or share a goal.
START_TEST(larger_batches_are_right) {
    if (strategy_at(_i)->uses_waves)
        return;
    test_board board = board_for(_i, 35, 12, 7);
    gw_query query = board_query(&board, strategy_at(_i)->name);
    gw_pair pairs[48];
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        pairs[i].start = board_point(&board);
        pairs[i].goal = i % 2 ? query.goal : board_point(&board);
    }
    query.flags = GW_WAYPOINTS;
    expect_no_fault(trial_pairs(&board, &query, pairs, COUNT_OF(pairs)));
    board_free(&board);
}
END_TEST

Suite *kernels_suite(void) {
    return make_suite("kernels", NULL, TESTS(each_kind_of_call_is_right, larger_batches_are_right));
}
