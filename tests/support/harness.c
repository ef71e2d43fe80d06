#include "harness.h"

#include <stdio.h>
#include <stdlib.h>

enum { MAX_STRATEGIES = 32, EXIT_USAGE = 2 };

// Set before the first test, and then only read.
static struct {
    gw_device device;
    gw_engine *engine;
    const gw_strategy_info *strategies[MAX_STRATEGIES];
    int strategy_count;
} shared;

const char *status_fault(gw_status status, gw_status expected, const char *words) {
    static _Thread_local char line[1024];
    const char *message = status == GW_OK ? "" : gw_error_message();
    const bool explained = *message && strstr(message, words) && !strchr(message, '\n');
    if (status == expected && (status == GW_OK || explained))
        return NULL;
    (void)snprintf(line, sizeof line, "expected %s \"%s\", got %s \"%s\"", gw_status_name(expected),
                   words, gw_status_name(status), message);
    return line;
}

gw_engine *test_engine(void) {
    return shared.engine;
}

gw_engine_options test_engine_options(void) {
    gw_engine_options options = gw_default_engine_options();
    options.device = shared.device;
    return options;
}

bool testing_gpu(void) {
    return shared.device == GW_DEVICE_GPU;
}

gw_engine_info engine_info(gw_engine *engine) {
    gw_engine_info info = gw_default_engine_info();
    or_die(gw_engine_get_info(engine, &info));
    return info;
}

int strategy_count(void) {
    return shared.strategy_count;
}

const gw_strategy_info *strategy_at(int index) {
    return shared.strategies[index];
}

int trials_for(int strategy, int count) {
    return strategy_at(strategy)->uses_waves ? (count + 7) / 8 : count;
}

test_board board_for(int strategy, int32_t width, int32_t height, uint64_t seed) {
    static const uint8_t heaviest[] = {1, 3, 255};
    const gw_query query = {.strategy = strategy_at(strategy)->name};
    return board_random(shared.engine, width, height,
                        uses_corners(&query) ? 1 : heaviest[seed % COUNT_OF(heaviest)], seed);
}

Suite *make_suite(const char *name, const TTest *const *plain, const TTest *const *per_strategy) {
    Suite *suite = suite_create(name);
    TCase *tests = tcase_create(name);
    for (; plain && *plain; plain++)
        tcase_add_test(tests, *plain);
    for (; per_strategy && *per_strategy; per_strategy++)
        tcase_add_loop_test(tests, *per_strategy, 0, shared.strategy_count);
    suite_add_tcase(suite, tests);
    return suite;
}

void report_skip(const char *what, const char *reason) {
    printf("SKIPPED %s: %s\n", what, reason);
}

static bool is_listed(const char *list, const char *name) {
    const size_t length = strlen(name);
    for (const char *at = strstr(list, name); at; at = strstr(at + 1, name))
        if ((at == list || at[-1] == ',') && (at[length] == ',' || at[length] == '\0'))
            return true;
    return false;
}

static void choose_strategies(void) {
    const char *list = getenv("GRIDWAVE_STRATEGIES");
    printf("Device: %s. Strategies:", engine_info(shared.engine).device);
    for (size_t i = 0; i < MAX_STRATEGIES && gw_engine_strategy(shared.engine, i); i++) {
        const gw_strategy_info *strategy = gw_engine_strategy(shared.engine, i);
        const bool belongs =
            strategy->needs_gpu == testing_gpu() || strcmp(strategy->name, "auto") == 0;
        if (belongs && (!list || is_listed(list, strategy->name))) {
            shared.strategies[shared.strategy_count++] = strategy;
            printf(" %s", strategy->name);
        }
    }
    printf("\n");
}

static int explain_no_engine(gw_status status) {
    const char *required = getenv("GRIDWAVE_REQUIRE_GPU");
    if (status == GW_NO_DEVICE && !(required && strcmp(required, "1") == 0)) {
        report_skip("the GPU tests", gw_error_message());
        return EXIT_SKIPPED;
    }
    (void)fprintf(stderr, "FAILED to make an engine: %s\n", gw_error_message());
    return EXIT_FAILURE;
}

static int run_checks(suite_maker *const *makers, size_t count) {
    SRunner *runner = srunner_create(NULL);
    for (size_t i = 0; i < count; i++)
        srunner_add_suite(runner, makers[i]());
    srunner_set_fork_status(runner, CK_NOFORK);
    srunner_run_all(runner, CK_ENV);
    const bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}

int run_suites(int argc, char **argv, suite_maker *const *makers, size_t count) {
    const char *device = argc > 1 ? argv[1] : "cpu";
    if (argc > 2 || (strcmp(device, "cpu") != 0 && strcmp(device, "gpu") != 0)) {
        (void)fprintf(stderr, "usage: %s [cpu|gpu]\n", argv[0]);
        return EXIT_USAGE;
    }
    // What has been printed must survive a crash or a time limit.
    (void)setvbuf(stdout, NULL, _IOLBF, 0);
    shared.device = strcmp(device, "gpu") == 0 ? GW_DEVICE_GPU : GW_DEVICE_CPU;
    const gw_engine_options options = test_engine_options();
    const gw_status status = gw_engine_create(&options, &shared.engine);
    if (status != GW_OK)
        return explain_no_engine(status);
    choose_strategies();
    int code = EXIT_USAGE;
    if (shared.strategy_count > 0)
        code = run_checks(makers, count);
    else
        (void)fprintf(stderr, "GRIDWAVE_STRATEGIES names no strategy of this device\n");
    gw_engine_destroy(shared.engine);
    return code;
}
