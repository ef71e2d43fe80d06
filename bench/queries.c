#include "bench/queries.h"

#include "bench/memory.h"
#include "bench/parallel.h"
#include "common/system.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>

enum { REGION_TRIES = 8 };

void append_query(query_set *set, gw_pair pair, double cost) {
    set->pairs = grow_array(set->pairs, set->count, sizeof pair);
    set->costs = grow_array(set->costs, set->count, sizeof cost);
    set->pairs[set->count] = pair;
    set->costs[set->count++] = cost;
}

void free_queries(query_set *set) {
    free(set->pairs);
    free(set->costs);
    *set = (query_set){0};
}

query_set single_query(gw_point start, gw_point goal) {
    query_set set = {0};
    append_query(&set, (gw_pair){start, goal}, NAN);
    return set;
}

static size_t spread_index(size_t index, size_t count, size_t total) {
    return count < total ? (index + 1) * total / count - 1 : index % total;
}

query_set spread_queries(const query_set *source, size_t count) {
    assert(source->count > 0 || count == 0);
    query_set set = {.listed = source->listed};
    for (size_t i = 0; i < count; i++) {
        const size_t from = spread_index(i, count, source->count);
        append_query(&set, source->pairs[from], source->costs[from]);
    }
    return set;
}

typedef struct cell_list {
    gw_point *items;
    size_t count;
} cell_list;

// The open cells; with `units`, those that a flood reached.
static cell_list list_cells(const reference_map *map, const uint64_t *units) {
    cell_list cells = {0};
    for (gw_point cell = {0, 0}; cell.y < map->height; cell.y++) {
        for (cell.x = 0; cell.x < map->width; cell.x++) {
            const size_t index = reference_index(map, cell);
            if (units ? units[index] != REFERENCE_UNREACHED : map->weights[index] != 0) {
                cells.items = grow_array(cells.items, cells.count, sizeof cell);
                cells.items[cells.count++] = cell;
            }
        }
    }
    return cells;
}

// erand48() gives the same numbers on every system.
static size_t pick(unsigned short random[3], size_t count) {
    return (size_t)(erand48(random) * (double)count);
}

static cell_list find_large_region(const reference_map *map, unsigned short random[3]) {
    const cell_list open = list_cells(map, NULL);
    cell_list largest = {0};
    for (int tries = 0; tries < REGION_TRIES && 2 * largest.count < open.count; tries++) {
        uint64_t *units = reference_flood(map, &open.items[pick(random, open.count)], 1, false);
        const cell_list region = list_cells(map, units);
        free(units);
        free(region.count > largest.count ? largest.items : region.items);
        if (region.count > largest.count)
            largest = region;
    }
    free(open.items);
    return largest;
}

static void shuffle(gw_point *cells, size_t count, unsigned short random[3]) {
    for (size_t i = count - 1; i > 0; i--) {
        const size_t other = pick(random, i + 1);
        const gw_point cell = cells[i];
        cells[i] = cells[other];
        cells[other] = cell;
    }
}

query_set random_queries(const reference_map *map, size_t count, uint64_t seed) {
    unsigned short random[3] = {0x330E, (unsigned short)seed, (unsigned short)(seed >> 16)};
    const cell_list goals = find_large_region(map, random);
    const size_t cells = goals.count;
    query_set set = {0};
    if (cells == 0) { // The map is all wall.
        while (set.count < count)
            append_query(&set, (gw_pair){0}, INFINITY);
        free(goals.items);
        return set;
    }
    gw_point *starts = allocate(cells, sizeof *starts);
    memcpy(starts, goals.items, cells * sizeof *starts);
    shuffle(starts, cells, random);
    shuffle(goals.items, cells, random);
    // Each pass through the goals meets the starts one place further on.
    for (size_t i = 0; i < count; i++)
        append_query(&set, (gw_pair){starts[(i + i / cells) % cells], goals.items[i % cells]}, NAN);
    free(starts);
    free(goals.items);
    return set;
}

typedef struct solving {
    const reference_map *map;
    query_set *set;
} solving;

static void solve_query(void *context, size_t index) {
    const solving *job = context;
    const gw_pair pair = job->set->pairs[index];
    if (isnan(job->set->costs[index]))
        job->set->costs[index] = reference_cost(job->map, pair.start, pair.goal, NULL);
}

void solve_queries(const reference_map *map, query_set *set, size_t count, size_t threads) {
    run_in_parallel(threads, count < set->count ? count : set->count, solve_query,
                    &(solving){map, set});
}

void solve_spread_queries(const reference_map *map, query_set *set, size_t count, size_t threads) {
    query_set sample = spread_queries(set, count < set->count ? count : set->count);
    solve_queries(map, &sample, SIZE_MAX, threads);
    for (size_t i = 0; i < sample.count; i++)
        set->costs[spread_index(i, sample.count, set->count)] = sample.costs[i];
    free_queries(&sample);
}
