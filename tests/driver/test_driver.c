// test-driver: how the library opens and calls CUDA's driver, and what it makes of its errors.
#include "engine/platform/clock.h"
#include "engine/platform/threads.h"
#include "harness.h"
#include "mock_driver.h"

#include <stdio.h>

static mock_driver *mock;

static gw_engine_options gpu_options(void) {
    mock = mock_driver_reset();
    gw_engine_options options = gw_default_engine_options();
    options.device = GW_DEVICE_GPU;
    options.threads = 1;
    return options;
}

static void expect_nothing_left(void) {
    ck_assert_int_eq(mock->held, 0);
    ck_assert_int_eq(
        mock->context_users[0] + mock->context_users[1] + mock->context_users[MOCK_GREEN], 0);
    ck_assert_int_eq(mock->stray_calls, 0);
}

static gw_status find_path(gw_engine *engine, const char *source, const char *strategy) {
    gw_map *map;
    expect_ok(gw_map_load(engine, source, NULL, &map));
    const gw_query query = query_between(strategy, (gw_point){0, 0},
                                         (gw_point){gw_map_width(map) - 1, gw_map_height(map) - 1});
    gw_path *path;
    const gw_status status = gw_find_path(map, &query, &path);
    gw_path_free(path);
    gw_map_destroy(map);
    return status;
}

