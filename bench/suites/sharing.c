// Sharing: the main figures as a player's machine might see them. A few of the GPU's
// multiprocessors stand in for a small card, and a second process for the game's renderer.
#include "bench/suites/sharing.h"

#ifdef BENCH_MICRO
#include "bench/measurement.h"
#include "bench/micro/rival.h"
#include "bench/renderer.h"
#include "common/progress.h"
#include "engine/platform/clock.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

enum { FEW_MULTIPROCESSORS = 24, CPU_THREADS = 4, WAITING_JOBS = 8 };

// Batches on a larger map use tiles, since its index of corners would take too long to build.
static const size_t LARGEST_FOR_CORNERS = 1 << 20;
static const usual_maps shared_maps = {{"terrain"}, {256, 2048}};
static const double LAUNCH_MS = 1, HELD_SHARE = 0.9, HOLD_MS = 200;

typedef enum place { CPU, WHOLE_GPU, SMALL_GPU, PLACES } place;

typedef struct sharing_run {
    bench *run;
    gw_engine *engines[PLACES];
    const renderer *other; // Null while the GPU is ours alone.
    // The rest belongs to the map that is being measured.
    engine_map maps[PLACES];
    uint64_t *units; // The reference's field.
    query_set gpu_batch, cpu_batch;
    bool has_corners;
} sharing_run;

// ---- Paths, fields and batches

typedef enum work { PATH, FIELD, BATCH, WORKS } work;

static bool begin_work(sharing_run *suite, measurement *current, place where, const char *name,
                       const char *what, const char *beside) {
    const gw_strategy_info *strategy;
    for (size_t i = 0; !same_text((strategy = gw_engine_strategy(NULL, i))->name, name);)
        i++;
    gw_engine_info info = gw_default_engine_info();
    gw_engine_get_info(suite->engines[where], &info);
    row_text measure;
    set_text(measure, "%s, %zu %s%s", what, where == CPU ? info.threads : info.multiprocessors,
             where == CPU ? "threads" : "multiprocessors", beside);
    return is_wanted(suite->run, name) &&
           begin_measurement(current, &suite->maps[where], strategy, measure) &&
           (!searches_corners(strategy) || prepare_measurement(current, strategy));
}

static void note_frames(const renderer *other, double ms, row *line) {
    frame_times frames;
    if (recent_frames(other, ms, &frames))
        set_text(line->note, "frames take %.1f ms, at most %.1f; %.0f%% are late", frames.median_ms,
                 frames.highest_ms, 100 * frames.late_share);
}

static void time_work(sharing_run *suite, work what, place where, const char *strategy) {
    static const char *const names[WORKS] = {"path", "field", "batch"};
    measurement current;
    if (!begin_work(suite, &current, where, strategy, names[what],
                    suite->other ? ", beside a renderer" : ""))
        return;
    row *line = &current.line;
    current.query.flags |= what == FIELD ? GW_FLOAT_COSTS : what == BATCH ? GW_WAYPOINTS : 0;
    if (what == PATH)
        time_paths(&current, &current.target->input->queries, FIRST_PLAIN);
    else if (what == FIELD)
        time_field(&current, suite->units);
    else
        time_batch(&current, where == CPU ? &suite->cpu_batch : &suite->gpu_batch);
    if (suite->other && is_ok(line))
        note_frames(suite->other, line->runs * (suite->run->pause_ms + line->median_ms), line);
    record_row(suite->run, line);
}

static void time_place(sharing_run *suite, place where) {
    const char *tiles = where == CPU ? "tiles-cpu" : "tiles";
    const char *corners = where == CPU ? "corners-cpu" : "corners";
    for (work what = PATH; what < WORKS; what++)
        time_work(suite, what, where, what == BATCH && suite->has_corners ? corners : tiles);
}

// A game asks about once a frame. The pause is a little longer, so that the calls fall on every
// part of the renderer's frame.
static void time_beside_renderer(sharing_run *suite) {
    bench *run = suite->run;
    renderer other;
    if (!start_renderer(&other, run->info.gpu_index)) {
        say_skipped(run, "the rows beside a renderer", "its process did not start");
        return;
    }
    const double alone_ms = 15 * FRAME_MS;
    gwi_sleep_ms(alone_ms);
    row line = begin_row(run, suite->maps[CPU].input, "the renderer alone", "none");
    note_frames(&other, alone_ms, &line);
    record_row(run, &line);
    suite->other = &other;
    run->pause_ms = 1.1 * FRAME_MS;
    time_place(suite, WHOLE_GPU);
    time_place(suite, SMALL_GPU);
    time_work(suite, PATH, SMALL_GPU, AUTOMATIC);
    run->pause_ms = 0;
    suite->other = NULL;
    stop_renderer(&other);
}

// ---- Beside the program's own kernels, and beside our own jobs

typedef struct rival_trial {
    measurement *current;
    rival *program;
} rival_trial;

static double path_while_held(void *context, row *line, bool first) {
    (void)line;
    (void)first;
    const rival_trial *held = context;
    rival_hold(held->program, HELD_SHARE, HOLD_MS, 1);
    const double ms = time_once(held->current, &held->current->target->input->queries, false);
    rival_let_go(held->program);
    return ms;
}

static gw_job *submit(const measurement *current, row *line) {
    gw_query query = current->query;
    query.start = current->target->input->queries.pairs[0].start;
    query.goal = current->target->input->queries.pairs[0].goal;
    gw_job *job = NULL;
    succeeded(line, gw_submit_path(current->target->map, &query, &job));
    return job;
}

