// Game: how long a game's main thread waits for the first query, for submitting and polling, for a
// query after an edit, and for a large batch after an edit. Then the cases in bench/game.
#include "bench/suites/game.h"

#include "bench/game/budgets.h"
#include "bench/game/colony.h"
#include "bench/game/indexes.h"
#include "bench/game/jobs.h"
#include "bench/game/small_calls.h"
#include "bench/game/strategy.h"
#include "bench/game/tactics.h"
#include "bench/measurement.h"
#include "bench/memory.h"
#include "common/progress.h"

#include <math.h>
#include <stdlib.h>

enum { SUBMISSIONS = 1000, POLLS_PER_JOB = 20, PIECES = 32, LONGEST_PIECE = 512 };
enum { BUILDING_SIDE = 16, EDITS = 101, FRAMES = 200, ARMY = 5000, SOLVED_QUERIES = 16 };

static const usual_maps game_maps = {{"terrain"}, {2048}};

// Percentiles need many samples, so these rows go on for up to twice the limit.
typedef struct repetition {
    size_t left;
    double deadline_ms;
} repetition;

static repetition repeat(const measurement *current, size_t usual) {
    const plan *asked = current->target->run->asked;
    return asked->runs ? (repetition){asked->runs, HUGE_VAL}
                       : (repetition){usual, now_ms() + 2 * asked->limit_ms};
}

static bool once_more(repetition *times, const measurement *current, const samples *taken) {
    return is_ok(&current->line) && times->left-- > 0 &&
           (taken->count == 0 || now_ms() < times->deadline_ms);
}

static void record_samples(const measurement *current, const char *measure, samples *times) {
    row line = current->line;
    set_text(line.measure, "%s", measure);
    summarise(times, &line);
    record_row(current->target->run, &line);
}

static gw_query query_for(const measurement *current, gw_pair pair) {
    gw_query query = current->query;
    query.start = pair.start;
    query.goal = pair.goal;
    return query;
}

// ---- Jobs

// Any piece of an optimal path is optimal, so its cost needs no search.
static query_set cut_into_pieces(const reference_map *map, const gw_path *path) {
    query_set pieces = {0};
    for (size_t i = 0; i < PIECES; i++) {
        const gw_point *cells = path->cells + i * path->cell_count / PIECES;
        const size_t left = (size_t)(path->cells + path->cell_count - cells);
        const size_t wanted = LONGEST_PIECE >> i % 8;
        const size_t count = wanted < left ? wanted : left;
        double cost;
        reference_walk_cells(map, cells, count, &cost);
        append_query(&pieces, (gw_pair){cells[0], cells[count - 1]}, cost);
    }
    return pieces;
}

static void submit_and_poll(measurement *current, const verifier *checker, samples *submits,
                            samples *polls) {
    const size_t index = submits->count % checker->queries->count;
    const gw_query query = query_for(current, checker->queries->pairs[index]);
    gw_job *job;
    double start = now_ms();
    const gw_status status = gw_submit_path(current->target->map, &query, &job);
    add_sample(submits, now_ms() - start);
    if (!succeeded(&current->line, status))
        return;
    bool ended = false;
    for (int i = 0; i < POLLS_PER_JOB && !ended; i++) {
        start = now_ms();
        ended = gw_job_poll(job);
        add_sample(polls, now_ms() - start);
    }
    gw_path *path = NULL;
    if (succeeded(&current->line, gw_job_take_path(job, &path)))
        verify_path(checker, index, path, true);
    gw_path_free(path);
    gw_job_free(job);
}

static void time_jobs(measurement current, const gw_path *path) {
    query_set pieces = cut_into_pieces(&current.target->input->reference, path);
    const verifier checker = make_verifier(&current, &pieces);
    samples submits = {0};
    samples polls = {0};
    for (repetition times = repeat(&current, SUBMISSIONS); once_more(&times, &current, &submits);)
        submit_and_poll(&current, &checker, &submits, &polls);
    record_samples(&current, "submit", &submits);
    record_samples(&current, "poll", &polls);
    free_queries(&pieces);
}

// ---- Edits

// A square of wall that is added and removed by turns, so that the map has only two states whose
// answers must be known.
typedef struct building {
    gw_rect rect;
    bool standing;
    reference_map built_map;
    query_set queries[2]; // Without it, and with it.
} building;

