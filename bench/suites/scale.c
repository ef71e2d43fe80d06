// Scale: time and memory on the largest maps, and whether a search that would take minutes still
// keeps each call within the engine's bound.
#include "bench/suites/scale.h"

#include "bench/track.h"
#include "common/progress.h"

enum { WATCHED_MS = 1000, WATCHED_CALLS = 200, FRAME_BOUND_MS = 1 };

static const usual_maps large_maps = {{"scatter"}, {2048, 6500, GW_MAX_SIDE}};

static bool is_tiles(const gw_strategy_info *strategy) {
    return same_text(strategy->name, "tiles");
}

static bool is_tiles_or_baseline(const gw_strategy_info *strategy) {
    return is_tiles(strategy) || same_text(strategy->name, BASELINE);
}

// These run for as long as they are let: the others launch once a wave.
static bool has_resident_kernel(const gw_strategy_info *strategy) {
    return is_tiles(strategy) || same_text(strategy->name, "device-function");
}

static void prove_optimal(attempt *go, const gw_strategy_info *strategy) {
    query_set *queries = &go->place->route->queries;
    gw_query query = go->query;
    query.goal = queries->pairs[0].goal;
    query.strategy = strategy->builds_fields ? strategy->name : AUTOMATIC;
    gw_field *field = NULL;
    const judge court = make_judge(go, queries);
    if (succeeded(&go->line, gw_build_field(go->place->map, &query, &field)))
        judge_by_lower_bound(&court, field);
    gw_field_free(field);
}

static void time_path(track *place, const gw_strategy_info *strategy) {
    bench *run = place->run;
    attempt go;
    if (!begin_attempt(&go, place, strategy, "path"))
        return;
    gw_engine_trim(run->engine);
    if (!is_bound_to_be_over_limit(run, &go.line) && prepare_attempt(&go, strategy))
        time_paths(&go, &place->route->queries, FIRST_STEPPED);
    gw_engine_info info = gw_default_engine_info();
    if (is_ok(&go.line) && succeeded(&go.line, gw_engine_get_info(run->engine, &info))) {
        go.line.host_bytes = (double)(info.host_bytes + info.pinned_bytes);
        prove_optimal(&go, strategy);
    }
    record_row(run, &go.line);
}

static void time_advances(track *place, const gw_strategy_info *strategy, double bound_ms) {
    row_text measure;
    set_text(measure, "advance by %g ms", bound_ms);
    attempt go;
    if (!begin_attempt(&go, place, strategy, measure))
        return;
    go.query.start = place->route->queries.pairs[0].start;
    go.query.goal = place->route->queries.pairs[0].goal;
    gw_search *search = NULL;
    samples calls = {0};
    bool done = !prepare_attempt(&go, strategy);
    double start = now_ms();
    done = done || !succeeded(&go.line, gw_search_begin(place->map, &go.query, &search));
    go.line.first_ms = now_ms() - start;
    while (!done && is_ok(&go.line) && calls.total_ms < WATCHED_MS && calls.count < WATCHED_CALLS) {
        start = now_ms();
        succeeded(&go.line, gw_search_advance(search, 0, bound_ms, &done));
        add_sample(&calls, now_ms() - start);
    }
    gw_search_free(search);
    summarise(&calls, &go.line);
    record_row(place->run, &go.line);
}

static void visit_map(track *place) {
    bench *run = place->run;
    strategy_test *usual = run->info.no_gpu_reason ? is_tiles_or_baseline : is_tiles;
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(run, usual, &at));)
        time_path(place, strategy);
}

static void visit_maze(track *place) {
    const double bound_ms = place->run->asked->shared.engine.max_launch_ms;
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(place->run, has_resident_kernel, &at));)
        time_advances(place, strategy, bound_ms);
    for (size_t at = 0; bound_ms > FRAME_BOUND_MS &&
                        (strategy = next_strategy(place->run, has_resident_kernel, &at));)
        time_advances(place, strategy, FRAME_BOUND_MS);
}

int run_scale(bench *run) {
    const number_list *sizes = &run->asked->sizes;
    course_list list = list_maps(run->asked, &large_maps);
    const size_t count = list.count;
    if (next_strategy(run, has_resident_kernel, &(size_t){0}))
        add_generated(&list, "maze", sizes->count ? sizes->items[sizes->count - 1] : GW_MAX_SIDE,
                      (int64_t)first_seed(run->asked));
    int code = load_courses(&list, run->asked, OWN_ENDS_UNSOLVED, run->info.threads);
    if (code == EXIT_OK)
        code = visit_tracks(run, list.items, count, visit_map);
    if (code == EXIT_OK)
        code = visit_tracks(run, list.items + count, list.count - count, visit_maze);
    free_courses(&list);
    gw_engine_trim(run->engine);
    return code;
}
