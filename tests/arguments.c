// Bad arguments get a status and a line that names the cause. Structs from older and newer headers
// are understood.
#include "suites.h"

#include <math.h>
#include <stdlib.h>

// A result that a failure must overwrite with null.
static void *rubbish(void) {
    static max_align_t block;
    return &block;
}

static void expect_refused_everywhere(const test_board *board, const gw_query *query,
                                      const char *words) {
    gw_path *path = rubbish();
    gw_search *search = rubbish();
    gw_job *job = rubbish();
    expect_status(gw_find_path(board->map, query, &path), GW_BAD_ARGUMENT, words);
    expect_status(gw_search_begin(board->map, query, &search), GW_BAD_ARGUMENT, words);
    expect_status(gw_submit_path(board->map, query, &job), GW_BAD_ARGUMENT, words);
    ck_assert(!path && !search && !job);
}

START_TEST(bad_queries_are_refused) {
    static const gw_point goals[] = {{0, 0}, {2, 7}};
    static const struct {
        gw_query query;
        const char *words;
    } faults[] = {
        {{.start = {3, 0}}, "start 3,0"},
        {{.start = {0, -1}}, "start 0,-1"},
        {{.goal = {0, 2}}, "goal 0,2"},
        {{.goal = {INT32_MIN, INT32_MAX}, .flags = GW_ALLOW_PARTIAL}, "outside"},
        {{.goals = goals, .goal_count = 2}, "2,7"},
        {{.goal_count = 1}, "goals"},
        {{.strategy = "fastest"}, "fastest"},
        {{.strategy = ""}, "strategy"},
        {{.moves = GW_MOVES_HEX_EVEN_COLUMNS + 1}, "rule"},
        {{.agent_size = -1}, "agent size"},
        {{.agent_size = GW_MAX_SIDE + 1}, "agent size"},
        {{.flags = (uint64_t)1 << 40}, "flags"},
        {{.flags = GW_LIMIT_COST, .max_cost = -1}, "limit"},
        {{.flags = GW_LIMIT_COST, .max_cost = NAN}, "limit"},
        {{.wave_delta = -1}, "delta"},
    };
    test_board board = board_drawn(test_engine(), "...\n...\n");
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        gw_query query = faults[i].query;
        query.size = sizeof query;
        expect_refused_everywhere(&board, &query, faults[i].words);
    }
    expect_refused_everywhere(&board, &(gw_query){0}, "gw_default_query");
    board_free(&board);
}
END_TEST

// A call would fail on each of these options if it heeded one that does not serve it.
START_TEST(calls_ignore_the_options_that_do_not_serve_them) {
    test_board board = board_drawn(test_engine(), "...\n...\n");
    const gw_point outside = {2, 7};
    const gw_pair pair = {{0, 0}, {2, 0}};
    gw_stack stack = gw_default_stack();
    stack.map = board.map;
    gw_query query = query_between(NULL, pair.start, pair.goal);
    query.flags = GW_NO_COSTS | GW_NO_DIRECTIONS;
    query.goal_costs = &(double){NAN};
    query.stops = query.goals = &outside;
    query.stop_count = 1;
    gw_path *path = NULL;
    expect_ok(gw_find_path(board.map, &query, &path));
    ck_assert(path->cost == 2);
    gw_path_free(path);

    query.goal_count = 1;
    query.start = query.goal = outside;
    gw_batch *batch = NULL;
    expect_ok(gw_find_paths(board.map, &query, &pair, 1, &batch));
    ck_assert(batch->costs[0] == 2);
    expect_ok(gw_stack_paths(&stack, &query, &pair, 1, &batch));
    ck_assert(batch->costs[0] == 2);
    gw_batch_free(batch);

    query.moves = GW_MOVES_HEX_ODD_ROWS;
    query.flags |= GW_SMOOTH;
    float costs[6];
    expect_ok(gw_stack_fields(&stack, &query, &pair.goal, 1, 1, costs, NULL, NULL));
    ck_assert(costs[0] == 2);
    bool reachable = false;
    expect_ok(gw_map_reachable(board.map, &query, pair.start, pair.goal, &reachable));
    ck_assert(reachable);
    board_free(&board);
}
END_TEST

