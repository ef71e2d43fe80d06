// Crowds, on one core: two groups that meet in a passage, units that are always sent somewhere new,
// and an army on a map that is edited at every step. Every step is checked, off the clock.
#include "bench/suites/crowds.h"

#include "bench/memory.h"
#include "bench/peers/table_crowd.h"
#include "bench/timing.h"
#include "bench/verifier.h"
#include "common/progress.h"
#include "common/system.h"
#include "tests/model/crowd_checker.h"

#include <math.h>
#include <stdlib.h>

enum {
    ROOM_SIDE = 9,
    PASSAGE_LENGTH = 3,
    UNITS_EACH_WAY = 20,
    PASSAGE_SEEDS = 100,
    MOST_PASSAGE_STEPS = 2000,

    ERRAND_STEPS = 1500,
    CELLS_FOR_EACH_UNIT = 12,
    ERRAND_GOALS = 1 << 16,

    ARMY_SIDE = 1024,
    SMALLEST_ARMY_SIDE = 16,
    ARMY_UNITS = 100000,
    ARMY_GOALS = 8,
    ARMY_STEPS = 1000,
    TOWER_SIDE = 3
};

static const double most_table_bytes = 5e9;

// ---- Playing a crowd

// One crowd, ours or the peer's, with what is needed to time and check its steps.
typedef struct play {
    row line;
    reference_map *reference;
    size_t count;
    gw_point *cells; // After the last step.
    crowd_checker checker;
    samples times;
    gw_map *map;
    gw_crowd *crowd;
    table_crowd *tables;
} play;

static move_kind kind_in_reference(const void *reference, gw_point from, gw_point to) {
    return !reference_step(reference, from, to) ? NO_SUCH_MOVE
           : from.x != to.x && from.y != to.y   ? SQUARE_DIAGONAL
                                                : PLAIN_MOVE;
}

static void make_our_crowd(play *game, gw_engine *engine, const gw_pair *ends) {
    const reference_map *map = game->reference;
    gw_query rules = gw_default_query();
    rules.moves = map->moves;
    rules.flags = GW_REPRODUCIBLE;
    row *line = &game->line;
    if (!succeeded(line,
                   gw_map_create(engine, map->width, map->height, map->weights, &game->map)) ||
        !succeeded(line, gw_crowd_create(game->map, &rules, NULL, &game->crowd)))
        return;
    for (size_t i = 0; i < game->count && is_ok(line); i++)
        succeeded(line, gw_crowd_add(game->crowd, &ends[i].start, &ends[i].goal, 1, NULL));
}

// Without an engine, the crowd is the peer's.
static void begin_play(play *game, gw_engine *engine, reference_map *map, const gw_pair *ends,
                       size_t count) {
    game->reference = map;
    game->count = count;
    game->line.queries = (double)count;
    game->cells = allocate(count, sizeof *game->cells);
    for (size_t i = 0; i < count; i++)
        game->cells[i] = ends[i].start;
    game->checker = (crowd_checker){map->width, map->height, kind_in_reference, map, NULL};
    const double start = now_ms();
    if (engine)
        make_our_crowd(game, engine, ends);
    else
        game->tables = table_crowd_create(map, ends, count);
    game->line.first_ms = now_ms() - start;
}

// `orders_ms` is what the orders and edits before this step took. The first step plans for every
// unit, so it counts as part of making the crowd.
static void play_step(play *game, size_t step, double orders_ms) {
    const double start = now_ms();
    const gw_point *cells = game->tables ? table_crowd_step(game->tables) : NULL;
    if (!cells && !succeeded(&game->line, gw_crowd_step(game->crowd)))
        return;
    const double ms = orders_ms + now_ms() - start;
    if (step)
        add_sample(&game->times, ms);
    else
        game->line.first_ms += ms;
    cells = cells ? cells : gw_crowd_units(game->crowd)->cells;
    const char *fault = check_crowd_step(&game->checker, game->cells, cells, game->count);
    if (fault) {
        set_text(game->line.status, ROW_WRONG);
        set_text(game->line.note, "in step %zu, %s", step + 1, fault);
    }
    memcpy(game->cells, cells, game->count * sizeof *cells);
}

