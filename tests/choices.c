// test-choices: what "auto" chooses. The linker's --wrap gives the engine a clock that moves only
// as these tests say, so that no choice depends on the speed of this machine.
#include "engine/auto/auto.h"
#include "engine/auto/background.h"
#include "engine/core/status.h"
#include "harness.h"

#include <stdlib.h>

static double now_ms;
static const char *slow_strategy; // It takes `slowness` times its price, and any other its price.
static double slowness;
static double due_ms; // What the work that was last chosen will take.
static int readings;  // Since that choice. The first starts the work's timing.

static gw_status refuse(const gwi_task *task, void **search) {
    (void)task;
    (void)search;
    return gwi_fail(GW_DEVICE_FAILED, "a launch was refused");
}

// If it is set, single searches go first to a GPU that refuses them.
static bool has_failing_gpu;
static const gwi_strategy failing = {{"failing", .needs_gpu = true}, .begin = refuse};

double __wrap_gwi_now_ms(void);
void __real_gwi_choose(gwi_choice *choice, gwi_setup *setup, const gwi_workload *workload);
void __wrap_gwi_choose(gwi_choice *choice, gwi_setup *setup, const gwi_workload *workload);

// A build in the background ends at once, so that no choice depends on when its thread runs.
bool __wrap_gwi_improve_in_background(const gwi_setup *setup, bool lasting);
bool __wrap_gwi_improve_in_background(const gwi_setup *setup, bool lasting) {
    (void)lasting;
    return gwi_improve_index(setup) == GW_OK;
}

double __wrap_gwi_now_ms(void) {
    if (++readings == 2)
        now_ms += due_ms;
    return now_ms;
}

void __wrap_gwi_choose(gwi_choice *choice, gwi_setup *setup, const gwi_workload *workload) {
    __real_gwi_choose(choice, setup, workload);
    const gwi_strategy *chosen = setup->strategy;
    const bool slow = slow_strategy && strcmp(chosen->info.name, slow_strategy) == 0;
    due_ms = chosen->price(chosen, workload).run * (slow ? slowness : 1) * 1e-3;
    readings = 0;
    if (has_failing_gpu && workload->targets && !choice->fallback[0])
        setup->strategy = &failing;
}

static gw_engine *engine;
static test_board board;

// With one thread, only the test's own reads the clock.
static void load(const char *source) {
    gw_engine_options options = test_engine_options();
    options.threads = 1;
    expect_ok(gw_engine_create(&options, &engine));
    board = board_loaded(engine, source);
    slow_strategy = NULL;
    slowness = 1000;
    has_failing_gpu = false;
}

static void unload(void) {
    board_free(&board);
    gw_engine_destroy(engine);
}

// These give the name of the strategy that answered, which lasts until the next of them.
static char answered[64];

static const char *path_by(gw_query query) {
    gw_path *path;
    expect_ok(gw_find_path(board.map, &query, &path));
    (void)snprintf(answered, sizeof answered, "%s", path->report->strategy);
    gw_path_free(path);
    return answered;
}

static const char *long_path(void) {
    return path_by(query_across(&board, NULL));
}

static const char *batch_of(size_t count, uint64_t flags) {
    gw_pair *pairs = board_pairs(&board, count);
    gw_query query = gw_default_query();
    query.flags = flags;
    gw_batch *batch = NULL;
    expect_ok(gw_find_paths(board.map, &query, pairs, count, &batch));
    (void)snprintf(answered, sizeof answered, "%s", batch->report->strategy);
    gw_batch_free(batch);
    free(pairs);
    return answered;
}

static bool is_corners(const char *strategy) {
    return strncmp(strategy, "corners", strlen("corners")) == 0;
}

// How many long paths go by before one uses the corners' index, up to `most`.
static int paths_before_index(int most) {
    int count = 0;
    while (count < most && !is_corners(long_path()))
        count++;
    return count;
}

START_TEST(a_large_batch_builds_an_index_at_once) {
    load("rooms:128");
    ck_assert(is_corners(batch_of(500, 0)));
    ck_assert(is_corners(batch_of(50, GW_REPRODUCIBLE)));
    unload();
}

