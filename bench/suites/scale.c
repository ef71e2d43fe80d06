// Scale: time and memory on the largest maps, and whether a search that would take minutes still
// keeps each call within the engine's bound.
#include "bench/suites/scale.h"

#include "bench/measurement.h"
#include "common/progress.h"

enum { WATCHED_MS = 1000, WATCHED_CALLS = 200, FRAME_BOUND_MS = 1 };

static const usual_maps large_maps = {{"scatter"}, {2048, 6500, GW_MAX_SIDE}};

static bool is_tiles(const gw_strategy_info *strategy) {
    return same_text(strategy->name, "tiles");
}

static bool is_tiles_or_baseline(const gw_strategy_info *strategy) {
    return is_tiles(strategy) || same_text(strategy->name, BASELINE);
}

// These strategies keep one kernel running until its time bound, whereas the others launch once for
// each wave.
static bool has_resident_kernel(const gw_strategy_info *strategy) {
    return is_tiles(strategy) || same_text(strategy->name, "device-function");
}

static void prove_optimal(measurement *current, const gw_strategy_info *strategy) {
    query_set *queries = &current->target->input->queries;
    gw_query query = current->query;
    query.goal = queries->pairs[0].goal;
    query.strategy = strategy->builds_fields ? strategy->name : AUTOMATIC;
    gw_field *field = NULL;
    const verifier checker = make_verifier(current, queries);
    if (succeeded(&current->line, gw_build_field(current->target->map, &query, &field)))
        verify_by_lower_bound(&checker, field);
    gw_field_free(field);
}

static void time_path(engine_map *target, const gw_strategy_info *strategy) {
    bench *run = target->run;
    measurement current;
    if (!begin_measurement(&current, target, strategy, "path"))
        return;
    gw_engine_trim(run->engine);
    if (!is_bound_to_be_over_limit(run, &current.line) && prepare_measurement(&current, strategy))
        time_paths(&current, &target->input->queries, FIRST_STEPPED);
    gw_engine_info info = gw_default_engine_info();
    if (is_ok(&current.line) && succeeded(&current.line, gw_engine_get_info(run->engine, &info))) {
        current.line.host_bytes = (double)(info.host_bytes + info.pinned_bytes);
        prove_optimal(&current, strategy);
    }
    record_row(run, &current.line);
}

static void time_advances(engine_map *target, const gw_strategy_info *strategy, double bound_ms) {
    row_text measure;
    set_text(measure, "advance by %g ms", bound_ms);
    measurement current;
    if (!begin_measurement(&current, target, strategy, measure))
        return;
    current.query.start = target->input->queries.pairs[0].start;
    current.query.goal = target->input->queries.pairs[0].goal;
    gw_search *search = NULL;
    samples calls = {0};
    bool done = !prepare_measurement(&current, strategy);
    double start = now_ms();
    done = done || !succeeded(&current.line, gw_search_begin(target->map, &current.query, &search));
    current.line.first_ms = now_ms() - start;
    while (!done && is_ok(&current.line) && calls.total_ms < WATCHED_MS &&
           calls.count < WATCHED_CALLS) {
        start = now_ms();
        succeeded(&current.line, gw_search_advance(search, 0, bound_ms, &done));
        add_sample(&calls, now_ms() - start);
    }
    gw_search_free(search);
    summarise(&calls, &current.line);
    record_row(target->run, &current.line);
}

static void visit_map(engine_map *target) {
    bench *run = target->run;
    strategy_test *usual = run->info.no_gpu_reason ? is_tiles_or_baseline : is_tiles;
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(run, usual, &at));)
        time_path(target, strategy);
}

static void visit_maze(engine_map *target) {
    const double bound_ms = target->run->asked->shared.engine.max_launch_ms;
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(target->run, has_resident_kernel, &at));)
        time_advances(target, strategy, bound_ms);
    for (size_t at = 0; bound_ms > FRAME_BOUND_MS &&
                        (strategy = next_strategy(target->run, has_resident_kernel, &at));)
        time_advances(target, strategy, FRAME_BOUND_MS);
}

int run_scale(bench *run) {
    const number_list *sizes = &run->asked->sizes;
    test_map_list list = list_maps(run->asked, &large_maps);
    const size_t count = list.count;
    if (next_strategy(run, has_resident_kernel, &(size_t){0}))
        add_generated(&list, "maze", sizes->count ? sizes->items[sizes->count - 1] : GW_MAX_SIDE,
                      (int64_t)first_seed(run->asked));
    int code = load_test_maps(&list, run->asked, OWN_ENDS_UNSOLVED, run->info.threads);
    if (code == EXIT_OK)
        code = visit_engine_maps(run, list.items, count, visit_map);
    if (code == EXIT_OK)
        code = visit_engine_maps(run, list.items + count, list.count - count, visit_maze);
    free_test_maps(&list);
    gw_engine_trim(run->engine);
    return code;
}
