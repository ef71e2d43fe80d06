#include "bench/peers/table_crowd.h"

#include "bench/memory.h"

#include <stdlib.h>

enum { NONE = -1, UNREACHED = INT32_MAX };

typedef struct walker {
    int32_t cell, next, goal;
    int32_t *distances;
} walker;

struct table_crowd {
    const reference_map *map;
    int32_t count;
    walker *units;
    gw_point *points;
    int32_t *order;              // From the unit that has been under way for longest.
    int32_t *standing, *claimed; // The unit that is on each cell, and the one that will be.
    int32_t *queue;
    uint64_t random;
};

static size_t area_of(const reference_map *map) {
    return (size_t)map->width * (size_t)map->height;
}

double table_crowd_bytes(const reference_map *map, size_t count) {
    return (double)area_of(map) * (double)count * sizeof(int32_t);
}

static inline int list_neighbours(const reference_map *map, int32_t cell, int32_t *neighbours) {
    const int32_t x = cell % map->width, y = cell / map->width;
    int count = 0;
    if (x > 0 && map->weights[cell - 1])
        neighbours[count++] = cell - 1;
    if (x < map->width - 1 && map->weights[cell + 1])
        neighbours[count++] = cell + 1;
    if (y > 0 && map->weights[cell - map->width])
        neighbours[count++] = cell - map->width;
    if (y < map->height - 1 && map->weights[cell + map->width])
        neighbours[count++] = cell + map->width;
    return count;
}

void table_crowd_send(table_crowd *crowd, size_t unit, gw_point goal) {
    const reference_map map = *crowd->map;
    int32_t *distances = crowd->units[unit].distances, *queue = crowd->queue;
    for (size_t i = 0; i < area_of(&map); i++)
        distances[i] = UNREACHED;
    queue[0] = crowd->units[unit].goal = (int32_t)reference_index(&map, goal);
    distances[queue[0]] = 0;
    for (int32_t next = 0, end = 1; next < end; next++) {
        int32_t neighbours[4];
        for (int i = list_neighbours(&map, queue[next], neighbours); i--;) {
            if (distances[neighbours[i]] != UNREACHED)
                continue;
            distances[neighbours[i]] = distances[queue[next]] + 1;
            queue[end++] = neighbours[i];
        }
    }
}

table_crowd *table_crowd_create(const reference_map *map, const gw_pair *ends, size_t count) {
    const size_t area = area_of(map);
    table_crowd *crowd = allocate(1, sizeof *crowd);
    *crowd = (table_crowd){map,
                           (int32_t)count,
                           .units = allocate(count, sizeof(walker)),
                           .points = allocate(count, sizeof(gw_point)),
                           .order = allocate(count, sizeof(int32_t)),
                           .standing = allocate(area, sizeof(int32_t)),
                           .claimed = allocate(area, sizeof(int32_t)),
                           .queue = allocate(area, sizeof(int32_t))};
    for (size_t i = 0; i < area; i++)
        crowd->standing[i] = crowd->claimed[i] = NONE;
    for (size_t i = 0; i < count; i++) {
        const int32_t cell = (int32_t)reference_index(map, ends[i].start);
        crowd->units[i] = (walker){cell, NONE, .distances = allocate(area, sizeof(int32_t))};
        crowd->standing[cell] = crowd->order[i] = (int32_t)i;
        table_crowd_send(crowd, i, ends[i].goal);
    }
    return crowd;
}

void table_crowd_destroy(table_crowd *crowd) {
    if (!crowd)
        return;
    for (int32_t i = 0; i < crowd->count; i++)
        free(crowd->units[i].distances);
    free(crowd->units);
    free(crowd->points);
    free(crowd->order);
    free(crowd->standing);
    free(crowd->claimed);
    free(crowd->queue);
    free(crowd);
}

// Nearer cells come first, then free ones, and then any at random.
static int64_t rank_of(table_crowd *crowd, const walker *unit, int32_t cell) {
    crowd->random = crowd->random * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)unit->distances[cell] << 9 | (crowd->standing[cell] != NONE) << 8 |
           (int64_t)(crowd->random >> 56);
}

// Says whether the unit found a cell. One that finds none stays, even if that was claimed.
static bool choose(table_crowd *crowd, int32_t number) {
    walker *unit = &crowd->units[number];
    int32_t options[5];
    int64_t ranks[5];
    int count = list_neighbours(crowd->map, unit->cell, options);
    options[count++] = unit->cell;
    for (int i = 0; i < count; i++)
        ranks[i] = rank_of(crowd, unit, options[i]);
    for (; count; count--) {
        int best = 0;
        for (int i = 1; i < count; i++)
            best = ranks[i] < ranks[best] ? i : best;
        const int32_t to = options[best], other = to == unit->cell ? NONE : crowd->standing[to];
        options[best] = options[count - 1];
        ranks[best] = ranks[count - 1];
        if (crowd->claimed[to] != NONE || (other != NONE && crowd->units[other].next == unit->cell))
            continue;
        crowd->claimed[unit->next = to] = number;
        if (other == NONE || crowd->units[other].next != NONE || choose(crowd, other))
            return true;
    }
    crowd->claimed[unit->next = unit->cell] = number;
    return false;
}

const gw_point *table_crowd_step(table_crowd *crowd) {
    for (int32_t i = 0; i < crowd->count; i++)
        if (crowd->units[crowd->order[i]].next == NONE)
            choose(crowd, crowd->order[i]);
    for (int32_t i = 0; i < crowd->count; i++)
        crowd->standing[crowd->units[i].cell] = NONE;
    size_t kept = 0, arrived = 0;
    for (int32_t i = 0; i < crowd->count; i++) {
        const int32_t number = crowd->order[i], width = crowd->map->width;
        walker *unit = &crowd->units[number];
        crowd->standing[unit->cell = unit->next] = number;
        crowd->claimed[unit->cell] = unit->next = NONE;
        crowd->points[number] = (gw_point){unit->cell % width, unit->cell / width};
        if (unit->cell == unit->goal)
            crowd->queue[arrived++] = number;
        else
            crowd->order[kept++] = number;
    }
    memcpy(crowd->order + kept, crowd->queue, arrived * sizeof *crowd->order);
    return crowd->points;
}
