// Small cases whose answers are known, and bad input.
#include "small_maps.h"
#include "suites.h"

#include <math.h>

START_TEST(a_tables_fractions_and_a_links_cost_are_reported_exactly) {
    gw_map *map = open_map(1001, 1);
    const gw_query query = {.costs = &(gw_cost){1, 1.3F}, .cost_count = 1};
    ck_assert_double_eq(cost_of(map, query, (gw_point){0, 0}, (gw_point){1000, 0}), 1300);
    expect_ok(gw_map_add_edges(map, &(gw_edge){{0, 0}, {1000, 0}, GW_EDGE_LINK, 0.1F}, 1));
    ck_assert_double_eq(cost_of(map, query, (gw_point){0, 0}, (gw_point){1000, 0}), 0.1);
    ck_assert_double_eq_tol(cost_of(map, query, (gw_point){1000, 0}, (gw_point){0, 0}), 1300, 1e-9);
    gw_map_destroy(map);
}

START_TEST(a_byte_that_the_map_lacks_does_not_count_towards_the_span) {
    gw_map *map = open_map(3, 1);
    const gw_point start = {0, 0}, goal = {2, 0};
    const gw_rect middle = {1, 0, 1, 1};
    gw_query query = gw_default_query();
    query.costs = (gw_cost[]){{1, 0.01F}, {200, 0.02F}, {5, 1e9F}};
    query.cost_count = 3;
    query.goal = goal;
    expect_ok(gw_map_fill(map, (gw_rect){2, 0, 1, 1}, 200));
    ck_assert_double_eq_tol(cost_of(map, query, start, goal), 0.03, 1e-9);
    gw_path *path = NULL;
    expect_ok(gw_map_fill(map, middle, 5));
    expect_status(gw_find_path(map, &query, &path), GW_TOO_LARGE, "from 0.01 to 1e+09");
    expect_ok(gw_map_fill(map, middle, 7));
    ck_assert_double_eq_tol(cost_of(map, query, start, goal), 7.02, 1e-9);
    gw_map_destroy(map);
}

START_TEST(each_rule_of_hexes_shifts_the_lines_that_it_names) {
    gw_map *map = open_map(4, 4);
    const gw_point cell = {1, 1};
    const gw_point neighbours[] = {{2, 0}, {0, 0}, {0, 2}, {0, 0}};
    for (int rule = 0; rule < 4; rule++) {
        const gw_query query = {.moves = (gw_moves)(GW_MOVES_HEX_ODD_ROWS + rule)};
        const gw_point near = neighbours[rule];
        ck_assert_double_eq(cost_of(map, query, cell, near), 1);
        ck_assert_double_eq(cost_of(map, query, cell, (gw_point){2 - near.x, 2 - near.y}), 2);
    }
    gw_map_destroy(map);
}

START_TEST(a_thin_wall_stops_sight_and_a_ledge_does_not) {
    gw_map *map = open_map(5, 1);
    const gw_point ends[] = {{0, 0}, {4, 0}};
    bool clear = false;
    size_t walkable = 0;
    expect_ok(gw_map_add_edges(map, &(gw_edge){{1, 0}, {2, 0}, GW_EDGE_BLOCKED_STEP, 0}, 1));
    expect_ok(gw_map_line_of_sight(map, NULL, ends[0], ends[1], &clear));
    expect_ok(gw_map_check_path(map, NULL, ends, 2, &walkable));
    ck_assert(clear && walkable == 1);
    expect_ok(gw_map_add_edges(map, &(gw_edge){{3, 0}, {2, 0}, GW_EDGE_THIN_WALL, 0}, 1));
    expect_ok(gw_map_line_of_sight(map, NULL, ends[1], ends[0], &clear));
    ck_assert(!clear);
    gw_map_destroy(map);
}

START_TEST(a_barrier_stops_every_step_between_its_cells_on_a_narrow_map_that_wraps) {
    const gw_query query = {.wrap = GW_WRAP_XY};
    const gw_point from = {0, 0}, to = {1, 0};
    for (gw_edge_kind kind = GW_EDGE_BLOCKED_STEP; kind <= GW_EDGE_THIN_WALL; kind++) {
        gw_map *map = open_map(2, 1);
        expect_ok(gw_map_add_edges(map, &(gw_edge){from, to, kind, 0}, 1));
        ck_assert(isinf(cost_of(map, query, from, to)));
        ck_assert(cost_of(map, query, to, from) == (kind == GW_EDGE_THIN_WALL ? INFINITY : 1));
        gw_map_destroy(map);
    }
}