static building plan_building(const measurement *current, gw_point corner,
                              const query_set *queries) {
    const gw_grid *grid = current->target->input->grid;
    const size_t width = (size_t)grid->width;
    building edit = {.rect = {corner.x, corner.y,
                              (int32_t)fmin(BUILDING_SIDE, grid->width - corner.x),
                              (int32_t)fmin(BUILDING_SIDE, grid->height - corner.y)}};
    uint8_t *weights = allocate(width, (size_t)grid->height);
    memcpy(weights, grid->weights, width * (size_t)grid->height);
    for (int32_t y = corner.y; y < corner.y + edit.rect.height; y++)
        memset(&weights[(size_t)y * width + (size_t)corner.x], 0, (size_t)edit.rect.width);
    edit.built_map = reference_map_make(weights, grid->width, grid->height, current->query.moves,
                                        current->query.agent_size);
    free(weights);
    for (size_t i = 0; i < queries->count; i++) {
        append_query(&edit.queries[0], queries->pairs[i], queries->costs[i]);
        append_query(&edit.queries[1], queries->pairs[i], NAN);
    }
    const size_t threads = current->target->run->info.threads;
    solve_queries(&current->target->input->reference, &edit.queries[0], SOLVED_QUERIES, threads);
    solve_queries(&edit.built_map, &edit.queries[1], SOLVED_QUERIES, threads);
    return edit;
}

static bool toggle_building(measurement *current, building *edit) {
    const test_map *input = current->target->input;
    const gw_rect rect = edit->rect;
    const uint8_t *ground =
        &input->grid->weights[reference_index(&input->reference, (gw_point){rect.x, rect.y})];
    edit->standing = !edit->standing;
    return succeeded(&current->line, edit->standing
                                         ? gw_map_fill(current->target->map, rect, 0)
                                         : gw_map_edit(current->target->map, rect, ground,
                                                       (size_t)input->grid->width));
}

static verifier verifier_with_building(measurement *current, building *edit) {
    verifier checker = make_verifier(current, &edit->queries[edit->standing]);
    if (edit->standing)
        checker.map = &edit->built_map;
    return checker;
}

static void remove_building(measurement *current, building *edit) {
    if (edit->standing)
        toggle_building(current, edit);
    reference_map_free(&edit->built_map);
    free_queries(&edit->queries[0]);
    free_queries(&edit->queries[1]);
}

static double time_query(measurement *current, building *edit) {
    const gw_query query = query_for(current, edit->queries[0].pairs[0]);
    gw_path *path;
    const double start = now_ms();
    const gw_status status = gw_find_path(current->target->map, &query, &path);
    const double ms = now_ms() - start;
    const verifier checker = verifier_with_building(current, edit);
    if (succeeded(&current->line, status))
        verify_path(&checker, 0, path, true);
    gw_path_free(path);
    return ms;
}

// The building stands on the path. Each sample is an edit and a query, less the same query again.
static void time_edits(measurement current, const gw_path *path) {
    building edit =
        plan_building(&current, path->cells[path->cell_count / 2], &current.target->input->queries);
    samples calls = {0};
    samples added = {0};
    for (repetition times = repeat(&current, EDITS); once_more(&times, &current, &added);) {
        const double start = now_ms();
        toggle_building(&current, &edit);
        const double edit_ms = now_ms() - start;
        const double next_ms = time_query(&current, &edit);
        add_sample(&calls, edit_ms);
        add_sample(&added, edit_ms + next_ms - time_query(&current, &edit));
    }
    remove_building(&current, &edit);
    record_samples(&current, "edit", &calls);
    record_samples(&current, "added by an edit", &added);
}

static double time_frame(measurement *current, building *edit, gw_batch **batch) {
    const query_set *army = &edit->queries[0];
    const double start = now_ms();
    if (!toggle_building(current, edit) ||
        !succeeded(&current->line, gw_find_paths(current->target->map, &current->query, army->pairs,
                                                 army->count, batch)))
        return NAN;
    const double ms = now_ms() - start;
    const verifier checker = verifier_with_building(current, edit);
    verify_batch(&checker, *batch, true);
    note_report(&current->line, (*batch)->report);
    return ms;
}

