// Flow fields and movement ranges.
#include "suites.h"

#include <math.h>

START_TEST(fields_equal_the_reference) {
    static const gw_point shapes[] = {{33, 31}, {1, 1}, {1, 40}, {70, 66}, {40, 1}};
    for (int seed = 0; seed < trials_for(_i, 60); seed++) {
        const gw_point shape = shapes[(size_t)seed % COUNT_OF(shapes)];
        test_board board = board_for(_i, shape.x, shape.y, (uint64_t)seed);
        gw_point goals[BOARD_GOALS];
        gw_query query = board_query(&board, strategy_at(_i)->name);
        expect_no_fault(trial_field(&board, &query));
        board_vary(&board, &query, goals);
        expect_no_fault(trial_field(&board, &query));
        board_free(&board);
    }
}
END_TEST

START_TEST(the_table_says_who_builds_fields) {
    test_board board = board_drawn(test_engine(), "..\n");
    const gw_query query = query_across(&board, strategy_at(_i)->name);
    gw_field *field = NULL;
    expect_status(gw_build_field(board.map, &query, &field),
                  strategy_at(_i)->builds_fields ? GW_OK : GW_UNSUPPORTED, query.strategy);
    gw_field_free(field);
    board_free(&board);
}
END_TEST

START_TEST(each_way_charges_the_cells_entered) {
    test_board board = board_drawn(test_engine(), "2.7#.\n");
    gw_query query = gw_default_query();
    gw_field *field = NULL;
    expect_ok(gw_build_field(board.map, &query, &field));
    ck_assert(field->costs[0] == 0 && field->costs[1] == 2 && field->costs[2] == 3);
    ck_assert(isinf(field->costs[3]) && isinf(field->costs[4]));
    query.flags = GW_OUTWARD;
    expect_ok(gw_build_field(board.map, &query, &field));
    ck_assert(field->costs[0] == 0 && field->costs[1] == 1 && field->costs[2] == 8);
    query.flags |= GW_LIMIT_COST;
    query.max_cost = 1;
    expect_ok(gw_build_field(board.map, &query, &field));
    const uint8_t west = 6;
    const uint8_t directions[] = {GW_NO_DIRECTION, west, GW_NO_DIRECTION};
    ck_assert(field->costs[1] == 1 && isinf(field->costs[2]));
    ck_assert_mem_eq(field->directions, directions, sizeof directions);
    gw_field_free(field);
    board_free(&board);
}
END_TEST

START_TEST(blocked_goals_leave_an_empty_field) {
    test_board board = board_drawn(test_engine(), "..\n.#\n");
    const gw_query query = query_across(&board, strategy_at(_i)->name);
    expect_no_fault(trial_field(&board, &query));
    board_free(&board);
}
END_TEST

START_TEST(following_a_field_costs_what_it_says) {
    test_board board = board_random(test_engine(), 50, 40, 9, 3);
    board_fill(&board, (gw_rect){49, 39, 1, 1}, 1);
    const gw_query query = query_across(&board, NULL);
    reference_map map = board_reference(&board, &query);
    gw_field *field = NULL;
    expect_ok(gw_build_field(board.map, &query, &field));
    for (int i = 0; i < 50; i++) {
        const gw_point start = board_point(&board);
        gw_point at = start;
        uint64_t units = 0;
        for (gw_point next; !same_point(next = gw_field_next(field, at), at); at = next)
            units += reference_step(&map, at, next);
        const double walked =
            reference_units_to_cost(same_point(at, query.goal) ? units : REFERENCE_UNREACHED);
        ck_assert(reference_same_cost(walked, field->costs[reference_index(&map, start)]));
    }
    const gw_point outside[] = {{-1, 0}, {0, -1}, {50, 0}, {0, 40}, {INT32_MIN, INT32_MAX}};
    for (size_t i = 0; i < COUNT_OF(outside); i++)
        ck_assert(same_point(gw_field_next(field, outside[i]), outside[i]));
    gw_field_free(field);
    reference_map_free(&map);
    board_free(&board);
}
END_TEST

START_TEST(a_result_can_be_reused_for_another_map) {
    if (!strategy_at(_i)->builds_fields)
        return;
    static const int32_t sides[] = {12, 40, 5, 40};
    gw_field *field = NULL;
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        test_board board = board_for(_i, sides[i], 20, i);
        gw_query query = board_query(&board, strategy_at(_i)->name);
        query.flags = i == 3 ? GW_LIMIT_COST : 0;
        query.max_cost = 6;
        expect_ok(gw_build_field(board.map, &query, &field));
        expect_no_fault(judge_field(&board, &query, field));
        board_free(&board);
    }
    test_board board = board_drawn(test_engine(), ".\n");
    const gw_query outside = query_between(NULL, (gw_point){0, 0}, (gw_point){1, 0});
    expect_status(gw_build_field(board.map, &outside, &field), GW_BAD_ARGUMENT, "1,0");
    ck_assert_ptr_null(field);
    board_free(&board);
}
END_TEST

