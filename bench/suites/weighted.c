// Weighted: the tile searches beside `sequential`, on one core, on all threads and on the GPU, with
// no index and with landmarks.
#include "bench/suites/weighted.h"

#include "bench/measurement.h"
#include "bench/memory.h"
#include "bench/suites/weighted_edits.h"
#include "bench/suites/weighted_first_path.h"

#include <math.h>
#include <stdlib.h>

static const usual_maps terrain_maps = {{"terrain"}, {512, 1024, 2048}};
static const size_t GPU_BUDGET = (size_t)2 << 30;

// A number of queries. It is `usual` on a map of 1024 by 1024 cells, and falls as the area grows.
typedef struct query_count {
    double usual, least, most;
} query_count;

static const query_count single_count = {64, 32, 128};
static const query_count cpu_batch_count = {512, 128, 1024};
static const query_count gpu_batch_count = {32768, 1024, 32768};

// Each place has an engine of its own.
typedef enum place { ONE_CORE, ALL_THREADS, GPU, PLACES } place;

static const char *const place_names[PLACES] = {"one core", "all threads", "GPU"};

typedef enum work_kind { FIELD, SINGLE_QUERIES, BATCH } work_kind;

typedef struct work {
    const char *name;
    work_kind kind;
    uint64_t flags;
    query_set *queries; // Null for a field.
    double baseline_ms; // What `sequential` took for one query, or NaN.
} work;

typedef struct weighted_run {
    bench *run;
    // A strategy is null if it is not to run, and so is an engine that nothing would use.
    const gw_strategy_info *baseline, *tiles[PLACES];
    gw_engine *engines[PLACES];
    // The rest belongs to the map that is being measured.
    engine_map maps[PLACES];
    uint64_t *units; // The reference's field.
    query_set singles, cpu_batch, gpu_batch;
} weighted_run;

// ---- Rows

// Records a row, and returns its time for one query, or NaN if it has none.
static double time_work(weighted_run *suite, const work *job, place where,
                        const gw_strategy_info *strategy, bool prepared) {
    row_text measure;
    set_text(measure, "%s, %s, %s", job->name, place_names[where],
             prepared ? "prepared" : "warm, no index");
    measurement current;
    if (!strategy || !begin_measurement(&current, &suite->maps[where], strategy, measure))
        return NAN;
    row *line = &current.line;
    current.query.flags |= job->flags;
    if (!prepared || prepare_with_landmarks(&current, strategy)) {
        if (job->kind == FIELD)
            time_field(&current, suite->units);
        else if (job->kind == BATCH)
            time_batch(&current, job->queries);
        else
            time_paths(&current, job->queries, FIRST_PLAIN);
    }
    const double ms = job->kind == BATCH ? line->median_ms / line->queries : line->median_ms;
    if (is_ok(line))
        line->speed_up = job->baseline_ms / ms;
    record_row(suite->run, line);
    return is_ok(line) ? ms : (double)NAN;
}

static void time_baseline(weighted_run *suite, work *job, place where) {
    job->baseline_ms = NAN;
    job->baseline_ms = time_work(suite, job, where, suite->baseline, false);
}

static void time_tiles(weighted_run *suite, const work *job, place where, bool prepared) {
    time_work(suite, job, where, suite->tiles[where], prepared);
}

static void time_fields(weighted_run *suite) {
    static const work leaner[] = {
        {.name = "field of floats and directions", .flags = GW_FLOAT_COSTS},
        {.name = "field of floats", .flags = GW_FLOAT_COSTS | GW_NO_DIRECTIONS},
        {.name = "field of directions", .flags = GW_NO_COSTS}};
    work whole = {.name = "field of doubles and directions", .kind = FIELD};
    time_baseline(suite, &whole, ONE_CORE);
    time_tiles(suite, &whole, ONE_CORE, false);
    for (place where = ALL_THREADS; where < PLACES; where++) {
        time_tiles(suite, &whole, where, false);
        for (size_t i = 0; i < COUNT_OF(leaner); i++) {
            const work job = {leaner[i].name, FIELD, leaner[i].flags, NULL, whole.baseline_ms};
            time_tiles(suite, &job, where, false);
        }
    }
}

