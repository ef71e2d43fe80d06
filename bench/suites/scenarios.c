// Scenarios: are the listed costs met, by paths that can be walked? And how long does the last
// query take, which in a Moving AI scenario is among the longest?
#include "bench/suites/scenarios.h"

#include "bench/parallel.h"
#include "bench/track.h"
#include "common/progress.h"

#include <stdatomic.h>

enum { ROWS_FOR_THE_SLOW = 200 };

typedef struct checking {
    attempt *go;
    judge court;
    atomic_size_t done;
    atomic_bool too_slow; // One query passed the limit, so the rest are left out.
} checking;

static void check_query(void *context, size_t index) {
    checking *job = context;
    gw_query query = job->go->query;
    query.start = job->court.queries->pairs[index].start;
    query.goal = job->court.queries->pairs[index].goal;
    gw_path *path;
    const double start = now_ms();
    if (job->too_slow ||
        !succeeded(&job->go->line, gw_find_path(job->go->place->map, &query, &path)))
        return;
    if (now_ms() - start > job->go->place->run->asked->limit_ms)
        job->too_slow = true;
    judge_path(&job->court, index, path, true);
    gw_path_free(path);
    job->done++;
}

// A wave search leaves most of the GPU idle, and its batch is a loop: threads get through sooner.
static void check_from_threads(attempt *go, query_set *queries) {
    const bench *run = go->place->run;
    const double start = now_ms();
    checking job = {.go = go, .court = make_judge(go, queries)};
    go->line.mismatches = 0;
    run_in_parallel(run->info.threads, queries->count, check_query, &job);
    go->line.first_ms = now_ms() - start;
    go->line.queries = (double)job.done;
    if (job.done < queries->count && is_ok(&go->line)) {
        set_over_limit(&go->line);
        set_text(go->line.note, "the first %zu of %zu were right", (size_t)job.done,
                 queries->count);
    }
}

static void check_rows(track *place, const gw_strategy_info *strategy) {
    const query_set *all = &place->route->queries;
    const bool slow = !is_tuned(strategy) || same_text(strategy->name, BASELINE);
    size_t count = place->run->asked->queries;
    if (count == 0)
        count = slow ? ROWS_FOR_THE_SLOW : all->count;
    attempt go;
    if (!begin_attempt(&go, place, strategy, "check"))
        return;
    query_set queries = spread_queries(all, count < all->count ? count : all->count);
    if (prepare_attempt(&go, strategy))
        (is_tuned(strategy) ? check_batch : check_from_threads)(&go, &queries);
    record_row(place->run, &go.line);
    free_queries(&queries);
}

static void time_last_query(track *place, const gw_strategy_info *strategy) {
    attempt go;
    if (!begin_attempt(&go, place, strategy, "last query"))
        return;
    query_set last = spread_queries(&place->route->queries, 1);
    if (prepare_attempt(&go, strategy))
        time_paths(&go, &last, FIRST_STEPPED);
    record_row(place->run, &go.line);
    free_queries(&last);
}

static void visit_scenario(track *place) {
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(place->run, NULL, &at));)
        check_rows(place, strategy);
    for (size_t at = 0; (strategy = next_strategy(place->run, NULL, &at));)
        time_last_query(place, strategy);
}

int run_scenarios(bench *run) {
    if (run->scenarios.count == 0)
        say_skipped(run, "the scenarios suite", "no scenario was given");
    return visit_tracks(run, run->scenarios.items, run->scenarios.count, visit_scenario);
}