START_TEST(a_large_unit_goes_round_a_thin_wall_at_a_corner) {
    gw_map *map = open_map(4, 4);
    const gw_query query = {.agent_size = 2};
    expect_ok(gw_map_add_edges(map, &(gw_edge){{1, 1}, {2, 2}, GW_EDGE_THIN_WALL, 0}, 1));
    ck_assert_double_eq(cost_of(map, query, (gw_point){0, 0}, (gw_point){2, 2}), 4);
    gw_map_destroy(map);
}

// The walls bar both ways round the corner, though the unit fits at each end of the step.
START_TEST(no_unit_slips_diagonally_between_thin_walls) {
    for (int32_t size = 1; size <= 4; size++)
        for (gw_moves moves = GW_MOVES_NO_CORNERS; moves <= GW_MOVES_FOUR; moves++) {
            gw_map *map = open_map(size + 1, size + 1);
            const gw_edge walls[] = {{{0, size - 1}, {0, size}, GW_EDGE_THIN_WALL, 0},
                                     {{size - 1, 0}, {size, 0}, GW_EDGE_THIN_WALL, 0}};
            const gw_query query = {sizeof query, .moves = moves, .agent_size = size};
            const gw_point ends[] = {{0, 0}, {1, 1}};
            bool clear = true;
            size_t walkable = 0;
            expect_ok(gw_map_add_edges(map, walls, 2));
            ck_assert(isinf(cost_of(map, query, ends[0], ends[1])));
            ck_assert(isinf(cost_of(map, query, ends[1], ends[0])));
            expect_ok(gw_map_line_of_sight(map, &query, ends[0], ends[1], &clear));
            expect_ok(gw_map_check_path(map, &query, ends, 2, &walkable));
            ck_assert(!clear && walkable == 1);
            gw_map_destroy(map);
        }
}

START_TEST(no_cell_of_a_large_unit_crosses_a_thin_wall_at_a_corner) {
    gw_map *map = open_map(4, 3);
    const gw_query query = {.moves = GW_MOVES_ALL, .agent_size = 2};
    expect_ok(gw_map_add_edges(map, &(gw_edge){{1, 1}, {2, 2}, GW_EDGE_THIN_WALL, 0}, 1));
    ck_assert_double_eq(cost_of(map, query, (gw_point){1, 0}, (gw_point){2, 1}), 2);
    gw_map_destroy(map);
}

START_TEST(an_edit_that_no_query_could_serve_is_refused) {
    gw_map *map = NULL;
    const gw_point start = {0, 0}, goal = {2, 0};
    expect_ok(gw_map_create_real(test_engine(), 3, 1, (float[]){1e10F, 0, 1e10F}, &map));
    expect_status(gw_map_add_edges(map, &(gw_edge){start, goal, GW_EDGE_LINK, 1e30F}, 1),
                  GW_TOO_LARGE, "a link costs 1e+30");
    expect_ok(gw_map_add_edges(map, &(gw_edge){start, goal, GW_EDGE_LINK, 0x1p50F}, 1));
    expect_status(gw_map_edit_real(map, (gw_rect){0, 0, 3, 1}, (float[]){1, 0, 1}, 0), GW_TOO_LARGE,
                  "a link costs");
    ck_assert_uint_eq(gw_map_version(map), 2);
    ck_assert_double_eq(cost_of(map, (gw_query){.flags = GW_MEAN_STEP}, start, goal), 0x1p50);
    gw_map_destroy(map);
}

START_TEST(a_unit_walks_out_on_the_side_that_suits_its_partial_path) {
    gw_map *map = open_map(9, 1);
    gw_query query = {.flags = GW_WALK_OUT | GW_ALLOW_PARTIAL, .max_cost = 1};
    const gw_point start = {3, 0}, goal = {8, 0};
    expect_ok(gw_map_fill(map, (gw_rect){start.x, 0, 1, 1}, 0));
    expect_ok(gw_map_fill(map, (gw_rect){goal.x, 0, 1, 1}, 0));
    ck_assert_double_eq(cost_of(map, query, start, goal), 3);
    query.flags |= GW_LIMIT_COST;
    ck_assert_double_eq(cost_of(map, query, start, goal), 1);
    gw_map_destroy(map);
}