static double cancel_while_held(void *context, row *line, bool first) {
    (void)first;
    const rival_trial *held = context;
    rival_hold(held->program, HELD_SHARE, HOLD_MS, 1);
    gw_job *job = submit(held->current, line);
    gwi_sleep_ms(LAUNCH_MS / 4);
    const double began = now_ms();
    gw_job_cancel(job);
    (void)gw_job_wait(job);
    const double ms = now_ms() - began;
    gw_job_free(job);
    rival_let_go(held->program);
    return ms;
}

static double run_jobs(void *context, row *line, bool first) {
    (void)first;
    const rival_trial *held = context;
    gw_job *jobs[WAITING_JOBS];
    const double began = now_ms();
    for (size_t i = 0; i < WAITING_JOBS; i++)
        jobs[i] = submit(held->current, line);
    for (size_t i = 0; i < WAITING_JOBS; i++) {
        succeeded(line, gw_job_wait(jobs[i]));
        gw_job_free(jobs[i]);
    }
    return now_ms() - began;
}

static void time_with_rival(sharing_run *suite, rival *program, const char *what, trial *work_on) {
    measurement current;
    const bool jobs = work_on == run_jobs;
    if (!begin_work(suite, &current, WHOLE_GPU, "tiles", what, jobs ? "" : ", 90% of them held"))
        return;
    const double began = now_ms();
    const clock_t used = clock();
    time_trials(suite->run, &current.line, INFINITY, work_on, &(rival_trial){&current, program});
    if (jobs && is_ok(&current.line))
        set_text(current.line.note, "%.2f cores busy",
                 (double)(clock() - used) * 1e3 / CLOCKS_PER_SEC / (now_ms() - began));
    record_row(suite->run, &current.line);
}

static void time_beside_own_kernels(sharing_run *suite) {
    rival *program = rival_open(suite->run->info.gpu_index);
    if (!program)
        return;
    time_with_rival(suite, program, "path", path_while_held);
    time_with_rival(suite, program, "cancel", cancel_while_held);
    time_with_rival(suite, program, "eight jobs", run_jobs);
    rival_close(program);
}

// ---- The suite

// A batch shrinks as its paths grow, and the reference solves a sample of it.
static void find_right_answers(sharing_run *suite, test_map *input) {
    const plan *asked = suite->run->asked;
    const reference_map *map = &input->reference;
    const gw_pair ends = input->queries.pairs[0];
    suite->units = reference_flood(map, &ends.goal, 1, true);
    input->queries.costs[0] =
        reference_units_to_cost(suite->units[reference_index(map, ends.start)]);
    gw_query query = asked->shared.query;
    query.strategy = "corners-cpu";
    suite->has_corners =
        gw_map_supports(suite->maps[CPU].map, &query) == GW_OK &&
        (size_t)input->grid->width * (size_t)input->grid->height <= LARGEST_FOR_CORNERS;
    const size_t count = asked->queries       ? asked->queries
                         : suite->has_corners ? 1 << 15
                                              : (1 << 20) / (size_t)input->grid->width + 1;
    const size_t sample = count < 16 ? count : 16;
    suite->gpu_batch = random_queries(map, count, first_seed(asked));
    solve_spread_queries(map, &suite->gpu_batch, sample, suite->run->info.threads);
    suite->cpu_batch = spread_queries(&suite->gpu_batch, sample * (count / 512 + 1));
}

static int measure_map(sharing_run *suite, test_map *input) {
    for (place where = CPU; where < PLACES; where++)
        TRY(check_status(
            open_engine_map(&suite->maps[where], suite->run, suite->engines[where], input)));
    find_right_answers(suite, input);
    for (place where = CPU; where < PLACES; where++)
        time_place(suite, where);
    time_beside_own_kernels(suite);
    time_beside_renderer(suite);
    return EXIT_OK;
}

static void forget_map(sharing_run *suite) {
    for (place where = CPU; where < PLACES; where++)
        close_engine_map(&suite->maps[where]);
    free(suite->units);
    suite->units = NULL;
    free_queries(&suite->gpu_batch);
    free_queries(&suite->cpu_batch);
}

static int start_engines(sharing_run *suite) {
    for (place where = CPU; where < PLACES; where++) {
        gw_engine_options options = suite->run->asked->shared.engine;
        options.device = where == CPU ? GW_DEVICE_CPU : GW_DEVICE_GPU;
        options.max_launch_ms = LAUNCH_MS;
        options.threads = where == WHOLE_GPU ? WAITING_JOBS : CPU_THREADS;
        if (where == WHOLE_GPU)
            options.max_multiprocessors = 0;
        else if (!options.max_multiprocessors)
            options.max_multiprocessors = FEW_MULTIPROCESSORS;
        TRY(check_status(gw_engine_create(&options, &suite->engines[where])));
    }
    return EXIT_OK;
}

int run_sharing(bench *run) {
    if (!has_gpu_for(run, "the sharing suite"))
        return EXIT_OK;
    sharing_run suite = {.run = run};
    test_map_list list = list_maps(run->asked, &shared_maps);
    int code = load_test_maps(&list, run->asked, OWN_ENDS_UNSOLVED, run->info.threads);
    if (code == EXIT_OK)
        code = start_engines(&suite);
    for (size_t i = 0; i < list.count && code == EXIT_OK; i++) {
        run->suite_share = (double)i / (double)list.count;
        code = measure_map(&suite, &list.items[i]);
        forget_map(&suite);
    }
    for (place where = CPU; where < PLACES; where++)
        gw_engine_destroy(suite.engines[where]);
    free_test_maps(&list);
    return code;
}
#else
int run_sharing(bench *run) {
    say_skipped(run, "the sharing suite", "the benchmark was built without its kernels");
    return EXIT_OK;
}
#endif