static void end_play(play *game, gw_engine *engine) {
    gw_engine_info info = gw_default_engine_info();
    if (engine && succeeded(&game->line, gw_engine_get_info(engine, &info)))
        game->line.host_bytes = (double)info.host_bytes;
    gw_crowd_destroy(game->crowd);
    gw_map_destroy(game->map);
    table_crowd_destroy(game->tables);
    free(game->checker.arrivals);
    free(game->cells);
    *game = (play){game->line, .times = game->times};
    if (engine)
        gw_engine_trim(engine);
}

static void record_play(bench *run, play *game) {
    if (is_ok(&game->line) && game->times.count)
        summarise(&game->times, &game->line);
    free(game->times.ms);
    record_row(run, &game->line);
}

static size_t planned(size_t asked, size_t usual) {
    return asked ? asked : usual;
}

static size_t pick(unsigned short random[3], size_t count) {
    return (size_t)(erand48(random) * (double)count);
}

// ---- The passage

// Each unit starts in one room, and has a goal of its own in the other.
static void draw_passage_ends(gw_pair *ends, uint64_t seed) {
    uint8_t open[ROOM_SIDE * ROOM_SIDE];
    memset(open, 1, sizeof open);
    reference_map room = reference_map_make(open, ROOM_SIDE, ROOM_SIDE, GW_MOVES_FOUR, 1);
    for (size_t side = 0; side < 2; side++) {
        query_set drawn = random_queries(&room, UNITS_EACH_WAY, 2 * seed + side);
        for (size_t i = 0; i < UNITS_EACH_WAY; i++) {
            gw_pair *pair = &ends[2 * i + side];
            *pair = drawn.pairs[i];
            (side ? &pair->start : &pair->goal)->x += ROOM_SIDE + PASSAGE_LENGTH;
        }
        free_queries(&drawn);
    }
    reference_map_free(&room);
}

// MOST_PASSAGE_STEPS if they never all get home.
static size_t steps_to_get_home(play *game, const gw_pair *ends) {
    size_t steps = 0;
    for (size_t home = 0; home < game->count && steps < MOST_PASSAGE_STEPS && is_ok(&game->line);) {
        play_step(game, steps++, 0);
        for (home = 0; home < game->count && same_cell(game->cells[home], ends[home].goal);)
            home++;
    }
    return steps;
}

static void time_passage(bench *run, gw_engine *engine, gw_moves moves) {
    enum { WIDTH = 2 * ROOM_SIDE + PASSAGE_LENGTH };
    uint8_t weights[ROOM_SIDE][WIDTH];
    memset(weights, 1, sizeof weights);
    for (int y = 0; y < ROOM_SIDE; y++)
        memset(&weights[y][ROOM_SIDE], y == ROOM_SIDE / 2, PASSAGE_LENGTH);
    reference_map map = reference_map_make(*weights, WIDTH, ROOM_SIDE, moves, 1);
    row_text measure;
    set_text(measure, "twenty each way, %s", gw_moves_name(moves));
    play game = {.line = begin_row(run, NULL, measure, AUTOMATIC)};
    set_text(game.line.map, "passage");
    game.line.size = WIDTH;
    size_t most = 0, total = 0;
    for (uint64_t seed = 0; seed < PASSAGE_SEEDS && is_ok(&game.line); seed++) {
        gw_pair ends[2 * UNITS_EACH_WAY];
        draw_passage_ends(ends, first_seed(run->asked) + seed);
        begin_play(&game, engine, &map, ends, COUNT_OF(ends));
        const size_t steps = steps_to_get_home(&game, ends);
        most = steps > most ? steps : most;
        total += steps;
        end_play(&game, engine);
    }
    game.line.steps = (double)most;
    if (is_ok(&game.line) && most == MOST_PASSAGE_STEPS) {
        set_text(game.line.status, ROW_WRONG);
        set_text(game.line.note, "some units never got home");
    } else if (is_ok(&game.line)) {
        set_text(game.line.note,
                 "all are home within %zu steps, and %.1f on average, over %d seeds", most,
                 (double)total / PASSAGE_SEEDS, PASSAGE_SEEDS);
    }
    record_play(run, &game);
    reference_map_free(&map);
}

// ---- Errands

typedef struct throughput {
    double goals, ms; // For each step. They are NaN if the row failed or was not run.
} throughput;

