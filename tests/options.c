// A query's options: each with an answer worked out by hand, and all together on random maps.
#include "suites.h"

#include <math.h>

typedef struct expectation {
    gw_outcome outcome;
    double cost;
    gw_point start, end;
} expectation;

static void expect_answer(const test_board *board, const gw_query *query, expectation expected) {
    gw_path *path = find_path(board, query);
    expect_no_fault(judge_path(board, query, path));
    ck_assert_int_eq(path->outcome, expected.outcome);
    if (path->cell_count > 0) {
        ck_assert_double_eq_tol(path->cost, expected.cost, 1e-9);
        ck_assert(same_point(path->cells[0], expected.start));
        ck_assert(same_point(path->cells[path->cell_count - 1], expected.end));
    }
    gw_path_free(path);
}

START_TEST(a_partial_path_ends_nearest_then_cheapest_then_first) {
    test_board board = board_drawn(test_engine(), ".....\n"
                                                  ".###.\n"
                                                  ".#.#.\n"
                                                  ".###.\n"
                                                  ".....\n");
    gw_query query = query_between(strategy_at(_i)->name, (gw_point){3, 4}, (gw_point){2, 2});
    query.flags = GW_ALLOW_PARTIAL;
    expect_answer(&board, &query, (expectation){GW_PARTIAL, 1, {3, 4}, {2, 4}});
    query.start = (gw_point){4, 4};
    expect_answer(&board, &query, (expectation){GW_PARTIAL, 2, {4, 4}, {4, 2}});
    query.goal = (gw_point){0, 4};
    expect_answer(&board, &query, (expectation){GW_FOUND, 4, {4, 4}, {0, 4}});
    query.start = (gw_point){2, 2};
    expect_answer(&board, &query, (expectation){GW_PARTIAL, 0, {2, 2}, {2, 2}});
    board_free(&board);
}
END_TEST

START_TEST(of_several_goals_the_cheapest_wins_then_the_first) {
    test_board board = board_drawn(test_engine(), ".....\n"
                                                  "####.\n"
                                                  ".....\n");
    const gw_point goals[] = {{2, 2}, {2, 1}, {4, 0}, {0, 0}, {4, 0}};
    gw_query query = query_between(strategy_at(_i)->name, (gw_point){2, 0}, (gw_point){-1, -1});
    query.goals = goals;
    query.goal_count = COUNT_OF(goals);
    expect_answer(&board, &query, (expectation){GW_FOUND, 2, {2, 0}, {4, 0}});
    query.goals = &goals[3];
    query.goal_count = 2;
    expect_answer(&board, &query, (expectation){GW_FOUND, 2, {2, 0}, {0, 0}});
    query.goals = &goals[1];
    query.goal_count = 1;
    expect_answer(&board, &query, (expectation){.outcome = GW_GOAL_BLOCKED});
    board_free(&board);
}
END_TEST

START_TEST(hundreds_of_goals_work) {
    test_board board = board_for(_i, 70, 70, 4);
    board_fill(&board, (gw_rect){0, 0, 30, 30}, 1);
    gw_point goals[700];
    for (size_t i = 0; i < COUNT_OF(goals); i++) {
        do {
            goals[i] = board_point(&board);
        } while (goals[i].x < 35 && goals[i].y < 35);
    }
    gw_query query = query_across(&board, strategy_at(_i)->name);
    query.goals = goals;
    query.goal_count = COUNT_OF(goals);
    expect_no_fault(trial_path(&board, &query));
    expect_no_fault(trial_field(&board, &query));
    board_free(&board);
}
END_TEST

// The goals share rows and columns, and lie on every side of the cells that can be reached.
START_TEST(a_partial_path_heeds_each_of_many_goals) {
    for (uint64_t seed = 0; seed < 200; seed++) {
        test_board board = board_random(test_engine(), 60, 50, 3, seed);
        gw_point goals[30];
        gw_query query = board_query(&board, NULL);
        query.goals = goals;
        query.goal_count = 2 + (size_t)(seed % (COUNT_OF(goals) - 1));
        for (size_t i = 0; i < query.goal_count; i++) {
            goals[i] = (gw_point){board_roll(&board, 12) * 5, board_roll(&board, 10) * 5};
            board_fill(&board, (gw_rect){goals[i].x, goals[i].y, 5, 5}, 0);
            goals[i].x += 1 + board_roll(&board, 3);
            goals[i].y += 2;
        }
        query.flags = GW_ALLOW_PARTIAL | GW_MOVE_BLOCKED_START | (seed % 2 ? GW_LIMIT_COST : 0);
        query.max_cost = board_roll(&board, 40);
        expect_no_fault(trial_path(&board, &query));
        board_free(&board);
    }
}
END_TEST

