// test-driver: how the library opens and calls CUDA's driver, and what it makes of its errors.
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
    ck_assert_int_eq(mock->context_users[0] + mock->context_users[1], 0);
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
    mock->depth = 1;
    mock->capture_mode = CU_STREAM_CAPTURE_MODE_THREAD_LOCAL;
    gw_engine *engine;
    expect_ok(gw_engine_create(&options, &engine));
    ck_assert_str_eq(engine_info(engine).device, "Mock card 1 (not a GPU)");
    expect_status(find_path(engine, "open:64", "tiles"), GW_DEVICE_FAILED, "the mock says no");
    gw_engine_destroy(engine);
    ck_assert_int_eq(mock->context_starts[0], 0);
    ck_assert_int_eq(mock->context_starts[1], 1);
    ck_assert(mock->depth == 1 && mock->contexts[0] == 0);
    ck_assert_int_eq(mock->capture_mode, CU_STREAM_CAPTURE_MODE_THREAD_LOCAL);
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

// By their numbers in CUDA 13's cuda.h, which says of each what state it leaves.
static gw_status status_for(int error) {
    static const int spoiling[] = {4,   214, 220, 226, 700, 702, 709, 710, 714,
                                   715, 716, 717, 718, 719, 721, 810, 911};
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

static Suite *driver_suite(void) {
    return make_suite("driver",
                      TESTS(the_second_gpu_starts_no_context_on_the_first,
                            an_old_driver_is_told_both_versions,
                            the_oldest_driver_of_the_toolkits_major_version_will_do,
                            a_missing_function_or_card_is_named,
                            only_an_error_that_spoils_the_context_loses_the_device,
                            auto_goes_on_with_the_cpu_when_a_call_is_refused,
                            no_query_makes_a_call_that_waits_for_the_whole_device),
                      NULL);
}

int main(int argc, char **argv) {
    return run_suites(argc, argv, (suite_maker *const[]){driver_suite}, 1);
}