// Landmarks stay on a map, so every row with no index comes before the first that is prepared.
static void time_queries(weighted_run *suite, test_map *input) {
    work singles = {"random queries", SINGLE_QUERIES, 0, &suite->singles, NAN};
    work ends = {"one path", SINGLE_QUERIES, 0, &input->queries, NAN};
    work cpu_batch = {"batch with waypoints", BATCH, GW_WAYPOINTS, &suite->cpu_batch, NAN};
    time_baseline(suite, &ends, ONE_CORE);
    for (int prepared = 0; prepared <= 1; prepared++) {
        time_tiles(suite, &ends, GPU, prepared);
        if (!prepared)
            time_baseline(suite, &singles, ONE_CORE);
        time_tiles(suite, &singles, ONE_CORE, prepared);
        if (!prepared)
            time_baseline(suite, &cpu_batch, ALL_THREADS);
        time_tiles(suite, &cpu_batch, ALL_THREADS, prepared);
        work gpu_batch = cpu_batch;
        gpu_batch.queries = &suite->gpu_batch;
        time_tiles(suite, &gpu_batch, GPU, prepared);
    }
}

// ---- Maps

static double area_of(const test_map *input) {
    return (double)input->grid->width * input->grid->height;
}

static size_t count_queries(const test_map *input, query_count count, size_t limit) {
    const double scaled = count.usual * 1024 * 1024 / area_of(input);
    return (size_t)fmin(fmin(fmax(scaled, count.least), count.most), (double)limit);
}

// The smaller sets are spread evenly through the largest. The reference solves every single query,
// and those are the sample that proves the batches optimal.
static void find_right_answers(weighted_run *suite, test_map *input) {
    const plan *asked = suite->run->asked;
    const reference_map *map = &input->reference;
    const size_t threads = suite->run->info.threads;
    const gw_pair ends = input->queries.pairs[0];
    suite->units = reference_flood(map, &ends.goal, 1, true);
    input->queries.costs[0] =
        reference_units_to_cost(suite->units[reference_index(map, ends.start)]);

    const size_t most =
        asked->queries ? asked->queries : count_queries(input, gpu_batch_count, SIZE_MAX);
    const size_t sample = count_queries(input, single_count, most);
    suite->gpu_batch =
        random_queries(map, most, isnan(input->seed) ? first_seed(asked) : (uint64_t)input->seed);
    solve_spread_queries(map, &suite->gpu_batch, sample, threads);
    suite->singles = spread_queries(&suite->gpu_batch, sample);
    suite->cpu_batch =
        spread_queries(&suite->gpu_batch, count_queries(input, cpu_batch_count, most));
    solve_spread_queries(map, &suite->cpu_batch, sample, threads);
}

static int measure_map(weighted_run *suite, test_map *input, bool with_edits,
                       bool with_first_paths) {
    bench *run = suite->run;
    for (place where = ONE_CORE; where < PLACES; where++)
        if (suite->engines[where])
            TRY(check_status(
                open_engine_map(&suite->maps[where], run, suite->engines[where], input)));
    find_right_answers(suite, input);
    time_fields(suite);
    time_queries(suite, input);
    if (with_edits && suite->tiles[ONE_CORE])
        time_edits_on_one_core(&suite->maps[ONE_CORE], suite->tiles[ONE_CORE], &suite->gpu_batch);
    if (with_edits && suite->tiles[GPU])
        time_edits_on_gpu(&suite->maps[GPU], suite->tiles[GPU], &suite->gpu_batch);
    if (with_first_paths) {
        const first_path_side sides[] = {
            {suite->engines[ONE_CORE], suite->baseline, place_names[ONE_CORE]},
            {suite->engines[GPU], suite->tiles[GPU], place_names[GPU]}};
        // An open map would keep device memory warm for the first run.
        close_engine_map(&suite->maps[GPU]);
        time_first_paths(run, input, sides, COUNT_OF(sides));
    }
    return EXIT_OK;
}

