// The corner strategies' indexes, lists, launches and limits.
#include "harness.h"
#include "test_builds.h"
#include "test_edits.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#ifdef EMULATED
enum { MAPS = 2, PAIRS = 16 };
#else
enum { MAPS = 12, PAIRS = 100 };
#endif

static const char *strategy(void) {
    return testing_gpu() ? "corners" : "corners-cpu";
}

static gw_query corner_query(const char *name, uint64_t flags) {
    gw_query query = gw_default_query();
    query.strategy = name;
    query.flags = flags;
    return query;
}

static gw_engine *engine_with(gw_engine_options options) {
    gw_engine *engine = NULL;
    or_die(gw_engine_create(&options, &engine));
    return engine;
}

static void note_guide(gw_log_level level, const char *message, void *guide) {
    (void)level;
    if (strstr(message, "built the table"))
        *(const char **)guide = "table";
    else if (strstr(message, "built the landmarks"))
        *(const char **)guide = "landmarks";
}

static size_t prepare(const test_board *board) {
    const gw_query query = corner_query(strategy(), 0);
    size_t bytes = 0;
    or_die(gw_map_prepare(board->map, &query, &bytes));
    return bytes;
}

// The CPU's single searches, with no guide, set the paths that all others must give.
static void expect_the_plain_paths(test_board *board, test_board *plain) {
    gw_pair *pairs = board_pairs(board, PAIRS);
    gw_query query = corner_query(strategy(), GW_WAYPOINTS);
    expect_no_fault(trial_pairs(board, &query, pairs, PAIRS));
    gw_batch *batch = NULL;
    or_die(gw_find_paths(board->map, &query, pairs, PAIRS, &batch));
    query = corner_query("corners-cpu", 0);
    for (size_t i = 0; i < PAIRS; i++) {
        query.start = pairs[i].start;
        query.goal = pairs[i].goal;
        gw_path *path = NULL;
        or_die(gw_find_path(plain->map, &query, &path));
        ck_assert_uint_eq(batch->offsets[i + 1] - batch->offsets[i], path->waypoint_count);
        if (path->waypoint_count)
            ck_assert_mem_eq(batch->waypoints + batch->offsets[i], path->waypoints,
                             path->waypoint_count * sizeof(gw_point));
        gw_path_free(path);
    }
    gw_batch_free(batch);
    free(pairs);
}

static void expect_paths_with_guide(size_t index_budget, const char *expected) {
    const char *guide = "none";
    gw_engine_options options = test_engine_options();
    options.index_budget = index_budget;
    options.log = note_guide;
    options.context = (void *)&guide;
    gw_engine *engine = engine_with(options);
    for (int seed = 0; seed < MAPS; seed++) {
        char source[32];
        snprintf(source, sizeof source, "scatter:28:%d", seed);
        test_board board = board_loaded(engine, source);
        test_board plain = board_loaded(test_engine(), source);
        guide = "none";
        ck_assert_uint_le(prepare(&board), index_budget);
        ck_assert_str_eq(guide, expected);
        expect_the_plain_paths(&board, &plain);
        const gw_query query = board_query(&board, strategy());
        expect_no_fault(trial_stepped(&board, &query));
        board_free(&plain);
        board_free(&board);
    }
    gw_engine_destroy(engine);
}

START_TEST(the_path_is_the_same_with_any_guide_on_any_device) {
    expect_paths_with_guide(64 << 10, "none");
    expect_paths_with_guide(160 << 10, "landmarks");
    expect_paths_with_guide(1 << 20, "table");
}

// On maps this large, the ends of most pairs see no corner in common.
START_TEST(listing_the_connectors_changes_no_path) {
    for (uint64_t seed = 0; seed < MAPS && !testing_gpu(); seed++) {
        test_board board = board_random(test_engine(), seed % 2 ? 300 : 96, 64, 1, seed);
        test_board plain = board_random(test_engine(), board.width, board.height, 1, seed);
        ck_assert_uint_gt(prepare(&board), (size_t)8 * (size_t)(board.width * board.height));
        expect_the_plain_paths(&board, &plain);
        expect_no_fault(trial_mixture(&board, strategy(), 20, NULL));
        board_free(&plain);
        board_free(&board);
    }
}