// The caller has a context of its own current, and a capture mode of its own.
START_TEST(the_second_gpu_starts_no_context_on_the_first) {
    gw_engine_options options = gpu_options();
    options.gpu_index = 1;
    mock_thread *thread = mock_driver_thread();
    thread->depth = 1;
    thread->capture_mode = CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
    gw_engine *engine;
    expect_ok(gw_engine_create(&options, &engine));
    ck_assert_str_eq(engine_info(engine).device, "Mock card 1 (not a GPU)");
    expect_status(find_path(engine, "open:64", "tiles"), GW_DEVICE_FAILED, "the mock says no");
    gw_engine_destroy(engine);
    ck_assert_int_eq(mock->context_starts[0], 0);
    ck_assert_int_eq(mock->context_starts[1], 1);
    ck_assert(thread->depth == 1 && thread->contexts[0] == 0);
    ck_assert_int_eq(thread->capture_mode, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
    expect_nothing_left();
}

static void expect_no_gpu(gw_engine_options options, const char *words) {
    gw_engine *engine;
    expect_status(gw_engine_create(&options, &engine), GW_NO_DEVICE, words);
    options.device = GW_DEVICE_AUTO;
    expect_ok(gw_engine_create(&options, &engine));
    ck_assert(strstr(engine_info(engine).no_gpu_reason, words));
    gw_engine_destroy(engine);
    expect_nothing_left();
}

START_TEST(an_old_driver_is_told_both_versions) {
    const gw_engine_options options = gpu_options();
    char words[128];
    mock->version = 11080;
    (void)snprintf(words, sizeof words, "supports CUDA 11.8, and this build of Gridwave needs %d.0",
                   CUDA_VERSION / 1000);
    expect_no_gpu(options, words);

    mock->version = CUDA_VERSION / 1000 * 1000;
    mock->load_error = CUDA_ERROR_UNSUPPORTED_PTX_VERSION;
    (void)snprintf(words, sizeof words,
                   "supports CUDA %d.0, and on this card this build of Gridwave needs %d.%d",
                   CUDA_VERSION / 1000, CUDA_VERSION / 1000, CUDA_VERSION % 1000 / 10);
    expect_no_gpu(options, words);
}

// It has no green contexts, and its card no pools of memory.
START_TEST(the_oldest_driver_of_the_toolkits_major_version_will_do) {
    gw_engine_options options = gpu_options();
    options.max_multiprocessors = 24;
    mock->version = CUDA_VERSION / 1000 * 1000;
    mock->missing = "cuGreenCtxCreate";
    mock->has_pools = false;
    gw_engine *engine;
    expect_ok(gw_engine_create(&options, &engine));
    ck_assert_int_eq(engine_info(engine).driver_version, mock->version);
    ck_assert_uint_eq(engine_info(engine).multiprocessors, 24);
    gw_engine_destroy(engine);
    expect_nothing_left();
}

START_TEST(a_missing_function_or_card_is_named) {
    gw_engine_options options = gpu_options();
    mock->missing = "cuGraphLaunch";
    expect_no_gpu(options, "lacks cuGraphLaunch");
    mock->missing = NULL;
    options.gpu_index = MOCK_CARDS;
    expect_no_gpu(options, "there is no GPU 2: this machine has 2");
}

// By their numbers in CUDA 13's cuda.h, which says of each what state it leaves. The last
// is CUDA_ERROR_UNKNOWN, which is what a suspend leaves.
static gw_status status_for(int error) {
    static const int spoiling[] = {4,   214, 220, 226, 700, 702, 709, 710, 714,
                                   715, 716, 717, 718, 719, 721, 810, 911, 999};
    for (size_t i = 0; i < COUNT_OF(spoiling); i++)
        if (error == spoiling[i])
            return GW_DEVICE_LOST;
    return error == CUDA_ERROR_OUT_OF_MEMORY ? GW_OUT_OF_MEMORY : GW_DEVICE_FAILED;
}

START_TEST(only_an_error_that_spoils_the_context_loses_the_device) {
    const gw_engine_options options = gpu_options();
    gw_engine *engine = NULL;
    for (int error = 1; error <= CUDA_ERROR_UNKNOWN; error++) {
        mock->work_error = CUDA_ERROR_NOT_SUPPORTED;
        if (!engine)
            expect_ok(gw_engine_create(&options, &engine));
        mock->work_error = (CUresult)error;
        expect_status(find_path(engine, "open:8", "tiles"), status_for(error), "");
        const bool lost = engine_info(engine).no_gpu_reason != NULL;
        ck_assert_int_eq(lost, status_for(error) == GW_DEVICE_LOST);
        if (lost) {
            gw_engine_destroy(engine);
            engine = NULL;
        }
    }
    gw_engine_destroy(engine);
    expect_nothing_left();
}

START_TEST(auto_goes_on_with_the_cpu_when_a_call_is_refused) {
    const gw_engine_options options = gpu_options();
    gw_engine *engine;
    gw_map *map;
    expect_ok(gw_engine_create(&options, &engine));
    expect_ok(gw_map_load(engine, "terrain:512", NULL, &map));
    const gw_query query = query_between("auto", (gw_point){0, 0}, (gw_point){511, 511});
    gw_path *path;
    expect_ok(gw_find_path(map, &query, &path));
    ck_assert(path->report->fallback && strstr(path->report->fallback, "the mock says no"));
    ck_assert_pstr_eq(engine_info(engine).no_gpu_reason, NULL);
    gw_path_free(path);
    gw_map_destroy(map);
    gw_engine_destroy(engine);
}

// The budget holds only one of these maps' searches at a time.
START_TEST(no_query_makes_a_call_that_waits_for_the_whole_device) {
    gw_engine_options options = gpu_options();
    options.memory_budget = (size_t)2200 << 10;
    gw_engine *engine;
    expect_ok(gw_engine_create(&options, &engine));
    mock->waiting_calls = 0;
    const uint64_t allocations = engine_info(engine).device_allocations;
    for (int i = 0; i < 4; i++)
        expect_status(find_path(engine, i % 2 ? "open:512" : "open:352", "tiles"), GW_DEVICE_FAILED,
                      "");
    ck_assert_uint_ge(engine_info(engine).device_allocations, allocations + 6);
    ck_assert_int_eq(mock->waiting_calls, 0);
    gw_engine_destroy(engine);
    expect_nothing_left();
}

// A build with a toolkit before 12.4 has no green contexts.
enum { CONFINED = CUDA_VERSION >= 12040 ? MOCK_GREEN : 0 };

static gw_engine *confined_engine(void) {
    gw_engine_options options = gpu_options();
    options.max_multiprocessors = 8;
    gw_engine *engine;
    expect_ok(gw_engine_create(&options, &engine));
    mock->busy = true;
    return engine;
}

static void linger(void) {
    gwi_sleep_ms(1);
}

static void *find_paths(void *map) {
    const gw_query query = query_between("tiles", (gw_point){0, 0}, (gw_point){7, 7});
    gw_path *path;
    for (int i = 0; i < 20; i++)
        (void)gw_find_path(map, &query, &path);
    return NULL;
}

START_TEST(a_green_context_is_current_to_one_thread_at_a_time) {
    gw_engine *engine = confined_engine();
    gw_map *map;
    expect_ok(gw_map_load(engine, "open:8", NULL, &map));
    mock->during_launch = linger;
    gwi_thread threads[4];
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        ck_assert(gwi_thread_start(&threads[i], find_paths, map));
    for (size_t i = 0; i < COUNT_OF(threads); i++)
        gwi_thread_join(threads[i]);
    ck_assert_int_eq(mock->green_clashes, 0);
    ck_assert_int_ge(mock->launches[CONFINED], 80);
    ck_assert_int_eq(mock->launches[MOCK_GREEN - CONFINED], 0);
    // A thread that slept with the green context current would hold up all the others.
    ck_assert_int_ge(mock->sleeps[0], 80);
    ck_assert_int_eq(mock->sleeps[MOCK_GREEN], 0);
    gw_map_destroy(map);
    gw_engine_destroy(engine);
    expect_nothing_left();
}

START_TEST(a_null_stream_is_the_programs_under_a_green_context) {
    gw_stack stack = gw_default_stack();
    const uint8_t weights[4] = {1, 1, 1, 1};
    stack.engine = confined_engine();
    stack.weights = weights;
    stack.width = stack.height = 2;
    stack.flags = GW_STACK_ON_DEVICE;
    gw_query query = gw_default_query();
    query.strategy = "tiles";
    gw_batch *batch = NULL;
    expect_status(gw_stack_paths(&stack, &query, &(gw_pair){{0, 0}, {1, 1}}, 1, &batch),
                  GW_DEVICE_FAILED, "the mock says no");
    ck_assert_int_eq(mock->legacy_marks[0], 1);
    ck_assert_int_eq(mock->legacy_marks[MOCK_GREEN], 0);
    gw_engine_destroy(stack.engine);
    expect_nothing_left();
}

static Suite *driver_suite(void) {
    return make_suite("driver",
                      TESTS(the_second_gpu_starts_no_context_on_the_first,
                            an_old_driver_is_told_both_versions,
                            the_oldest_driver_of_the_toolkits_major_version_will_do,
                            a_missing_function_or_card_is_named,
                            only_an_error_that_spoils_the_context_loses_the_device,
                            auto_goes_on_with_the_cpu_when_a_call_is_refused,
                            no_query_makes_a_call_that_waits_for_the_whole_device,
                            a_green_context_is_current_to_one_thread_at_a_time,
                            a_null_stream_is_the_programs_under_a_green_context),
                      NULL);
}

int main(int argc, char **argv) {
    return run_suites(argc, argv, (suite_maker *const[]){driver_suite}, 1);
}
