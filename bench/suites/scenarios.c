// Scenarios: are the listed costs met, by paths that can be walked? And how long does the last
// query take, which in a Moving AI scenario is among the longest?
#include "bench/suites/scenarios.h"

#include "bench/measurement.h"
#include "bench/parallel.h"
#include "common/progress.h"

#include <stdatomic.h>

enum { ROWS_FOR_THE_SLOW = 200 };

typedef struct checking {
    measurement *current;
    verifier checker;
    atomic_size_t done;
    atomic_bool too_slow; // One query passed the limit, so the rest are left out.
} checking;

static void check_query(void *context, size_t index) {
    checking *job = context;
    gw_query query = job->current->query;
    query.start = job->checker.queries->pairs[index].start;
    query.goal = job->checker.queries->pairs[index].goal;
    gw_path *path;
    const double start = now_ms();
    if (job->too_slow ||
        !succeeded(&job->current->line, gw_find_path(job->current->target->map, &query, &path)))
        return;
    if (now_ms() - start > job->current->target->run->asked->limit_ms)
        job->too_slow = true;
    verify_path(&job->checker, index, path, true);
    gw_path_free(path);
    job->done++;
}

// A wave search leaves most of the GPU idle, and its batch runs one query after another, so several
// threads finish sooner than one batch would.
static void check_from_threads(measurement *current, query_set *queries) {
    const bench *run = current->target->run;
    const double start = now_ms();
    checking job = {.current = current, .checker = make_verifier(current, queries)};
    current->line.mismatches = 0;
    run_in_parallel(run->info.threads, queries->count, check_query, &job);
    current->line.first_ms = now_ms() - start;
    current->line.queries = (double)job.done;
    if (job.done < queries->count && is_ok(&current->line)) {
        set_over_limit(&current->line);
        set_text(current->line.note, "the first %zu of %zu were right", (size_t)job.done,
                 queries->count);
    }
}

static void check_rows(engine_map *target, const gw_strategy_info *strategy) {
    const query_set *all = &target->input->queries;
    const bool slow = !is_tuned(strategy) || same_text(strategy->name, BASELINE);
    size_t count = target->run->asked->queries;
    if (count == 0)
        count = slow ? ROWS_FOR_THE_SLOW : all->count;
    measurement current;
    if (!begin_measurement(&current, target, strategy, "check"))
        return;
    query_set queries = spread_queries(all, count < all->count ? count : all->count);
    if (prepare_measurement(&current, strategy))
        (is_tuned(strategy) ? check_batch : check_from_threads)(&current, &queries);
    record_row(target->run, &current.line);
    free_queries(&queries);
}

static void time_last_query(engine_map *target, const gw_strategy_info *strategy) {
    measurement current;
    if (!begin_measurement(&current, target, strategy, "last query"))
        return;
    query_set last = spread_queries(&target->input->queries, 1);
    if (prepare_measurement(&current, strategy))
        time_paths(&current, &last, FIRST_STEPPED);
    record_row(target->run, &current.line);
    free_queries(&last);
}

static void visit_scenario(engine_map *target) {
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(target->run, NULL, &at));)
        check_rows(target, strategy);
    for (size_t at = 0; (strategy = next_strategy(target->run, NULL, &at));)
        time_last_query(target, strategy);
}

int run_scenarios(bench *run) {
    if (run->scenarios.count == 0)
        say_skipped(run, "the scenarios suite", "no scenario was given");
    return visit_engine_maps(run, run->scenarios.items, run->scenarios.count, visit_scenario);
}
