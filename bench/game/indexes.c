#include "bench/game/indexes.h"

#include "bench/game/checks.h"
#include "bench/memory.h"
#include "common/progress.h"

#include <math.h>
#include <stdlib.h>

enum { RANDOM_CALLS = 4000, CALLS_AMONG_EDITS = 900, REPRODUCIBLE_CALLS = 200, CHECKS = 2 };

static gw_query random_query(world *game) {
    gw_query query = gw_default_query();
    query.start = random_cell(game, inner_area(game, 0));
    query.goal = random_cell(game, inner_area(game, 0));
    return query;
}

static void time_random_calls(world *game, const char *measure, uint64_t flags, size_t count) {
    samples times = {0};
    for (size_t i = 0; i < count; i++) {
        gw_query query = random_query(game);
        query.flags = flags;
        gw_path *path = find_timed(game, &query, &times);
        if (i + CHECKS >= count)
            check_path(game, &query, path);
        if (i + 1 == count && is_ok(&game->line))
            set_text(game->line.note, "%.0f ms in all; the last by %s", times.total_ms,
                     path->report->strategy);
        gw_path_free(path);
    }
    record(game, measure, &times);
}

static void prepare(world *game, const gw_query *query) {
    size_t bytes;
    const double start = now_ms();
    require(gw_map_prepare(game->map, query, &bytes));
    game->line.prepare_ms = now_ms() - start;
    game->line.index_bytes = (double)bytes;
}

// ---- Edits at several rates

// Every strategy gets the same edits and the same queries, on a new map.
typedef struct contest {
    size_t calls, calls_per_edit;
    double *costs;  // NaN until a strategy has given it.
    double best_ms; // Of the named strategies, in all.
    const char *best;
} contest;

// A door opens or shuts, and the queries cross the map from top to bottom. A named strategy gives
// up, with no row, once it has taken longer than the best.
static void enter_contest(world *game, contest *round, const char *strategy) {
    const bool named = !same_text(strategy, AUTOMATIC);
    const int32_t band = (game->height + 7) / 8;
    const gw_point door = random_cell(game, (gw_rect){0, game->height / 2, game->width, band / 2});
    gw_query query = gw_default_query();
    query.strategy = strategy;
    samples times = {0};
    for (size_t i = 0; i < round->calls && !(named && times.total_ms > round->best_ms); i++) {
        if (i % round->calls_per_edit == 0)
            set_cell(game, door, !weight_at(game, door));
        query.start = random_cell(game, (gw_rect){0, 0, game->width, band});
        query.goal = random_cell(game, (gw_rect){0, game->height - band, game->width, band});
        gw_path *path = find_timed(game, &query, &times);
        round->costs[i] = isnan(round->costs[i]) ? path->cost : round->costs[i];
        expect(game, &query, reference_same_cost(round->costs[i], path->cost),
               "the strategies' costs differ");
        if (!named && i + 1 == round->calls)
            check_path(game, &query, path);
        gw_path_free(path);
    }
    if (named && times.total_ms < round->best_ms) {
        round->best_ms = times.total_ms;
        round->best = strategy;
    }
    if (!named && is_ok(&game->line))
        set_text(game->line.note, "%.0f ms in all, which is %.2f times %s", times.total_ms,
                 times.total_ms / round->best_ms, round->best);
    row_text measure;
    set_text(measure, "paths, with an edit before every %zu", round->calls_per_edit);
    set_text(game->line.strategy, "%s", strategy);
    if (times.count == round->calls || !is_ok(&game->line))
        record(game, measure, &times);
    free(times.ms);
}

static void time_edit_rate(bench *run, const char *name, const gw_grid *grid, size_t rate) {
    static const char *const strategies[] = {"corners-cpu", "tiles-cpu", BASELINE, AUTOMATIC};
    const size_t calls = runs_for(run, rate == 1 ? CALLS_AMONG_EDITS / 3 : CALLS_AMONG_EDITS);
    contest round = {calls, rate, allocate(calls, sizeof(double)), .best_ms = INFINITY};
    for (size_t i = 0; i < calls; i++)
        round.costs[i] = NAN;
    for (size_t i = 0; i < COUNT_OF(strategies); i++) {
        world game = open_world(run, ONE_CORE, name, grid);
        enter_contest(&game, &round, strategies[i]);
        close_world(&game);
    }
    free(round.costs);
}

void time_indexes(bench *run, const char *name, const gw_grid *grid) {
    world game = open_world(run, ONE_CORE, name, grid);
    time_random_calls(&game, "random paths on a new map", 0, runs_for(run, RANDOM_CALLS));
    close_world(&game);

    game = open_world(run, ONE_CORE, name, grid);
    gw_query lockstep = gw_default_query();
    lockstep.flags = GW_REPRODUCIBLE;
    prepare(&game, &lockstep);
    time_random_calls(&game, "reproducible paths, prepared", GW_REPRODUCIBLE,
                      runs_for(run, REPRODUCIBLE_CALLS));
    close_world(&game);

    static const size_t rates[] = {1, 30, 300};
    for (size_t i = 0; i < COUNT_OF(rates); i++)
        time_edit_rate(run, name, grid, rates[i]);
}

// ---- Preparing

static void time_preparation(bench *run, const char *kind, int32_t side) {
    world game = open_generated(run, ONE_CORE, kind, side);
    const gw_query query = random_query(&game);
    prepare(&game, &query);
    samples times = {0};
    add_sample(&times, game.line.prepare_ms);
    set_text(game.line.note, "an index of %.1f MB", game.line.index_bytes / 1e6);
    gw_path *path = find_timed(&game, &query, NULL);
    check_path(&game, &query, path);
    gw_path_free(path);
    record(&game, "preparing", &times);
    close_world(&game);
}

void time_preparing(bench *run) {
    time_preparation(run, "scatter", 220);
    time_preparation(run, "rooms", 1024);
}
