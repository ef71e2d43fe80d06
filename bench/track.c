#include "bench/track.h"

#include "bench/memory.h"
#include "common/progress.h"

#include <math.h>
#include <stdlib.h>

int visit_tracks(bench *run, course *routes, size_t count, void (*work)(track *place)) {
    for (size_t i = 0; i < count; i++) {
        const gw_grid *grid = routes[i].grid;
        track place = {.run = run, .route = &routes[i]};
        run->suite_share = fmax(run->suite_share, (double)i / (double)count);
        const double start = now_ms();
        TRY(check_status(
            gw_map_create(run->engine, grid->width, grid->height, grid->weights, &place.map)));
        place.upload_ms = now_ms() - start;
        work(&place);
        gw_map_destroy(place.map);
        free(place.prepared);
    }
    return EXIT_OK;
}

int visit_maps(bench *run, course_list list, query_choice choice, void (*work)(track *place)) {
    int code = load_courses(&list, run->asked, choice, run->info.threads);
    if (code == EXIT_OK)
        code = visit_tracks(run, list.items, list.count, work);
    free_courses(&list);
    return code;
}

bool begin_attempt(attempt *go, track *place, const gw_strategy_info *strategy,
                   const char *measure) {
    go->place = place;
    go->query = place->run->asked->shared.query;
    go->query.strategy = strategy->name;
    go->line = begin_row(place->run, place->route, measure, strategy->name);
    go->line.upload_ms = place->upload_ms;
    if (gw_map_supports(place->map, &go->query) == GW_OK)
        return true;
    row_text what;
    set_text(what, "%s on %s", strategy->name, place->route->name);
    say_skipped(place->run, what, gw_error_message());
    return false;
}

bool prepare_attempt(attempt *go, const gw_strategy_info *strategy) {
    track *place = go->place;
    size_t i = 0;
    while (i < place->prepared_count && place->prepared[i].strategy != strategy)
        i++;
    if (i == place->prepared_count) {
        size_t bytes = 0;
        const double start = now_ms();
        if (!succeeded(&go->line, gw_map_prepare(place->map, &go->query, &bytes)))
            return false;
        const preparation done = {strategy, now_ms() - start, (double)bytes};
        place->prepared = make_room(place->prepared, place->prepared_count++, sizeof done);
        place->prepared[i] = done;
    }
    go->line.prepare_ms = place->prepared[i].ms;
    go->line.index_bytes = place->prepared[i].index_bytes;
    return true;
}

judge make_judge(attempt *go, query_set *queries) {
    const track *place = go->place;
    return (judge){&place->route->reference, queries, &go->line, place->run->info.threads};
}

typedef struct timed_calls {
    attempt *go;
    judge court;
    first_call first;
    gw_batch *batch;
} timed_calls;

// Leaves *path null if the time runs out.
static gw_status find_path_within(gw_map *map, const gw_query *query, double ms, gw_path **path) {
    const double deadline = now_ms() + ms;
    gw_search *search;
    gw_status status = gw_search_begin(map, query, &search);
    bool done = false;
    while (status == GW_OK && !done && (ms = deadline - now_ms()) > 0)
        status = gw_search_advance(search, 0, ms, &done);
    if (status == GW_OK && done)
        status = gw_search_finish(search, path);
    gw_search_free(search);
    return status;
}

static double try_paths(void *context, row *line, bool first) {
    timed_calls *calls = context;
    const query_set *queries = calls->court.queries;
    const track *place = calls->go->place;
    gw_query query = calls->go->query;
    const double count = (double)queries->count;
    double ms = 0;
    double cost = 0;
    gw_report sum = {0};
    for (size_t i = 0; i < queries->count; i++) {
        query.start = queries->pairs[i].start;
        query.goal = queries->pairs[i].goal;
        gw_path *path = NULL;
        const double start = now_ms();
        const gw_status status =
            first && calls->first == FIRST_STEPPED
                ? find_path_within(place->map, &query, place->run->asked->limit_ms - ms, &path)
                : gw_find_path(place->map, &query, &path);
        ms += now_ms() - start;
        if (!succeeded(line, status) || !path) {
            set_over_limit(line);
            return ms;
        }
        judge_path(&calls->court, i, path, first);
        note_report(line, path->report);
        cost += path->cost;
        sum.expanded += path->report->expanded;
        sum.steps += path->report->steps;
        sum.launches += path->report->launches;
        gw_path_free(path);
    }
    line->cost = cost / count;
    line->expanded = round((double)sum.expanded / count);
    line->steps = round((double)sum.steps / count);
    line->launches = round((double)sum.launches / count);
    return ms;
}

void time_paths(attempt *go, query_set *queries, first_call first) {
    const bench *run = go->place->run;
    go->line.queries = (double)queries->count;
    time_trials(run, &go->line, first == FIRST_PLAIN ? HUGE_VAL : run->asked->limit_ms / 2,
                try_paths,
                &(timed_calls){.go = go, .court = make_judge(go, queries), .first = first});
    divide_by_queries(&go->line);
}

static double try_batch(void *context, row *line, bool first) {
    timed_calls *calls = context;
    const query_set *queries = calls->court.queries;
    const double start = now_ms();
    const gw_status status = gw_find_paths(calls->go->place->map, &calls->go->query, queries->pairs,
                                           queries->count, &calls->batch);
    const double ms = now_ms() - start;
    if (succeeded(line, status)) {
        judge_batch(&calls->court, calls->batch, first);
        note_report(line, calls->batch->report);
    }
    return ms;
}

void time_batch(attempt *go, query_set *queries) {
    const bench *run = go->place->run;
    timed_calls calls = {.go = go, .court = make_judge(go, queries)};
    go->line.queries = (double)queries->count;
    time_trials(run, &go->line, run->asked->limit_ms, try_batch, &calls);
    go->line.per_second = 1000 * go->line.queries / go->line.median_ms;
    gw_batch_free(calls.batch);
}

void check_batch(attempt *go, query_set *queries) {
    timed_calls calls = {.go = go, .court = make_judge(go, queries)};
    go->query.flags |= GW_WAYPOINTS;
    go->line.queries = (double)queries->count;
    go->line.mismatches = 0;
    go->line.first_ms = try_batch(&calls, &go->line, true);
    gw_batch_free(calls.batch);
}
