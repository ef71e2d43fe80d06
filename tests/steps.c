// Searches that are begun, advanced, inspected and finished.
#include "suites.h"

#include <math.h>
#include <stdlib.h>

START_TEST(a_stepped_search_finds_the_plain_path) {
    for (int seed = 0; seed < trials_for(_i, 36); seed++) {
        test_board board = board_for(_i, 66, 40, (uint64_t)seed);
        gw_point goals[BOARD_GOALS];
        gw_query query = board_query(&board, strategy_at(_i)->name);
        expect_no_fault(trial_stepped(&board, &query));
        board_vary(&board, &query, goals);
        expect_no_fault(trial_stepped(&board, &query));
        board_free(&board);
    }
}
END_TEST

typedef struct view_counts {
    size_t reached, marked;
} view_counts;

// A cost that is known so far is that of a real path, so it cannot be under the optimum.
static view_counts check_view(const test_board *board, const gw_query *query, gw_search *search,
                              const uint64_t *units) {
    const gw_search_view *view;
    expect_ok(gw_search_inspect(search, &view));
    ck_assert(view->width == board->width && view->height == board->height);
    view_counts counts = {0, 0};
    for (size_t i = 0; i < (size_t)view->width * (size_t)view->height; i++) {
        const double cost = view->costs[i];
        if (!(cost >= reference_units_to_cost(units[i]) * (1 - 1e-5)) ||
            ((view->marks[i] & GW_MARK_FRONTIER) && isinf(cost)) ||
            view->marks[i] > (GW_MARK_FRONTIER | GW_MARK_ACTIVE)) {
            expect_no_fault(describe_fault(board, query, "the view's cell %zu costs %g, mark %d", i,
                                           cost, view->marks[i]));
        }
        counts.reached += isfinite(cost) != 0;
        counts.marked += view->marks[i] != 0;
    }
    return counts;
}

START_TEST(a_view_shows_the_search_growing) {
    test_board board = board_loaded(test_engine(), "rooms:70");
    const gw_query query = query_across(&board, strategy_at(_i)->name);
    reference_map map = board_reference(&board, &query);
    uint64_t *units = reference_flood(&map, &query.start, 1, false);
    gw_search *search;
    expect_ok(gw_search_begin(board.map, &query, &search));
    const view_counts first = check_view(&board, &query, search, units);
    view_counts last = first;
    size_t marked = 0;
    bool done = false;
    for (uint64_t steps = 1; !done; steps *= 2) {
        expect_ok(gw_search_advance(search, steps, 0, &done));
        const view_counts now = check_view(&board, &query, search, units);
        ck_assert_uint_ge(now.reached, last.reached);
        marked += now.marked;
        last = now;
    }
    ck_assert(marked > 0 && last.reached > first.reached);

    gw_path *path;
    const gw_search_view *view;
    expect_ok(gw_search_finish(search, &path));
    expect_no_fault(judge_path(&board, &query, path));
    expect_ok(gw_search_inspect(search, &view));
    ck_assert_double_eq_tol(view->costs[reference_index(&map, query.goal)], path->cost, 1e-3);
    gw_search_free(search);
    gw_path_free(path);
    free(units);
    reference_map_free(&map);
    board_free(&board);
}
END_TEST

START_TEST(a_budget_of_steps_is_kept) {
    test_board board = board_serpentine(test_engine(), 97, 1);
    const gw_query query = query_across(&board, strategy_at(_i)->name);
    gw_search *search;
    expect_ok(gw_search_begin(board.map, &query, &search));
    for (uint64_t round = 1; round <= 3; round++) {
        bool done;
        const gw_search_view *view;
        expect_ok(gw_search_advance(search, 2, 0, &done));
        expect_ok(gw_search_inspect(search, &view));
        ck_assert(!done);
        ck_assert_uint_eq(view->report->steps, 2 * round);
    }
    gw_search_free(search);
    // The dropped search's workspace must be fit for the next.
    const gw_query next = query_between(query.strategy, (gw_point){90, 0}, (gw_point){90, 2});
    expect_no_fault(trial_path(&board, &next));
    board_free(&board);
}
END_TEST

