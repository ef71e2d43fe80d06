// Calls with a small job take little work on a large map.
#include "suites.h"

// A tenth of one pass over the map.
enum { SIDE = 1024, LITTLE = SIDE * SIDE / 10 };

static const gw_point MIDDLE = {500, 500};

// The first search of each strategy clears its workspace, which later ones reuse.
static gw_query query_on_a_warm_map(int32_t cells_along) {
    start_meter("open:1024", 0);
    gw_query query =
        query_between("sequential", MIDDLE, (gw_point){MIDDLE.x + cells_along, MIDDLE.y});
    (void)path_work(&query, GW_FOUND);
    query.strategy = NULL;
    return query;
}

static void seal_in(gw_point cell) {
    board_fill(&meter.board, (gw_rect){cell.x - 1, cell.y - 1, 3, 3}, 0);
    board_fill(&meter.board, (gw_rect){cell.x, cell.y, 1, 1}, 1);
}

START_TEST(a_goal_that_was_just_sealed_in_floods_nothing) {
    gw_query query = query_on_a_warm_map(8);
    query.strategy = strategy_at(_i)->uses_index && !strategy_at(_i)->builds_fields
                         ? NULL
                         : strategy_at(_i)->name;
    seal_in(query.goal);
    ck_assert_uint_lt(path_work(&query, GW_NO_PATH), LITTLE);
    stop_meter();
}

START_TEST(reach_is_kept_up_to_date_round_each_edit) {
    gw_query query = query_on_a_warm_map(8);
    for (int frame = 0; frame < 20; frame++, query.goal.x += 20) {
        bool reachable = true;
        seal_in(query.goal);
        (void)work_done();
        expect_ok(gw_map_reachable(meter.board.map, NULL, query.start, query.goal, &reachable));
        ck_assert_uint_lt(work_done(), LITTLE);
        ck_assert(!reachable);
    }
    stop_meter();
}

START_TEST(a_small_field_that_is_reused_touches_only_its_own_cells) {
    gw_query query = query_on_a_warm_map(0);
    query.flags = GW_LIMIT_COST | GW_LIST_CELLS;
    query.max_cost = 9.5;
    gw_field *field = NULL;
    for (int frame = 0; frame < 20; frame++, query.goal.x += 20) {
        (void)work_done();
        expect_ok(gw_build_field(meter.board.map, &query, &field));
        ck_assert(frame == 0 || work_done() < LITTLE);
        ck_assert_uint_eq(field->cell_count, 261);
    }
    gw_field_free(field);
    stop_meter();
}

START_TEST(a_limit_adds_no_flood_to_a_short_partial_path) {
    gw_query query = query_on_a_warm_map(5);
    board_fill(&meter.board, (gw_rect){query.goal.x, query.goal.y, 1, 1}, 0);
    query.flags = GW_ALLOW_PARTIAL | GW_LIMIT_COST;
    query.max_cost = 400;
    ck_assert_uint_lt(path_work(&query, GW_PARTIAL), LITTLE);
    stop_meter();
}

START_TEST(the_nearest_of_many_goals_is_a_short_search) {
    gw_query query = query_on_a_warm_map(0);
    gw_point goals[2000];
    for (size_t i = 0; i < COUNT_OF(goals); i++)
        goals[i] = board_point(&meter.board);
    query.goals = goals;
    query.goal_count = COUNT_OF(goals);
    ck_assert_uint_lt(path_work(&query, GW_FOUND), LITTLE);
    stop_meter();
}

// Each column of the slope is a region that leads only to the next.
START_TEST(ends_up_a_slope_are_ruled_out_together) {
    enum { SLOPE = 128, STEPS = SLOPE * (SLOPE - 1), UPHILL = 20 * SLOPE };
    static gw_edge ledges[STEPS];
    static gw_point cells[UPHILL];
    start_meter("open:128", 0);
    for (int i = 0; i < STEPS; i++)
        ledges[i] =
            (gw_edge){{1 + i / SLOPE, i % SLOPE}, {i / SLOPE, i % SLOPE}, GW_EDGE_BLOCKED_STEP, 0};
    for (int i = 0; i < UPHILL; i++)
        cells[i] = (gw_point){i / SLOPE, i % SLOPE};
    expect_ok(gw_map_add_edges(meter.board.map, ledges, STEPS));
    gw_query query = query_between("sequential", (gw_point){20, 0}, (gw_point){20, 0});
    query.moves = GW_MOVES_FOUR;
    (void)path_work(&query, GW_FOUND);

    bool reachable = true;
    expect_ok(gw_map_reachable(meter.board.map, &query, query.start, cells[0], &reachable));
    ck_assert(!reachable && work_done() < 4 * SLOPE);

    gw_field *field = NULL;
    query.flags = GW_OUTWARD;
    expect_ok(gw_build_field(meter.board.map, &query, &field));
    const uint64_t whole = work_done();
    query.stops = cells;
    query.stop_count = UPHILL;
    expect_ok(gw_build_field(meter.board.map, &query, &field));
    ck_assert_uint_lt(work_done(), whole + whole / 4);
    gw_field_free(field);

    query.goals = cells;
    query.goal_count = UPHILL;
    ck_assert_uint_lt(path_work(&query, GW_NO_PATH), 4 * UPHILL);
    stop_meter();
}