static void time_frames(measurement current) {
    const plan *asked = current.target->run->asked;
    query_set army = random_queries(&current.target->input->reference,
                                    asked->queries ? asked->queries : ARMY, first_seed(asked));
    building edit = plan_building(&current, army.pairs[0].start, &army);
    gw_batch *batch = NULL;
    samples frames = {0};
    current.query.flags |= GW_WAYPOINTS;
    current.line.queries = (double)army.count;
    current.line.first_ms = time_frame(&current, &edit, &batch);
    for (repetition times = repeat(&current, FRAMES); once_more(&times, &current, &frames);)
        add_sample(&frames, time_frame(&current, &edit, &batch));
    remove_building(&current, &edit);
    row_text measure;
    set_text(measure, "edit and %zu paths", army.count);
    record_samples(&current, measure, &frames);
    gw_batch_free(batch);
    free_queries(&army);
}

// ---- The suite

static bool is_automatic(const gw_strategy_info *strategy) {
    return same_text(strategy->name, AUTOMATIC);
}

static void time_latencies(measurement current) {
    query_set *queries = &current.target->input->queries;
    measurement first = current;
    time_paths(&first, queries, FIRST_PLAIN);
    const gw_query query = query_for(&current, queries->pairs[0]);
    gw_path *path = NULL;
    if (is_ok(&first.line))
        succeeded(&first.line, gw_find_path(current.target->map, &query, &path));
    record_row(current.target->run, &first.line);
    if (path && path->outcome == GW_FOUND) {
        time_jobs(current, path);
        time_edits(current, path);
    } else if (path) {
        say_skipped(current.target->run, "jobs and edits", "no path joins the map's ends");
    }
    gw_path_free(path);
}

static void visit_map(engine_map *target) {
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(target->run, is_automatic, &at));) {
        measurement current;
        if (!begin_measurement(&current, target, strategy, "first query"))
            continue;
        current.line.mismatches = 0;
        (target->input->scenario ? time_frames : time_latencies)(current);
    }
}

static bool is_flat(const gw_grid *grid) {
    for (size_t i = 0; i < (size_t)grid->width * (size_t)grid->height; i++)
        if (grid->weights[i] > 1)
            return false;
    return true;
}

typedef void map_case(bench *run, const char *name, const gw_grid *grid);

// Plays on each of the user's maps and scenarios' maps that is flat, or each that is not. If there
// is none, a generated map stands in.
static void play_on_maps(bench *run, bool flat, map_case *play) {
    name_list sources = {0};
    for (size_t i = 0; i < run->scenarios.count; i++)
        add_name(&sources, run->scenarios.items[i].source);
    for (size_t i = 0; i < run->asked->own_maps.count; i++)
        add_name(&sources, run->asked->own_maps.items[i]);
    size_t played = 0;
    for (size_t i = 0; i < sources.count; i++) {
        gw_grid *grid = load_grid(run, sources.items[i]);
        if (is_flat(grid) == flat) {
            play(run, sources.items[i], grid);
            played++;
        }
        gw_grid_free(grid);
    }
    free_names(&sources);
    if (played)
        return;
    row_text source;
    set_text(source, "%s:%d", flat ? "rooms" : "terrain", side_for(run, flat ? 512 : 1024));
    gw_grid *grid = load_grid(run, source);
    play(run, source, grid);
    gw_grid_free(grid);
}

static void play_strategy_on_each_host(bench *run, const char *name, const gw_grid *grid) {
    play_strategy(run, FOUR_THREADS, name, grid);
    if (!run->info.no_gpu_reason)
        play_strategy(run, FOUR_THREADS_AND_GPU, name, grid);
}

static void time_stalls_and_games(bench *run) {
    play_on_maps(run, true, time_indexes);
    time_preparing(run);
    time_small_calls(run);
    time_budgets(run);
    time_jobs_in_flight(run);
    play_colony(run, FOUR_THREADS);
    play_tactics(run, FOUR_THREADS);
    if (has_gpu_for(run, "the games' GPU rows")) {
        play_colony(run, FOUR_THREADS_AND_GPU);
        play_tactics(run, FOUR_THREADS_AND_GPU);
    }
    play_on_maps(run, false, play_strategy_on_each_host);
}

int run_game(bench *run) {
    TRY(visit_maps(run, list_maps(run->asked, &game_maps), OWN_ENDS, visit_map));
    if (run->scenarios.count == 0)
        say_skipped(run, "the army's frames", "they take a scenario's map, and none was given");
    TRY(visit_engine_maps(run, run->scenarios.items, run->scenarios.count, visit_map));
    if (is_wanted(run, AUTOMATIC))
        time_stalls_and_games(run);
    return EXIT_OK;
}