static void forget_map(weighted_run *suite) {
    for (place where = ONE_CORE; where < PLACES; where++)
        close_engine_map(&suite->maps[where]);
    free(suite->units);
    suite->units = NULL;
    free_queries(&suite->singles);
    free_queries(&suite->cpu_batch);
    free_queries(&suite->gpu_batch);
}

// Edits are timed on the smallest map alone, and first paths on the largest.
static int measure_maps(weighted_run *suite, const test_map_list *list) {
    size_t smallest = 0;
    size_t largest = 0;
    for (size_t i = 0; i < list->count; i++) {
        smallest = area_of(&list->items[i]) < area_of(&list->items[smallest]) ? i : smallest;
        largest = area_of(&list->items[i]) > area_of(&list->items[largest]) ? i : largest;
    }
    int code = EXIT_OK;
    for (size_t i = 0; i < list->count && code == EXIT_OK; i++) {
        suite->run->suite_share = (double)i / (double)list->count;
        code = measure_map(suite, &list->items[i], i == smallest, i == largest);
        forget_map(suite);
    }
    return code;
}

// In this suite the user's own maps join the generated ones, and do not replace them.
static test_map_list list_weighted_maps(const plan *asked) {
    plan widened = *asked;
    char terrain[] = "terrain";
    char *kinds[] = {terrain};
    if (asked->kinds.count == 0)
        widened.kinds = (name_list){kinds, COUNT_OF(kinds)};
    return list_maps(&widened, &terrain_maps);
}

// ---- The suite

static const gw_strategy_info *find_wanted(bench *run, const char *name) {
    const gw_strategy_info *strategy;
    for (size_t i = 0; (strategy = gw_engine_strategy(run->engine, i)); i++)
        if (same_text(strategy->name, name) && is_wanted(run, name))
            break;
    if (strategy && strategy->needs_gpu && !has_gpu_for(run, "the weighted suite's GPU rows"))
        return NULL;
    return strategy;
}

static int start_engines(weighted_run *suite) {
    for (place where = ONE_CORE; where < PLACES; where++) {
        gw_engine_options options = suite->run->asked->shared.engine;
        if (where == GPU)
            options.memory_budget = GPU_BUDGET;
        else
            options.device = GW_DEVICE_CPU;
        if (where == ONE_CORE)
            options.threads = 1;
        if (suite->tiles[where] || (suite->baseline && where != GPU))
            TRY(check_status(gw_engine_create(&options, &suite->engines[where])));
    }
    return EXIT_OK;
}

int run_weighted(bench *run) {
    weighted_run suite = {.run = run, .baseline = find_wanted(run, BASELINE)};
    suite.tiles[ONE_CORE] = suite.tiles[ALL_THREADS] = find_wanted(run, "tiles-cpu");
    suite.tiles[GPU] = find_wanted(run, "tiles");
    if (!suite.baseline && !suite.tiles[ONE_CORE] && !suite.tiles[GPU]) {
        say_skipped(run, "the weighted suite", "it runs only sequential, tiles-cpu and tiles");
        return EXIT_OK;
    }
    test_map_list list = list_weighted_maps(run->asked);
    int code = load_test_maps(&list, run->asked, OWN_ENDS_UNSOLVED, run->info.threads);
    if (code == EXIT_OK)
        code = start_engines(&suite);
    if (code == EXIT_OK)
        code = measure_maps(&suite, &list);
    for (place where = ONE_CORE; where < PLACES; where++)
        gw_engine_destroy(suite.engines[where]);
    free_test_maps(&list);
    return code;
}
