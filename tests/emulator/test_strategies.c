// Every GPU strategy against the reference, on maps small enough to emulate.
#include "emulator.h"
#include "harness.h"

#include <stdlib.h>

typedef struct map_size {
    int32_t width, height;
} map_size;

START_TEST(the_device_is_never_taken_for_a_gpu) {
    ck_assert_str_eq(engine_info(test_engine()).device, EMULATOR_NAME);
}

START_TEST(paths_are_optimal_on_odd_shapes_under_every_rule) {
    static const map_size sizes[] = {{1, 1}, {1, 40}, {70, 1}, {32, 32}, {33, 31}, {40, 67}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        test_board board = board_for(_i, sizes[i].width, sizes[i].height, i);
        expect_no_fault(trial_rules(&board, strategy_at(_i)->name, 4));
        board_free(&board);
    }
}

START_TEST(options_steps_batches_fields_and_edits_mix) {
    for (uint64_t seed = 10; seed < 13; seed++) {
        test_board board = board_for(_i, 37, 35, seed);
        expect_no_fault(trial_mixture(&board, strategy_at(_i)->name, trials_for(_i, 24), NULL));
        board_free(&board);
    }
}

static Suite *strategies_suite(void) {
    return make_suite("strategies", TESTS(the_device_is_never_taken_for_a_gpu),
                      TESTS(paths_are_optimal_on_odd_shapes_under_every_rule,
                            options_steps_batches_fields_and_edits_mix));
}

int main(int argc, char **argv) {
    static suite_maker *const makers[] = {strategies_suite};
    return run_suites(argc, argv, makers, COUNT_OF(makers));
}
