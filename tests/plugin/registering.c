// What gw_engine_add_plugin() takes and refuses. None of this runs a plugin.
#include "harness.h"
#include "suites.h"

static gw_status never_called(const gw_wave *wave, void *context) {
    (void)wave, (void)context;
    return GW_CANCELLED;
}

static gw_plugin named(const char *name) {
    gw_plugin plugin = gw_default_plugin();
    plugin.name = name;
    plugin.evaluate = never_called;
    return plugin;
}

static gw_engine *cpu_engine(void) {
    gw_engine_options options = gw_default_engine_options();
    options.device = GW_DEVICE_CPU;
    gw_engine *engine = NULL;
    expect_ok(gw_engine_create(&options, &engine));
    return engine;
}

static const gw_strategy_info *last_strategy(gw_engine *engine) {
    size_t last = 0;
    while (gw_engine_strategy(engine, last + 1))
        last++;
    return gw_engine_strategy(engine, last);
}

START_TEST(a_plugin_is_listed_last_with_copies_of_its_strings) {
    gw_engine *engine = cpu_engine();
    char name[] = "My_way-2";
    char summary[] = "one line\nand another";
    gw_plugin plugin = named(name);
    plugin.summary = summary;
    expect_ok(gw_engine_add_plugin(engine, &plugin));
    name[0] = summary[0] = '?';
    const gw_strategy_info *listed = last_strategy(engine);
    ck_assert_str_eq(listed->name, "My_way-2");
    ck_assert_str_eq(listed->summary, "one line");
    ck_assert(listed->needs_gpu && listed->uses_waves && listed->builds_fields);
    gw_engine_destroy(engine);
}

START_TEST(a_name_must_be_plain_and_free) {
    gw_engine *engine = cpu_engine();
    char long_name[65] = {0};
    memset(long_name, 'x', sizeof long_name - 1);
    const gw_plugin first = named(long_name + 1);
    expect_ok(gw_engine_add_plugin(engine, &first));
    const char *const names[] = {NULL, "", "a b", "a,b", long_name, "tiles", "auto", first.name};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const gw_plugin plugin = named(names[i]);
        expect_status(gw_engine_add_plugin(engine, &plugin), GW_BAD_ARGUMENT, "name");
    }
    ck_assert_str_eq(last_strategy(engine)->name, first.name);
    gw_engine_destroy(engine);
}

START_TEST(a_plugin_needs_a_size_and_a_function) {
    gw_plugin plugin = named("incomplete");
    expect_status(gw_engine_add_plugin(NULL, &plugin), GW_BAD_ARGUMENT, "engine");
    expect_status(gw_engine_add_plugin(test_engine(), NULL), GW_BAD_ARGUMENT, "plugin");
    plugin.evaluate = NULL;
    expect_status(gw_engine_add_plugin(test_engine(), &plugin), GW_BAD_ARGUMENT, "evaluate");
    plugin.size = 0;
    expect_status(gw_engine_add_plugin(test_engine(), &plugin), GW_BAD_ARGUMENT, "size");
}

START_TEST(without_a_gpu_a_plugin_is_refused_by_name_and_auto_goes_on) {
    gw_engine *engine = cpu_engine();
    const gw_plugin plugin = named("mine");
    expect_ok(gw_engine_add_plugin(engine, &plugin));
    test_board board = board_random(engine, 9, 9, 1, 1);
    gw_query query = board_query(&board, "mine");
    gw_path *path = NULL;
    expect_status(gw_find_path(board.map, &query, &path), GW_NO_DEVICE, "mine");
    query.strategy = "auto";
    expect_no_fault(trial_path(&board, &query));
    board_free(&board);
    gw_engine_destroy(engine);
}

Suite *registering_suite(void) {
    return make_suite("registering",
                      TESTS(a_plugin_is_listed_last_with_copies_of_its_strings,
                            a_name_must_be_plain_and_free, a_plugin_needs_a_size_and_a_function,
                            without_a_gpu_a_plugin_is_refused_by_name_and_auto_goes_on),
                      NULL);
}