START_TEST(a_wide_goal_is_reached_from_inside_and_by_a_link) {
    gw_map *map = open_map(40, 40);
    gw_query query = gw_default_query();
    query.areas = &(gw_rect){10, 10, 20, 20};
    query.area_count = 1;
    expect_ok(gw_map_fill(map, query.areas[0], 0));
    expect_ok(gw_map_fill(map, (gw_rect){15, 15, 10, 10}, 1));
    gw_path *path = NULL;
    expect_ok(gw_find_path(map, &query, &path));
    ck_assert_int_eq(path->outcome, GW_NO_PATH);
    gw_path_free(path);
    expect_ok(gw_map_fill(map, query.areas[0], 1));
    ck_assert_double_eq(cost_of(map, query, (gw_point){20, 20}, query.goal), 0);
    expect_ok(gw_map_add_edges(map, &(gw_edge){{1, 0}, {20, 20}, GW_EDGE_LINK, 2}, 1));
    ck_assert_double_eq(cost_of(map, query, query.start, query.goal), 3);
    gw_map_destroy(map);
}

START_TEST(a_wall_stops_sight_on_hexes) {
    gw_map *map = open_map(9, 9);
    gw_query query = gw_default_query();
    expect_ok(gw_map_fill(map, (gw_rect){3, 3, 3, 3}, 0));
    for (query.moves = GW_MOVES_HEX_ODD_ROWS; query.moves <= GW_MOVES_HEX_EVEN_COLUMNS;
         query.moves++) {
        bool through = true, beside = false;
        expect_ok(gw_map_line_of_sight(map, &query, (gw_point){0, 1}, (gw_point){8, 7}, &through));
        expect_ok(gw_map_line_of_sight(map, &query, (gw_point){0, 0}, (gw_point){1, 8}, &beside));
        ck_assert(!through && beside);
    }
    gw_map_destroy(map);
}

START_TEST(edges_are_kept_once_and_in_order) {
    gw_map *map = open_map(40, 40);
    const gw_edge given[] = {{{5, 30}, {1, 1}, GW_EDGE_LINK, 4},
                             {{3, 2}, {2, 2}, GW_EDGE_THIN_WALL, 9},
                             {{5, 30}, {1, 1}, GW_EDGE_LINK, 3},
                             {{2, 2}, {3, 2}, GW_EDGE_THIN_WALL, 0}};
    gw_edge kept[3];
    size_t count = 0;
    expect_ok(gw_map_add_edges(map, given, 4));
    expect_ok(gw_map_add_edges(map, given + 2, 2));
    ck_assert_uint_eq(gw_map_version(map), 2);
    expect_ok(gw_map_read_edges(map, kept, 3, &count));
    ck_assert(count == 2 && kept[0].from.x == 2 && kept[0].cost == 0 && kept[1].cost == 3);
    expect_ok(gw_map_add_edges(map, given, 1));
    expect_ok(gw_map_remove_edges(map, given + 1, 1));
    expect_ok(gw_map_read_edges(map, kept, 3, &count));
    ck_assert(count == 1 && kept[0].cost == 4);
    gw_map_destroy(map);
}

START_TEST(a_bad_edge_is_named_and_changes_nothing) {
    const struct {
        gw_edge edge;
        const char *words;
    } faults[] = {
        {{{0, 0}, {9, 2}, GW_EDGE_LINK, 1}, "link from 0,0 to 9,2 is outside"},
        {{{0, 0}, {3, 2}, GW_EDGE_LINK, 0}, "above 0"},
        {{{0, 0}, {3, 2}, GW_EDGE_LINK, NAN}, "above 0"},
        {{{0, 0}, {2, 0}, GW_EDGE_BLOCKED_STEP, 0}, "blocked step from 0,0 to 2,0"},
        {{{1, 1}, {1, 1}, GW_EDGE_THIN_WALL, 0}, "touch"},
        {{{1, 1}, {1, 2}, GW_EDGE_THIN_WALL + 1, 0}, "kind"},
    };
    gw_map *map = open_map(9, 9);
    for (size_t i = 0; i < COUNT_OF(faults); i++)
        expect_status(gw_map_add_edges(
                          map, (gw_edge[]){{{0, 0}, {8, 8}, GW_EDGE_LINK, 1}, faults[i].edge}, 2),
                      GW_BAD_ARGUMENT, faults[i].words);
    size_t count = 1;
    expect_ok(gw_map_read_edges(map, NULL, 0, &count));
    ck_assert(count == 0 && gw_map_version(map) == 1);
    gw_map_destroy(map);
}

