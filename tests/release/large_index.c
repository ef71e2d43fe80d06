// An index whose size does not fit in 32 bits must be passed over, and not built in a block of the
// wrapped size. This matters where size_t has 32 bits: see the stage `bits32` of .ci/run.
#include "harness.h"

// This map has so many corners that the table of their distances needs just over 4 GiB.
START_TEST(a_map_with_too_many_corners_for_a_table_is_prepared) {
    test_board board = board_loaded(test_engine(), "scatter:318");
    const gw_query query = query_across(&board, strategy_at(_i)->name);
    expect_ok(gw_map_prepare(board.map, &query, NULL));
    expect_no_fault(trial_path(&board, &query));
    expect_no_fault(trial_batch(&board, &query, 16));
    board_free(&board);
}
END_TEST

static Suite *large_index_suite(void) {
    return make_suite("large-index", NULL,
                      TESTS(a_map_with_too_many_corners_for_a_table_is_prepared));
}

int main(int argc, char **argv) {
    static suite_maker *const makers[] = {large_index_suite};
    return run_suites(argc, argv, makers, COUNT_OF(makers));
}
