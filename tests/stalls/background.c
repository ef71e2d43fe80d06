// Costly indexes are built and freed in the background, where nothing waits for them.
#include "suites.h"

#include "engine/auto/background.h"
#include "engine/core/engine_state.h"
#include "engine/query/request.h"

static bool is_answered_by_corners(const gw_query *query) {
    gw_path *path;
    expect_ok(gw_find_path(meter.board.map, query, &path));
    const bool by_corners = strcmp(path->report->strategy, "corners-cpu") == 0;
    gw_path_free(path);
    return by_corners;
}

// Anything that waited for the build would wait for ever, since its thread is held.
START_TEST(queries_and_edits_go_on_while_the_graph_is_built) {
    start_meter("rooms:512", 0);
    const gw_query query = query_across(&meter.board, NULL);
    hold_next_allocation();
    for (int i = 0; i < 1000 && !atomic_load(&meter.engine->building_in_background); i++)
        ck_assert(!is_answered_by_corners(&query));
    ck_assert(atomic_load(&meter.engine->building_in_background));
    await_hold();
    for (int i = 0; i < 10; i++) {
        board_fill(&meter.board, (gw_rect){200, 200, 2, 2}, (uint8_t)(i % 2));
        ck_assert(!is_answered_by_corners(&query));
    }
    ck_assert_int_eq(meter.graphs, 0);
    let_go();
    await_background();

    // The graph is of an earlier version, and is repaired for this one.
    int queries = 0;
    while (queries < 10 && !is_answered_by_corners(&query))
        queries++;
    ck_assert_int_lt(queries, 10);
    ck_assert_int_eq(meter.graphs, 1);
    expect_no_fault(trial_path(&meter.board, &query));
    stop_meter();
}

static void start_next_build(const gw_query *query, bool lasting) {
    gwi_request request;
    expect_ok(gwi_request_begin(&request, GWI_FOR_PREPARING, meter.board.map, query));
    ck_assert(gwi_improve_in_background(&request.setup, lasting));
    gwi_request_close(&request);
}

// It is held as it starts on the table, which comes after the graph and the landmarks.
static gw_query hold_a_tables_build(void) {
    start_meter("rooms:256", 0);
    const gw_query query = query_across(&meter.board, "corners-cpu");
    for (int part = 0; part < 2; part++) {
        start_next_build(&query, true);
        await_background();
    }
    hold_next_allocation();
    start_next_build(&query, false);
    await_hold();
    return query;
}

START_TEST(a_table_is_dropped_only_if_an_edit_outdates_it) {
    for (int edited = 0; edited < 2; edited++) {
        const gw_query query = hold_a_tables_build();
        if (edited)
            board_fill(&meter.board, (gw_rect){100, 100, 20, 20}, 0);
        expect_no_fault(trial_path(&meter.board, &query));
        let_go();
        await_background();
        ck_assert_int_eq(meter.tables, !edited);
        stop_meter();
    }
}

START_TEST(a_build_is_dropped_with_its_map) {
    (void)hold_a_tables_build();
    gw_map_destroy(meter.board.map);
    meter.board.map = NULL;
    let_go();
    await_background();
    ck_assert_int_eq(meter.tables, 0);
    stop_meter();
}

START_TEST(searches_in_steps_start_no_build) {
    start_meter("rooms:256", 0);
    const gw_query query = query_across(&meter.board, NULL);
    for (int i = 0; i < 200; i++) {
        gw_search *search;
        gw_path *path;
        expect_ok(gw_search_begin(meter.board.map, &query, &search));
        expect_ok(gw_search_finish(search, &path));
        gw_path_free(path);
        gw_search_free(search);
    }
    await_background();
    ck_assert_int_eq(meter.graphs, 0);
    stop_meter();
}

START_TEST(a_huge_table_is_not_freed_by_the_query_after_an_edit) {
    start_meter("scatter:120", (size_t)2 << 30);
    const gw_query query = query_across(&meter.board, "corners-cpu");
    size_t bytes = 0;
    expect_ok(gw_map_prepare(meter.board.map, &query, &bytes));
    ck_assert_uint_gt(bytes, GWI_LARGEST_KEPT_BLOCK);
    meter.largest_freed_by_caller = 0;
    board_fill(&meter.board, (gw_rect){60, 60, 4, 4}, 0);
    expect_no_fault(trial_path(&meter.board, &query));
    await_background();
    ck_assert_uint_lt(meter.largest_freed_by_caller, bytes / 8);
    ck_assert_uint_lt(meter.bytes, bytes / 2);
    stop_meter();
}

Suite *background_suite(void) {
    return make_suite("background",
                      TESTS(queries_and_edits_go_on_while_the_graph_is_built,
                            a_table_is_dropped_only_if_an_edit_outdates_it,
                            a_build_is_dropped_with_its_map, searches_in_steps_start_no_build,
                            a_huge_table_is_not_freed_by_the_query_after_an_edit),
                      NULL);
}
