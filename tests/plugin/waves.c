// What the wave strategies promise beyond the right answer.
#include "harness.h"
#include "suites.h"

#include <math.h>

// A corridor one cell wide takes a wave for each cell, whatever the threads' order.
static gw_query along_corridor(test_board *board, int strategy, int32_t length) {
    char row[256] = {0};
    memset(row, '.', (size_t)length);
    row[length] = '\n';
    *board = board_drawn(test_engine(), row);
    gw_query query = gw_default_query();
    query.strategy = strategy_at(strategy)->name;
    query.goal.x = length - 1;
    return query;
}

static gw_report report_of(test_board *board, const gw_query *query) {
    gw_path *path = NULL;
    expect_ok(gw_find_path(board->map, query, &path));
    expect_no_fault(judge_path(board, query, path));
    const gw_report report = {.steps = path->report->steps,
                              .expanded = path->report->expanded,
                              .launches = path->report->launches};
    gw_path_free(path);
    return report;
}

static void check_steps_and_marks(int strategy) {
    test_board board;
    const gw_query query = along_corridor(&board, strategy, 24);
    gw_search *search = NULL;
    expect_ok(gw_search_begin(board.map, &query, &search));
    int32_t waves = 0;
    for (int32_t steps = 1; steps <= 6; steps++) {
        bool done = true;
        const gw_search_view *view = NULL;
        expect_ok(gw_search_advance(search, (uint64_t)steps, 0, &done));
        expect_ok(gw_search_inspect(search, &view));
        waves += steps;
        ck_assert(!done);
        ck_assert_int_eq((int32_t)view->report->steps, waves);
        for (int32_t x = 0; x < board.width; x++) {
            ck_assert_int_eq(view->marks[x], x == waves ? GW_MARK_FRONTIER : 0);
            ck_assert(x <= waves ? fabsf(view->costs[x] - (float)x) < 1e-3F
                                 : isinf(view->costs[x]));
        }
    }
    gw_search_free(search);
    board_free(&board);
}

// Launches that the host replays from a graph count too.
static void check_counters(int strategy) {
    enum { LENGTH = 150 };
    test_board board;
    const gw_query query = along_corridor(&board, strategy, LENGTH);
    const gw_report report = report_of(&board, &query);
    ck_assert_uint_eq(report.steps, LENGTH);
    ck_assert_uint_eq(report.expanded, LENGTH);
    const bool per_direction = strcmp(query.strategy, "streams") == 0 ||
                               strcmp(query.strategy, "kernel-per-neighbour") == 0;
    const bool per_wave = strcmp(query.strategy, "single-kernel") == 0;
    ck_assert_uint_eq(report.launches / LENGTH > 7 ? 8 : report.launches / LENGTH, per_direction ? 8
                                                                                   : per_wave ? 1
                                                                                              : 0);
    board_free(&board);
}

static void check_delta(int strategy) {
    test_board board = board_drawn(test_engine(), "1919283746\n"
                                                  "2837465191\n"
                                                  "91#28#7461\n"
                                                  "3746519192\n"
                                                  "1111111191\n");
    gw_query query = gw_default_query();
    query.strategy = strategy_at(strategy)->name;
    query.goal = (gw_point){9, 0};
    query.wave_delta = 0.001;
    const gw_report narrow = report_of(&board, &query);
    query.wave_delta = 1e15;
    const gw_report wide = report_of(&board, &query);
    ck_assert_uint_gt(narrow.steps, wide.steps);
    ck_assert_uint_lt(narrow.expanded, wide.expanded);
    board_free(&board);
}

// A resident kernel is one block up to a width plus height of 128, and a grid from there on.
static void check_both_shapes(int strategy) {
    for (int32_t width = 121; width <= 122; width++) {
        test_board board = board_random(test_engine(), width, 7, 9, (uint64_t)width);
        const gw_query query = board_query(&board, strategy_at(strategy)->name);
        expect_no_fault(trial_path(&board, &query));
        expect_no_fault(trial_field(&board, &query));
        board_free(&board);
    }
}

static void for_each_wave_strategy(void (*check)(int strategy)) {
    for (int strategy = 0; strategy < strategy_count(); strategy++)
        if (strategy_at(strategy)->uses_waves)
            check(strategy);
}

START_TEST(a_step_is_one_wave_and_the_marks_are_the_frontier) {
    for_each_wave_strategy(check_steps_and_marks);
}

START_TEST(waves_and_launches_are_counted_as_the_name_says) {
    for_each_wave_strategy(check_counters);
}

START_TEST(a_narrow_delta_trades_waves_for_expansions) {
    for_each_wave_strategy(check_delta);
}

START_TEST(one_block_and_a_grid_are_both_right) {
    for_each_wave_strategy(check_both_shapes);
}

Suite *waves_suite(void) {
    const TTest *const *tests =
        TESTS(a_step_is_one_wave_and_the_marks_are_the_frontier,
              waves_and_launches_are_counted_as_the_name_says,
              a_narrow_delta_trades_waves_for_expansions, one_block_and_a_grid_are_both_right);
    return make_suite("waves", testing_gpu() ? tests : NULL, NULL);
}