START_TEST(single_paths_build_an_index_only_once_it_is_repaid) {
    load("rooms:128");
    const int count = paths_before_index(1000);
    ck_assert_int_gt(count, 1);
    ck_assert_int_lt(count, 1000);
    ck_assert(is_corners(long_path()));
    unload();
}

START_TEST(a_prepared_index_is_used_at_once) {
    load("rooms:128");
    expect_ok(gw_map_prepare(board.map, NULL, NULL));
    ck_assert(is_corners(long_path()));
    unload();
}

START_TEST(an_index_that_survives_edits_is_repaid_across_them) {
    load("rooms:128");
    const int count = paths_before_index(1000);
    unload();
    load("rooms:128");
    int edited = 0;
    for (; edited < 1000 && !is_corners(long_path()); edited++)
        board_fill(&board, (gw_rect){60, 60, 2, 2}, (uint8_t)(edited % 2));
    ck_assert_int_gt(edited, count / 2);
    ck_assert_int_lt(edited, 2 * count);
    board_fill(&board, (gw_rect){30, 30, 2, 2}, 0);
    ck_assert_int_lt(paths_before_index(1000), count / 2);
    unload();
}

START_TEST(a_choice_that_stands_gives_way_to_a_query_that_it_cannot_serve) {
    load("rooms:128");
    expect_ok(gw_map_prepare(board.map, NULL, NULL));
    gw_query floods = query_across(&board, NULL);
    floods.flags = GW_ALLOW_PARTIAL | GW_LIMIT_COST;
    floods.max_cost = 1e6;
    for (int i = 0; i < 20; i++) {
        ck_assert(is_corners(long_path()) && is_corners(long_path()));
        ck_assert(!is_corners(path_by(floods)));
    }
    unload();
}

START_TEST(a_strategy_that_proves_slow_is_left_and_later_forgiven) {
    load("rooms:128");
    expect_ok(gw_map_prepare(board.map, NULL, NULL));
    ck_assert_str_eq(long_path(), "corners-cpu");
    slow_strategy = "corners-cpu";
    int tries = 0;
    for (int i = 0; i < 100; i++)
        tries += is_corners(long_path());
    ck_assert_int_lt(tries, 10);
    slow_strategy = NULL;
    ck_assert_int_lt(paths_before_index(1000), 1000);
    ck_assert(is_corners(long_path()));
    unload();
}

// The map is hard: the quickest strategy takes over half of what `sequential` is priced at.
START_TEST(long_work_that_is_a_little_slow_is_not_tried_another_way) {
    load("terrain:1536");
    gw_field *field = NULL;
    double prices[2];
    for (int i = 0; i < 2; i++) {
        const gw_query named = query_across(&board, i ? "sequential" : "tiles-cpu");
        expect_ok(gw_build_field(board.map, &named, &field));
        prices[i] = due_ms;
    }
    const double ratio = prices[1] / prices[0];
    const gw_query query = query_across(&board, NULL);
    slow_strategy = "tiles-cpu";
    slowness = 0.9 * ratio * ratio / 4;
    for (int i = 0; i < 5; i++) {
        expect_ok(gw_build_field(board.map, &query, &field));
        ck_assert_str_eq(field->report->strategy, "tiles-cpu");
    }
    gw_field_free(field);
    unload();
}

START_TEST(a_short_path_stays_with_the_plainest_search) {
    load("open:256");
    ck_assert_str_eq(path_by(query_between(NULL, (gw_point){5, 5}, (gw_point){8, 6})),
                     "sequential");
    unload();
}

