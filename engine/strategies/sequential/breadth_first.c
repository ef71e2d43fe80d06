#include "breadth_first.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/rules/position.h"

#include <math.h>

enum { WAYS = 4 }; // North, east, south and west.

// The arrays have a wall between rows, and a row of walls above and below.
struct gwi_uniform_map {
    gwi_workspace workspace;
    int32_t width, height, pitch;
    float weight;
    uint8_t *open;      // 1 for an open cell that has not been reached, and else 0.
    uint8_t *ways;      // How each cell of a path's search was entered.
    float *costs;       // Of a field.
    uint32_t *lists[2]; // Each has room for every step on the map.
};

static void destroy(gwi_workspace *workspace) {
    gwi_free(workspace);
}

static size_t lay_out(gwi_uniform_map *map, char *block) {
    const size_t cells = (size_t)map->pitch * (size_t)(map->height + 2);
    gwi_layout layout = {block, 0};
    gwi_layout_add(&layout, 1, sizeof *map);
    map->open = gwi_layout_add(&layout, cells, 1);
    map->ways = gwi_layout_add(&layout, cells, 1);
    map->costs = gwi_layout_add(&layout, cells, sizeof(float));
    for (int i = 0; i < 2; i++)
        map->lists[i] = gwi_layout_add(&layout, WAYS * cells, sizeof(uint32_t));
    return layout.bytes;
}

gw_status gwi_uniform_map_take(gw_engine *engine, int32_t width, int32_t height,
                               gwi_uniform_map **map) {
    gwi_uniform_map wanted = {{destroy, NULL}, width, height, .pitch = width + 1};
    void *block = gwi_workspace_of_size(engine, destroy, lay_out(&wanted, NULL));
    if (!block)
        return GW_OUT_OF_MEMORY;
    lay_out(&wanted, block);
    memset(wanted.open, 0, (size_t)wanted.pitch * (size_t)(height + 2));
    *map = block;
    **map = wanted;
    return GW_OK;
}

void gwi_uniform_map_keep(gw_engine *engine, gwi_uniform_map *map) {
    if (map)
        gwi_workspace_keep(engine, &map->workspace);
}

static uint32_t index_of(const gwi_uniform_map *map, gw_point cell) {
    return (uint32_t)((cell.y + 1) * map->pitch + cell.x);
}

static uint8_t *open_row(const gwi_uniform_map *map, int32_t y) {
    return map->open + index_of(map, (gw_point){0, y});
}

// ---- Loading

// If all the open cells are alike, the bits that any has are the bits that all have.
static bool load_bytes(gwi_uniform_map *map, const uint8_t *weights) {
    const int32_t width = map->width;
    uint8_t any = 0, all = UINT8_MAX;
    for (size_t i = 0; i < (size_t)width * (size_t)map->height; i++) {
        any |= weights[i];
        all &= weights[i] ? weights[i] : UINT8_MAX;
    }
    if (any & ~all)
        return false;
    for (int32_t y = 0; y < map->height; y++, weights += width) {
        uint8_t *restrict open = open_row(map, y);
        for (int32_t x = 0; x < width; x++)
            open[x] = weights[x] != 0;
    }
    map->weight = any;
    return true;
}

static bool load_floats(gwi_uniform_map *map, const float *weights) {
    const int32_t width = map->width;
    const float *first = weights, *last = weights + (ptrdiff_t)width * map->height - 1;
    while (first < last && (*first == 0 || *first == INFINITY))
        first++;
    const float weight = *first == 0 || *first == INFINITY ? 1 : *first;
    int32_t others = !gwi_is_valid_weight(weight);
    for (int32_t y = 0; y < map->height && !others; y++, weights += width) {
        uint8_t *restrict open = open_row(map, y);
        for (int32_t x = 0; x < width; x++) {
            open[x] = weights[x] == weight;
            others |= (weights[x] != weight) & (weights[x] != 0) & (weights[x] != INFINITY);
        }
    }
    map->weight = weight;
    return !others;
}

bool gwi_load_uniform_weights(gwi_uniform_map *map, const void *weights, bool real) {
    return real ? load_floats(map, weights) : load_bytes(map, weights);
}

bool gwi_is_uniform_layer(const gwi_layer *layer) {
    const gwi_weight_range range = layer->scale.range;
    return layer->kind.moves == GW_MOVES_FOUR && !layer->irregular && !layer->link_set &&
           range.lightest == range.heaviest;
}

void gwi_load_uniform_layer(gwi_uniform_map *map, const gwi_layer *layer) {
    for (int32_t y = 0, width = map->width; y < map->height; y++) {
        const gwi_cell *cells = layer->cells + gwi_layer_offset(layer, (gw_point){0, y});
        uint8_t *restrict open = open_row(map, y);
        for (int32_t x = 0; x < width; x++)
            open[x] = cells[x] != 0;
    }
    map->weight = layer->scale.range.lightest;
}

// ---- Paths

