// Dijkstra's search with a binary heap, and nothing clever.
#include "reference.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum { DIAGONAL_UNITS = 577 };

static void *or_abort(void *block) {
    if (!block) {
        perror("the reference pathfinder");
        abort();
    }
    return block;
}

void *reference_allocate(size_t count, size_t size) {
    return or_abort(calloc(count ? count : 1, size));
}

bool reference_contains(const reference_map *map, gw_point cell) {
    return cell.x >= 0 && cell.y >= 0 && cell.x < map->width && cell.y < map->height;
}

size_t reference_index(const reference_map *map, gw_point cell) {
    return (size_t)cell.y * (size_t)map->width + (size_t)cell.x;
}

uint8_t reference_weight(const reference_map *map, gw_point cell) {
    return reference_contains(map, cell) ? map->weights[reference_index(map, cell)] : 0;
}

static uint8_t heaviest_under(const reference_map *map, const uint8_t *weights, gw_point corner,
                              int32_t side) {
    uint8_t heaviest = 0;
    for (int32_t y = corner.y; y < corner.y + side; y++) {
        for (int32_t x = corner.x; x < corner.x + side; x++) {
            const uint8_t weight = weights[reference_index(map, (gw_point){x, y})];
            if (weight == 0)
                return 0;
            heaviest = weight > heaviest ? weight : heaviest;
        }
    }
    return heaviest;
}

reference_map reference_map_make(const uint8_t *weights, int32_t width, int32_t height,
                                 gw_moves moves, int32_t agent_size) {
    const int32_t side = agent_size ? agent_size : 1;
    const reference_map map = {width, height, moves,
                               reference_allocate((size_t)width, (size_t)height)};
    for (int32_t y = 0; y + side <= height; y++) {
        for (int32_t x = 0; x + side <= width; x++) {
            const gw_point cell = {x, y};
            map.weights[reference_index(&map, cell)] = heaviest_under(&map, weights, cell, side);
        }
    }
    return map;
}

void reference_map_free(reference_map *map) {
    free(map->weights);
    map->weights = NULL;
}

gw_point reference_neighbour(gw_point cell, int direction) {
    static const gw_point offsets[] = {{0, -1}, {1, -1}, {1, 0},  {1, 1},
                                       {0, 1},  {-1, 1}, {-1, 0}, {-1, -1}};
    return (gw_point){cell.x + offsets[direction].x, cell.y + offsets[direction].y};
}

static bool allows_diagonal(const reference_map *map, gw_point from, gw_point to) {
    const int open_sides = (reference_weight(map, (gw_point){from.x, to.y}) != 0) +
                           (reference_weight(map, (gw_point){to.x, from.y}) != 0);
    switch (map->moves) {
    case GW_MOVES_NO_CORNERS:
        return open_sides == 2;
    case GW_MOVES_ONE_CORNER:
        return open_sides >= 1;
    case GW_MOVES_ALL:
        return true;
    default:
        return false;
    }
}

uint64_t reference_step(const reference_map *map, gw_point from, gw_point to) {
    const uint64_t weight = reference_weight(map, to);
    if (weight == 0 || reference_weight(map, from) == 0)
        return 0;
    const int across = abs(to.x - from.x);
    const int down = abs(to.y - from.y);
    if (across + down == 1)
        return weight * REFERENCE_UNITS;
    return across == 1 && down == 1 && allows_diagonal(map, from, to) ? weight * DIAGONAL_UNITS : 0;
}

typedef struct heap_entry {
    uint64_t units;
    gw_point cell;
} heap_entry;

typedef struct binary_heap {
    heap_entry *entries;
    size_t count, capacity;
} binary_heap;

static void push(binary_heap *heap, heap_entry entry) {
    if (heap->count == heap->capacity) {
        heap->capacity = 2 * heap->capacity + 64;
        heap->entries = or_abort(realloc(heap->entries, heap->capacity * sizeof entry));
    }
    size_t at = heap->count++;
    for (; at > 0 && heap->entries[(at - 1) / 2].units > entry.units; at = (at - 1) / 2)
        heap->entries[at] = heap->entries[(at - 1) / 2];
    heap->entries[at] = entry;
}

static heap_entry pop(binary_heap *heap) {
    heap_entry *entries = heap->entries;
    const heap_entry top = entries[0];
    const heap_entry last = entries[--heap->count];
    size_t at = 0;
    for (size_t child = 1; child < heap->count; child = 2 * at + 1) {
        child += child + 1 < heap->count && entries[child + 1].units < entries[child].units;
        if (entries[child].units >= last.units)
            break;
        entries[at] = entries[child];
        at = child;
    }
    entries[at] = last;
    return top;
}

static void expand(const reference_map *map, heap_entry entry, bool backward, uint64_t *units,
                   binary_heap *heap) {
    for (int direction = 0; direction < 8; direction++) {
        const gw_point next = reference_neighbour(entry.cell, direction);
        const uint64_t step = backward ? reference_step(map, next, entry.cell)
                                       : reference_step(map, entry.cell, next);
        if (step != 0 && entry.units + step < units[reference_index(map, next)]) {
            units[reference_index(map, next)] = entry.units + step;
            push(heap, (heap_entry){entry.units + step, next});
        }
    }
}

// Stops early once `goal`, if not null, is settled.
static uint64_t *search(const reference_map *map, const gw_point *sources, size_t count,
                        bool backward, const gw_point *goal) {
    const size_t area = (size_t)map->width * (size_t)map->height;
    uint64_t *units = reference_allocate(area, sizeof *units);
    for (size_t i = 0; i < area; i++)
        units[i] = REFERENCE_UNREACHED;
    binary_heap heap = {0};
    for (size_t i = 0; i < count; i++) {
        if (reference_weight(map, sources[i]) != 0) {
            units[reference_index(map, sources[i])] = 0;
            push(&heap, (heap_entry){0, sources[i]});
        }
    }
    while (heap.count > 0) {
        const heap_entry entry = pop(&heap);
        if (goal && entry.cell.x == goal->x && entry.cell.y == goal->y)
            break;
        if (entry.units == units[reference_index(map, entry.cell)])
            expand(map, entry, backward, units, &heap);
    }
    free(heap.entries);
    return units;
}

uint64_t *reference_flood(const reference_map *map, const gw_point *sources, size_t count,
                          bool backward) {
    return search(map, sources, count, backward, NULL);
}

double reference_units_to_cost(uint64_t units) {
    return units == REFERENCE_UNREACHED ? (double)INFINITY : (double)units / REFERENCE_UNITS;
}

double reference_cost(const reference_map *map, gw_point start, gw_point goal,
                      gw_outcome *outcome) {
    gw_outcome answer = GW_FOUND;
    uint64_t best = REFERENCE_UNREACHED;
    if (!reference_contains(map, start) || !reference_contains(map, goal)) {
        answer = GW_OUTSIDE_MAP;
    } else if (reference_weight(map, start) == 0) {
        answer = GW_START_BLOCKED;
    } else if (reference_weight(map, goal) == 0) {
        answer = GW_GOAL_BLOCKED;
    } else {
        uint64_t *units = search(map, &start, 1, false, &goal);
        best = units[reference_index(map, goal)];
        answer = best == REFERENCE_UNREACHED ? GW_NO_PATH : GW_FOUND;
        free(units);
    }
    if (outcome)
        *outcome = answer;
    return reference_units_to_cost(best);
}

bool reference_same_cost(double a, double b) {
    return isinf(a) || isinf(b) ? a == b : fabs(a - b) <= 2e-6 * fmax(a, b);
}