START_TEST(a_fall_back_in_a_partial_row_reaches_the_batchs_report) {
    load("open:32");
    board_fill(&board, (gw_rect){20, 20, 1, 1}, 0);
    has_failing_gpu = true;
    const gw_pair pairs[] = {{{0, 0}, {9, 9}}, {{0, 20}, {20, 20}}};
    gw_query query = gw_default_query();
    query.flags = GW_ALLOW_PARTIAL;
    gw_batch *batch = NULL;
    expect_ok(gw_find_paths(board.map, &query, pairs, 1, &batch));
    ck_assert_ptr_null(batch->report->fallback);
    expect_ok(gw_find_paths(board.map, &query, pairs, 2, &batch));
    ck_assert(batch->outcomes[1] == GW_PARTIAL && batch->costs[1] == 19);
    ck_assert_pstr_eq(batch->report->fallback, "a launch was refused");
    ck_assert_str_eq(batch->report->device, "cpu");
    gw_batch_free(batch);
    unload();
}

// Landmarks make a search cheaper beside a field, so some of these counts lie between the least
// that would repay a field with them and without.
START_TEST(a_named_batch_with_one_goal_is_the_same_after_preparing) {
    enum { MOST = 64 };
    load("terrain:256");
    gw_pair *pairs = board_pairs(&board, MOST);
    gw_query query = query_across(&board, "tiles-cpu");
    query.flags = GW_WAYPOINTS;
    for (size_t i = 0; i < MOST; i++)
        pairs[i].goal = query.goal;
    gw_batch *before[MOST] = {0}, *after = NULL;
    for (size_t count = 1; count < MOST; count += 3)
        expect_ok(gw_find_paths(board.map, &query, pairs, count, &before[count]));
    expect_ok(gw_map_prepare(board.map, &query, NULL));
    for (size_t count = 1; count < MOST; count += 3) {
        expect_ok(gw_find_paths(board.map, &query, pairs, count, &after));
        ck_assert_uint_eq(after->offsets[count], before[count]->offsets[count]);
        ck_assert(!memcmp(after->waypoints, before[count]->waypoints,
                          after->offsets[count] * sizeof(gw_point)));
        gw_batch_free(before[count]);
    }
    gw_batch_free(after);
    free(pairs);
    unload();
}

START_TEST(a_maze_is_noticed_in_one_corner_of_a_map) {
    enum { SIDE = 1024, MAZE = 511 };
    static uint8_t maze[MAZE * MAZE];
    const gw_rect corner = {0, 0, MAZE, MAZE};
    load("maze:511");
    expect_ok(gw_map_read(board.map, corner, maze, 0));
    gw_query in_maze = query_across(&board, NULL);
    unload();
    load("terrain:1024");
    expect_ok(gw_map_edit(board.map, corner, maze, 0));
    board_fill(&board, (gw_rect){MAZE, 0, 1, MAZE + 1}, 0);
    board_fill(&board, (gw_rect){0, MAZE, MAZE, 1}, 0);
    ck_assert_str_eq(path_by(in_maze), "sequential");
    board_fill(&board, (gw_rect){SIDE - 1, MAZE, 1, 1}, 1);
    board_fill(&board, (gw_rect){MAZE, SIDE - 1, 1, 1}, 1);
    ck_assert_str_eq(
        path_by(query_between(NULL, (gw_point){SIDE - 1, MAZE}, (gw_point){MAZE, SIDE - 1})),
        "tiles-cpu");
    unload();
}

static Suite *choices_suite(void) {
    return make_suite(
        "choices",
        TESTS(a_large_batch_builds_an_index_at_once,
              single_paths_build_an_index_only_once_it_is_repaid, a_prepared_index_is_used_at_once,
              a_choice_that_stands_gives_way_to_a_query_that_it_cannot_serve,
              an_index_that_survives_edits_is_repaid_across_them,
              a_strategy_that_proves_slow_is_left_and_later_forgiven,
              long_work_that_is_a_little_slow_is_not_tried_another_way,
              a_short_path_stays_with_the_plainest_search, a_maze_is_noticed_in_one_corner_of_a_map,
              a_named_batch_with_one_goal_is_the_same_after_preparing,
              a_fall_back_in_a_partial_row_reaches_the_batchs_report),
        NULL);
}

int main(int argc, char **argv) {
    static suite_maker *const suites[] = {choices_suite};
    return run_suites(argc, argv, suites, COUNT_OF(suites));
}
