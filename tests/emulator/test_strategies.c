// Every GPU strategy against the reference, on maps small enough to emulate.
#include "engine/search/plane_search.h"
#include "suites.h"

#include <pthread.h>

// Costs outgrow 32 bits only on paths that take too long to emulate for every strategy. So the
// linker's --wrap lets a test start its searches wide.
static bool starts_wide;

double __real_gwi_guess_cost(const gwi_task *task);
double __wrap_gwi_guess_cost(const gwi_task *task);
gw_status __real_gwi_plane_batch(const gwi_batch_task *task, size_t most, bool wide);
gw_status __wrap_gwi_plane_batch(const gwi_batch_task *task, size_t most, bool wide);

double __wrap_gwi_guess_cost(const gwi_task *task) {
    return starts_wide ? 0x1p60 : __real_gwi_guess_cost(task);
}

gw_status __wrap_gwi_plane_batch(const gwi_batch_task *task, size_t most, bool wide) {
    return __real_gwi_plane_batch(task, most, wide || starts_wide);
}

START_TEST(the_device_is_never_taken_for_a_gpu) {
    ck_assert_str_eq(engine_info(test_engine()).device, EMULATOR_NAME);
}

START_TEST(paths_are_optimal_on_odd_shapes_under_every_rule) {
    static const int32_t sides[][2] = {{1, 1}, {1, 40}, {70, 1}, {32, 32}, {33, 31}, {20, 67}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        test_board board = board_for(_i, sides[i][0], sides[i][1], i);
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

// More tiles than blocks, and a path that is longer than the trace's window.
START_TEST(a_long_path_and_its_field_are_the_canonical_ones) {
    test_board board = board_for(_i, 150, 40, 7);
    board_fill(&board, (gw_rect){0, 0, 1, 1}, 1);
    board_fill(&board, (gw_rect){149, 39, 1, 1}, 1);
    gw_query query = gw_default_query();
    query.strategy = strategy_at(_i)->name;
    query.goal = (gw_point){149, 39};
    query.flags = uses_corners(&query) ? 0 : GW_REPRODUCIBLE;
    expect_no_fault(trial_path(&board, &query));
    expect_no_fault(trial_field(&board, &query));
    board_free(&board);
}

// Along one corridor, few warps gain at a time, and none makes up for what another has missed.
START_TEST(a_maze_is_filled_to_its_ends) {
    const bool small = strategy_at(_i)->uses_waves;
    test_board board = board_loaded(test_engine(), small ? "maze:11" : "maze:95");
    const gw_query query = query_across(&board, strategy_at(_i)->name);
    expect_no_fault(trial_path(&board, &query));
    for (int round = 0; round < trials_for(_i, 4); round++)
        expect_no_fault(trial_field(&board, &query));
    board_free(&board);
}

START_TEST(wide_costs_give_the_same_answers) {
    test_board board = board_for(_i, 35, 20, 14);
    starts_wide = true;
    const gw_query query = board_query(&board, strategy_at(_i)->name);
    const char *fault = trial_stepped(&board, &query);
    fault = fault ? fault : trial_field(&board, &query);
    fault = fault ? fault : trial_batch(&board, &query, 3);
    starts_wide = false;
    expect_no_fault(fault);
    board_free(&board);
}

START_TEST(batches_are_right_with_and_without_an_index) {
    test_board board = board_for(_i, 40, 24, 16);
    gw_query query = board_query(&board, strategy_at(_i)->name);
    for (int round = 0; round < 4; round++) {
        if (round == 2)
            expect_ok(gw_map_prepare(board.map, &query, NULL));
        query.flags = round % 2 ? GW_WAYPOINTS : 0;
        const int rows = !strategy_at(_i)->builds_fields ? 150 : trials_for(_i, 11);
        expect_no_fault(trial_batch(&board, &query, (size_t)rows));
    }
    board_free(&board);
}

typedef struct asker {
    pthread_t thread;
    test_board board; // Its own dice, over the map that all share.
    const char *strategy;
    char fault[1024];
} asker;

static void *ask(void *argument) {
    asker *self = argument;
    const char *fault = trial_rules(&self->board, self->strategy, 1);
    const gw_query query = board_query(&self->board, self->strategy);
    fault = fault ? fault : trial_batch(&self->board, &query, 2);
    (void)snprintf(self->fault, sizeof self->fault, "%s", fault ? fault : "");
    return NULL;
}

START_TEST(threads_share_a_map_and_the_device) {
    test_board board = board_for(_i, 34, 16, 20);
    asker askers[3];
    for (size_t i = 0; i < COUNT_OF(askers); i++) {
        askers[i] = (asker){.board = board, .strategy = strategy_at(_i)->name};
        askers[i].board.dice += i;
        ck_assert_int_eq(pthread_create(&askers[i].thread, NULL, ask, &askers[i]), 0);
    }
    for (size_t i = 0; i < COUNT_OF(askers); i++)
        pthread_join(askers[i].thread, NULL);
    for (size_t i = 0; i < COUNT_OF(askers); i++)
        ck_assert_str_eq(askers[i].fault, "");
    board_free(&board);
}

Suite *strategies_suite(void) {
    return make_suite("strategies", TESTS(the_device_is_never_taken_for_a_gpu),
                      TESTS(paths_are_optimal_on_odd_shapes_under_every_rule,
                            options_steps_batches_fields_and_edits_mix,
                            a_long_path_and_its_field_are_the_canonical_ones,
                            a_maze_is_filled_to_its_ends, wide_costs_give_the_same_answers,
                            batches_are_right_with_and_without_an_index,
                            threads_share_a_map_and_the_device));
}
