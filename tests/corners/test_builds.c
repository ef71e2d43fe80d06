// How the corner indexes are built: in slices, beside other threads' work, and within limits.
#include "test_builds.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

// A budget that has always run out, so that a call takes the least step that it can.
static const double NO_TIME = 1e-9;

typedef struct listener {
    size_t index_budget;
    const char *awaited;
    int heard;
    void *(*meanwhile)(void *board); // It runs on another thread, while the build waits.
    test_board *board;
} listener;

static void hear(gw_log_level level, const char *message, void *context) {
    (void)level;
    listener *ear = context;
    if (!strstr(message, ear->awaited) || ear->heard++ > 0 || !ear->meanwhile)
        return;
    pthread_t thread;
    ck_assert_int_eq(pthread_create(&thread, NULL, ear->meanwhile, ear->board), 0);
    pthread_join(thread, NULL);
}

static gw_engine *engine_heard_by(listener *ear) {
    gw_engine_options options = test_engine_options();
    options.index_budget = ear->index_budget;
    options.device = GW_DEVICE_CPU;
    options.log = hear;
    options.context = ear;
    gw_engine *engine = NULL;
    or_die(gw_engine_create(&options, &engine));
    return engine;
}

// Returns the calls that it made, which are fewer than `most` if the search is done.
static int advance_briefly(gw_search *search, int most) {
    int calls = 0;
    for (bool done = false; !done && calls < most; calls++)
        or_die(gw_search_advance(search, 0, NO_TIME, &done));
    return calls;
}

// The search's path must be the one that a new map gives. Frees the search.
static void expect_the_path_of_a_new_map(test_board *board, const gw_query *query,
                                         gw_search *search) {
    gw_map *fresh = NULL;
    gw_path *expected = NULL;
    gw_path *path = NULL;
    or_die(gw_map_create(test_engine(), board->width, board->height, board->weights, &fresh));
    or_die(gw_find_path(fresh, query, &expected));
    or_die(gw_search_finish(search, &path));
    ck_assert_int_eq(path->outcome, expected->outcome);
    ck_assert_uint_eq(path->waypoint_count, expected->waypoint_count);
    if (path->waypoint_count)
        ck_assert_mem_eq(path->waypoints, expected->waypoints,
                         path->waypoint_count * sizeof(gw_point));
    gw_path_free(path);
    gw_path_free(expected);
    gw_map_destroy(fresh);
    gw_search_free(search);
}

START_TEST(stepped_searches_share_the_slices_of_a_build) {
    listener ear = {.awaited = "built the graph"};
    gw_engine *engine = engine_heard_by(&ear);
    test_board board = board_loaded(engine, "scatter:200");
    const gw_query query = query_across(&board, "corners-cpu");
    gw_search *first = NULL;
    gw_search *second = NULL;
    const gw_search_view *view = NULL;
    or_die(gw_search_begin(board.map, &query, &first));
    or_die(gw_search_begin(board.map, &query, &second));
    // The graph takes two steps for each of some 13,000 corners. Neither search takes so many.
    advance_briefly(first, 20000);
    or_die(gw_search_inspect(first, &view));
    gw_search_free(first);
    ck_assert_int_eq(ear.heard, 0);
    advance_briefly(second, 20000);
    ck_assert_int_eq(ear.heard, 1);
    expect_the_path_of_a_new_map(&board, &query, second);
    board_free(&board);
    gw_engine_destroy(engine);
}

// Whatever slice a build or a repair has come to, an edit or a blocking query may follow.
START_TEST(slices_can_be_left_at_any_point) {
    for (uint64_t seed = 0; seed < 8; seed++) {
        test_board board = board_random(test_engine(), 90, 70, 1, seed);
        for (int round = 0; round < 40; round++) {
            gw_query query = query_between("corners-cpu", board_point(&board), board_point(&board));
            if (round % 16 == 8)
                or_die(gw_map_prepare(board.map, &query, NULL));
            board_edit(&board);
            gw_search *search = NULL;
            or_die(gw_search_begin(board.map, &query, &search));
            advance_briefly(search, board_roll(&board, 1 << board_roll(&board, 13)));
            if (round % 3 == 0) {
                gw_search_free(search);
                continue;
            }
            if (round % 3 == 1)
                expect_no_fault(trial_path(&board, &query));
            advance_briefly(search, INT32_MAX);
            expect_the_path_of_a_new_map(&board, &query, search);
        }
        board_free(&board);
    }
}

