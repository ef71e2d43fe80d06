// Maps that change: their cells, their versions, and every cache that an edit makes stale.
#include "suites.h"

#include <math.h>
#include <stdlib.h>

START_TEST(a_map_without_weights_is_open) {
    gw_map *map;
    uint8_t weights[6];
    expect_ok(gw_map_create(test_engine(), 3, 2, NULL, &map));
    ck_assert(gw_map_width(map) == 3 && gw_map_height(map) == 2);
    expect_ok(gw_map_read(map, (gw_rect){0, 0, 3, 2}, weights, 0));
    ck_assert_mem_eq(weights, "\1\1\1\1\1\1", sizeof weights);
    gw_map_destroy(map);
}
END_TEST

START_TEST(rows_may_be_a_stride_apart) {
    test_board board = board_drawn(test_engine(), "....\n....\n....\n");
    const uint8_t patch[] = {2, 3, 99, 4, 5};
    const uint8_t expected[] = {1, 2, 3, 0, 1, 4, 5, 0};
    uint8_t seen[8] = {0};
    expect_ok(gw_map_edit(board.map, (gw_rect){2, 1, 2, 2}, patch, 3));
    expect_ok(gw_map_read(board.map, (gw_rect){1, 1, 3, 2}, seen, 4));
    ck_assert_mem_eq(seen, expected, sizeof seen);
    board_free(&board);
}
END_TEST

START_TEST(a_list_of_cells_is_one_edit) {
    const gw_point cells[] = {{1, 0}, {2, 39}, {1, 0}, {0, 17}};
    const float written[] = {9, INFINITY, 255, 1}, stored[] = {255, 0, 255, 1};
    for (int real = 0; real < 2; real++) {
        gw_map *map;
        float seen[4];
        expect_ok(real ? gw_map_create_real(test_engine(), 3, 40, NULL, &map)
                       : gw_map_create(test_engine(), 3, 40, NULL, &map));
        expect_ok(gw_map_edit_cells(map, cells, 4, written));
        expect_ok(gw_map_edit_cells(map, cells, 4, stored));
        expect_status(gw_map_edit_cells(map, cells, 2, (float[]){2, -1}), GW_BAD_ARGUMENT, "2,39");
        expect_status(gw_map_edit_cells(map, &(gw_point){3, 0}, 1, written), GW_BAD_ARGUMENT,
                      "3,0");
        expect_status(gw_map_edit_cells(map, cells, 2, (float[]){2, real ? 1e19F : 2.5F}),
                      real ? GW_TOO_LARGE : GW_UNSUPPORTED, real ? "heaviest" : "2.5");
        expect_ok(gw_map_read_cells(map, cells, 4, seen));
        for (size_t i = 0; i < COUNT_OF(seen); i++)
            ck_assert_float_eq(seen[i], stored[i]);
        ck_assert_uint_eq(gw_map_version(map), 2);
        gw_map_destroy(map);
    }
}
END_TEST

START_TEST(random_edits_read_back) {
    test_board board = board_random(test_engine(), 70, 45, 255, 1);
    uint8_t seen[70 * 45];
    for (int i = 0; i < 200; i++)
        board_edit(&board);
    expect_ok(gw_map_read(board.map, (gw_rect){0, 0, 70, 45}, seen, 0));
    ck_assert_mem_eq(seen, board.weights, sizeof seen);
    board_free(&board);
}
END_TEST

START_TEST(the_version_counts_real_changes) {
    test_board board = board_drawn(test_engine(), "...\n...\n");
    ck_assert_uint_eq(gw_map_version(board.map), 1);
    board_fill(&board, (gw_rect){0, 0, 3, 2}, 1);
    board_fill(&board, (gw_rect){1, 1, 0, 0}, 0);
    expect_status(gw_map_fill(board.map, (gw_rect){1, 0, 3, 1}, 0), GW_BAD_ARGUMENT, "3x2");
    ck_assert_uint_eq(gw_map_version(board.map), 1);
    board_fill(&board, (gw_rect){1, 0, 1, 2}, 4);
    board_fill(&board, (gw_rect){1, 0, 1, 2}, 1);
    ck_assert_uint_eq(gw_map_version(board.map), 3);

    const gw_query query = query_across(&board, NULL);
    gw_path *path = find_path(&board, &query);
    gw_batch *batch = NULL;
    gw_field *field = NULL;
    expect_no_fault(judge_path(&board, &query, path));
    expect_ok(gw_find_paths(board.map, &query, &(gw_pair){0}, 1, &batch));
    expect_ok(gw_build_field(board.map, &query, &field));
    ck_assert_uint_eq(path->report->map_version, 3);
    ck_assert_uint_eq(batch->report->map_version, 3);
    ck_assert_uint_eq(field->report->map_version, 3);
    gw_path_free(path);
    gw_batch_free(batch);
    gw_field_free(field);
    board_free(&board);
}
END_TEST

