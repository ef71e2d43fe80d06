// libtcod's A*, given our rules and weights through its cost function. It adds floats, and stops
// when it first reaches the goal, so its path is not always the best.
#include "bench/peers/libtcod.h"

#include "bench/memory.h"
#include "common/progress.h"

#include <libtcod/path.h>

#include <math.h>
#include <stdlib.h>

enum { CLOCK_INTERVAL = 1 << 14 };

typedef struct tcod_search {
    peer_map map;
    TCOD_path_t path;
    double deadline_ms;
    size_t calls;
    // The deadline has passed. libtcod cannot be stopped, but it ends soon once every step is
    // refused.
    bool late;
} tcod_search;

static float cost_of_step(int from_x, int from_y, int to_x, int to_y, void *context) {
    static const uint8_t move_bits[3][3] = {
        {1 << 7, 1 << 0, 1 << 1}, {1 << 6, 0, 1 << 2}, {1 << 5, 1 << 4, 1 << 3}};
    tcod_search *search = context;
    const peer_map *map = &search->map;
    if (++search->calls % CLOCK_INTERVAL == 0)
        search->late = now_ms() > search->deadline_ms;
    const bool legal =
        map->moves[from_y * map->width + from_x] & move_bits[to_y - from_y + 1][to_x - from_x + 1];
    return legal && !search->late ? (float)map->weights[to_y * map->width + to_x] : 0;
}

static bool find_path(void *state, gw_pair pair, double deadline_ms, peer_path *path) {
    tcod_search *search = state;
    search->deadline_ms = deadline_ms;
    if (TCOD_path_compute(search->path, pair.start.x, pair.start.y, pair.goal.x, pair.goal.y)) {
        gw_point cell = pair.start;
        do
            append_cell(path, cell);
        while (TCOD_path_walk(search->path, &cell.x, &cell.y, false));
    }
    return !search->late;
}

static void *create(const peer_map *map) {
    tcod_search *search = allocate(1, sizeof *search);
    search->map = *map;
    search->path = must_have(
        TCOD_path_new_using_function(map->width, map->height, cost_of_step, search, sqrtf(2)));
    return search;
}

static void destroy(void *state) {
    tcod_search *search = state;
    TCOD_path_delete(search->path);
    free(search);
}

// Past 2 to the 24th, adding a step leaves a float as it was.
const peer libtcod_peer = {LIBTCOD, false, 1 << 24, create, NULL, find_path, destroy};
