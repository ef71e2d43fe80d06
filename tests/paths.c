// Single paths with default options, from every strategy.
#include "suites.h"

#include <jansson.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static gw_point read_point(const json_t *pair) {
    return (gw_point){(int32_t)json_integer_value(json_array_get(pair, 0)),
                      (int32_t)json_integer_value(json_array_get(pair, 1))};
}

static const char *read_text(const json_t *trap, const char *key) {
    return json_string_value(json_object_get(trap, key));
}

static test_board read_board(const json_t *trap) {
    char rows[256] = "";
    size_t index;
    const json_t *row;
    json_array_foreach (json_object_get(trap, "grid"), index, row) {
        const size_t used = strlen(rows);
        (void)snprintf(rows + used, sizeof rows - used, "%s\n", json_string_value(row));
    }
    return board_drawn(test_engine(), rows);
}

static gw_query read_query(const json_t *trap, const char *strategy) {
    gw_query query = query_between(strategy, read_point(json_object_get(trap, "from")),
                                   read_point(json_object_get(trap, "to")));
    while (strcmp(gw_moves_name(query.moves), read_text(trap, "moves")) != 0)
        query.moves++;
    query.flags = json_is_true(json_object_get(trap, "partial")) ? GW_ALLOW_PARTIAL : 0;
    return query;
}

static bool has_listed_answer(const json_t *trap, const gw_path *path) {
    const json_t *cost = json_object_get(trap, "cost");
    const json_t *end = json_object_get(trap, "end");
    return strcmp(gw_outcome_name(path->outcome), read_text(trap, "outcome")) == 0 &&
           (cost ? fabs(path->cost - json_number_value(cost)) < 1e-6 : isinf(path->cost) != 0) &&
           (!end || same_point(path->cells[path->cell_count - 1], read_point(end)));
}

// The listed answers also keep the judge honest.
START_TEST(traps_that_caught_other_pathfinders) {
    json_error_t error;
    json_t *traps = json_load_file(source_file("tests/cases.json"), 0, &error);
    ck_assert_msg(json_array_size(traps) > 0, "%s", error.text);
    size_t index;
    const json_t *trap;
    json_array_foreach (traps, index, trap) {
        test_board board = read_board(trap);
        const gw_query query = read_query(trap, strategy_at(_i)->name);
        gw_path *path;
        expect_no_fault(
            judge_status(&board, &query, false, gw_find_path(board.map, &query, &path)));
        if (path) {
            ck_assert_msg(has_listed_answer(trap, path), "%s: %s", query.strategy,
                          read_text(trap, "trap"));
            expect_no_fault(judge_path(&board, &query, path));
        }
        gw_path_free(path);
        board_free(&board);
    }
    json_decref(traps);
}
END_TEST

START_TEST(random_maps_of_odd_shapes) {
    static const gw_point shapes[] = {{1, 1},   {1, 70},  {70, 1},  {2, 2},
                                      {33, 31}, {32, 64}, {65, 200}};
    // Twelve seeds in a row meet each kind of wall with each range of weights.
    uint64_t seed = 0;
    for (size_t i = 0; i < COUNT_OF(shapes); i++) {
        for (int round = 0; round < (strategy_at(_i)->uses_waves ? 3 : 12); round++) {
            test_board board = board_for(_i, shapes[i].x, shapes[i].y, seed++);
            expect_no_fault(trial_rules(&board, strategy_at(_i)->name, 4));
            for (int plain = 0; plain < trials_for(_i, 6); plain++)
                expect_no_fault(trial_rules(&board, strategy_at(_i)->name, 1));
            board_free(&board);
        }
    }
}
END_TEST

START_TEST(weighted_maps_are_served_or_refused_by_name) {
    test_board board = board_drawn(test_engine(), ".5.\n...\n");
    const gw_query query = query_across(&board, strategy_at(_i)->name);
    expect_no_fault(trial_rules(&board, query.strategy, 4));
    expect_status(gw_map_supports(board.map, &query), uses_corners(&query) ? GW_UNSUPPORTED : GW_OK,
                  query.strategy);
    board_free(&board);
}
END_TEST

START_TEST(a_cost_past_32_bits_is_right) {
    const gw_query named = {.strategy = strategy_at(_i)->name};
    const uint8_t weight = uses_corners(&named) ? 1 : 255;
    test_board board = board_serpentine(test_engine(), 301, weight);
    const gw_query query = query_across(&board, named.strategy);
    gw_path *path = find_path(&board, &query);
    expect_no_fault(judge_path(&board, &query, path));
    ck_assert_double_eq(path->cost, (151.0 * 301 + 150 - 1) * weight);
    gw_path_free(path);
    board_free(&board);
}
END_TEST