START_TEST(every_kind_of_map_is_right_before_and_after_preparing) {
    for (uint64_t seed = 0; seed < (uint64_t)2 * MAPS; seed++) {
        // A side of 32 has no padding, so walks and rays meet the very end of the arrays.
        test_board board =
            board_random(test_engine(), seed % 4 == 3 ? 32 : 35, seed % 3 ? 21 : 32, 1, seed);
        for (int prepared = 0; prepared < 2; prepared++) {
            gw_query query = corner_query(strategy(), seed % 2 ? GW_WAYPOINTS : 0);
            expect_no_fault(trial_batch(&board, &query, PAIRS));
            query.flags |= GW_LIMIT_COST;
            query.max_cost = 17;
            expect_no_fault(trial_batch(&board, &query, PAIRS));
            prepare(&board);
        }
        board_free(&board);
    }
}

// Scattered walls are full of ties, many of which pass no corner. The largest gets a hierarchy.
START_TEST(the_canonical_path_is_traced_with_any_guide) {
    const char *const sources[] = {"open:20",  "scatter:24", "scatter:60:1",
                                   "rooms:96", "maze:41",    "scatter:170"};
    const gw_query query = corner_query("corners-cpu", GW_WAYPOINTS | GW_REPRODUCIBLE);
    for (size_t i = 0; i < COUNT_OF(sources) + MAPS && !testing_gpu(); i++) {
        test_board board = i < COUNT_OF(sources) ? board_loaded(test_engine(), sources[i])
                                                 : board_random(test_engine(), 64, 37, 1, i);
        gw_query single = board_query(&board, "corners-cpu");
        single.flags = GW_REPRODUCIBLE;
        expect_no_fault(trial_stepped(&board, &single));
        expect_no_fault(trial_batch(&board, &query, PAIRS / 4));
        prepare(&board);
        expect_no_fault(trial_batch(&board, &query, PAIRS / 2));
        board_free(&board);
    }
}

START_TEST(a_path_with_more_turns_than_expected_is_whole) {
    test_board board = board_serpentine(test_engine(), 271, 1);
    gw_query query = corner_query(strategy(), GW_WAYPOINTS);
    const gw_pair pairs[] = {{{0, 0}, {9, 4}}, {{0, 0}, {0, 270}}, {{5, 100}, {7, 2}}};
    expect_no_fault(trial_pairs(&board, &query, pairs, COUNT_OF(pairs)));
    board_free(&board);
}

START_TEST(a_crowd_of_goals_is_all_connected) {
    test_board board = board_loaded(test_engine(), "scatter:28");
    gw_point goals[150];
    for (size_t i = 0; i < COUNT_OF(goals); i++)
        goals[i] = (gw_point){14 + board_roll(&board, 14), 14 + board_roll(&board, 14)};
    gw_query query = corner_query(strategy(), 0);
    query.goals = goals;
    query.goal_count = COUNT_OF(goals);
    expect_no_fault(trial_stepped(&board, &query));
    expect_no_fault(trial_path(&board, &query));
    board_free(&board);
}

// Most rows are outside the map, which costs the emulator little.
START_TEST(a_long_batch_keeps_its_order) {
    enum { ROWS = 40000, SPACING = ROWS / PAIRS - 1 };
    test_board board = board_loaded(test_engine(), "rooms:40");
    prepare(&board);
    gw_pair *pairs = board_pairs(&board, ROWS);
    for (size_t i = 0; i < ROWS; i++)
        pairs[i].goal.x -= i % SPACING ? 1000 : 0;
    const gw_query query = corner_query(strategy(), GW_WAYPOINTS);
    expect_no_fault(trial_pairs(&board, &query, pairs, ROWS));
    free(pairs);
    board_free(&board);
}

