// Game: the waits that a frame feels. The first query, submitting and polling, a query after an
// edit, and an army's orders after an edit.
#include "bench/suites/game.h"

#include "bench/memory.h"
#include "bench/track.h"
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

static repetition repeat(const attempt *go, size_t usual) {
    const plan *asked = go->place->run->asked;
    return asked->runs ? (repetition){asked->runs, HUGE_VAL}
                       : (repetition){usual, now_ms() + 2 * asked->limit_ms};
}

static bool once_more(repetition *times, const attempt *go, const samples *taken) {
    return is_ok(&go->line) && times->left-- > 0 &&
           (taken->count == 0 || now_ms() < times->deadline_ms);
}

static void record_samples(const attempt *go, const char *measure, samples *times) {
    row line = go->line;
    set_text(line.measure, "%s", measure);
    summarise(times, &line);
    record_row(go->place->run, &line);
}

static gw_query aim(const attempt *go, gw_pair pair) {
    gw_query query = go->query;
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

static void submit_and_poll(attempt *go, const judge *court, samples *submits, samples *polls) {
    const size_t index = submits->count % court->queries->count;
    const gw_query query = aim(go, court->queries->pairs[index]);
    gw_job *job;
    double start = now_ms();
    const gw_status status = gw_submit_path(go->place->map, &query, &job);
    add_sample(submits, now_ms() - start);
    if (!succeeded(&go->line, status))
        return;
    bool ended = false;
    for (int i = 0; i < POLLS_PER_JOB && !ended; i++) {
        start = now_ms();
        ended = gw_job_poll(job);
        add_sample(polls, now_ms() - start);
    }
    gw_path *path = NULL;
    if (succeeded(&go->line, gw_job_take_path(job, &path)))
        judge_path(court, index, path, true);
    gw_path_free(path);
    gw_job_free(job);
}

static void time_jobs(attempt go, const gw_path *path) {
    query_set pieces = cut_into_pieces(&go.place->route->reference, path);
    const judge court = make_judge(&go, &pieces);
    samples submits = {0};
    samples polls = {0};
    for (repetition times = repeat(&go, SUBMISSIONS); once_more(&times, &go, &submits);)
        submit_and_poll(&go, &court, &submits, &polls);
    record_samples(&go, "submit", &submits);
    record_samples(&go, "poll", &polls);
    free_queries(&pieces);
}

// ---- Edits

// It goes up and comes down by turns, so that the map has only two states to know the answers for.
typedef struct building {
    gw_rect rect;
    bool standing;
    reference_map built_map;
    query_set queries[2]; // Without it, and with it.
} building;

static building plan_building(const attempt *go, gw_point corner, const query_set *queries) {
    const gw_grid *grid = go->place->route->grid;
    const size_t width = (size_t)grid->width;
    building house = {.rect = {corner.x, corner.y,
                               (int32_t)fmin(BUILDING_SIDE, grid->width - corner.x),
                               (int32_t)fmin(BUILDING_SIDE, grid->height - corner.y)}};
    uint8_t *weights = allocate(width, (size_t)grid->height);
    memcpy(weights, grid->weights, width * (size_t)grid->height);
    for (int32_t y = corner.y; y < corner.y + house.rect.height; y++)
        memset(&weights[(size_t)y * width + (size_t)corner.x], 0, (size_t)house.rect.width);
    house.built_map = reference_map_make(weights, grid->width, grid->height, go->query.moves,
                                         go->query.agent_size);
    free(weights);
    for (size_t i = 0; i < queries->count; i++) {
        append_query(&house.queries[0], queries->pairs[i], queries->costs[i]);
        append_query(&house.queries[1], queries->pairs[i], NAN);
    }
    const size_t threads = go->place->run->info.threads;
    solve_queries(&go->place->route->reference, &house.queries[0], SOLVED_QUERIES, threads);
    solve_queries(&house.built_map, &house.queries[1], SOLVED_QUERIES, threads);
    return house;
}

static bool build_or_raze(attempt *go, building *house) {
    const course *route = go->place->route;
    const gw_rect rect = house->rect;
    const uint8_t *ground =
        &route->grid->weights[reference_index(&route->reference, (gw_point){rect.x, rect.y})];
    house->standing = !house->standing;
    return succeeded(&go->line, house->standing ? gw_map_fill(go->place->map, rect, 0)
                                                : gw_map_edit(go->place->map, rect, ground,
                                                              (size_t)route->grid->width));
}

static judge judge_with_building(attempt *go, building *house) {
    judge court = make_judge(go, &house->queries[house->standing]);
    if (house->standing)
        court.map = &house->built_map;
    return court;
}

static void remove_building(attempt *go, building *house) {
    if (house->standing)
        build_or_raze(go, house);
    reference_map_free(&house->built_map);
    free_queries(&house->queries[0]);
    free_queries(&house->queries[1]);
}

static double time_query(attempt *go, building *house) {
    const gw_query query = aim(go, house->queries[0].pairs[0]);
    gw_path *path;
    const double start = now_ms();
    const gw_status status = gw_find_path(go->place->map, &query, &path);
    const double ms = now_ms() - start;
    const judge court = judge_with_building(go, house);
    if (succeeded(&go->line, status))
        judge_path(&court, 0, path, true);
    gw_path_free(path);
    return ms;
}

// The building stands on the path. Each sample is an edit and a query, less the same query again.
static void time_edits(attempt go, const gw_path *path) {
    building house =
        plan_building(&go, path->cells[path->cell_count / 2], &go.place->route->queries);
    samples calls = {0};
    samples added = {0};
    for (repetition times = repeat(&go, EDITS); once_more(&times, &go, &added);) {
        const double start = now_ms();
        build_or_raze(&go, &house);
        const double edit_ms = now_ms() - start;
        const double next_ms = time_query(&go, &house);
        add_sample(&calls, edit_ms);
        add_sample(&added, edit_ms + next_ms - time_query(&go, &house));
    }
    remove_building(&go, &house);
    record_samples(&go, "edit", &calls);
    record_samples(&go, "added by an edit", &added);
}

static double time_frame(attempt *go, building *house, gw_batch **batch) {
    const query_set *army = &house->queries[0];
    const double start = now_ms();
    if (!build_or_raze(go, house) ||
        !succeeded(&go->line,
                   gw_find_paths(go->place->map, &go->query, army->pairs, army->count, batch)))
        return NAN;
    const double ms = now_ms() - start;
    const judge court = judge_with_building(go, house);
    judge_batch(&court, *batch, true);
    note_report(&go->line, (*batch)->report);
    return ms;
}

static void time_frames(attempt go) {
    const plan *asked = go.place->run->asked;
    query_set army = random_queries(&go.place->route->reference,
                                    asked->queries ? asked->queries : ARMY, first_seed(asked));
    building house = plan_building(&go, army.pairs[0].start, &army);
    gw_batch *batch = NULL;
    samples frames = {0};
    go.query.flags |= GW_WAYPOINTS;
    go.line.queries = (double)army.count;
    go.line.first_ms = time_frame(&go, &house, &batch);
    for (repetition times = repeat(&go, FRAMES); once_more(&times, &go, &frames);)
        add_sample(&frames, time_frame(&go, &house, &batch));
    remove_building(&go, &house);
    row_text measure;
    set_text(measure, "edit and %zu paths", army.count);
    record_samples(&go, measure, &frames);
    gw_batch_free(batch);
    free_queries(&army);
}

// ---- The suite

static bool is_automatic(const gw_strategy_info *strategy) {
    return same_text(strategy->name, AUTOMATIC);
}

static void time_latencies(attempt go) {
    query_set *queries = &go.place->route->queries;
    attempt first = go;
    time_paths(&first, queries, FIRST_PLAIN);
    const gw_query query = aim(&go, queries->pairs[0]);
    gw_path *path = NULL;
    if (is_ok(&first.line))
        succeeded(&first.line, gw_find_path(go.place->map, &query, &path));
    record_row(go.place->run, &first.line);
    if (path && path->outcome == GW_FOUND) {
        time_jobs(go, path);
        time_edits(go, path);
    } else if (path) {
        say_skipped(go.place->run, "jobs and edits", "no path joins the map's ends");
    }
    gw_path_free(path);
}

static void visit_map(track *place) {
    const gw_strategy_info *strategy;
    for (size_t at = 0; (strategy = next_strategy(place->run, is_automatic, &at));) {
        attempt go;
        if (!begin_attempt(&go, place, strategy, "first query"))
            continue;
        go.line.mismatches = 0;
        (place->route->scenario ? time_frames : time_latencies)(go);
    }
}

int run_game(bench *run) {
    TRY(visit_maps(run, list_maps(run->asked, &game_maps), OWN_ENDS, visit_map));
    if (run->scenarios.count == 0)
        say_skipped(run, "the army's frames", "they take a scenario's map, and none was given");
    return visit_tracks(run, run->scenarios.items, run->scenarios.count, visit_map);
}
