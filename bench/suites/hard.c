// Hard: scenarios whose maps have too many corners for a small table. It times one core with its
// index, batches on all threads and on the GPU, and one core on a map that keeps changing.
#include "bench/suites/hard.h"

#include "bench/measurement.h"
#include "bench/memory.h"
#include "bench/random_edits.h"
#include "common/progress.h"

#include <math.h>
#include <stdlib.h>

enum {
    ONE_CORE_QUERIES = 1000,
    CPU_BATCH = 8192,
    GPU_BATCH = 65536,
    EDITS = 48,
    QUERIES_TO_AN_EDIT = 100,
    // The edits take turns with this many sets of queries, so that no set stays in the cache.
    QUERY_SETS = 4
};

static const gw_strategy_info on_cpu = {.name = "corners-cpu"};
static const gw_strategy_info on_gpu = {.name = "corners"};
static const gw_strategy_info automatic = {.name = AUTOMATIC};

static size_t count_queries(const bench *run, size_t usual) {
    return run->asked->queries && run->asked->queries < usual ? run->asked->queries : usual;
}

// ---- A map that stays as it is

static void time_singly(engine_map *target, uint64_t flags) {
    measurement current;
    if (!begin_measurement(&current, target, &on_cpu,
                           flags ? "one core, smoothed, prepared" : "one core, prepared"))
        return;
    current.query.flags |= flags;
    query_set queries =
        spread_queries(&target->input->queries, count_queries(target->run, ONE_CORE_QUERIES));
    if (prepare_measurement(&current, &on_cpu))
        time_paths(&current, &queries, FIRST_PLAIN);
    current.line.per_second = 1000 / current.line.median_ms;
    if (flags && is_ok(&current.line))
        set_text(current.line.note, "mean cost %.3f", current.line.cost);
    record_row(target->run, &current.line);
    free_queries(&queries);
}

static void time_one_core(engine_map *target) {
    time_singly(target, 0);
    time_singly(target, GW_SMOOTH);
}

static void time_whole_batch(engine_map *target, const gw_strategy_info *strategy, size_t least,
                             uint64_t flags) {
    row_text measure;
    set_text(measure, "batch %s, %s, prepared", flags ? "with waypoints" : "of costs",
             strategy == &on_gpu ? "GPU" : "all threads");
    measurement current;
    if (!begin_measurement(&current, target, strategy, measure))
        return;
    // Whole copies of the scenario, so that its short rows count no more than its long ones.
    const query_set *rows = &target->input->queries;
    const size_t copies = (least + rows->count - 1) / rows->count;
    query_set queries = spread_queries(rows, count_queries(target->run, copies * rows->count));
    current.query.flags |= flags;
    if (prepare_measurement(&current, strategy))
        time_batch(&current, &queries);
    record_row(target->run, &current.line);
    free_queries(&queries);
}

static void time_batches(engine_map *target) {
    if (is_wanted(target->run, on_cpu.name))
        time_whole_batch(target, &on_cpu, CPU_BATCH, GW_WAYPOINTS);
    if (!is_wanted(target->run, on_gpu.name) ||
        !has_gpu_for(target->run, "the hard suite's GPU rows"))
        return;
    time_whole_batch(target, &on_gpu, GPU_BATCH, 0);
    time_whole_batch(target, &on_gpu, GPU_BATCH, GW_WAYPOINTS);
}

// ---- A map that changes

// The edits wall a square, put it back, open another and put that back. So the map never drifts
// from its kind, and a peer's time on the unedited map can be set beside ours.
static map_edit make_edit(const gw_grid *grid, size_t index, uint64_t seed) {
    map_edit *series = random_edits(grid, EDIT_KINDS, seed + index / 4);
    map_edit edit = series[index % 4 < 2 ? EDIT_CLOSE : EDIT_OPEN];
    free(series);
    for (int32_t y = 0; y < edit.rect.height; y++) {
        const uint8_t *original =
            grid->weights + (size_t)(edit.rect.y + y) * (size_t)grid->width + edit.rect.x;
        for (int32_t x = 0; x < edit.rect.width; x++)
            edit.weights[y * EDIT_SIDE + x] = index % 2 ? original[x] : edit.kind == EDIT_OPEN;
    }
    return edit;
}

