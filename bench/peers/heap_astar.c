// The textbook's A*: a binary heap, the octile distance, and stale entries left in the heap.
// `sequential` is compared with it, so it has every easy advantage: 32-bit costs, one-word entries,
// ready move masks, and clearing that is not timed.
#include "bench/peers/heap_astar.h"

#include "bench/memory.h"
#include "common/progress.h"

#include <stdlib.h>

enum { STRAIGHT = 408, DIAGONAL = 577, CLOCK_INTERVAL = 1 << 14 };

static const int32_t step_x[8] = {0, 1, 1, 1, 0, -1, -1, -1};
static const int32_t step_y[8] = {-1, -1, 0, 1, 1, 1, 0, -1};

typedef struct astar {
    peer_map map;
    uint32_t *costs;
    uint64_t *heap; // From entry 1 on: f, then 16 bits each of y and x.
    size_t count, capacity;
} astar;

static size_t index_of(const astar *search, gw_point cell) {
    return (size_t)cell.y * (size_t)search->map.width + (size_t)cell.x;
}

static uint64_t make_entry(uint32_t cost, gw_point cell, gw_point goal) {
    const int32_t across = abs(cell.x - goal.x);
    const int32_t down = abs(cell.y - goal.y);
    const int32_t shorter = across < down ? across : down;
    const uint32_t left = (uint32_t)((across + down - 2 * shorter) * STRAIGHT + shorter * DIAGONAL);
    return (uint64_t)(cost + left) << 32 | (uint64_t)cell.y << 16 | (uint64_t)cell.x;
}

static void sift_up(uint64_t *heap, size_t hole, uint64_t entry) {
    for (; hole > 1 && heap[hole / 2] > entry; hole /= 2)
        heap[hole] = heap[hole / 2];
    heap[hole] = entry;
}

static void push(astar *search, uint64_t entry) {
    if (++search->count >= search->capacity) {
        search->capacity = 2 * search->count;
        search->heap = must_have(realloc(search->heap, search->capacity * sizeof entry));
    }
    sift_up(search->heap, search->count, entry);
}

// The hole goes down to a leaf, and the last entry rises from there: it seldom rises far.
static uint64_t pop(astar *search) {
    uint64_t *heap = search->heap;
    const uint64_t top = heap[1];
    const size_t count = --search->count;
    size_t hole = 1;
    for (size_t child; (child = 2 * hole) <= count; hole = child) {
        child += child < count && heap[child + 1] < heap[child];
        heap[hole] = heap[child];
    }
    sift_up(heap, hole, heap[count + 1]);
    return top;
}

static uint32_t step_cost(const astar *search, int direction, size_t entered) {
    return search->map.weights[entered] * (uint32_t)(direction % 2 ? DIAGONAL : STRAIGHT);
}

static void expand(astar *search, gw_point cell, gw_point goal) {
    const size_t from = index_of(search, cell);
    const uint8_t moves = search->map.moves[from];
    const uint32_t own = search->costs[from];
    for (int direction = 0; direction < 8; direction++) {
        if (!(moves >> direction & 1))
            continue;
        const gw_point next = {cell.x + step_x[direction], cell.y + step_y[direction]};
        const size_t to = index_of(search, next);
        const uint32_t cost = own + step_cost(search, direction, to);
        if (cost < search->costs[to]) {
            search->costs[to] = cost;
            push(search, make_entry(cost, next, goal));
        }
    }
}

// Moves are legal both ways, so the cell that one was reached from is among its own neighbours.
static gw_point cell_before(const astar *search, gw_point cell) {
    const size_t to = index_of(search, cell);
    gw_point before = cell;
    for (int direction = 0; direction < 8; direction++) {
        before = (gw_point){cell.x + step_x[direction], cell.y + step_y[direction]};
        if (search->map.moves[to] >> direction & 1 &&
            search->costs[index_of(search, before)] ==
                search->costs[to] - step_cost(search, direction, to))
            break;
    }
    return before;
}

static void trace(const astar *search, gw_point cell, peer_path *path) {
    for (append_cell(path, cell); search->costs[index_of(search, cell)] != 0;
         append_cell(path, cell))
        cell = cell_before(search, cell);
    for (size_t i = 0; i < path->count / 2; i++) {
        const gw_point early = path->cells[i];
        path->cells[i] = path->cells[path->count - 1 - i];
        path->cells[path->count - 1 - i] = early;
    }
}

static bool find_path(void *state, gw_pair pair, double deadline_ms, peer_path *path) {
    astar *search = state;
    search->costs[index_of(search, pair.start)] = 0;
    push(search, make_entry(0, pair.start, pair.goal));
    size_t expanded = 0;
    while (search->count > 0) {
        const uint64_t entry = pop(search);
        const gw_point cell = {(uint16_t)entry, (uint16_t)(entry >> 16)};
        if (entry != make_entry(search->costs[index_of(search, cell)], cell, pair.goal))
            continue;
        if (cell.x == pair.goal.x && cell.y == pair.goal.y) {
            trace(search, cell, path);
            break;
        }
        if (++expanded % CLOCK_INTERVAL == 0 && now_ms() > deadline_ms)
            return false;
        expand(search, cell, pair.goal);
    }
    path->expanded = (double)expanded;
    return true;
}

static void clear(void *state) {
    astar *search = state;
    memset(search->costs, 0xFF,
           (size_t)search->map.width * (size_t)search->map.height * sizeof *search->costs);
    search->count = 0;
}

static void *create(const peer_map *map) {
    astar *search = allocate(1, sizeof *search);
    search->map = *map;
    search->costs = allocate((size_t)map->width * (size_t)map->height, sizeof *search->costs);
    return search;
}

static void destroy(void *state) {
    astar *search = state;
    free(search->costs);
    free(search->heap);
    free(search);
}

const peer heap_astar_peer = {HEAP_ASTAR, true,   0.99 * UINT32_MAX / STRAIGHT, create, clear,
                              find_path,  destroy};
