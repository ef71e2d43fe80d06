// Times one core of the native library on a map, and prints the map, random pairs of its cells,
// their costs and the times as JSON. speeds.js does the same work in WebAssembly, and compares.
//   native MAP PAIRS
#include <gridwave/gridwave.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { MOST_PAIRS = 10000, FIELDS = 15, ROUNDS = 3 };

static void must(gw_status status) {
    if (status == GW_OK)
        return;
    (void)fprintf(stderr, "%s\n", gw_error_message());
    exit(EXIT_FAILURE);
}

static double now_ms(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec * 1e3 + (double)time.tv_nsec / 1e6;
}

static gw_point random_cell(const gw_grid *grid) {
    static uint64_t seed = 1;
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    const int32_t index = (int32_t)(seed >> 33) % (grid->width * grid->height);
    return (gw_point){index % grid->width, index / grid->width};
}

static gw_query random_query(const gw_grid *grid, gw_map *map) {
    gw_query query = gw_default_query();
    for (bool reachable = false; !reachable;) {
        query.start = random_cell(grid);
        query.goal = random_cell(grid);
        must(gw_map_reachable(map, &query, query.start, query.goal, &reachable));
    }
    return query;
}

// The quickest of several, each into new memory.
static double time_field(gw_map *map, const gw_query *query) {
    double least = INFINITY;
    for (int i = 0; i < FIELDS; i++) {
        gw_field *field = NULL;
        const double began = now_ms();
        must(gw_build_field(map, query, &field));
        least = fmin(least, now_ms() - began);
        gw_field_free(field);
    }
    return least;
}

// Prints a query's ends, its cost, and its least time.
static void time_paths(gw_map *map, const gw_query *queries, size_t count) {
    static double least[MOST_PAIRS];
    for (int round = 1; round <= ROUNDS; round++)
        for (size_t i = 0; i < count; i++) {
            const gw_query *query = &queries[i];
            gw_path *path = NULL;
            const double began = now_ms();
            must(gw_find_path(map, query, &path));
            least[i] = fmin(round > 1 ? least[i] : INFINITY, now_ms() - began);
            if (round == ROUNDS)
                printf("%s{\"start\":[%d,%d],\"goal\":[%d,%d],\"cost\":%.17g,\"ms\":%g}",
                       i ? "," : "", query->start.x, query->start.y, query->goal.x, query->goal.y,
                       path->cost, least[i]);
            gw_path_free(path);
        }
}

int main(int argc, char **argv) {
    static gw_query queries[MOST_PAIRS];
    const size_t count = argc == 3 ? strtoul(argv[2], NULL, 10) : 0;
    if (count < 1 || count > MOST_PAIRS) {
        (void)fprintf(stderr, "usage: native MAP PAIRS, with 1 to %d pairs\n", MOST_PAIRS);
        return EXIT_FAILURE;
    }
    gw_engine_options options = gw_default_engine_options();
    options.device = GW_DEVICE_CPU;
    options.threads = GW_NO_THREADS;
    gw_engine *engine = NULL;
    gw_grid *grid = NULL;
    gw_map *map = NULL;
    must(gw_engine_create(&options, &engine));
    must(gw_grid_load(engine, argv[1], NULL, &grid));
    must(gw_map_create(engine, grid->width, grid->height, grid->weights, &map));
    for (size_t i = 0; i < count; i++)
        queries[i] = random_query(grid, map);

    printf("{\"width\":%d,\"height\":%d,\"weights\":[", grid->width, grid->height);
    for (int32_t i = 0; i < grid->width * grid->height; i++)
        printf("%s%d", i ? "," : "", grid->weights[i]);
    printf("],\"fieldMs\":%g,\"pairs\":[", time_field(map, &queries[0]));
    must(gw_map_prepare(map, &queries[0], NULL));
    time_paths(map, queries, count);
    printf("]}\n");

    gw_map_destroy(map);
    gw_grid_free(grid);
    gw_engine_destroy(engine);
    return EXIT_SUCCESS;
}
