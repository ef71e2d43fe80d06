// The library's work goes on beside the program's kernels. Each test checks that ours ended while
// theirs was still running, which would otherwise go on for far longer than ours needs.
#include "bench/micro/rival.h"
#include "engine/platform/clock.h"
#include "suites.h"

#include <stdio.h>
#include <time.h>

static const double HOLD_MS = 5000;

static rival *program;

static void hold(double share, double ms, int kernels) {
    program = rival_open(0);
    ck_assert(program && rival_hold(program, share, ms, kernels));
}

static void expect_still_held(const char *after) {
    if (!rival_is_holding(program))
        ck_abort_msg("%s waited for the program's kernel", after);
}

static void let_go(void) {
    ck_assert(rival_let_go(program));
    rival_close(program);
}

START_TEST(searches_run_on_the_multiprocessors_that_are_left) {
    gw_map *map = load_map(test_engine(), "terrain:2048");
    const double cost = long_path_cost(map, "tiles");
    test_board board = board_random(test_engine(), 100, 100, 1, 5);
    hold(0.9, HOLD_MS, 1);
    ck_assert_double_eq(long_path_cost(map, "tiles"), cost);
    expect_still_held("a path");
    for (int corners = 0; corners <= 1; corners++) {
        const gw_query query = board_query(&board, corners ? "corners" : "tiles");
        expect_no_fault(trial_field(&board, &query));
        expect_no_fault(trial_batch(&board, &query, 8));
        expect_no_fault(trial_batch(&board, &query, 300));
        expect_still_held(query.strategy);
    }
    let_go();
    board_free(&board);
    gw_map_destroy(map);
}

START_TEST(a_job_is_cancelled_while_the_program_holds_most_of_the_gpu) {
    gw_map *map = load_map(test_engine(), "maze:2047");
    const gw_query query = long_query(map, "tiles");
    hold(0.9, HOLD_MS, 1);
    gw_job *job;
    expect_ok(gw_submit_path(map, &query, &job));
    gwi_sleep_ms(2);
    gw_job_cancel(job);
    ck_assert_int_eq(gw_job_wait(job), GW_CANCELLED);
    expect_still_held("a cancelled job");
    let_go();
    gw_job_free(job);
    gw_map_destroy(map);
}

START_TEST(no_first_use_waits_to_load_a_kernel) {
    gw_engine *engine = make_engine(game_options());
    test_board board = board_random(engine, 70, 50, 1, 2);
    const gw_query query = board_query(&board, strategy_at(_i)->name);
    hold(0, HOLD_MS, 1);
    expect_no_fault(trial_stepped(&board, &query));
    expect_no_fault(trial_field(&board, &query));
    expect_no_fault(trial_batch(&board, &query, strategy_at(_i)->uses_waves ? 2 : 300));
    expect_still_held(query.strategy);
    let_go();
    board_free(&board);
    gw_engine_destroy(engine);
}

// The budget holds both maps but only one search, so each query must free the last one's memory.
START_TEST(no_query_waits_to_free_memory) {
    gw_engine_options options = game_options();
    options.memory_budget = (size_t)44 << 20;
    gw_engine *engine = make_engine(options);
    gw_map *maps[] = {load_map(engine, "terrain:2048"), load_map(engine, "terrain:1600")};
    hold(0, HOLD_MS, 1);
    const uint64_t allocations = engine_info(engine).device_allocations;
    for (int i = 0; i < 4; i++)
        long_path_cost(maps[i % 2], "tiles");
    expect_still_held("a query in a full budget");
    ck_assert_uint_ge(engine_info(engine).device_allocations, allocations + 3);
    let_go();
    gw_map_destroy(maps[0]);
    gw_map_destroy(maps[1]);
    gw_engine_destroy(engine);
}

// The program has the whole GPU, so the jobs can do nothing but wait.
START_TEST(eight_waiting_jobs_use_less_than_a_core) {
    gw_engine *engine = make_engine(game_options());
    gw_map *map = load_map(engine, "terrain:512");
    const gw_query query = long_query(map, "tiles");
    gw_job *jobs[8];
    hold(1, HOLD_MS, 1);
    for (size_t i = 0; i < COUNT_OF(jobs); i++)
        expect_ok(gw_submit_path(map, &query, &jobs[i]));
    const double began = gwi_now_ms();
    const clock_t used = clock();
    gwi_sleep_ms(300);
    const double busy_ms = (double)(clock() - used) * 1e3 / CLOCKS_PER_SEC;
    ck_assert_double_lt(busy_ms, gwi_now_ms() - began);
    let_go();
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        expect_ok(gw_job_wait(jobs[i]));
        gw_job_free(jobs[i]);
    }
    gw_map_destroy(map);
    gw_engine_destroy(engine);
}

// Builds fields until `run` in a row have come from that device. False if that takes too long.
static bool auto_settles_on(gw_map *map, bool gpu, int run) {
    const gw_query query = long_query(map, "auto");
    gw_field *field = NULL;
    int in_a_row = 0;
    for (const double end = gwi_now_ms() + HOLD_MS / 2; in_a_row < run && gwi_now_ms() < end;) {
        expect_ok(gw_build_field(map, &query, &field));
        in_a_row = (strcmp(field->report->device, "cpu") != 0) == gpu ? in_a_row + 1 : 0;
    }
    gw_field_free(field);
    return in_a_row == run;
}

// The second map has taught "auto" nothing, so only what it knows of the GPU can keep that one
// away.
START_TEST(auto_leaves_a_busy_gpu_and_comes_back) {
    gw_engine_options options = game_options();
    options.threads = 1;
    gw_engine *engine = make_engine(options);
    gw_map *map = load_map(engine, "terrain:512"), *other = load_map(engine, "terrain:500");
    ck_assert(auto_settles_on(map, true, 20));
    hold(1, 20, (int)(HOLD_MS / 20));
    ck_assert(auto_settles_on(map, false, 20));
    const gw_query query = long_query(other, "auto");
    gw_field *field = NULL;
    expect_ok(gw_build_field(other, &query, &field));
    ck_assert_str_eq(field->report->device, "cpu");
    gw_field_free(field);
    expect_still_held("auto");
    let_go();
    ck_assert(auto_settles_on(map, true, 20));
    gw_map_destroy(other);
    gw_map_destroy(map);
    gw_engine_destroy(engine);
}

Suite *rivals_suite(void) {
    return make_suite("rivals",
                      TESTS(searches_run_on_the_multiprocessors_that_are_left,
                            a_job_is_cancelled_while_the_program_holds_most_of_the_gpu,
                            no_query_waits_to_free_memory, eight_waiting_jobs_use_less_than_a_core,
                            auto_leaves_a_busy_gpu_and_comes_back),
                      TESTS(no_first_use_waits_to_load_a_kernel));
}