START_TEST(the_least_budget_of_time_still_makes_progress) {
    test_board board = board_loaded(test_engine(), "scatter:40");
    const gw_query query = query_across(&board, strategy_at(_i)->name);
    gw_search *search;
    gw_path *path;
    bool done = false;
    expect_ok(gw_search_begin(board.map, &query, &search));
    for (int calls = 0; !done && calls < 40 * 40; calls++)
        expect_ok(gw_search_advance(search, 0, 1e-9, &done));
    ck_assert(done);
    expect_ok(gw_search_advance(search, 1, 0, &done));
    ck_assert(done);
    expect_ok(gw_search_finish(search, &path));
    expect_no_fault(judge_path(&board, &query, path));
    gw_path_free(path);
    gw_search_free(search);
    board_free(&board);
}
END_TEST

START_TEST(searches_keep_the_map_as_they_found_it) {
    enum { SEARCHES = 4 };
    test_board board = board_for(_i, 36, 34, 7);
    test_board snapshots[SEARCHES];
    gw_query queries[SEARCHES];
    gw_search *searches[SEARCHES];
    for (int i = 0; i < SEARCHES; i++) {
        bool done;
        snapshots[i] = board_snapshot(&board);
        queries[i] = board_query(&board, strategy_at(_i)->name);
        expect_ok(gw_search_begin(board.map, &queries[i], &searches[i]));
        expect_ok(gw_search_advance(searches[i], 1, 0, &done));
        board_fill(&board, (gw_rect){7 * i + 5, 0, 1, 31}, 0);
    }
    board_free(&board);
    for (int i = 0; i < SEARCHES; i++) {
        gw_path *path;
        expect_ok(gw_search_finish(searches[i], &path));
        gw_search_free(searches[i]);
        expect_no_fault(judge_path(&snapshots[i], &queries[i], path));
        ck_assert_uint_eq(path->report->map_version, 1 + (uint64_t)i);
        gw_path_free(path);
        board_free(&snapshots[i]);
    }
}
END_TEST

START_TEST(a_search_with_a_blocked_end_shows_nothing) {
    test_board board = board_drawn(test_engine(), "#.\n..\n");
    const gw_query query = query_across(&board, strategy_at(_i)->name);
    const uint64_t unreached[] = {REFERENCE_UNREACHED, REFERENCE_UNREACHED, REFERENCE_UNREACHED,
                                  REFERENCE_UNREACHED};
    gw_search *search;
    expect_ok(gw_search_begin(board.map, &query, &search));
    ck_assert_uint_eq(check_view(&board, &query, search, unreached).marked, 0);
    gw_search_free(search);
    board_free(&board);
}
END_TEST

// Building one would stall the frame. As many plain queries repay it several times over.
START_TEST(auto_builds_no_index_for_stepped_searches) {
    gw_engine *engine = make_cpu_engine(1);
    test_board board = board_loaded(engine, "maze:63");
    const gw_query query = query_across(&board, "auto");
    for (int i = 0; i < 3000; i++) {
        gw_search *search;
        gw_path *path;
        expect_ok(gw_search_begin(board.map, &query, &search));
        expect_ok(gw_search_finish(search, &path));
        ck_assert_str_eq(path->report->strategy, "sequential");
        gw_path_free(path);
        gw_search_free(search);
    }
    board_free(&board);
    gw_engine_destroy(engine);
}
END_TEST

// test-choices has the choices that depend on a clock.
START_TEST(auto_uses_an_index_that_was_prepared) {
    gw_engine *engine = make_cpu_engine(1);
    test_board board = board_loaded(engine, "rooms:128");
    const gw_query query = query_across(&board, "auto");
    expect_ok(gw_map_prepare(board.map, &query, NULL));
    gw_path *path = find_path(&board, &query);
    ck_assert_str_eq(path->report->strategy, "corners-cpu");
    gw_path_free(path);
    board_free(&board);
    gw_engine_destroy(engine);
}
END_TEST

Suite *steps_suite(void) {
    return make_suite(
        "steps",
        TESTS(auto_builds_no_index_for_stepped_searches, auto_uses_an_index_that_was_prepared),
        TESTS(a_stepped_search_finds_the_plain_path, a_view_shows_the_search_growing,
              a_budget_of_steps_is_kept, the_least_budget_of_time_still_makes_progress,
              searches_keep_the_map_as_they_found_it, a_search_with_a_blocked_end_shows_nothing));
}
