// Many queries in one call.
#include "suites.h"

#include <stdlib.h>

static const uint64_t FLAG_SETS[] = {
    0,
    GW_WAYPOINTS,
    GW_SMOOTH,
    GW_WAYPOINTS | GW_REPRODUCIBLE,
    GW_LIMIT_COST,
    GW_ALLOW_PARTIAL,
    GW_WAYPOINTS | GW_MOVE_BLOCKED_START | GW_LIMIT_COST,
    GW_WAYPOINTS | GW_MOVE_BLOCKED_START | GW_LIMIT_COST | GW_ALLOW_PARTIAL | GW_REPRODUCIBLE,
};

static void try_each_set_of_flags(test_board *board, gw_query query, const gw_pair *pairs,
                                  size_t count) {
    query.max_cost = 30;
    for (size_t i = 0; i < COUNT_OF(FLAG_SETS); i++) {
        query.flags = FLAG_SETS[i];
        expect_no_fault(trial_pairs(board, &query, pairs, count));
    }
}

START_TEST(every_flag_works_with_and_without_an_index) {
    const size_t count = (size_t)trials_for(_i, 40);
    for (int seed = 0; seed < trials_for(_i, 8); seed++) {
        test_board board = board_for(_i, 45, 34, (uint64_t)seed);
        const gw_query query = board_query(&board, strategy_at(_i)->name);
        gw_pair *pairs = board_pairs(&board, count);
        try_each_set_of_flags(&board, query, pairs, count);
        if (strategy_at(_i)->uses_index) {
            expect_ok(gw_map_prepare(board.map, &query, NULL));
            try_each_set_of_flags(&board, query, pairs, count);
        }
        free(pairs);
        board_free(&board);
    }
}
END_TEST

START_TEST(every_rule_and_size_works) {
    test_board board = board_for(_i, 34, 40, 14);
    for (int i = 0; i < 8; i++) {
        gw_query query = board_query(&board, strategy_at(_i)->name);
        query.moves = (gw_moves)(i % 4);
        query.agent_size = 1 + i / 4;
        query.flags = GW_WAYPOINTS;
        expect_no_fault(trial_batch(&board, &query, (size_t)trials_for(_i, 24)));
    }
    board_free(&board);
}
END_TEST

START_TEST(a_bad_row_spoils_no_other) {
    test_board board = board_drawn(test_engine(), "..#.\n..#.\n");
    const gw_pair pairs[] = {
        {{0, 0}, {1, 1}}, {{-1, 0}, {1, 1}}, {{0, 0}, {4, 0}}, {{0, INT32_MAX}, {INT32_MIN, 0}},
        {{2, 0}, {2, 1}}, {{0, 0}, {2, 1}},  {{0, 0}, {3, 1}}, {{2, 0}, {0, 2}},
        {{3, 0}, {3, 0}}, {{3, 1}, {3, 0}},
    };
    try_each_set_of_flags(&board, board_query(&board, strategy_at(_i)->name), pairs,
                          COUNT_OF(pairs));
    board_free(&board);
}
END_TEST

// Such rows may be served from one field, which must charge the cells that the unit enters.
START_TEST(rows_may_share_their_goals) {
    const size_t count = (size_t)trials_for(_i, 96);
    for (int seed = 0; seed < trials_for(_i, 3); seed++) {
        test_board board = board_for(_i, 40, 36, 1 + (uint64_t)seed);
        gw_pair *pairs = board_pairs(&board, count);
        for (size_t i = 0; i < count; i++)
            pairs[i].goal = i % 7 == 0 ? pairs[i].goal : pairs[i % 2].goal;
        try_each_set_of_flags(&board, board_query(&board, strategy_at(_i)->name), pairs, count);
        free(pairs);
        board_free(&board);
    }
}
END_TEST

START_TEST(a_result_can_be_reused) {
    static const size_t counts[] = {3, 12, 0, 1, 12, 5};
    test_board board = board_for(_i, 20, 20, 7);
    gw_query query = board_query(&board, strategy_at(_i)->name);
    gw_batch *batch = NULL;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        gw_pair *pairs = board_pairs(&board, counts[i]);
        query.flags = FLAG_SETS[i % 3];
        expect_ok(gw_find_paths(board.map, &query, pairs, counts[i], &batch));
        expect_no_fault(judge_batch(&board, &query, pairs, counts[i], batch));
        free(pairs);
        board_edit(&board);
    }
    query.strategy = "none";
    expect_status(gw_find_paths(board.map, &query, &(gw_pair){0}, 1, &batch), GW_BAD_ARGUMENT,
                  "none");
    ck_assert_ptr_null(batch);
    board_free(&board);
}
END_TEST