// A step towards the goal leaves f as it was, and any other adds 2. So A* needs only two lists. It
// takes the last entry first, which heads straight for the goal (Hadlock, 1977).
//
// An entry is a position, with the way that leads to it in the two bits above. Walls are hard to
// predict, so each entry is written in any case, and then kept or not.
static bool search(gwi_uniform_map *map, gw_pair pair, uint64_t *expanded) {
    enum { WAY_SHIFT = 30 };
    uint8_t *const open = map->open, *const ways = map->ways;
    const int32_t pitch = map->pitch;
    const gw_point goal = pair.goal;
    uint32_t *now = map->lists[0], *later = map->lists[1];
    size_t now_count = 1, later_count = 0;
    now[0] = gwi_position_of(pair.start);
    while (now_count || later_count) {
        if (!now_count) {
            uint32_t *const emptied = now;
            now = later;
            later = emptied;
            now_count = later_count;
            later_count = 0;
        }
        const uint32_t entry = now[--now_count];
        const gwi_position position = entry % (1U << WAY_SHIFT);
        const gw_point cell = gwi_point_of(position);
        const int32_t at = (cell.y + 1) * pitch + cell.x;
        if (!open[at])
            continue;
        open[at] = 0;
        ways[at] = (uint8_t)(entry >> WAY_SHIFT);
        ++*expanded;
        if (gwi_same_point(cell, goal))
            return true;
        // It closes the longer gap first, which keeps two ways towards the goal open for longest.
        const int32_t dx = goal.x - cell.x, dy = goal.y - cell.y;
        const int across = dx > 0 ? 1 : 3, down = dy > 0 ? 2 : 0;
        const bool wide = abs(dx) > abs(dy);
        const int major = wide ? across : down, minor = wide ? down : across;
        const int32_t offsets[WAYS] = {-pitch, 1, pitch, -1};
        static const uint32_t moves[WAYS] = {0U - 0x10000, (1U << WAY_SHIFT) + 1,
                                             (2U << WAY_SHIFT) + 0x10000, (3U << WAY_SHIFT) - 1};
        later[later_count] = position + moves[major ^ 2];
        later_count += open[at + offsets[major ^ 2]];
        later[later_count] = position + moves[minor ^ 2];
        later_count += open[at + offsets[minor ^ 2]];
        const size_t minor_open = open[at + offsets[minor]], closes = dx && dy;
        later[later_count] = now[now_count] = position + moves[minor];
        later_count += minor_open & !closes;
        now_count += minor_open & closes;
        now[now_count] = position + moves[major];
        now_count += open[at + offsets[major]];
    }
    return false;
}

static bool contains(const gwi_uniform_map *map, gw_point cell) {
    return (uint32_t)cell.x < (uint32_t)map->width && (uint32_t)cell.y < (uint32_t)map->height;
}

gw_status gwi_uniform_path(gwi_uniform_map *map, gw_pair pair, gwi_answer *answer) {
    uint64_t expanded = 0;
    answer->outcome = !contains(map, pair.start) || !contains(map, pair.goal) ? GW_OUTSIDE_MAP
                      : !map->open[index_of(map, pair.start)]                 ? GW_START_BLOCKED
                      : !map->open[index_of(map, pair.goal)]                  ? GW_GOAL_BLOCKED
                      : search(map, pair, &expanded)                          ? GW_FOUND
                                                                              : GW_NO_PATH;
    answer->report->expanded += expanded;
    answer->report->steps += expanded;
    if (answer->outcome != GW_FOUND)
        return GW_OK;
    gwi_position *turns = map->lists[0];
    size_t steps = 0, count = 0;
    gw_point cell = pair.goal;
    for (int heading = WAYS; !gwi_same_point(cell, pair.start); steps++) {
        const int way = map->ways[index_of(map, cell)];
        turns[count] = gwi_position_of(cell);
        count += way != heading;
        heading = way;
        cell = gwi_step(cell, 2 * (way ^ 2));
    }
    turns[count++] = gwi_position_of(cell);
    answer->cost = (double)steps * map->weight;
    if (!answer->waypoints)
        return GW_OK;
    gw_point *waypoints = gwi_points_extend(answer->waypoints, count);
    if (!waypoints)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++)
        waypoints[i] = gwi_point_of(turns[count - 1 - i]);
    return GW_OK;
}

// ---- Fields

static inline void reach(uint8_t *open, uint32_t *queue, size_t cell, size_t *tail) {
    if (open[cell]) {
        open[cell] = 0;
        queue[(*tail)++] = (uint32_t)cell;
    }
}

void gwi_uniform_field(gwi_uniform_map *map, const gw_point *sources, size_t count, float *costs,
                       gw_report *report) {
    uint8_t *restrict const open = map->open;
    uint32_t *restrict const queue = map->lists[0];
    float *restrict const padded = map->costs;
    const size_t pitch = (size_t)map->pitch;
    for (size_t i = 0; i < pitch * (size_t)(map->height + 2); i++)
        padded[i] = INFINITY;
    size_t head = 0, tail = 0;
    for (size_t i = 0; i < count; i++)
        reach(open, queue, index_of(map, sources[i]), &tail);
    for (uint32_t steps = 0; head < tail; steps++) {
        const float cost = (float)((double)steps * map->weight);
        for (const size_t end = tail; head < end; head++) {
            const size_t at = queue[head];
            padded[at] = cost;
            reach(open, queue, at - pitch, &tail);
            reach(open, queue, at - 1, &tail);
            reach(open, queue, at + 1, &tail);
            reach(open, queue, at + pitch, &tail);
        }
    }
    report->expanded += tail;
    for (int32_t y = 0; y < map->height; y++, costs += map->width)
        memcpy(costs, padded + index_of(map, (gw_point){0, y}), (size_t)map->width * sizeof *costs);
}
