// test-guest: the library shares a GPU with the program that calls it, and harms nothing of its.
#include "suites.h"

gw_engine_options game_options(void) {
    gw_engine_options options = gw_default_engine_options();
    options.device = GW_DEVICE_GPU;
    options.max_launch_ms = 1;
    options.threads = 8;
    return options;
}

gw_engine *make_engine(gw_engine_options options) {
    gw_engine *engine;
    or_die(gw_engine_create(&options, &engine));
    return engine;
}

gw_map *load_map(gw_engine *engine, const char *source) {
    gw_map *map;
    or_die(gw_map_load(engine, source, NULL, &map));
    return map;
}

gw_query long_query(gw_map *map, const char *strategy) {
    return query_between(strategy, (gw_point){0, 0},
                         (gw_point){gw_map_width(map) - 1, gw_map_height(map) - 1});
}

double long_path_cost(gw_map *map, const char *strategy) {
    const gw_query query = long_query(map, strategy);
    gw_path *path;
    expect_ok(gw_find_path(map, &query, &path));
    const double cost = path->cost;
    gw_path_free(path);
    return cost;
}

int main(int argc, char **argv) {
    if (argc == 3 && strcmp(argv[1], "child") == 0)
        return play_child(argv[2]);
    static suite_maker *const suites[] = {engines_suite,  captures_suite, rivals_suite,
                                          launches_suite, endings_suite,  exits_suite};
    return run_suites(argc, argv, suites, COUNT_OF(suites));
}