START_TEST(a_bad_real_weight_is_named_and_changes_nothing) {
    gw_map *map = NULL;
    const gw_rect cell = {1, 1, 1, 1};
    expect_status(gw_map_create_real(test_engine(), 2, 2, (float[]){1, 1, -2, 1}, &map),
                  GW_BAD_ARGUMENT, "0,1 is -2");
    expect_status(gw_map_create_real(test_engine(), 2, 1, (float[]){1, 3e9F}, &map), GW_TOO_LARGE,
                  "2000000000 times");
    expect_ok(gw_map_create_real(test_engine(), 2, 2, (float[]){0.5F, INFINITY, -0.0F, 2}, &map));
    expect_status(gw_map_edit_real(map, cell, &(float){NAN}, 0), GW_BAD_ARGUMENT, "1,1");
    expect_status(gw_map_edit_real(map, cell, &(float){2e9F}, 0), GW_TOO_LARGE, "0.5 to 2e+09");
    expect_status(gw_map_read(map, cell, &(uint8_t){0}, 0), GW_UNSUPPORTED, "real");
    float read[4];
    expect_ok(gw_map_read_real(map, (gw_rect){0, 0, 2, 2}, read, 0));
    ck_assert(gw_map_is_real(map) && gw_map_version(map) == 1 && read[1] == 0 && read[3] == 2);
    expect_ok(gw_map_fill(map, (gw_rect){1, 0, 1, 2}, 3));
    ck_assert_double_eq(cost_of(map, gw_default_query(), (gw_point){0, 0}, (gw_point){1, 1}), 6);
    gw_map_destroy(map);
}

START_TEST(rules_that_cannot_hold_are_refused) {
    const struct {
        gw_query query;
        gw_status status;
        const char *words;
    } faults[] = {
        {{.moves = GW_MOVES_HEX_ODD_ROWS, .wrap = GW_WRAP_Y}, GW_BAD_ARGUMENT, "height, 5, is odd"},
        {{.moves = GW_MOVES_HEX_EVEN_COLUMNS, .wrap = GW_WRAP_XY}, GW_BAD_ARGUMENT, "width, 7"},
        {{.moves = GW_MOVES_HEX_ODD_ROWS, .agent_size = 2}, GW_UNSUPPORTED, "size 1"},
        {{.moves = GW_MOVES_HEX_ODD_ROWS, .flags = GW_SMOOTH}, GW_UNSUPPORTED, "smoothed"},
        {{.wrap = GW_WRAP_XY + 1}, GW_BAD_ARGUMENT, "wrap"},
        {{.priority = GW_PRIORITY_HIGH + 1}, GW_BAD_ARGUMENT, "priority"},
        {{.costs = &(gw_cost){256, 1}, .cost_count = 1}, GW_BAD_ARGUMENT, "256"},
        {{.costs = &(gw_cost){1, -1}, .cost_count = 1}, GW_BAD_ARGUMENT, "weight -1"},
        {{.costs = (gw_cost[]){{1, 2}, {1, 3}}, .cost_count = 2}, GW_BAD_ARGUMENT, "two weights"},
        {{.costs = (gw_cost[]){{1, 1e10F}, {0, 1}}, .cost_count = 2}, GW_TOO_LARGE, "times"},
        {{.cost_count = 1}, GW_BAD_ARGUMENT, "costs is null"},
        {{.occupied = &(gw_point){7, 0}, .occupied_count = 1},
         GW_BAD_ARGUMENT,
         "occupied cell 7,0"},
        {{.areas = &(gw_rect){5, 0, 3, 1}, .area_count = 1}, GW_BAD_ARGUMENT, "3x1 goal at 5,0"},
        {{.areas = &(gw_rect){0, 0, 0, 1}, .area_count = 1}, GW_BAD_ARGUMENT, "no cells"},
        {{.within = -1}, GW_BAD_ARGUMENT, "within"},
        {{.strategy = "corners-cpu", .wrap = GW_WRAP_X}, GW_UNSUPPORTED, "wrap"},
    };
    gw_map *map = open_map(7, 5);
    gw_path *path = NULL;
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        gw_query query = faults[i].query;
        query.size = sizeof query;
        expect_status(gw_find_path(map, &query, &path), faults[i].status, faults[i].words);
    }
    gw_field *field = NULL;
    gw_query query = gw_default_query();
    query.goal_costs = &(double){INFINITY};
    expect_status(gw_build_field(map, &query, &field), GW_BAD_ARGUMENT, "not finite");
    gw_map_destroy(map);
}