START_TEST(bad_engine_options_are_refused) {
    static const struct {
        gw_engine_options options;
        const char *words;
    } faults[] = {
        {{.device = GW_DEVICE_GPU + 1}, "device"},
        {{.gpu_index = -1}, "index"},
        {{.threads = 1025}, "1024"},
        {{.max_launch_ms = -1}, "max_launch_ms"},
        {{.max_launch_ms = NAN}, "max_launch_ms"},
    };
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        gw_engine_options options = faults[i].options;
        gw_engine *engine = rubbish();
        options.size = sizeof options;
        expect_status(gw_engine_create(&options, &engine), GW_BAD_ARGUMENT, faults[i].words);
        ck_assert_ptr_null(engine);
    }
}
END_TEST

START_TEST(bad_sizes_are_refused) {
    gw_map *map = rubbish();
    expect_status(gw_map_create(test_engine(), 0, 5, NULL, &map), GW_BAD_ARGUMENT, "0x5");
    expect_status(gw_map_create(test_engine(), 5, -1, NULL, &map), GW_BAD_ARGUMENT, "5x-1");
    expect_status(gw_map_create(test_engine(), GW_MAX_SIDE + 1, 1, NULL, &map), GW_TOO_LARGE,
                  "16384");
    expect_status(gw_map_create(test_engine(), INT32_MAX, INT32_MAX, NULL, &map), GW_TOO_LARGE,
                  "16384");
    ck_assert_ptr_null(map);

    test_board board = board_drawn(test_engine(), "..\n");
    gw_batch *batch = NULL;
    gw_job *job;
    expect_status(gw_find_paths(board.map, NULL, &(gw_pair){0}, SIZE_MAX, &batch), GW_TOO_LARGE,
                  "pairs");
    expect_status(gw_submit_batch(board.map, NULL, &(gw_pair){0}, SIZE_MAX, &job), GW_TOO_LARGE,
                  "pairs");
    board_free(&board);
}
END_TEST

START_TEST(bad_rectangles_and_points_change_nothing) {
    static const gw_rect rects[] = {{-1, 0, 2, 1}, {2, 0, 2, 1},         {0, 1, 1, 2},
                                    {0, 0, -1, 1}, {1, 1, INT32_MAX, 1}, {INT32_MAX, 0, 1, 1}};
    test_board board = board_drawn(test_engine(), "...\n...\n");
    uint8_t weights[6] = {0};
    for (size_t i = 0; i < COUNT_OF(rects); i++) {
        expect_status(gw_map_read(board.map, rects[i], weights, 0), GW_BAD_ARGUMENT, "rectangle");
        expect_status(gw_map_edit(board.map, rects[i], weights, 0), GW_BAD_ARGUMENT, "rectangle");
    }
    expect_status(gw_map_edit(board.map, (gw_rect){0, 0, 3, 2}, weights, 2), GW_BAD_ARGUMENT,
                  "stride");
    ck_assert_uint_eq(gw_map_version(board.map), 1);

    const gw_query query = gw_default_query();
    const gw_point points[] = {{0, 0}, {3, 1}};
    bool answer;
    size_t count;
    expect_status(gw_map_reachable(board.map, &query, points[0], points[1], &answer),
                  GW_BAD_ARGUMENT, "3,1");
    expect_status(gw_map_line_of_sight(board.map, &query, points[1], points[0], &answer),
                  GW_BAD_ARGUMENT, "3,1");
    expect_status(gw_map_check_path(board.map, &query, points, 2, &count), GW_BAD_ARGUMENT, "3,1");
    board_free(&board);
}
END_TEST

