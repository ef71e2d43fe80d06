// What an edit costs the queries that follow it.
//
// Each sample times an edit and some queries. Then gw_map_prepare() finishes any repair, off the
// clock, and the same queries are timed again on the same weights. Without that step, repairs that
// outlast the first queries would slow the second, and flatter the ratio.
//
// Repaired landmarks are right but may be weaker than new ones, which slows both sides alike. So
// the map that has had every edit is also compared with a new map of the same weights.
//
// One core would need a minute for the series, so it is cut into stretches that run side by side.
// Each has its own map, which first gets all the earlier edits and their repairs.
#include "bench/suites/weighted_edits.h"

#include "bench/memory.h"
#include "bench/parallel.h"
#include "bench/random_edits.h"
#include "common/progress.h"

#include <math.h>
#include <stdlib.h>

enum { QUERIES = 100, CPU_EDITS = 1000, GPU_EDITS = 100 };

// The last comparison has only one map to go by, so it takes more single queries.
enum { FINAL_QUERIES = 400 };

// A copy of the map that follows the edits, with the reference's view of it.
typedef struct stretch {
    uint8_t *weights;
    gw_grid grid;
    test_map input;
    engine_map target;
    measurement current;
} stretch;

typedef struct edit_series {
    engine_map *original;
    const gw_strategy_info *strategy;
    const query_set *pool;
    const char *place;
    bool in_batches;
    size_t edit_count, stretch_count;

    measurement model; // Every stretch begins with a copy.
    map_edit *edits;
    stretch *stretches;
    double *edited_ms, *unedited_ms; // For each edit.
} edit_series;

static size_t count_queries(const edit_series *series, size_t usual) {
    return series->pool->count < usual ? series->pool->count : usual;
}

// The pool's next pairs from `first` whose ends are open. Closed ones make up any shortfall.
static query_set take_open_pairs(const query_set *pool, const reference_map *map, size_t first,
                                 size_t count) {
    query_set taken = {0};
    for (size_t i = 0; taken.count < count; i++) {
        const gw_pair pair = pool->pairs[(first + i) % pool->count];
        if (i >= pool->count ||
            (reference_weight(map, pair.start) && reference_weight(map, pair.goal)))
            append_query(&taken, pair, NAN);
    }
    return taken;
}

static void update_reference(stretch *part) {
    const gw_query *rules = &part->current.query;
    reference_map_free(&part->input.reference);
    part->input.reference = reference_map_make(part->weights, part->grid.width, part->grid.height,
                                               rules->moves, rules->agent_size);
}

static void edit_map(stretch *part, const map_edit *edit) {
    succeeded(&part->current.line,
              gw_map_edit(part->target.map, edit->rect, edit->weights, EDIT_SIDE));
}

static void finish_repairs(stretch *part) {
    succeeded(&part->current.line, gw_map_prepare(part->target.map, &part->current.query, NULL));
}

// Every path is walked, the reference solves one query, and the two sides' costs must agree.
static void time_edit(edit_series *series, stretch *part, size_t index) {
    const size_t count = count_queries(series, QUERIES);
    update_reference(part);
    query_set queries = take_open_pairs(series->pool, &part->input.reference, index * count, count);
    solve_queries(&part->input.reference, &queries, 1, 1);
    const double start = now_ms();
    edit_map(part, &series->edits[index]);
    const double edit_ms = now_ms() - start;
    series->edited_ms[index] = edit_ms + time_once(&part->current, &queries, series->in_batches);
    finish_repairs(part);
    series->unedited_ms[index] = time_once(&part->current, &queries, series->in_batches);
    free_queries(&queries);
}

static void run_stretch(void *context, size_t number) {
    edit_series *series = context;
    const engine_map *original = series->original;
    stretch *part = &series->stretches[number];
    part->grid = *original->input->grid;
    part->grid.weights = part->weights = copy_weights(&part->grid);
    part->input = *original->input;
    part->input.grid = &part->grid;
    part->input.reference = (reference_map){0};
    part->current = series->model;
    part->current.target = &part->target;
    row *line = &part->current.line;
    if (!succeeded(line,
                   open_engine_map(&part->target, original->run, original->engine, &part->input)))
        return;
    finish_repairs(part);
    const size_t first = number * series->edit_count / series->stretch_count;
    const size_t end = (number + 1) * series->edit_count / series->stretch_count;
    for (size_t i = 0; i < end && is_ok(line); i++) {
        apply_edit(&series->edits[i], part->weights, part->grid.width);
        if (i >= first) {
            time_edit(series, part, i);
        } else {
            edit_map(part, &series->edits[i]);
            finish_repairs(part);
        }
    }
}

// The total time with edits over that without, for one kind or, given EDIT_KINDS, for all.
static double find_ratio(const edit_series *series, edit_kind kind) {
    double edited_ms = 0;
    double unedited_ms = 0;
    for (size_t i = 0; i < series->edit_count; i++) {
        if (kind == EDIT_KINDS || series->edits[i].kind == kind) {
            edited_ms += series->edited_ms[i];
            unedited_ms += series->unedited_ms[i];
        }
    }
    return edited_ms / unedited_ms;
}