// There are 64 cells to walk out to.
START_TEST(walking_out_of_a_building_takes_a_few_searches) {
    start_meter("terrain:256", 0);
    gw_query query = query_between(strategy_at(_i)->builds_fields ? strategy_at(_i)->name : NULL,
                                   (gw_point){30, 30}, (gw_point){230, 230});
    query.flags = GW_WALK_OUT;
    board_fill(&meter.board, (gw_rect){20, 20, 21, 21}, 1);
    board_fill(&meter.board, (gw_rect){230, 230, 1, 1}, 1);
    const uint64_t one = path_work(&query, GW_FOUND);
    board_fill(&meter.board, (gw_rect){23, 23, 15, 15}, 0);
    ck_assert_uint_lt(path_work(&query, GW_FOUND), 8 * one);
    stop_meter();
}

START_TEST(a_wide_goal_costs_only_its_border) {
    gw_query query = query_on_a_warm_map(8);
    query.strategy = "sequential";
    query.start = (gw_point){95, MIDDLE.y};
    query.within = 400;
    ck_assert_uint_lt(path_work(&query, GW_FOUND), 3 * LITTLE);
    query.within = 0;
    query.areas = &(gw_rect){100, 0, 900, SIDE};
    query.area_count = 1;
    ck_assert_uint_lt(path_work(&query, GW_FOUND), LITTLE);
    stop_meter();
}

START_TEST(an_edit_copies_only_what_it_changes) {
    const gw_query query = query_on_a_warm_map(8);
    gw_search *holder;
    expect_ok(gw_search_begin(meter.board.map, &query, &holder));
    const size_t before = meter.bytes;
    (void)work_done();
    board_fill(&meter.board, (gw_rect){7, 7, 1, 1}, 0);
    ck_assert_uint_lt(work_done(), LITTLE / 10);
    ck_assert_uint_lt(meter.bytes - before, SIDE * SIDE / 32);
    gw_search_free(holder);
    stop_meter();
}

START_TEST(reproducible_paths_get_an_index_on_a_prepared_flat_map) {
    start_meter("rooms:512", 0);
    gw_query query = query_across(&meter.board, "tiles-cpu");
    query.flags = GW_REPRODUCIBLE;
    const uint64_t unguided = path_work(&query, GW_FOUND);
    query.strategy = NULL;
    expect_ok(gw_map_prepare(meter.board.map, &query, NULL));
    ck_assert_uint_lt(path_work(&query, GW_FOUND), unguided / 2);
    expect_no_fault(trial_path(&meter.board, &query));
    stop_meter();
}

START_TEST(short_searches_under_many_rules_need_only_their_own_ground) {
    gw_query query = query_on_a_warm_map(8);
    gw_field *field = NULL;
    expect_ok(gw_build_field(meter.board.map, &query, &field));
    query.flags = GW_LIMIT_COST;
    query.max_cost = 12;
    for (query.agent_size = 1; query.agent_size <= 40; query.agent_size++) {
        ck_assert(path_work(&query, GW_FOUND) < LITTLE);
        expect_ok(gw_build_field(meter.board.map, &query, &field));
        ck_assert(query.agent_size == 1 || work_done() < LITTLE);
    }
    gw_field_free(field);
    stop_meter();
}

// Every step leads east or south, so each cell is a region of its own.
START_TEST(a_short_path_among_a_million_regions_takes_little_work) {
    gw_query query = query_on_a_warm_map(8);
    static gw_edge row[2 * SIDE];
    for (int32_t y = 0; y < SIDE; y++) {
        for (int32_t x = 0; x < SIDE; x++) {
            row[x] = (gw_edge){{x, y}, {(x + SIDE - 1) % SIDE, y}, GW_EDGE_BLOCKED_STEP, 0};
            row[SIDE + x] = (gw_edge){{x, y}, {x, (y + SIDE - 1) % SIDE}, GW_EDGE_BLOCKED_STEP, 0};
        }
        expect_ok(gw_map_add_edges(meter.board.map, row, COUNT_OF(row)));
    }
    size_t regions = 0;
    query.moves = GW_MOVES_FOUR;
    expect_ok(gw_map_count_regions(meter.board.map, &query, &regions));
    ck_assert_uint_eq(regions, (size_t)SIDE * SIDE);
    for (int i = 0; i < 25; i++) {
        const gw_point way = {i % 5 * 4 - 8, i / 5 * 4 - 8};
        query.goal = (gw_point){MIDDLE.x + way.x, MIDDLE.y + way.y};
        ck_assert_uint_lt(path_work(&query, way.x < 0 || way.y < 0 ? GW_NO_PATH : GW_FOUND),
                          LITTLE);
    }
    stop_meter();
}

Suite *calls_suite(void) {
    return make_suite("calls",
                      TESTS(reach_is_kept_up_to_date_round_each_edit,
                            short_searches_under_many_rules_need_only_their_own_ground,
                            a_short_path_among_a_million_regions_takes_little_work,
                            a_small_field_that_is_reused_touches_only_its_own_cells,
                            a_limit_adds_no_flood_to_a_short_partial_path,
                            the_nearest_of_many_goals_is_a_short_search,
                            ends_up_a_slope_are_ruled_out_together,
                            a_wide_goal_costs_only_its_border, an_edit_copies_only_what_it_changes,
                            reproducible_paths_get_an_index_on_a_prepared_flat_map),
                      TESTS(a_goal_that_was_just_sealed_in_floods_nothing,
                            walking_out_of_a_building_takes_a_few_searches));
}