// The door lies on a tile's edge, and labels and indexes are fresh before each change.
START_TEST(a_door_closes_and_opens) {
    test_board board = board_loaded(test_engine(), "open:40");
    board_fill(&board, (gw_rect){32, 0, 1, 40}, 0);
    gw_query query = query_across(&board, strategy_at(_i)->name);
    query.flags = GW_WAYPOINTS;
    const gw_pair pair = {query.start, query.goal};
    for (int turn = 0; turn < 6; turn++) {
        const bool open = turn % 2 == 0;
        expect_ok(gw_map_prepare(board.map, &query, NULL));
        board_fill(&board, (gw_rect){32, 30 + turn / 2, 1, 1}, open);
        gw_path *path = find_path(&board, &query);
        ck_assert_int_eq(path->outcome, open ? GW_FOUND : GW_NO_PATH);
        expect_no_fault(judge_path(&board, &query, path));
        expect_no_fault(trial_pairs(&board, &query, &pair, 1));
        gw_path_free(path);
    }
    board_free(&board);
}
END_TEST

// A heuristic that kept the old lightest weight would overestimate, and miss the road.
START_TEST(a_lighter_road_is_found) {
    test_board board = board_loaded(test_engine(), "open:36");
    const gw_query query =
        query_between(strategy_at(_i)->name, (gw_point){0, 9}, (gw_point){35, 9});
    board_fill(&board, (gw_rect){0, 0, 36, 36}, 200);
    expect_no_fault(trial_path(&board, &query));
    board_fill(&board, (gw_rect){0, 0, 36, 1}, 1);
    expect_no_fault(trial_path(&board, &query));
    board_fill(&board, (gw_rect){0, 0, 36, 36}, 1);
    expect_no_fault(trial_path(&board, &query));
    board_free(&board);
}
END_TEST

// Rules and sizes take turns, so each is patched after few edits and after many.
START_TEST(no_rule_or_size_goes_stale) {
    test_board board = board_for(_i, 70, 40, 10);
    for (int turn = 0; turn < trials_for(_i, 160); turn++) {
        for (int edits = turn % 13 == 12 ? 80 : 1; edits > 0; edits--)
            board_edit(&board);
        gw_query query = board_query(&board, strategy_at(_i)->name);
        query.moves = uses_corners(&query) ? GW_MOVES_NO_CORNERS : (gw_moves)board_roll(&board, 4);
        query.agent_size = 1 + board_roll(&board, 3);
        expect_no_fault(turn % 2 ? trial_path(&board, &query) : trial_field(&board, &query));
        if (turn % 5 == 0)
            expect_ok(gw_map_prepare(board.map, &query, NULL));
    }
    board_free(&board);
}
END_TEST

// The ends are near, so the searches look cheap. But until the map is labelled again, each fills
// it.
START_TEST(a_newly_shut_goal_is_not_sought_again_and_again) {
    enum { SIDE = 192, ROWS = 20 };
    gw_engine *engine = make_cpu_engine(1);
    test_board board = board_loaded(engine, "open:192");
    gw_query query = query_between("sequential", (gw_point){8, 10}, (gw_point){10, 10});
    query.max_cost = 1e6;
    gw_pair pairs[ROWS];
    for (int i = 0; i < ROWS; i++)
        pairs[i] = (gw_pair){query.start, query.goal};
    for (int turn = 0; turn < 4; turn++) {
        board_fill(&board, (gw_rect){9, 9, 3, 3}, 0);
        board_fill(&board, (gw_rect){10, 10, 1, 1}, 1);
        query.flags = turn % 2 ? GW_LIMIT_COST : 0;
        uint64_t expanded = 0;
        for (int i = 0; i < ROWS && turn < 2; i++) {
            gw_path *path = find_path(&board, &query);
            ck_assert_int_eq(path->outcome, GW_NO_PATH);
            expanded += path->report->expanded;
            gw_path_free(path);
        }
        gw_batch *batch = NULL;
        expect_ok(gw_find_paths(board.map, &query, pairs, ROWS, &batch));
        expect_no_fault(judge_batch(&board, &query, pairs, ROWS, batch));
        ck_assert_uint_lt(expanded + batch->report->expanded, (uint64_t)3 * SIDE * SIDE);
        gw_batch_free(batch);
    }
    board_free(&board);
    gw_engine_destroy(engine);
}
END_TEST

// Edits are tracked in blocks, and a large unit feels those of several.
START_TEST(large_units_feel_scattered_edits) {
    test_board board = board_loaded(test_engine(), "open:210");
    static const int32_t sizes[] = {1, 2, 15, 16, 17, 33, 50};
    for (int turn = 0; turn < 6; turn++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            gw_query query = board_query(&board, "sequential");
            query.goal = (gw_point){0, 0};
            query.agent_size = sizes[i];
            expect_no_fault(trial_field(&board, &query));
        }
        for (int edits = 0; edits < 1 << turn; edits++) {
            const gw_rect cell = {50 + board_roll(&board, 160), board_roll(&board, 210), 1, 1};
            board_fill(&board, cell, (uint8_t)board_roll(&board, 10));
        }
    }
    board_free(&board);
}
END_TEST

Suite *edits_suite(void) {
    return make_suite(
        "edits",
        TESTS(a_map_without_weights_is_open, rows_may_be_a_stride_apart,
              a_list_of_cells_is_one_edit, random_edits_read_back, the_version_counts_real_changes,
              large_units_feel_scattered_edits, a_newly_shut_goal_is_not_sought_again_and_again),
        TESTS(a_door_closes_and_opens, a_lighter_road_is_found, no_rule_or_size_goes_stale));
}
