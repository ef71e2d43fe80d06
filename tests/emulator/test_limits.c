// An engine keeps to its memory budget and its bound on a launch, and allocates nothing once warm.
#include "suites.h"

enum { ONE_WAVE_NS = 20000 }; // On the emulator's clock, with room to spare.

static gw_engine *make_engine(size_t memory_budget, double max_launch_ms) {
    gw_engine_options options = test_engine_options();
    options.memory_budget = memory_budget;
    options.max_launch_ms = max_launch_ms;
    gw_engine *engine;
    expect_ok(gw_engine_create(&options, &engine));
    return engine;
}

// From corner to corner.
static gw_query long_query(const test_board *board, int strategy) {
    gw_query query = gw_default_query();
    query.strategy = strategy_at(strategy)->name;
    query.goal = (gw_point){board->width - 1, board->height - 1};
    return query;
}

static void use_in_each_way(test_board *board, gw_query query, const gw_pair *pairs, size_t count) {
    expect_no_fault(trial_stepped(board, &query));
    expect_no_fault(trial_field(board, &query));
    query.flags = GW_WAYPOINTS;
    expect_no_fault(trial_pairs(board, &query, pairs, count));
}

START_TEST(a_warm_engine_asks_the_device_for_no_memory) {
    test_board board = board_serpentine(test_engine(), 7, 1);
    gw_query query = long_query(&board, _i);
    const gw_pair there[] = {{{0, 0}, {6, 2}}, {{3, 0}, {3, 4}}};
    const gw_pair back[] = {{{6, 6}, {0, 0}}, {{2, 4}, {2, 0}}};
    use_in_each_way(&board, query, there, COUNT_OF(there));
    const uint64_t allocations = engine_info(test_engine()).device_allocations;
    query.start = (gw_point){4, 4};
    query.goal = (gw_point){1, 0};
    use_in_each_way(&board, query, back, COUNT_OF(back));
    ck_assert_uint_eq(engine_info(test_engine()).device_allocations, allocations);
    board_free(&board);
}

typedef struct launch_record {
    uint64_t launches, longest_ns;
} launch_record;

static launch_record solve_serpentine(int strategy, double max_launch_ms) {
    gw_engine *engine = make_engine(0, max_launch_ms);
    test_board board = board_serpentine(engine, strategy_at(strategy)->uses_waves ? 11 : 61, 1);
    const gw_query query = long_query(&board, strategy);
    const gw_pair pairs[] = {{query.start, query.goal}, {{1, 2}, {4, 8}}};
    emulator_reset();
    use_in_each_way(&board, query, pairs, COUNT_OF(pairs));
    const emulator_counts counts = emulator_count();
    board_free(&board);
    gw_engine_destroy(engine);
    return (launch_record){counts.launches, counts.longest_launch_ns};
}

START_TEST(launches_stop_in_time_and_resume) {
    if (!strategy_at(_i)->needs_gpu)
        return;
    const launch_record free_running = solve_serpentine(_i, 0);
    const launch_record bounded = solve_serpentine(_i, 1e-4);
    // A wave that the host launches is short already.
    if (free_running.longest_ns < ONE_WAVE_NS && strategy_at(_i)->uses_waves) {
        ck_assert_uint_lt(bounded.longest_ns, ONE_WAVE_NS);
        return;
    }
    ck_assert_uint_lt(bounded.longest_ns, free_running.longest_ns / 2);
    ck_assert_uint_gt(bounded.launches, free_running.launches);
}

static size_t bytes_for_batch(int strategy, size_t budget, size_t rows, uint64_t *launches) {
    gw_engine *engine = make_engine(budget, 0);
    test_board board = board_random(engine, 30, 12, 1, 3);
    gw_query query = long_query(&board, strategy);
    query.flags = GW_WAYPOINTS;
    gw_engine_trim(engine);
    emulator_reset();
    const size_t others = emulator_count().device_bytes - engine_info(engine).device_bytes;
    expect_no_fault(trial_batch(&board, &query, rows));
    const emulator_counts counts = emulator_count();
    *launches = counts.launches;
    board_free(&board);
    gw_engine_destroy(engine);
    return counts.peak_device_bytes - others;
}

// The waves answer a batch a row at a time, so they have no chunks to shrink.
START_TEST(a_small_budget_makes_a_batch_take_smaller_chunks) {
    if (!strategy_at(_i)->needs_gpu || strategy_at(_i)->uses_waves)
        return;
    // `tiles` gives a few rows a plane each, and many rows a warp each.
    for (size_t rows = strategy_at(_i)->builds_fields ? 4 : 600; rows <= 600; rows *= 16) {
        uint64_t launches, more_launches;
        const size_t budget = bytes_for_batch(_i, 0, rows, &launches) * 2 / 3;
        ck_assert_uint_le(bytes_for_batch(_i, budget, rows, &more_launches), budget);
        // Fewer warps need no more launches, and nor do corners that go without a table.
        if (rows == 4)
            ck_assert_uint_gt(more_launches, launches);
    }
}

START_TEST(a_budget_that_fits_nothing_stops_a_named_strategy_but_not_auto) {
    gw_engine *engine = make_engine(1, 0);
    test_board board = board_serpentine(engine, 7, 1);
    const gw_query query = long_query(&board, _i);
    gw_path *path;
    if (strategy_at(_i)->needs_gpu)
        expect_status(gw_find_path(board.map, &query, &path), GW_OUT_OF_MEMORY, "budget");
    else
        expect_no_fault(trial_path(&board, &query));
    ck_assert_uint_eq(engine_info(engine).device_bytes, 0);
    board_free(&board);
    gw_engine_destroy(engine);
}

Suite *limits_suite(void) {
    return make_suite("limits", NULL,
                      TESTS(a_warm_engine_asks_the_device_for_no_memory,
                            launches_stop_in_time_and_resume,
                            a_small_budget_makes_a_batch_take_smaller_chunks,
                            a_budget_that_fits_nothing_stops_a_named_strategy_but_not_auto));
}