START_TEST(null_is_refused_or_ignored) {
    test_board board = board_drawn(test_engine(), "..\n");
    const gw_query query = gw_default_query();
    gw_map *map;
    gw_path *path;
    gw_batch *batch = NULL;
    expect_status(gw_map_create(NULL, 1, 1, NULL, &map), GW_BAD_ARGUMENT, "engine");
    expect_status(gw_find_path(NULL, &query, &path), GW_BAD_ARGUMENT, "map");
    expect_status(gw_find_path(board.map, &query, NULL), GW_BAD_ARGUMENT, "path");
    expect_status(gw_find_paths(board.map, &query, NULL, 1, &batch), GW_BAD_ARGUMENT, "pairs");
    expect_status(gw_map_edit(board.map, (gw_rect){0, 0, 1, 1}, NULL, 0), GW_BAD_ARGUMENT,
                  "weights");
    board_free(&board);
    gw_engine_destroy(NULL);
    gw_map_destroy(NULL);
    gw_path_free(NULL);
    gw_batch_free(NULL);
    gw_field_free(NULL);
    gw_search_free(NULL);
    gw_job_free(NULL);
}
END_TEST

START_TEST(fields_past_an_older_size_are_left_alone) {
    test_board board = board_drawn(test_engine(), "...\n");
    gw_query query = query_across(&board, "no such strategy");
    query.size = offsetof(gw_query, strategy);
    query.agent_size = -1;
    gw_path *path = find_path(&board, &query);
    ck_assert_double_eq(path->cost, 2);
    gw_path_free(path);
    board_free(&board);

    gw_engine *engine;
    const gw_engine_options options = {
        .size = offsetof(gw_engine_options, threads), .device = GW_DEVICE_CPU, .threads = SIZE_MAX};
    gw_engine_info info = {.size = offsetof(gw_engine_info, threads), .threads = 12345};
    expect_ok(gw_engine_create(&options, &engine));
    expect_ok(gw_engine_get_info(engine, &info));
    ck_assert(strcmp(info.device, "cpu") == 0 && info.threads == 12345);
    gw_engine_destroy(engine);
}
END_TEST

START_TEST(a_newer_struct_works_unless_it_asks_for_more) {
    test_board board = board_drawn(test_engine(), "...\n");
    struct {
        gw_query query;
        uint64_t future;
    } newer = {query_across(&board, NULL), 0};
    newer.query.size = sizeof newer;
    expect_no_fault(trial_path(&board, &newer.query));
    newer.future = 1;
    gw_path *path;
    expect_status(gw_find_path(board.map, &newer.query, &path), GW_UNSUPPORTED, "gw_query");
    board_free(&board);

    struct {
        gw_engine_info info;
        uint64_t future;
    } roomy = {{.size = sizeof roomy}, 0};
    expect_ok(gw_engine_get_info(test_engine(), &roomy.info));
    ck_assert(roomy.info.host_bytes > 0 && roomy.future == 0);
}
END_TEST

START_TEST(messages_take_the_callers_wording) {
    static const char *const words[] = {"GW_NO", "none", "GW_NO_COSTS", "--100%", NULL};
    gw_map *map;
    gw_path *path;
    expect_ok(gw_map_create(test_engine(), 3, 2, NULL, &map));
    gw_query outside = gw_default_query(), clashing = outside, named = outside;
    outside.goal = (gw_point){1, 5};
    clashing.flags = GW_NO_COSTS | GW_FLOAT_COSTS;
    named.strategy = "GW_NO_COSTS 1,2";
    gw_field *field = NULL;
    gw_set_wording(true, words);
    expect_status(gw_find_path(map, &outside, &path), GW_BAD_ARGUMENT, "(5, 1) is outside the 2x3");
    expect_status(gw_build_field(map, &clashing, &field), GW_BAD_ARGUMENT, "--100% cannot be");
    expect_status(gw_find_path(map, &named, &path), GW_BAD_ARGUMENT, "GW_NO_COSTS 1,2");
    gw_set_wording(false, NULL);
    expect_status(gw_find_path(map, &outside, &path), GW_BAD_ARGUMENT, "1,5 is outside the 3x2");
    gw_map_destroy(map);
}
END_TEST

Suite *arguments_suite(void) {
    return make_suite(
        "arguments",
        TESTS(bad_queries_are_refused, calls_ignore_the_options_that_do_not_serve_them,
              bad_engine_options_are_refused, bad_sizes_are_refused,
              bad_rectangles_and_points_change_nothing, null_is_refused_or_ignored,
              fields_past_an_older_size_are_left_alone,
              a_newer_struct_works_unless_it_asks_for_more, messages_take_the_callers_wording),
        NULL);
}