START_TEST(a_strategy_is_not_promised_for_a_link_that_an_occupied_cell_hides) {
    gw_map *map = open_map(9, 9);
    gw_query query = gw_default_query();
    query.strategy = "corners-cpu";
    query.occupied = &query.start;
    query.occupied_count = 1;
    expect_ok(gw_map_supports(map, &query));
    expect_ok(gw_map_add_edges(map, &(gw_edge){query.start, {8, 8}, GW_EDGE_LINK, 1}, 1));
    gw_path *path = NULL;
    expect_status(gw_find_path(map, &query, &path), GW_UNSUPPORTED, "edges");
    expect_status(gw_map_supports(map, &query), GW_UNSUPPORTED, "edges");
    gw_map_destroy(map);
}

// Goals stand in a line behind a wall, and the last lies farther off on the near side.
START_TEST(the_cheapest_of_many_goals_need_not_be_among_the_nearest) {
    enum { GOALS = 20 };
    gw_map *map = open_map(120, 100);
    expect_ok(gw_map_fill(map, (gw_rect){5, 0, 1, 99}, 0));
    gw_point goals[GOALS];
    for (int32_t i = 0; i < GOALS; i++)
        goals[i] = i + 1 < GOALS ? (gw_point){9 + i, 0} : (gw_point){0, 80};
    gw_query query = gw_default_query();
    query.goals = goals;
    query.goal_count = GOALS;
    query.within = 2;
    for (int walled = 0; walled <= 1; walled++) {
        expect_ok(gw_map_fill(map, (gw_rect){5, 99, 1, 1}, (uint8_t)!walled));
        gw_path *path = NULL;
        expect_ok(gw_find_path(map, &query, &path));
        ck_assert(path->outcome == GW_FOUND && path->cost == 78 && path->goal_index == GOALS - 1);
        gw_path_free(path);
    }
    gw_map_destroy(map);
}

Suite *model_cases_suite(void) {
    return make_suite(
        "cases",
        TESTS(a_tables_fractions_and_a_links_cost_are_reported_exactly,
              a_byte_that_the_map_lacks_does_not_count_towards_the_span,
              the_cheapest_of_many_goals_need_not_be_among_the_nearest,
              each_rule_of_hexes_shifts_the_lines_that_it_names,
              a_thin_wall_stops_sight_and_a_ledge_does_not, a_wall_stops_sight_on_hexes,
              a_barrier_stops_every_step_between_its_cells_on_a_narrow_map_that_wraps,
              a_large_unit_goes_round_a_thin_wall_at_a_corner,
              no_unit_slips_diagonally_between_thin_walls,
              no_cell_of_a_large_unit_crosses_a_thin_wall_at_a_corner,
              an_edit_that_no_query_could_serve_is_refused,
              a_unit_walks_out_on_the_side_that_suits_its_partial_path,
              a_wide_goal_is_reached_from_inside_and_by_a_link, edges_are_kept_once_and_in_order,
              a_bad_edge_is_named_and_changes_nothing,
              a_bad_real_weight_is_named_and_changes_nothing, rules_that_cannot_hold_are_refused,
              a_strategy_is_not_promised_for_a_link_that_an_occupied_cell_hides),
        NULL);
}
