// Searches whose neighbours a plugin evaluates.
#include "harness.h"
#include "suites.h"

// Stands between the engine and a sound plugin.
typedef struct spy {
    gw_plugin sound;
    uint64_t waves, cells;
    uint64_t failing_wave; // Counted from 1.
    gw_status failure;
    bool idle, contrary, bad_view;
} spy;

static gw_status watch(const gw_wave *wave, void *context) {
    spy *watcher = context;
    watcher->waves++;
    watcher->cells += wave->frontier_count;
    watcher->bad_view |= wave->size != sizeof *wave || wave->frontier_count == 0 ||
                         wave->pitch < wave->width || !wave->stream;
    gw_wave told = *wave;
    told.backward = wave->backward != watcher->contrary;
    const gw_status status =
        watcher->idle ? GW_OK : watcher->sound.evaluate(&told, watcher->sound.context);
    return watcher->waves == watcher->failing_wave ? watcher->failure : status;
}

// The engine lasts until the end of the program, so the spy must too.
static void enlist(spy *watcher, const char *name) {
    watcher->sound = sound_plugin(test_engine());
    gw_plugin plugin = gw_default_plugin();
    plugin.name = name;
    plugin.evaluate = watch;
    plugin.context = watcher;
    expect_ok(gw_engine_add_plugin(test_engine(), &plugin));
}

START_TEST(a_plugin_passes_the_trials_of_the_built_in_strategies) {
    const gw_plugin plugin = sound_plugin(test_engine());
    expect_ok(gw_engine_add_plugin(test_engine(), &plugin));
    test_board board = board_random(test_engine(), 33, 19, 9, 3);
    expect_no_fault(trial_rules(&board, plugin.name, 4));
    expect_no_fault(trial_mixture(&board, plugin.name, 8, NULL));
    const gw_query query = board_query(&board, plugin.name);
    expect_no_fault(trial_field(&board, &query));
    expect_no_fault(trial_stepped(&board, &query));
    board_free(&board);
}

START_TEST(a_plugin_is_called_once_a_wave_with_the_cells_that_are_expanded) {
    static spy watcher;
    enlist(&watcher, "counted");
    test_board board = board_loaded(test_engine(), "terrain:20");
    const gw_query query = query_across(&board, "counted");
    gw_path *path = NULL;
    expect_ok(gw_find_path(board.map, &query, &path));
    expect_no_fault(judge_path(&board, &query, path));
    ck_assert_str_eq(path->report->strategy, "counted");
    ck_assert_uint_eq(path->report->steps, watcher.waves);
    ck_assert_uint_eq(path->report->expanded, watcher.cells);
    ck_assert(!watcher.bad_view);
    gw_path_free(path);
    board_free(&board);
}

START_TEST(a_failing_plugin_ends_its_search_and_no_other) {
    static spy watcher;
    enlist(&watcher, "failing");
    test_board board = board_loaded(test_engine(), "open:12");
    const gw_query query = query_across(&board, "failing");
    gw_path *path = NULL;
    watcher.failing_wave = 3;
    watcher.failure = GW_OUT_OF_MEMORY;
    expect_status(gw_find_path(board.map, &query, &path), GW_OUT_OF_MEMORY, "plugin failing");
    ck_assert_uint_eq(watcher.waves, 3);
    watcher.failing_wave = 5;
    watcher.failure = (gw_status)15;
    expect_status(gw_find_path(board.map, &query, &path), GW_BAD_ARGUMENT, "returned 15");
    expect_no_fault(trial_path(&board, &query));
    board_free(&board);
}

START_TEST(the_engine_does_not_do_the_plugins_work_for_it) {
    static spy watcher = {.idle = true};
    enlist(&watcher, "idle");
    test_board board = board_loaded(test_engine(), "open:12");
    const gw_query query = query_across(&board, "idle");
    gw_path *path = NULL;
    expect_ok(gw_find_path(board.map, &query, &path));
    ck_assert_int_eq(path->outcome, GW_NO_PATH);
    ck_assert_uint_eq(watcher.waves, 1);
    gw_path_free(path);
    board_free(&board);
}

START_TEST(costs_that_hold_no_path_are_refused) {
    static spy watcher = {.contrary = true};
    enlist(&watcher, "contrary");
    test_board board = board_loaded(test_engine(), "open:12");
    board_fill(&board, (gw_rect){11, 11, 1, 1}, 9);
    const gw_query query = query_across(&board, "contrary");
    gw_path *path = NULL;
    expect_status(gw_find_path(board.map, &query, &path), GW_BAD_ARGUMENT, "contrary");
    board_free(&board);
}

Suite *evaluating_suite(void) {
    const TTest *const *tests =
        TESTS(a_plugin_passes_the_trials_of_the_built_in_strategies,
              a_plugin_is_called_once_a_wave_with_the_cells_that_are_expanded,
              a_failing_plugin_ends_its_search_and_no_other,
              the_engine_does_not_do_the_plugins_work_for_it, costs_that_hold_no_path_are_refused);
    return make_suite("evaluating", testing_gpu() ? tests : NULL, NULL);
}
