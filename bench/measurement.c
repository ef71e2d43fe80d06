#include "bench/measurement.h"

#include "bench/memory.h"
#include "common/progress.h"

#include <math.h>
#include <stdlib.h>

gw_status open_engine_map(engine_map *target, bench *run, gw_engine *engine, test_map *input) {
    const gw_grid *grid = input->grid;
    *target = (engine_map){.run = run, .engine = engine, .input = input};
    const double start = now_ms();
    const gw_status status =
        gw_map_create(engine, grid->width, grid->height, grid->weights, &target->map);
    target->upload_ms = now_ms() - start;
    return status;
}

static void free_own_map(engine_map *target) {
    gw_map_destroy(target->map);
    free(target->prepared);
}

void close_engine_map(engine_map *target) {
    if (target->without_landmarks)
        free_own_map(target->without_landmarks);
    free(target->without_landmarks);
    free_own_map(target);
    *target = (engine_map){0};
}

int visit_engine_maps(bench *run, test_map *inputs, size_t count,
                      void (*work)(engine_map *target)) {
    for (size_t i = 0; i < count; i++) {
        engine_map target;
        run->suite_share = fmax(run->suite_share, (double)i / (double)count);
        TRY(check_status(open_engine_map(&target, run, run->engine, &inputs[i])));
        work(&target);
        close_engine_map(&target);
    }
    return EXIT_OK;
}

int visit_maps(bench *run, test_map_list list, query_choice choice,
               void (*work)(engine_map *target)) {
    int code = load_test_maps(&list, run->asked, choice, run->info.threads);
    if (code == EXIT_OK)
        code = visit_engine_maps(run, list.items, list.count, work);
    free_test_maps(&list);
    return code;
}

// "auto" builds landmarks once they would pay, and every strategy on that map then uses them. So
// that a row does not depend on those before it, the strategies that would gain move to a copy.
static engine_map *choose_map(engine_map *target, const gw_strategy_info *strategy) {
    target->seen_by_auto |= same_text(strategy->name, AUTOMATIC);
    if (!target->seen_by_auto || !uses_landmarks(strategy))
        return target;
    if (!target->without_landmarks) {
        target->without_landmarks = allocate(1, sizeof *target);
        const int code = check_status(
            open_engine_map(target->without_landmarks, target->run, target->engine, target->input));
        if (code != EXIT_OK)
            exit(code);
    }
    return target->without_landmarks;
}

bool begin_measurement(measurement *current, engine_map *target, const gw_strategy_info *strategy,
                       const char *measure) {
    current->target = choose_map(target, strategy);
    current->query = target->run->asked->shared.query;
    current->query.strategy = strategy->name;
    current->line = begin_row(target->run, target->input, measure, strategy->name);
    current->line.upload_ms = target->upload_ms;
    if (gw_map_supports(target->map, &current->query) == GW_OK)
        return true;
    row_text what;
    set_text(what, "%s on %s", strategy->name, target->input->name);
    say_skipped(target->run, what, gw_error_message());
    return false;
}

// Preparing the GPU's corners may have built the host's index too, so that one is timed on a new
// map.
static double time_on_copy(measurement *current, const gw_query *query) {
    const engine_map *target = current->target;
    engine_map copy;
    const bool made = succeeded(&current->line,
                                open_engine_map(&copy, target->run, target->engine, target->input));
    const double start = now_ms();
    if (made)
        succeeded(&current->line, gw_map_prepare(copy.map, query, NULL));
    const double ms = now_ms() - start;
    close_engine_map(&copy);
    return ms;
}

static bool prepare_once(measurement *current, const gw_strategy_info *strategy,
                         const gw_query *query) {
    engine_map *target = current->target;
    size_t i = 0;
    while (i < target->prepared_count && target->prepared[i].strategy != strategy)
        i++;
    if (i == target->prepared_count) {
        size_t bytes = 0;
        const double start = now_ms();
        if (!succeeded(&current->line, gw_map_prepare(target->map, query, &bytes)))
            return false;
        preparation done = {strategy, now_ms() - start, (double)bytes};
        if (searches_corners(strategy) && !strategy->needs_gpu && i > 0)
            done.ms = time_on_copy(current, query);
        target->prepared = grow_array(target->prepared, target->prepared_count++, sizeof done);
        target->prepared[i] = done;
    }
    current->line.prepare_ms = target->prepared[i].ms;
    current->line.index_bytes = target->prepared[i].index_bytes;
    // "auto" has the use of all that was built for the others.
    for (size_t other = 0; same_text(strategy->name, AUTOMATIC) && other < i; other++)
        current->line.prepare_ms += target->prepared[other].ms;
    return true;
}

bool prepare_measurement(measurement *current, const gw_strategy_info *strategy) {
    gw_query query = current->query;
    query.strategy = "corners-cpu";
    // Where no corner strategy serves the map, preparing "auto" would build landmarks.
    const bool would_build_landmarks =
        uses_landmarks(strategy) || (same_text(strategy->name, AUTOMATIC) &&
                                     gw_map_supports(current->target->map, &query) != GW_OK);
    query.strategy = would_build_landmarks ? BASELINE : strategy->name;
    return prepare_once(current, strategy, &query);
}