START_TEST(a_cut_off_goal_needs_no_search) {
    test_board board = board_drawn(test_engine(), "..#..\n..#..\n..#..\n");
    const gw_query query = query_across(&board, strategy_at(_i)->name);
    gw_path *path = find_path(&board, &query);
    ck_assert_int_eq(path->outcome, GW_NO_PATH);
    ck_assert_uint_eq(path->report->expanded, 0);
    gw_path_free(path);
    board_free(&board);
}
END_TEST

START_TEST(the_report_says_who_answered) {
    const gw_strategy_info *strategy = strategy_at(_i);
    test_board board = board_serpentine(test_engine(), 5, 1);
    const gw_query query = query_across(&board, strategy->name);
    gw_path *path = find_path(&board, &query);
    const gw_report *report = path->report;
    // So short a query is never worth the GPU to "auto".
    ck_assert_str_eq(report->device,
                     strategy->needs_gpu ? engine_info(test_engine()).device : "cpu");
    ck_assert_int_eq(report->launches > 0, strategy->needs_gpu);
    ck_assert_int_eq(report->device_bytes > 0, strategy->needs_gpu);
    ck_assert(strategy->uses_index || (report->expanded > 0 && report->steps > 0));
    ck_assert_ptr_null(report->fallback);
    ck_assert_uint_eq(report->map_version, 1);
    gw_path_free(path);
    board_free(&board);
}
END_TEST

START_TEST(a_warm_query_asks_for_no_device_memory) {
    test_board board = board_for(_i, 60, 50, 7);
    const gw_query query = board_query(&board, strategy_at(_i)->name);
    expect_ok(gw_map_prepare(board.map, &query, NULL));
    expect_no_fault(trial_path(&board, &query));
    const uint64_t before = engine_info(test_engine()).device_allocations;
    for (int i = 0; i < trials_for(_i, 16); i++)
        expect_no_fault(trial_rules(&board, query.strategy, 1));
    ck_assert_uint_eq(engine_info(test_engine()).device_allocations, before);
    board_free(&board);
}
END_TEST

START_TEST(any_wave_delta_gives_an_optimal_path) {
    static const double deltas[] = {1e-9, 1, 1e4, INFINITY};
    test_board board = board_for(_i, 14, 12, 7);
    for (size_t i = 0; i < COUNT_OF(deltas); i++) {
        gw_query query = board_query(&board, strategy_at(_i)->name);
        query.wave_delta = deltas[i];
        expect_no_fault(trial_path(&board, &query));
    }
    board_free(&board);
}
END_TEST

START_TEST(the_longest_side_works) {
    for (int upright = 0; upright < 2; upright++) {
        test_board board =
            board_random(test_engine(), upright ? 3 : GW_MAX_SIDE, upright ? GW_MAX_SIDE : 3, 1, 3);
        board_fill(&board, (gw_rect){0, 0, upright ? 1 : GW_MAX_SIDE, upright ? GW_MAX_SIDE : 1},
                   1);
        board_fill(&board, (gw_rect){board.width - 3, board.height - 3, 3, 3}, 1);
        gw_query query = query_across(&board, strategy_at(_i)->name);
        if (strategy_at(_i)->uses_waves) { // A wave for each cell of the way would take seconds.
            query.start =
                upright ? (gw_point){0, GW_MAX_SIDE - 80} : (gw_point){GW_MAX_SIDE - 80, 0};
        }
        expect_no_fault(trial_path(&board, &query));
        board_free(&board);
    }
}
END_TEST

// The holes make loops, and so ties and corridors that are entered from both ends.
START_TEST(mazes_with_loops_and_weights) {
    for (int seed = 0; seed < trials_for(_i, 12); seed++) {
        char source[32];
        (void)snprintf(source, sizeof source, "maze:%d:%d", strategy_at(_i)->uses_waves ? 15 : 65,
                       seed);
        test_board board = board_loaded(test_engine(), source);
        board.heaviest = seed % 2 && strategy_at(_i)->builds_fields ? 3 : 1;
        for (int32_t i = 0; i < board.width * board.height; i++)
            if (board.weights[i] || board_roll(&board, 200) < seed)
                board.weights[i] = (uint8_t)(1 + board_roll(&board, board.heaviest));
        expect_ok(
            gw_map_edit(board.map, (gw_rect){0, 0, board.width, board.height}, board.weights, 0));
        expect_no_fault(trial_mixture(&board, strategy_at(_i)->name, trials_for(_i, 40), NULL));
        board_free(&board);
    }
}
END_TEST

START_TEST(a_short_path_does_not_walk_a_long_corridor) {
    test_board board = board_serpentine(test_engine(), 301, 1);
    const gw_query query = query_between("sequential", (gw_point){150, 150}, (gw_point){160, 150});
    gw_path *path = find_path(&board, &query);
    ck_assert_double_eq(path->cost, 10);
    ck_assert_uint_lt(path->report->expanded, 300);
    ck_assert_uint_lt(path->report->steps, 5);
    gw_path_free(path);
    board_free(&board);
}
END_TEST