// Long enough to go in several chunks. Runs of one start keep the judge quick.
START_TEST(a_huge_batch_keeps_its_order) {
    if (!strategy_at(_i)->uses_index)
        return;
    const size_t count = testing_gpu() ? 300001 : 30001;
    test_board board = board_random(test_engine(), 40, 36, 1, 1);
    gw_pair *pairs = board_pairs(&board, count);
    for (size_t i = 0; i < count; i++)
        pairs[i].start = pairs[i - i % 997].start;
    gw_query query = board_query(&board, strategy_at(_i)->name);
    expect_no_fault(trial_pairs(&board, &query, pairs, count));
    query.flags = GW_WAYPOINTS;
    expect_no_fault(trial_pairs(&board, &query, pairs, count));
    free(pairs);
    board_free(&board);
}
END_TEST

START_TEST(costs_past_32_bits_are_right) {
    const gw_query named = {.strategy = strategy_at(_i)->name};
    if (uses_corners(&named) || strategy_at(_i)->uses_waves)
        return;
    test_board board = board_serpentine(test_engine(), 301, 255);
    gw_query query = query_across(&board, named.strategy);
    const gw_pair pairs[] = {{{5, 0}, {9, 2}}, {query.start, query.goal}, {query.goal, {3, 0}}};
    query.flags = GW_WAYPOINTS;
    expect_no_fault(trial_pairs(&board, &query, pairs, COUNT_OF(pairs)));
    expect_no_fault(trial_field(&board, &query));
    board_free(&board);
}
END_TEST

START_TEST(only_plain_waypoints_expand) {
    test_board board = board_drawn(test_engine(), "...\n");
    const gw_pair pair = {{0, 0}, {2, 0}};
    gw_query query = gw_default_query();
    gw_batch *batch = NULL;
    gw_path *path;
    expect_ok(gw_find_paths(board.map, &query, &pair, 1, &batch));
    expect_status(gw_batch_path(batch, 0, &path), GW_BAD_ARGUMENT, "GW_WAYPOINTS");
    query.flags = GW_SMOOTH;
    expect_ok(gw_find_paths(board.map, &query, &pair, 1, &batch));
    expect_status(gw_batch_path(batch, 0, &path), GW_BAD_ARGUMENT, "GW_SMOOTH");
    query.flags = GW_WAYPOINTS;
    expect_ok(gw_find_paths(board.map, &query, &pair, 1, &batch));
    board_free(&board);
    expect_status(gw_batch_path(batch, 1, &path), GW_BAD_ARGUMENT, "1");
    ck_assert_ptr_null(path);
    expect_ok(gw_batch_path(batch, 0, &path));
    gw_batch_free(batch);
    ck_assert(path->cell_count == 3 && same_point(path->cells[1], (gw_point){1, 0}));
    gw_path_free(path);
}
END_TEST

START_TEST(many_paths_expand_at_once) {
    const gw_point waypoints[] = {{0, 0}, {2, 2}, {2, 0}, {9, 9}, {5, 5}, {7, 1}, {5, 1}};
    const gw_point right[] = {{0, 0}, {1, 1}, {2, 2}, {2, 1}, {2, 0},
                              {9, 9}, {5, 5}, {7, 1}, {6, 1}, {5, 1}};
    const uint8_t jumps[] = {0, 0, 0, 1, 0, 0, 0};
    const size_t offsets[] = {0, 4, 4, 5, 7}, right_offsets[] = {0, 6, 6, 7, 10};
    size_t cell_offsets[5];
    gw_point cells[COUNT_OF(right) + 1] = {{0}};
    expect_ok(gw_expand_waypoints(waypoints, jumps, offsets, 4, cell_offsets, cells, 9));
    ck_assert_mem_eq(cell_offsets, right_offsets, sizeof cell_offsets);
    ck_assert(cells[1].x == 0);
    expect_ok(gw_expand_waypoints(waypoints, jumps, offsets, 4, cell_offsets, cells, 10));
    ck_assert_mem_eq(cells, right, sizeof right);
    ck_assert(cells[10].x == 0);
    expect_status(gw_expand_waypoints(waypoints, NULL, offsets, 4, cell_offsets, NULL, 0),
                  GW_BAD_ARGUMENT, "waypoint 3");
}
END_TEST

Suite *batches_suite(void) {
    return make_suite("batches", TESTS(only_plain_waypoints_expand, many_paths_expand_at_once),
                      TESTS(every_flag_works_with_and_without_an_index, every_rule_and_size_works,
                            a_bad_row_spoils_no_other, rows_may_share_their_goals,
                            a_result_can_be_reused, a_huge_batch_keeps_its_order,
                            costs_past_32_bits_are_right));
}