// Where the map is as it was, the scenario's costs hold. Elsewhere the reference solves one query
// and any that are said to have no path, and the rest are only walked.
static query_set queries_after(const bench *run, const test_map *input, size_t index) {
    const size_t count = count_queries(run, QUERIES_TO_AN_EDIT);
    query_set all = spread_queries(&input->queries, QUERY_SETS * count);
    query_set queries = {.listed = all.listed};
    for (size_t i = (index + index / 4) % QUERY_SETS; i < all.count; i += QUERY_SETS)
        append_query(&queries, all.pairs[i], index % 2 ? all.costs[i] : (double)NAN);
    free_queries(&all);
    solve_spread_queries(&input->reference, &queries, 1, 1);
    return queries;
}

static void run_edits(measurement *current, samples *times) {
    const bench *run = current->target->run;
    test_map *input = current->target->input;
    const gw_grid *grid = input->grid;
    uint8_t *weights = copy_weights(grid);
    const size_t edits = run->asked->runs ? run->asked->runs : EDITS;
    for (size_t i = 0; i < edits && is_ok(&current->line); i++) {
        const map_edit edit = make_edit(grid, i, first_seed(run->asked));
        apply_edit(&edit, weights, grid->width);
        input->reference = reference_map_make(weights, grid->width, grid->height,
                                              current->query.moves, current->query.agent_size);
        query_set queries = queries_after(run, input, i);
        const double start = now_ms();
        succeeded(&current->line,
                  gw_map_edit(current->target->map, edit.rect, edit.weights, EDIT_SIDE));
        const double edit_ms = now_ms() - start;
        add_sample(times, edit_ms + time_once(current, &queries, false));
        current->line.queries = (double)queries.count;
        free_queries(&queries);
        reference_map_free(&input->reference);
    }
    free(weights);
}

// The map is never prepared, so the times include whatever "auto" chooses to build.
static void time_edits(engine_map *target) {
    measurement current;
    if (!begin_measurement(&current, target, &automatic, "an edit and queries, one core"))
        return;
    row *line = &current.line;
    line->mismatches = 0;
    const reference_map unedited = target->input->reference;
    samples times = {0};
    run_edits(&current, &times);
    target->input->reference = unedited;
    line->cost = line->expanded = line->steps = line->launches = NAN; // They are of one edit only.
    if (is_ok(line) && times.count > 0) {
        line->first_ms = times.ms[0];
        set_text(line->note, "mean %.3g ms over all %zu edits",
                 times.total_ms / (double)times.count, times.count);
        summarise(&times, line);
    }
    free(times.ms);
    record_row(target->run, line);
}

// ---- The suite

static int visit_on(bench *run, gw_engine *engine, test_map *input,
                    void (*work)(engine_map *target)) {
    engine_map target;
    const int code = check_status(open_engine_map(&target, run, engine, input));
    if (code == EXIT_OK)
        work(&target);
    close_engine_map(&target);
    return code;
}

static int measure_scenarios(bench *run, gw_engine *one_core) {
    for (size_t i = 0; i < run->scenarios.count; i++) {
        test_map *input = &run->scenarios.items[i];
        run->suite_share = (double)i / (double)run->scenarios.count;
        if (is_wanted(run, on_cpu.name))
            TRY(visit_on(run, one_core, input, time_one_core));
        TRY(visit_on(run, run->engine, input, time_batches));
        if (is_wanted(run, automatic.name))
            TRY(visit_on(run, one_core, input, time_edits));
    }
    return EXIT_OK;
}

int run_hard(bench *run) {
    if (run->scenarios.count == 0) {
        say_skipped(run, "the hard suite", "no scenario was given");
        return EXIT_OK;
    }
    gw_engine_options options = run->asked->shared.engine;
    options.device = GW_DEVICE_CPU;
    options.threads = 1;
    gw_engine *one_core = NULL;
    TRY(check_status(gw_engine_create(&options, &one_core)));
    const int code = measure_scenarios(run, one_core);
    gw_engine_destroy(one_core);
    return code;
}