bool prepare_with_landmarks(measurement *current, const gw_strategy_info *strategy) {
    return prepare_once(current, strategy, &current->query);
}

verifier make_verifier(measurement *current, query_set *queries) {
    const engine_map *target = current->target;
    return (verifier){&target->input->reference, queries, &current->line, target->run->info.threads,
                      current->query.flags & GW_SMOOTH};
}

typedef struct timed_calls {
    measurement *current;
    verifier checker;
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
    const query_set *queries = calls->checker.queries;
    const engine_map *target = calls->current->target;
    gw_query query = calls->current->query;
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
                ? find_path_within(target->map, &query, target->run->asked->limit_ms - ms, &path)
                : gw_find_path(target->map, &query, &path);
        ms += now_ms() - start;
        if (!succeeded(line, status) || !path) {
            set_over_limit(line);
            return ms;
        }
        verify_path(&calls->checker, i, path, first);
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

void time_paths(measurement *current, query_set *queries, first_call first) {
    const bench *run = current->target->run;
    current->line.queries = (double)queries->count;
    time_trials(
        run, &current->line, first == FIRST_PLAIN ? HUGE_VAL : run->asked->limit_ms / 2, try_paths,
        &(timed_calls){
            .current = current, .checker = make_verifier(current, queries), .first = first});
    divide_by_queries(&current->line);
}

static double try_batch(void *context, row *line, bool first) {
    timed_calls *calls = context;
    const query_set *queries = calls->checker.queries;
    const double start = now_ms();
    const gw_status status = gw_find_paths(calls->current->target->map, &calls->current->query,
                                           queries->pairs, queries->count, &calls->batch);
    const double ms = now_ms() - start;
    if (succeeded(line, status)) {
        verify_batch(&calls->checker, calls->batch, first);
        note_report(line, calls->batch->report);
    }
    return ms;
}

void time_batch(measurement *current, query_set *queries) {
    const bench *run = current->target->run;
    timed_calls calls = {.current = current, .checker = make_verifier(current, queries)};
    current->line.queries = (double)queries->count;
    time_trials(run, &current->line, run->asked->limit_ms, try_batch, &calls);
    current->line.per_second = 1000 * current->line.queries / current->line.median_ms;
    gw_batch_free(calls.batch);
}

double time_once(measurement *current, query_set *queries, bool as_batch) {
    timed_calls calls = {
        .current = current, .checker = make_verifier(current, queries), .first = FIRST_PLAIN};
    const double ms = (as_batch ? try_batch : try_paths)(&calls, &current->line, true);
    gw_batch_free(calls.batch);
    return ms;
}

double time_on_new_map(const engine_map *like, const gw_query *query, query_set *queries,
                       row *line) {
    engine_map target;
    double ms = 0;
    if (succeeded(line, open_engine_map(&target, like->run, like->engine, like->input))) {
        measurement current = {&target, *query, *line};
        ms = target.upload_ms + time_once(&current, queries, false);
        *line = current.line;
        line->upload_ms = target.upload_ms;
    }
    close_engine_map(&target);
    return ms;
}

void check_batch(measurement *current, query_set *queries) {
    timed_calls calls = {.current = current, .checker = make_verifier(current, queries)};
    current->query.flags |= GW_WAYPOINTS;
    current->line.queries = (double)queries->count;
    current->line.mismatches = 0;
    current->line.first_ms = try_batch(&calls, &current->line, true);
    gw_batch_free(calls.batch);
}

typedef struct field_calls {
    measurement *current;
    const uint64_t *units; // The reference's field.
    gw_field *field;
    samples search_times, copy_times;
} field_calls;

static bool has_arrays_for(const gw_field *field, uint64_t flags) {
    return ((flags & GW_NO_DIRECTIONS) || field->directions) &&
           ((flags & GW_NO_COSTS) ||
            (flags & GW_FLOAT_COSTS ? field->float_costs != NULL : field->costs != NULL));
}

static double try_field(void *context, row *line, bool first) {
    field_calls *calls = context;
    measurement *current = calls->current;
    const double start = now_ms();
    const gw_status status = gw_build_field(current->target->map, &current->query, &calls->field);
    const double ms = now_ms() - start;
    if (!succeeded(line, status))
        return ms;
    const gw_report *report = calls->field->report;
    note_report(line, report);
    if (first) {
        const verifier checker = make_verifier(current, &current->target->input->queries);
        if (!has_arrays_for(calls->field, current->query.flags))
            add_mismatch(line, checker.queries->pairs[0], "the field lacks an array");
        verify_field(&checker, calls->field, calls->units);
    } else {
        add_sample(&calls->search_times, ms - report->copy_ms);
        add_sample(&calls->copy_times, report->copy_ms);
    }
    return ms;
}

void time_field(measurement *current, const uint64_t *units) {
    field_calls calls = {.current = current, .units = units};
    row *line = &current->line;
    current->query.goal = current->target->input->queries.pairs[0].goal;
    line->queries = 1;
    time_trials(current->target->run, line, HUGE_VAL, try_field, &calls);
    line->device_ms = percentile(&calls.search_times, 0.5);
    line->copy_ms = percentile(&calls.copy_times, 0.5);
    free(calls.search_times.ms);
    free(calls.copy_times.ms);
    gw_field_free(calls.field);
}