START_TEST(a_cost_limit_is_inclusive) {
    test_board board = board_drawn(test_engine(), "....\n....\n....\n....\n");
    gw_query query = query_across(&board, strategy_at(_i)->name);
    const expectation found = {GW_FOUND, 3 * sqrt(2), {0, 0}, {3, 3}};
    query.max_cost = 1;
    expect_answer(&board, &query, found);
    query.flags = GW_LIMIT_COST;
    const double enough[] = {found.cost, 1e18, INFINITY};
    for (size_t i = 0; i < COUNT_OF(enough); i++) {
        query.max_cost = enough[i];
        expect_answer(&board, &query, found);
    }
    query.max_cost = 4.2426;
    expect_answer(&board, &query, (expectation){.outcome = GW_NO_PATH});
    query.max_cost = 0;
    query.goal = query.start;
    expect_answer(&board, &query, (expectation){GW_FOUND, 0, {0, 0}, {0, 0}});
    board_free(&board);
}
END_TEST

START_TEST(a_large_agent_takes_the_wide_door) {
    test_board board = board_drawn(test_engine(), ".....\n"
                                                  "..#..\n"
                                                  ".....\n"
                                                  ".....\n");
    gw_query query = query_between(strategy_at(_i)->name, (gw_point){0, 0}, (gw_point){3, 0});
    query.agent_size = 2;
    expect_answer(&board, &query, (expectation){GW_FOUND, 7, {0, 0}, {3, 0}});
    query.goal = (gw_point){4, 0};
    expect_answer(&board, &query, (expectation){.outcome = GW_GOAL_BLOCKED});
    query.agent_size = GW_MAX_SIDE;
    query.flags = GW_MOVE_BLOCKED_START;
    gw_path *path = find_path(&board, &query);
    ck_assert_int_eq(path->outcome, GW_START_BLOCKED);
    gw_path_free(path);
    board_free(&board);
}
END_TEST

START_TEST(a_large_agent_pays_its_heaviest_cell) {
    test_board board = board_drawn(test_engine(), "..3.\n..7.\n");
    gw_query query = query_between(NULL, (gw_point){0, 0}, (gw_point){2, 0});
    query.agent_size = 2;
    expect_answer(&board, &query, (expectation){GW_FOUND, 14, {0, 0}, {2, 0}});
    board_free(&board);
}
END_TEST

START_TEST(a_buried_start_moves_to_the_nearest_open_cell) {
    test_board board = board_drawn(test_engine(), ".###.\n"
                                                  ".###.\n"
                                                  ".###.\n"
                                                  ".....\n");
    gw_query query = query_between(strategy_at(_i)->name, (gw_point){2, 1}, (gw_point){0, 3});
    expect_answer(&board, &query, (expectation){.outcome = GW_START_BLOCKED});
    query.flags = GW_MOVE_BLOCKED_START;
    expect_answer(&board, &query, (expectation){GW_FOUND, 2, {0, 1}, {0, 3}});
    board_free(&board);
}
END_TEST

START_TEST(smoothing_crosses_open_ground_in_one_line) {
    test_board board = board_drawn(test_engine(), ".....\n.....\n.....\n.....\n");
    gw_query query = query_across(&board, strategy_at(_i)->name);
    query.flags = GW_SMOOTH;
    expect_answer(&board, &query, (expectation){GW_FOUND, 5, {0, 0}, {4, 3}});
    board_free(&board);
}
END_TEST

START_TEST(each_flag_alone_on_random_maps) {
    static const uint64_t flags[] = {GW_ALLOW_PARTIAL, GW_SMOOTH, GW_LIMIT_COST,
                                     GW_MOVE_BLOCKED_START};
    for (int seed = 0; seed < trials_for(_i, 48); seed++) {
        test_board board = board_for(_i, 41, 35, (uint64_t)seed);
        for (size_t i = 0; i < COUNT_OF(flags); i++) {
            gw_query query = board_query(&board, strategy_at(_i)->name);
            query.start.x = board_roll(&board, board.width); // Often in a wall.
            query.goal.y = board_roll(&board, board.height);
            query.flags = flags[i];
            query.max_cost = board_roll(&board, 2 * board.width);
            expect_no_fault(trial_path(&board, &query));
        }
        board_free(&board);
    }
}
END_TEST

START_TEST(all_options_together_on_changing_maps) {
    for (int seed = 0; seed < trials_for(_i, 60); seed++) {
        test_board board = board_for(_i, 3 + seed * 29 % 47, 3 + seed * 17 % 41, (uint64_t)seed);
        expect_no_fault(trial_mixture(&board, strategy_at(_i)->name, 20, NULL));
        board_free(&board);
    }
}
END_TEST

Suite *options_suite(void) {
    return make_suite(
        "options",
        TESTS(a_large_agent_pays_its_heaviest_cell, a_partial_path_heeds_each_of_many_goals),
        TESTS(a_partial_path_ends_nearest_then_cheapest_then_first,
              of_several_goals_the_cheapest_wins_then_the_first, hundreds_of_goals_work,
              a_cost_limit_is_inclusive, a_large_agent_takes_the_wide_door,
              a_buried_start_moves_to_the_nearest_open_cell,
              smoothing_crosses_open_ground_in_one_line, each_flag_alone_on_random_maps,
              all_options_together_on_changing_maps));
}
