// Batches: each scenario in batches of rising size, random pairs, and one core's own pace.
#include "bench/suites/batches.h"

#include "bench/measurement.h"
#include "bench/memory.h"

enum { LARGE_BATCH = 65536, WEIGHTED_BATCH = 4096, ONE_CORE_QUERIES = 1000, SOLVED_QUERIES = 32 };

// A strategy is dropped from larger batches once it is this many times slower than the best, if it
// would also take this long.
enum { OUTPACED_RATIO = 4, OUTPACED_MS = 100 };

#define COSTS "costs"
#define WAYPOINTS "waypoints"

static const size_t small_batches[] = {100, 1000, 10000};
static const usual_maps weighted_maps = {{"terrain"}, {512}};

static bool is_batch_of(const row *other, const row *line, const char *kind) {
    return same_text(other->suite, line->suite) && same_text(other->map, line->map) &&
           strncmp(other->measure, kind, strlen(kind)) == 0 && is_ok(other);
}

// The strategy's largest batch of this kind so far, or null.
static const row *find_latest(const row_list *rows, const row *line, const char *kind) {
    const row *latest = NULL;
    for (const row *other = rows->items; other < rows->items + rows->count; other++)
        if (is_batch_of(other, line, kind) && same_text(other->strategy, line->strategy))
            latest = other;
    return latest;
}

static bool is_outpaced(const row_list *rows, const row *line) {
    for (const row *other = rows->items; other < rows->items + rows->count; other++)
        if (same_work(other, line) && line->median_ms > OUTPACED_RATIO * other->median_ms)
            return true;
    return false;
}

// A batch cannot be stopped, so its time is forecast from a smaller one. If this returns false, the
// row has been recorded as over the limit, or said to be skipped.
static bool is_worth_running(measurement *current, const char *kind, size_t count) {
    bench *run = current->target->run;
    const row *latest = find_latest(&run->rows, &current->line, kind);
    if (!latest)
        return true;
    const double forecast_ms = 1000 * (double)count / latest->per_second;
    if (forecast_ms > OUTPACED_MS && run->asked->strategies.count == 0 &&
        !same_text(latest->strategy, AUTOMATIC) && is_outpaced(&run->rows, latest)) {
        row_text what;
        set_text(what, "large batches for %s", latest->strategy);
        say_skipped(run, what,
                    "it is far behind on small ones (--strategy runs them all the same)");
        return false;
    }
    if (forecast_ms <= run->asked->limit_ms)
        return true;
    current->line.queries = (double)count;
    set_over_limit(&current->line);
    set_text(current->line.note, "not run, going by %.0f queries", latest->queries);
    record_row(run, &current->line);
    return false;
}

static void time_strategies(engine_map *target, query_set *queries, const char *kind,
                            const char *measure) {
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(target->run, is_tuned, &at));) {
        measurement current;
        if (!begin_measurement(&current, target, strategy, measure) ||
            !is_worth_running(&current, kind, queries->count))
            continue;
        current.query.flags |= same_text(kind, WAYPOINTS) ? GW_WAYPOINTS : 0;
        if (prepare_measurement(&current, strategy))
            time_batch(&current, queries);
        record_row(target->run, &current.line);
    }
}

static void time_repeated(engine_map *target, const char *kind, size_t count, size_t least) {
    row_text measure;
    set_text(measure, "%s, %zu%s", kind, least, least == LARGE_BATCH ? "+" : "");
    query_set queries = spread_queries(&target->input->queries, count);
    time_strategies(target, &queries, kind, measure);
    free_queries(&queries);
}

static void time_rising_batches(engine_map *target, const char *kind) {
    const size_t rows = target->input->queries.count;
    const size_t asked = target->run->asked->queries;
    const size_t largest = asked ? asked : LARGE_BATCH;
    for (size_t i = 0; i < COUNT_OF(small_batches) && small_batches[i] < largest; i++)
        time_repeated(target, kind, small_batches[i], small_batches[i]);
    // Whole copies of the scenario, so that its short rows count no more than its long ones.
    time_repeated(target, kind, asked ? asked : (largest + rows - 1) / rows * rows, largest);
}

// The reference would take hours over them all. It solves a sample; the rest get their costs from
// paths that are walked step by step, and every strategy must then agree.
static void time_random_pairs(engine_map *target, size_t usual_count) {
    bench *run = target->run;
    const reference_map *map = &target->input->reference;
    const size_t count = run->asked->queries ? run->asked->queries : usual_count;
    measurement current;
    if (!begin_measurement(&current, target, &(gw_strategy_info){.name = AUTOMATIC},
                           "random pairs, walked") ||
        !is_worth_running(&current, WAYPOINTS, count))
        return;
    query_set queries = random_queries(map, count, first_seed(run->asked));
    solve_queries(map, &queries, SOLVED_QUERIES, run->info.threads);
    check_batch(&current, &queries);
    record_row(run, &current.line);
    if (is_ok(&current.line))
        time_strategies(target, &queries, COSTS, "random pairs");
    free_queries(&queries);
}

static bool searches_corners_on_cpu(const gw_strategy_info *strategy) {
    return searches_corners(strategy) && !strategy->needs_gpu;
}

static void time_one_core(engine_map *target) {
    const query_set *all = &target->input->queries;
    query_set queries =
        spread_queries(all, all->count < ONE_CORE_QUERIES ? all->count : ONE_CORE_QUERIES);
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(target->run, searches_corners_on_cpu, &at));) {
        measurement current;
        if (!searches_corners_on_cpu(strategy) ||
            !begin_measurement(&current, target, strategy, "one core"))
            continue;
        if (prepare_measurement(&current, strategy))
            time_paths(&current, &queries, FIRST_PLAIN);
        current.line.per_second = 1000 / current.line.median_ms;
        record_row(target->run, &current.line);
    }
    free_queries(&queries);
}

static void visit_scenario(engine_map *target) {
    time_rising_batches(target, COSTS);
    time_rising_batches(target, WAYPOINTS);
    time_random_pairs(target, LARGE_BATCH);
    time_one_core(target);
}

static void visit_weighted_map(engine_map *target) {
    time_random_pairs(target, WEIGHTED_BATCH);
}

int run_batches(bench *run) {
    if (run->scenarios.count == 0)
        say_skipped(run, "the batches of scenarios", "no scenario was given");
    TRY(visit_engine_maps(run, run->scenarios.items, run->scenarios.count, visit_scenario));
    return visit_maps(run, list_maps(run->asked, &weighted_maps), OWN_ENDS_UNSOLVED,
                      visit_weighted_map);
}