START_TEST(short_launches_and_little_memory_change_no_path) {
    gw_engine_options options = test_engine_options();
    options.max_launch_ms = 0.002;
    options.memory_budget = 1 << 20;
    gw_engine *engine = engine_with(options);
    test_board board = board_loaded(engine, "maze:27");
    test_board plain = board_loaded(test_engine(), "maze:27");
    expect_the_plain_paths(&board, &plain);
    prepare(&board);
    expect_the_plain_paths(&board, &plain);
    board_free(&plain);
    board_free(&board);
    gw_engine_destroy(engine);
}

START_TEST(a_stepped_search_shows_its_corners_and_its_frontier) {
    test_board board = board_drawn(test_engine(), "..#...#..\n"
                                                  "..#.#.#..\n"
                                                  "....#....\n");
    prepare(&board);
    gw_query query = corner_query(strategy(), 0);
    query.goal = (gw_point){8, 0};
    gw_search *search = NULL;
    const gw_search_view *view = NULL;
    bool done = false;
    or_die(gw_search_begin(board.map, &query, &search));
    or_die(gw_search_advance(search, 1, 0, &done));
    or_die(gw_search_inspect(search, &view));
    const int expanded = 2 * 9 + 1;
    const int waiting = 2 * 9 + 3;
    ck_assert(!done);
    ck_assert_float_eq_tol(view->costs[expanded], 2.4142F, 1e-3F);
    ck_assert_float_eq_tol(view->costs[waiting], 4.4142F, 1e-3F);
    ck_assert_uint_eq(view->marks[expanded], 0);
    ck_assert_uint_eq(view->marks[waiting], GW_MARK_FRONTIER);
    ck_assert(isinf(view->costs[3]));
    gw_search_free(search);
    board_free(&board);
}

START_TEST(a_graph_over_the_budget_is_refused) {
    gw_engine_options options = test_engine_options();
    options.index_budget = 4096;
    gw_engine *engine = engine_with(options);
    test_board board = board_loaded(engine, "scatter:28");
    const gw_query query = corner_query(strategy(), 0);
    expect_status(gw_map_supports(board.map, &query), GW_UNSUPPORTED, "index budget");
    board_free(&board);
    gw_engine_destroy(engine);
}

START_TEST(a_cost_too_high_to_hold_is_refused_and_a_lower_one_is_right) {
#ifdef EMULATED
    report_skip("corner costs near 2^31", "the map is too large to emulate");
#else
    enum { SIDE = 3301 };
    test_board board = board_serpentine(test_engine(), SIDE, 1);
    for (int prepared = 0; prepared < 2; prepared++) {
        gw_query query = corner_query(strategy(), 0);
        gw_path *path = NULL;
        query.goal = (gw_point){0, SIDE - 1};
        expect_status(gw_find_path(board.map, &query, &path), GW_UNSUPPORTED, "cost more than");
        query.goal = (gw_point){0, 3000};
        expect_ok(gw_find_path(board.map, &query, &path));
        ck_assert_double_eq(path->cost, 1500.0 * (SIDE + 1));
        gw_path_free(path);
        prepare(&board);
    }
    board_free(&board);
#endif
}

static Suite *corners_suite(void) {
    return make_suite("corners",
                      TESTS(the_path_is_the_same_with_any_guide_on_any_device,
                            listing_the_connectors_changes_no_path,
                            every_kind_of_map_is_right_before_and_after_preparing,
                            the_canonical_path_is_traced_with_any_guide,
                            a_path_with_more_turns_than_expected_is_whole,
                            a_crowd_of_goals_is_all_connected, a_long_batch_keeps_its_order,
                            short_launches_and_little_memory_change_no_path,
                            a_stepped_search_shows_its_corners_and_its_frontier,
                            a_graph_over_the_budget_is_refused,
                            a_cost_too_high_to_hold_is_refused_and_a_lower_one_is_right),
                      NULL);
}

int main(int argc, char **argv) {
    static suite_maker *const makers[] = {corners_suite, builds_suite, edits_suite};
    return run_suites(argc, argv, makers, COUNT_OF(makers));
}