// Gives each unit that has arrived a new goal, and says how many there were.
static size_t send_arrivals(play *game, gw_point *goals, const query_set *pool,
                            unsigned short random[3], double *ms) {
    size_t arrivals = 0;
    *ms = 0;
    for (uint32_t unit = 0; unit < game->count; unit++) {
        if (!same_cell(game->cells[unit], goals[unit]))
            continue;
        arrivals++;
        while (same_cell(game->cells[unit], goals[unit]))
            goals[unit] = pool->pairs[pick(random, pool->count)].goal;
        const double start = now_ms();
        if (game->tables)
            table_crowd_send(game->tables, unit, goals[unit]);
        else
            succeeded(&game->line, gw_crowd_send(game->crowd, &unit, &goals[unit], 1));
        *ms += now_ms() - start;
    }
    return arrivals;
}

static void prepare_map(play *game) {
    gw_query rules = gw_default_query();
    rules.moves = game->reference->moves;
    const double start = now_ms();
    succeeded(&game->line, gw_map_prepare(game->map, &rules, NULL));
    game->line.prepare_ms = now_ms() - start;
}

static throughput time_errands(bench *run, gw_engine *engine, test_map *input,
                               const query_set *pool, size_t count, throughput peer) {
    play game = {.line = begin_row(run, input, "a new goal on each arrival, four moves",
                                   engine ? AUTOMATIC : TABLE_CROWD)};
    begin_play(&game, engine, &input->reference, pool->pairs, count);
    if (game.map)
        prepare_map(&game);
    else
        game.line.host_bytes = table_crowd_bytes(&input->reference, count);
    gw_point *goals = allocate(count, sizeof *goals);
    for (size_t i = 0; i < count; i++)
        goals[i] = pool->pairs[i].goal;
    unsigned short random[3] = {1, (unsigned short)first_seed(run->asked)};
    const size_t steps = planned(run->asked->runs, ERRAND_STEPS);
    size_t arrivals = 0;
    double orders_ms = 0;
    for (size_t step = 0; step <= steps && is_ok(&game.line); step++) {
        play_step(&game, step, orders_ms);
        arrivals += send_arrivals(&game, goals, pool, random, &orders_ms);
    }
    free(goals);
    end_play(&game, engine);
    throughput own = {NAN, NAN};
    if (is_ok(&game.line)) {
        own = (throughput){(double)arrivals / (double)(steps + 1),
                           game.times.total_ms / (double)steps};
        row_text ratios = "";
        if (peer.goals > 0)
            set_text(ratios, ": %.2f and %.3f of the tables'", own.goals / peer.goals,
                     own.ms / peer.ms);
        set_text(game.line.note, "%.2f goals and %.3g ms a step%s", own.goals, own.ms, ratios);
    }
    record_play(run, &game);
    return own;
}

// How many of the pairs, from the first, have starts that all differ.
static size_t count_distinct_starts(const reference_map *map, const query_set *pool) {
    bool *taken = allocate((size_t)map->width * (size_t)map->height, sizeof *taken);
    size_t count = 0;
    for (; count < pool->count && !taken[reference_index(map, pool->pairs[count].start)]; count++)
        taken[reference_index(map, pool->pairs[count].start)] = true;
    free(taken);
    return count;
}

static void set_rules(test_map *input, gw_moves moves) {
    const gw_grid *grid = input->grid;
    reference_map_free(&input->reference);
    input->reference = reference_map_make(grid->weights, grid->width, grid->height, moves, 1);
}

static void compare_errands(bench *run, gw_engine *engine, test_map *input) {
    set_rules(input, GW_MOVES_FOUR);
    const size_t asked = run->asked->queries;
    query_set pool =
        random_queries(&input->reference, asked + ERRAND_GOALS, first_seed(run->asked));
    const size_t room = count_distinct_starts(&input->reference, &pool);
    const size_t count = planned(asked, room / CELLS_FOR_EACH_UNIT);
    throughput peer = {NAN, NAN};
    if (count == 0 || count >= room) {
        say_skipped(run, input->name, "it has too few open cells for such a crowd");
    } else {
        if (table_crowd_bytes(&input->reference, count) > most_table_bytes)
            say_skipped(run, TABLE_CROWD, "they would take more than 5 GB");
        else if (is_wanted(run, TABLE_CROWD))
            peer = time_errands(run, NULL, input, &pool, count, peer);
        if (is_wanted(run, AUTOMATIC))
            time_errands(run, engine, input, &pool, count, peer);
    }
    free_queries(&pool);
}

