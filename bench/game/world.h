// A world is a map that a game plays on: its own engine, a copy of its weights to check answers by,
// and seeded dice.
#ifndef BENCH_GAME_WORLD_H
#define BENCH_GAME_WORLD_H

#include "bench/timing.h"

typedef enum host { ONE_CORE, FOUR_THREADS, FOUR_THREADS_AND_GPU } host;

typedef struct world {
    bench *run;
    gw_engine *engine;
    gw_map *map;
    int32_t width, height;
    uint8_t *weights;
    unsigned short dice[3];
    host runs_on;
    row line; // The next row. A wrong answer or a note goes here.
} world;

// Ends the program with the library's message unless the status is GW_OK. No row is lost, since
// each is saved as it is recorded.
void require(gw_status status);

// The side that --size gives, if any, but never too small to play on.
int32_t side_for(const bench *run, int32_t usual);

// The count that --runs gives, if any.
size_t runs_for(const bench *run, size_t usual);

// These return a grid for the caller to free.
gw_grid *load_grid(const bench *run, const char *source);
gw_grid *generate_grid(const char *kind, int32_t side, int seed);

// The grid is copied. `name` is a file's, or says how the map was made.
world open_world(bench *run, host runs_on, const char *name, const gw_grid *grid);
world open_generated(bench *run, host runs_on, const char *kind, int32_t usual_side);
void close_world(world *game);

// From 0 to sides - 1.
int32_t roll(world *game, int32_t sides);

// A cell of the area, which is open unless next to none are.
gw_point random_cell(world *game, gw_rect area);

// The map, less a margin on every side.
gw_rect inner_area(const world *game, int32_t margin);

uint8_t weight_at(const world *game, gw_point cell);
void fill(world *game, gw_rect rect, uint8_t weight);
void set_cell(world *game, gw_point cell, uint8_t weight);

// Adds the time of the call to `times`, which may be null. The caller frees the path.
gw_path *find_timed(world *game, const gw_query *query, samples *times);

// Records the next row with these samples, and frees them.
void record(world *game, const char *measure, samples *times);

#endif