static void record_side(const edit_series *series, row line, const char *name, const double *ms) {
    samples times = {0};
    for (size_t i = 0; i < series->edit_count; i++)
        add_sample(&times, ms[i]);
    summarise(&times, &line);
    if (!series->in_batches)
        divide_by_queries(&line);
    set_text(line.measure, "%s, %s, prepared", name, series->place);
    record_row(series->original->run, &line);
}

// Returns whether every stretch went well.
static bool record_series(const edit_series *series) {
    static const char *const kind_names[EDIT_KINDS] = {"raise", "lower", "close", "open"};
    row line = series->stretches[0].current.line;
    for (size_t i = 1; i < series->stretch_count && is_ok(&line); i++)
        line = series->stretches[i].current.line;
    line.queries = (double)count_queries(series, QUERIES);
    line.cost = line.expanded = line.steps = line.launches = NAN; // They are of one sample only.
    if (is_ok(&line)) {
        record_side(series, line, "queries with no edit", series->unedited_ms);
        set_text(line.note, "%.2f× the time with no edit, over %zu edits",
                 find_ratio(series, EDIT_KINDS), series->edit_count);
        for (size_t kind = 0; kind < EDIT_KINDS && kind < series->edit_count; kind++) {
            row_text longer;
            set_text(longer, "%s; %s %.2f×", line.note, kind_names[kind],
                     find_ratio(series, (edit_kind)kind));
            set_text(line.note, "%s", longer);
        }
    }
    record_side(series, line, "an edit and queries", series->edited_ms);
    return is_ok(&line);
}

static void time_final_queries(const edit_series *series, measurement *current, query_set *queries,
                               const char *state) {
    set_text(current->line.measure, "queries on the last weights, %s, %s", series->place, state);
    if (!is_ok(&current->line))
        return;
    if (series->in_batches)
        time_batch(current, queries);
    else
        time_paths(current, queries, FIRST_PLAIN);
}

static void compare_with_new_map(const edit_series *series, stretch *last) {
    bench *run = series->original->run;
    const reference_map *map = &last->input.reference;
    query_set queries = take_open_pairs(
        series->pool, map, 0, count_queries(series, series->in_batches ? QUERIES : FINAL_QUERIES));
    solve_queries(map, &queries, SIZE_MAX, run->info.threads);

    engine_map target;
    measurement fresh = series->model;
    fresh.target = &target;
    if (succeeded(&fresh.line,
                  open_engine_map(&target, run, series->original->engine, &last->input)))
        prepare_with_landmarks(&fresh, series->strategy);
    time_final_queries(series, &fresh, &queries, "prepared afresh");
    record_row(run, &fresh.line);

    measurement worn = series->model;
    worn.target = &last->target;
    time_final_queries(series, &worn, &queries, "prepared before the edits");
    const double ratio = worn.line.median_ms / fresh.line.median_ms;
    if (is_ok(&worn.line) && is_ok(&fresh.line))
        set_text(worn.line.note, "%.2f× the time prepared afresh; with an edit, about %.2f×", ratio,
                 ratio * find_ratio(series, EDIT_KINDS));
    record_row(run, &worn.line);
    close_engine_map(&target);
    free_queries(&queries);
}

static void time_series(edit_series *series) {
    const plan *asked = series->original->run->asked;
    if (!begin_measurement(&series->model, series->original, series->strategy, "edits"))
        return;
    series->model.line.mismatches = 0;
    series->model.query.flags |= series->in_batches ? GW_WAYPOINTS : 0;
    if (asked->runs)
        series->edit_count = asked->runs;
    if (series->stretch_count > series->edit_count)
        series->stretch_count = series->edit_count;
    series->edits =
        random_edits(series->original->input->grid, series->edit_count, first_seed(asked));
    series->edited_ms = allocate(series->edit_count, sizeof *series->edited_ms);
    series->unedited_ms = allocate(series->edit_count, sizeof *series->unedited_ms);
    series->stretches = allocate(series->stretch_count, sizeof *series->stretches);

    run_in_parallel(series->stretch_count, series->stretch_count, run_stretch, series);
    if (record_series(series))
        compare_with_new_map(series, &series->stretches[series->stretch_count - 1]);

    for (size_t i = 0; i < series->stretch_count; i++) {
        close_engine_map(&series->stretches[i].target);
        reference_map_free(&series->stretches[i].input.reference);
        free(series->stretches[i].weights);
    }
    free(series->stretches);
    free(series->unedited_ms);
    free(series->edited_ms);
    free(series->edits);
}

void time_edits_on_one_core(engine_map *original, const gw_strategy_info *strategy,
                            const query_set *pool) {
    // Half as many stretches as threads, so that no two need share a core.
    time_series(&(edit_series){.original = original,
                               .strategy = strategy,
                               .pool = pool,
                               .place = "one core",
                               .edit_count = CPU_EDITS,
                               .stretch_count = (original->run->info.threads + 1) / 2});
}

void time_edits_on_gpu(engine_map *original, const gw_strategy_info *strategy,
                       const query_set *pool) {
    time_series(&(edit_series){.original = original,
                               .strategy = strategy,
                               .pool = pool,
                               .place = "GPU",
                               .in_batches = true,
                               .edit_count = GPU_EDITS,
                               .stretch_count = 1});
}