// ---- The army

// Builds a tower, or puts the ground back as it was. Returns the milliseconds.
static double edit_tower(play *game, const gw_grid *grid, gw_rect site, bool builds) {
    uint8_t weights[TOWER_SIDE][TOWER_SIDE];
    for (int32_t y = 0; y < TOWER_SIDE; y++) {
        const size_t row_start = reference_index(game->reference, (gw_point){site.x, site.y + y});
        for (size_t x = 0; x < TOWER_SIDE; x++)
            game->reference->weights[row_start + x] = weights[y][x] =
                builds ? 0 : grid->weights[row_start + x];
    }
    const double start = now_ms();
    succeeded(&game->line, gw_map_edit(game->map, site, *weights, 0));
    return now_ms() - start;
}

static void time_army(bench *run, gw_engine *engine, test_map *input) {
    const gw_grid *grid = input->grid;
    if (grid->width < SMALLEST_ARMY_SIDE) {
        say_skipped(run, "an army", "its map is too small");
        return;
    }
    set_rules(input, GW_MOVES_NO_CORNERS);
    const double share = (double)grid->width * grid->height / (ARMY_SIDE * ARMY_SIDE);
    query_set ends =
        random_queries(&input->reference, (size_t)(ARMY_UNITS * share), first_seed(run->asked));
    const size_t count = count_distinct_starts(&input->reference, &ends);
    for (size_t i = ARMY_GOALS; i < ends.count; i++)
        ends.pairs[i].goal = ends.pairs[i % ARMY_GOALS].goal;
    play game = {.line = begin_row(run, input, "eight goals, and an edit every step", AUTOMATIC)};
    begin_play(&game, engine, &input->reference, ends.pairs, count);
    unsigned short random[3] = {2, (unsigned short)first_seed(run->asked)};
    const size_t steps = planned(run->asked->runs, ARMY_STEPS);
    gw_rect site = {0, 0, TOWER_SIDE, TOWER_SIDE};
    for (size_t step = 0; step <= steps && is_ok(&game.line); step++) {
        const bool builds = step % 3 != 2;
        if (builds) {
            site.x = (int32_t)pick(random, (size_t)grid->width - TOWER_SIDE + 1);
            site.y = (int32_t)pick(random, (size_t)grid->height - TOWER_SIDE + 1);
        }
        play_step(&game, step, edit_tower(&game, grid, site, builds));
    }
    if (is_ok(&game.line))
        set_text(game.line.note, "%zu units are still under way",
                 gw_crowd_units(game.crowd)->under_way);
    end_play(&game, engine);
    record_play(run, &game);
    free_queries(&ends);
}

// ---- The suite

static int visit_inputs(bench *run, gw_engine *engine, const usual_maps *usual,
                        void (*work)(bench *run, gw_engine *engine, test_map *input)) {
    test_map_list list = list_maps(run->asked, usual);
    const int code = load_test_maps(&list, run->asked, OWN_ENDS_UNSOLVED, run->info.threads);
    for (size_t i = 0; code == EXIT_OK && i < list.count; i++)
        work(run, engine, &list.items[i]);
    free_test_maps(&list);
    return code;
}

static int measure_crowds(bench *run, gw_engine *engine) {
    const bool has_own_maps = run->asked->own_maps.count > 0;
    if (!has_own_maps && is_wanted(run, AUTOMATIC)) {
        time_passage(run, engine, GW_MOVES_FOUR);
        time_passage(run, engine, GW_MOVES_NO_CORNERS);
    }
    TRY(visit_inputs(run, engine, &(usual_maps){{"rooms"}, {128}}, compare_errands));
    if (has_own_maps || !is_wanted(run, AUTOMATIC))
        return EXIT_OK;
    return visit_inputs(run, engine, &(usual_maps){{"scatter", "terrain"}, {ARMY_SIDE}}, time_army);
}

int run_crowds(bench *run) {
    gw_engine_options options = run->asked->shared.engine;
    options.device = GW_DEVICE_CPU;
    options.threads = GW_NO_THREADS;
    gw_engine *one_core = NULL;
    TRY(check_status(gw_engine_create(&options, &one_core)));
    const int code = measure_crowds(run, one_core);
    gw_engine_destroy(one_core);
    return code;
}
