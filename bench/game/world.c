#include "bench/game/world.h"

#include "bench/memory.h"
#include "common/progress.h"
#include "common/system.h"

#include <math.h>
#include <stdlib.h>

enum { SMALLEST_SIDE = 64, TRIES_FOR_AN_OPEN_CELL = 1000 };

void require(gw_status status) {
    if (status != GW_OK)
        exit(check_status(status));
}

int32_t side_for(const bench *run, int32_t usual) {
    const number_list *sizes = &run->asked->sizes;
    const double asked = sizes->count ? (double)sizes->items[sizes->count - 1] : usual;
    return (int32_t)fmax(fmin(asked, usual), SMALLEST_SIDE);
}

size_t runs_for(const bench *run, size_t usual) {
    return run->asked->runs ? run->asked->runs : usual;
}

gw_grid *load_grid(const bench *run, const char *source) {
    gw_grid *grid;
    require(gw_grid_load(NULL, source, &run->asked->shared.load, &grid));
    return grid;
}

gw_grid *generate_grid(const char *kind, int32_t side, int seed) {
    row_text source;
    set_text(source, "%s:%d:%d", kind, side, seed);
    gw_grid *grid;
    require(gw_grid_load(NULL, source, NULL, &grid));
    return grid;
}

world open_world(bench *run, host runs_on, const char *name, const gw_grid *grid) {
    world game = {run,
                  .width = grid->width,
                  .height = grid->height,
                  .weights = allocate((size_t)grid->width, (size_t)grid->height),
                  .dice = {0x330E, (unsigned short)first_seed(run->asked)},
                  .runs_on = runs_on,
                  .line = begin_row(run, NULL, "", AUTOMATIC)};
    memcpy(game.weights, grid->weights, (size_t)grid->width * (size_t)grid->height);
    gw_engine_options options = run->asked->shared.engine;
    options.device = runs_on == FOUR_THREADS_AND_GPU ? GW_DEVICE_GPU : GW_DEVICE_CPU;
    options.threads = runs_on == ONE_CORE ? 1 : 4;
    options.max_launch_ms = 1;
    require(gw_engine_create(&options, &game.engine));
    require(gw_map_create(game.engine, game.width, game.height, game.weights, &game.map));
    const char *slash = strrchr(name, '/');
    set_text(game.line.map, "%s", slash ? slash + 1 : name);
    game.line.size = fmax(game.width, game.height);
    game.line.threads = (double)options.threads;
    game.line.mismatches = 0;
    return game;
}

world open_generated(bench *run, host runs_on, const char *kind, int32_t usual_side) {
    gw_grid *grid = generate_grid(kind, side_for(run, usual_side), 0);
    world game = open_world(run, runs_on, kind, grid);
    game.line.seed = 0;
    gw_grid_free(grid);
    return game;
}

void close_world(world *game) {
    gw_map_destroy(game->map);
    gw_engine_destroy(game->engine);
    free(game->weights);
}

int32_t roll(world *game, int32_t sides) {
    return (int32_t)(erand48(game->dice) * sides);
}

gw_point random_cell(world *game, gw_rect area) {
    for (int tries = 1;; tries++) {
        const int32_t x = area.x + roll(game, area.width);
        const gw_point cell = {x, area.y + roll(game, area.height)};
        if (weight_at(game, cell) || tries == TRIES_FOR_AN_OPEN_CELL)
            return cell;
    }
}

gw_rect inner_area(const world *game, int32_t margin) {
    return (gw_rect){margin, margin, game->width - 2 * margin, game->height - 2 * margin};
}

static uint8_t *address_of(const world *game, gw_point cell) {
    return &game->weights[(size_t)cell.y * (size_t)game->width + (size_t)cell.x];
}

uint8_t weight_at(const world *game, gw_point cell) {
    return *address_of(game, cell);
}

void fill(world *game, gw_rect rect, uint8_t weight) {
    require(gw_map_fill(game->map, rect, weight));
    for (int32_t y = rect.y; y < rect.y + rect.height; y++)
        memset(address_of(game, (gw_point){rect.x, y}), weight, (size_t)rect.width);
}

void set_cell(world *game, gw_point cell, uint8_t weight) {
    fill(game, (gw_rect){cell.x, cell.y, 1, 1}, weight);
}

gw_path *find_timed(world *game, const gw_query *query, samples *times) {
    gw_path *path;
    const double start = now_ms();
    require(gw_find_path(game->map, query, &path));
    if (times)
        add_sample(times, now_ms() - start);
    return path;
}

void record(world *game, const char *measure, samples *times) {
    static const char *const hosts[] = {
        [ONE_CORE] = "one core", [FOUR_THREADS] = "four threads", [FOUR_THREADS_AND_GPU] = "GPU"};
    row line = game->line;
    set_text(line.measure, "%s, %s", measure, hosts[game->runs_on]);
    summarise(times, &line);
    record_row(game->run, &line);
    if (is_ok(&game->line))
        game->line.note[0] = '\0';
    game->line.prepare_ms = game->line.index_bytes = game->line.host_bytes = NAN;
}