// Gives the board's weights as bytes, floats or doubles, by turns, with every kind of wall.
static gw_path *try_short_path(const test_board *board, const gw_query *query, int turn) {
    const size_t area = (size_t)board->width * (size_t)board->height;
    float *floats = reference_allocate(area, sizeof *floats);
    double *doubles = reference_allocate(area, sizeof *doubles);
    const float walls[] = {0, -0.0F, INFINITY, NAN};
    for (size_t i = 0; i < area; i++)
        doubles[i] = floats[i] = board->weights[i] ? (float)board->weights[i] : walls[i % 4];
    const void *weights[] = {board->weights, floats, doubles};
    const size_t sizes[] = {1, sizeof *floats, sizeof *doubles};
    gw_path *path;
    expect_ok(gw_try_short_path(test_engine(), board->width, board->height, weights[turn % 3],
                                sizes[turn % 3], query, &path));
    free(floats);
    free(doubles);
    return path;
}

START_TEST(short_paths_need_no_map) {
    int answered = 0;
    for (int seed = 0; seed < 60; seed++) {
        test_board board = board_random(test_engine(), 1 + seed * 37 % 190, 1 + seed * 53 % 170,
                                        (uint8_t)(seed % 5 ? 1 + seed % 9 : 255), (uint64_t)seed);
        for (int turn = 0; turn < 8; turn++) {
            gw_query query = board_query(&board, NULL);
            query.moves = (gw_moves)(turn % 4);
            query.goal.x = query.start.x + (query.goal.x - query.start.x) / 6;
            query.goal.y = query.start.y + (query.goal.y - query.start.y) / 6;
            gw_path *path = try_short_path(&board, &query, seed + turn);
            reference_map map = board_reference(&board, &query);
            gw_outcome outcome;
            double right = reference_cost(&map, query.start, query.goal, &outcome), walked = right;
            if (path && path->cell_count) {
                expect_no_fault(reference_walk_cells(&map, path->cells, path->cell_count, &walked));
                ck_assert(same_point(path->cells[0], query.start) &&
                          same_point(path->cells[path->cell_count - 1], query.goal));
            }
            ck_assert(!path ||
                      (path->outcome == outcome && reference_same_cost(path->cost, right) &&
                       reference_same_cost(walked, right)));
            answered += path != NULL;
            gw_path_free(path);
            reference_map_free(&map);
        }
        board_free(&board);
    }
    ck_assert_int_gt(answered, 240);
}
END_TEST

START_TEST(short_paths_leave_all_else_to_a_map) {
    double weights[67];
    const double bad[] = {-1, -INFINITY, 1e-60, 5e-324, 1e-12, 1e12, 1e60, GW_FREE};
    gw_query query = query_between(NULL, (gw_point){0, 0}, (gw_point){1, 0});
    gw_path *path;
    for (size_t fault = 0; fault < COUNT_OF(bad) * 65; fault++) {
        for (size_t i = 0; i < COUNT_OF(weights); i++)
            weights[i] = i == 2 + fault / COUNT_OF(bad) ? bad[fault % COUNT_OF(bad)] : 1;
        expect_ok(gw_try_short_path(test_engine(), 67, 1, weights, sizeof *weights, &query, &path));
        ck_assert_ptr_null(path);
    }
    const gw_query others[] = {{.goal = {9, 0}},
                               {.flags = GW_SMOOTH},
                               {.wrap = GW_WRAP_X},
                               {.agent_size = 2},
                               {.goal = {1, 0}, .flags = GW_LIMIT_COST},
                               {.moves = GW_MOVES_HEX_ODD_ROWS}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        query = others[i];
        query.size = sizeof query;
        expect_ok(gw_try_short_path(test_engine(), 2, 1, weights, sizeof *weights, &query, &path));
        ck_assert_ptr_null(path);
    }
    expect_status(gw_try_short_path(test_engine(), 2, 1, weights, 2, &query, &path),
                  GW_BAD_ARGUMENT, "size 2");
}
END_TEST

Suite *paths_suite(void) {
    return make_suite("paths",
                      TESTS(a_short_path_does_not_walk_a_long_corridor, short_paths_need_no_map,
                            short_paths_leave_all_else_to_a_map),
                      TESTS(traps_that_caught_other_pathfinders, random_maps_of_odd_shapes,
                            weighted_maps_are_served_or_refused_by_name,
                            a_cost_past_32_bits_is_right, a_cut_off_goal_needs_no_search,
                            the_report_says_who_answered, a_warm_query_asks_for_no_device_memory,
                            any_wave_delta_gives_an_optimal_path, the_longest_side_works,
                            mazes_with_loops_and_weights));
}