START_TEST(a_repair_and_a_long_trace_come_in_slices) {
    listener ear = {.awaited = "repaired the graph"};
    gw_engine *engine = engine_heard_by(&ear);
    test_board board = board_loaded(engine, "maze:601");
    const gw_query query = query_across(&board, "corners-cpu");
    gw_search *search = NULL;
    or_die(gw_map_prepare(board.map, &query, NULL));
    or_die(gw_search_begin(board.map, &query, &search));
    ck_assert_int_gt(advance_briefly(search, INT32_MAX), 16);
    expect_the_path_of_a_new_map(&board, &query, search);

    board_fill(&board, (gw_rect){300, 300, 4, 4}, 1);
    or_die(gw_search_begin(board.map, &query, &search));
    advance_briefly(search, 300);
    ck_assert_int_eq(ear.heard, 0);
    advance_briefly(search, INT32_MAX);
    ck_assert_int_eq(ear.heard, 1);
    expect_the_path_of_a_new_map(&board, &query, search);
    board_free(&board);
    gw_engine_destroy(engine);
}

// The batches are so large that they would build the table, were it not being built.
static void *query_and_edit(void *context) {
    test_board *board = context;
    gw_pair *pairs = board_pairs(board, 20000);
    for (int named = 0; named < 2; named++) {
        const gw_query query = query_across(board, named ? "corners-cpu" : "auto");
        gw_batch *batch = NULL;
        or_die(gw_find_paths(board->map, &query, pairs, 20000, &batch));
        gw_batch_free(batch);
        expect_no_fault(trial_batch(board, &query, 8));
    }
    free(pairs);
    board_fill(board, (gw_rect){50, 50, 5, 5}, 0);
    const gw_query query = query_across(board, "corners-cpu");
    expect_no_fault(trial_path(board, &query));
    return NULL;
}

// The log hears of a build before it ends, so anything that waited for it would wait for ever.
START_TEST(no_query_or_edit_waits_for_a_costly_index) {
    static const char *const builds[] = {"built the landmarks", "built the hierarchy"};
    for (size_t i = 0; i < COUNT_OF(builds); i++) {
        listener ear = {.awaited = builds[i], .meanwhile = query_and_edit};
        gw_engine *engine = engine_heard_by(&ear);
        test_board board = board_loaded(engine, "scatter:120");
        ear.board = &board;
        const gw_query query = query_across(&board, "corners-cpu");
        or_die(gw_map_prepare(board.map, &query, NULL));
        ck_assert_int_ge(ear.heard, 1);
        expect_no_fault(trial_batch(&board, &query, 8));
        board_free(&board);
        gw_engine_destroy(engine);
    }
}

static void expect_prepared(test_board *board, size_t most_bytes) {
    const gw_query query = query_across(board, "corners-cpu");
    size_t bytes = 0;
    or_die(gw_map_prepare(board->map, &query, &bytes));
    ck_assert_uint_le(bytes, most_bytes);
    expect_no_fault(trial_batch(board, &query, 6));
    board_free(board);
}

START_TEST(many_corners_get_a_small_hierarchy_and_too_many_get_none) {
    listener ear = {.awaited = "built the hierarchy"};
    gw_engine *engine = engine_heard_by(&ear);
    test_board board = board_loaded(engine, "scatter:220");
    expect_prepared(&board, 32 << 20);
    board = board_loaded(engine, "scatter:560");
    expect_prepared(&board, 32 << 20);
    ck_assert_int_eq(ear.heard, 1);
    gw_engine_destroy(engine);
}

START_TEST(a_larger_budget_asks_for_the_full_table) {
    listener ear = {.index_budget = (size_t)3 << 29, .awaited = "built the table"};
    gw_engine *engine = engine_heard_by(&ear);
    test_board board = board_loaded(engine, "scatter:120");
    expect_prepared(&board, 128 << 20);
    ck_assert_int_eq(ear.heard, 1);
    gw_engine_destroy(engine);
}

START_TEST(pillars_on_open_ground_get_a_full_table) {
    listener ear = {.awaited = "built the table"};
    gw_engine *engine = engine_heard_by(&ear);
    test_board board = board_loaded(engine, "open:1024");
    for (int i = 0; i < 1000; i++)
        board_fill(&board, (gw_rect){board_roll(&board, 1024), board_roll(&board, 1024), 1, 1}, 0);
    expect_prepared(&board, 80 << 20);
    ck_assert_int_eq(ear.heard, 1);
    gw_engine_destroy(engine);
}

// The host does all this, so a run on a GPU has nothing to add.
Suite *builds_suite(void) {
    return make_suite("builds",
                      testing_gpu()
                          ? NULL
                          : TESTS(stepped_searches_share_the_slices_of_a_build,
                                  slices_can_be_left_at_any_point,
                                  a_repair_and_a_long_trace_come_in_slices,
                                  no_query_or_edit_waits_for_a_costly_index,
                                  many_corners_get_a_small_hierarchy_and_too_many_get_none,
                                  a_larger_budget_asks_for_the_full_table,
                                  pillars_on_open_ground_get_a_full_table),
                      NULL);
}