START_TEST(a_field_can_be_floats_or_leave_an_array_out) {
    static const uint64_t forms[] = {GW_FLOAT_COSTS, GW_NO_COSTS, GW_NO_DIRECTIONS,
                                     GW_FLOAT_COSTS | GW_NO_DIRECTIONS, 0};
    if (!strategy_at(_i)->builds_fields)
        return;
    // The larger goes through the threads, and through the pinned buffer more than once.
    const int32_t side = strategy_at(_i)->uses_waves ? 40 : 1100;
    test_board board = board_random(test_engine(), side + 1, side, 9, 3);
    const size_t cells = (size_t)board.width * (size_t)board.height;
    gw_query query = board_query(&board, strategy_at(_i)->name);
    gw_field *plain = NULL, *field = NULL;
    expect_ok(gw_build_field(board.map, &query, &plain));
    expect_no_fault(judge_field(&board, &query, plain));
    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        query.flags = forms[i];
        expect_ok(gw_build_field(board.map, &query, &field));
        ck_assert_int_eq(field->float_costs != NULL, (forms[i] & GW_FLOAT_COSTS) != 0);
        ck_assert_int_eq(field->costs != NULL, !(forms[i] & (GW_FLOAT_COSTS | GW_NO_COSTS)));
        ck_assert_int_eq(field->directions != NULL, !(forms[i] & GW_NO_DIRECTIONS));
        size_t wrong = 0;
        for (size_t k = 0; k < cells; k++)
            wrong += (field->costs && field->costs[k] != plain->costs[k]) ||
                     (field->float_costs && field->float_costs[k] != (float)plain->costs[k]) ||
                     (field->directions && field->directions[k] != plain->directions[k]);
        ck_assert_uint_eq(wrong, 0);
        ck_assert(field->directions || same_point(gw_field_next(field, query.start), query.start));
    }
    query.flags = GW_NO_COSTS | GW_NO_DIRECTIONS;
    expect_status(gw_build_field(board.map, &query, &field), GW_BAD_ARGUMENT, "GW_NO_DIRECTIONS");
    gw_field_free(plain);
    board_free(&board);
}
END_TEST

static bool agrees_at(const gw_field *cropped, const gw_field *whole, gw_point cell) {
    const gw_rect window = cropped->window;
    const int32_t x = cell.x - window.x, y = cell.y - window.y;
    const int32_t at = y * window.width + x, own = cell.y * whole->width + cell.x;
    if (!same_point(gw_field_next(cropped, cell), gw_field_next(whole, cell)))
        return false;
    if (x < 0 || y < 0 || x >= window.width || y >= window.height)
        return isinf(whole->costs[own]);
    return cropped->costs[at] == whole->costs[own] && cropped->nearest[at] == whole->nearest[own];
}

START_TEST(a_cropped_field_holds_all_that_has_a_way) {
    test_board board = board_random(test_engine(), 200, 150, 3, 5);
    gw_field *cropped = NULL, *whole = NULL;
    for (int turn = 0; turn < 6 && strategy_at(_i)->builds_fields; turn++) {
        const gw_point goals[] = {board_point(&board), board_point(&board)};
        gw_query query = board_query(&board, strategy_at(_i)->name);
        query.goals = goals;
        query.goal_count = 1 + (size_t)turn % 2;
        query.max_cost = 4 * turn;
        query.flags = GW_LIMIT_COST | GW_NEAREST_GOALS | GW_LIST_CELLS;
        expect_ok(gw_build_field(board.map, &query, &whole));
        query.flags |= GW_CROP_FIELD;
        expect_ok(gw_build_field(board.map, &query, &cropped));
        ck_assert(whole->window.width == 200 && whole->window.height == 150);
        ck_assert(turn % 2 || cropped->window.width < 150);
        bool right = cropped->cell_count == whole->cell_count;
        for (int32_t i = 0; i < 200 * 150; i++)
            right = right && agrees_at(cropped, whole, (gw_point){i % 200, i / 200});
        ck_assert(right);
        gw_path *path;
        expect_ok(gw_field_path(cropped, query.start, &path));
        ck_assert(path->cost == whole->costs[query.start.y * 200 + query.start.x]);
        gw_path_free(path);
    }
    gw_field_free(cropped);
    gw_field_free(whole);
    board_free(&board);
}
END_TEST

Suite *fields_suite(void) {
    return make_suite(
        "fields", TESTS(each_way_charges_the_cells_entered, following_a_field_costs_what_it_says),
        TESTS(a_field_can_be_floats_or_leave_an_array_out, fields_equal_the_reference,
              the_table_says_who_builds_fields, blocked_goals_leave_an_empty_field,
              a_result_can_be_reused_for_another_map, a_cropped_field_holds_all_that_has_a_way));
}
