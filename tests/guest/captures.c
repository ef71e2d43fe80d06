// The library's work neither joins nor spoils a graph that the program is capturing.
#include "own_work.h"
#include "suites.h"

#include <cuda_runtime_api.h>

static const enum cudaStreamCaptureMode modes[] = {
    cudaStreamCaptureModeGlobal, cudaStreamCaptureModeThreadLocal, cudaStreamCaptureModeRelaxed};

// A job runs on another thread, and a blocking call on the one that is capturing. The map is new
// and the pools are empty, so both must allocate.
static void search_every_way(void *engine) {
    for (int i = 0; i < strategy_count(); i++) {
        gw_engine_trim(engine);
        test_board board = board_random(engine, 90, 70, 1, (uint64_t)i);
        const gw_query query = board_query(&board, strategy_at(i)->name);
        gw_job *job;
        expect_ok(gw_submit_path(board.map, &query, &job));
        expect_ok(gw_job_wait(job));
        gw_job_free(job);
        expect_no_fault(trial_path(&board, &query));
        expect_no_fault(trial_field(&board, &query));
        expect_no_fault(trial_batch(&board, &query, strategy_at(i)->uses_waves ? 2 : 300));
        board_free(&board);
    }
    ck_assert_pstr_eq(engine_info(engine).no_gpu_reason, NULL);
}

static void use_a_new_engine(void *unused) {
    (void)unused;
    gw_engine *engine = make_engine(game_options());
    search_every_way(engine);
    gw_engine_destroy(engine);
}

START_TEST(queries_leave_a_capture_whole) {
    for (size_t i = 0; i < COUNT_OF(modes); i++)
        expect_no_fault(capture_round((int)modes[i], search_every_way, test_engine()));
}

START_TEST(an_engines_whole_life_leaves_a_capture_whole) {
    expect_no_fault(capture_round(cudaStreamCaptureModeGlobal, use_a_new_engine, NULL));
}

Suite *captures_suite(void) {
    return make_suite(
        "captures",
        TESTS(queries_leave_a_capture_whole, an_engines_whole_life_leaves_a_capture_whole), NULL);
}
