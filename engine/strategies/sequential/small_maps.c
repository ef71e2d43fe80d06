#include "small_maps.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/rules/position.h"
#include "engine/search/batch.h"
#include "short_path.h"

#include <math.h>

enum {
    // A larger map would not stay in the cache, and is better swept by tiles.
    MOST_UNIFORM_CELLS = 1 << 18,
    WAYS = 4 // North, east, south and west.
};

// One thread's memory, for maps of one size. The arrays have a wall between rows, and a row of
// walls above and below. Each search uses up the map that has been loaded.
typedef struct small_map {
    gwi_workspace workspace;
    int32_t width, height, pitch;
    float lightest;
    uint8_t *open;   // 1 for an open cell that has not been reached.
    uint8_t *marks;  // How each cell of a path's search was entered.
    float *floats;   // A field's costs.
    uint32_t *lists; // It has two words for every step on the map, and for WAYS more.
} small_map;

static void destroy(gwi_workspace *workspace) {
    gwi_free(workspace);
}

static size_t padded_cells(const small_map *map) {
    return (size_t)map->pitch * (size_t)(map->height + 2);
}

static size_t lay_out(small_map *map, char *block) {
    const size_t cells = padded_cells(map);
    gwi_layout layout = {block, 0};
    gwi_layout_add(&layout, 1, sizeof *map);
    map->open = gwi_layout_add(&layout, cells, 1);
    map->marks = gwi_layout_add(&layout, cells, 1);
    map->floats = gwi_layout_add(&layout, cells, sizeof(float));
    map->lists = gwi_layout_add(&layout, WAYS * (cells + 1), 2 * sizeof(uint32_t));
    return layout.bytes;
}

static gw_status take_map(const gwi_stack_task *task, small_map **map) {
    small_map wanted = {{destroy, NULL}, task->width, task->height, .pitch = task->width + 1};
    void *block = gwi_workspace_of_size(task->setup->engine, destroy, lay_out(&wanted, NULL));
    if (!block)
        return GW_OUT_OF_MEMORY;
    lay_out(&wanted, block);
    memset(wanted.open, 0, padded_cells(&wanted));
    *map = block;
    **map = wanted;
    return GW_OK;
}

static int32_t index_of(const small_map *map, gw_point cell) {
    return (cell.y + 1) * map->pitch + cell.x;
}

static uint8_t *open_row(const small_map *map, int32_t y) {
    return map->open + index_of(map, (gw_point){0, y});
}

// ---- Maps of one weight

// These return false unless the open cells all have one weight, which is allowed. If they are
// alike, the bits that any has are the bits that all have.
static bool load_bytes(small_map *map, const uint8_t *weights) {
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
    map->lightest = any;
    return true;
}

static bool load_floats(small_map *map, const float *weights) {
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
    map->lightest = weight;
    return !others;
}

static bool is_uniform(const gwi_layer *layer) {
    const gwi_weight_range range = layer->scale.range;
    return layer->kind.moves == GW_MOVES_FOUR && !layer->irregular && !layer->link_set &&
           range.lightest == range.heaviest;
}

static void load_layer(small_map *map, const gwi_layer *layer) {
    for (int32_t y = 0, width = map->width; y < map->height; y++) {
        const gwi_cell *cells = layer->cells + gwi_layer_offset(layer, (gw_point){0, y});
        uint8_t *restrict open = open_row(map, y);
        for (int32_t x = 0; x < width; x++)
            open[x] = cells[x] != 0;
    }
    map->lightest = layer->scale.range.lightest;
}

// A step towards the goal leaves f as it was, and any other adds 2. So A* needs only two lists. It
// takes the last entry first, which heads straight for the goal (Hadlock, 1977).
//
// An entry is a position, with the way that leads to it in the two bits above. Walls are hard to
// predict, so each entry is written in any case, and then kept or not.
static bool search_uniform(small_map *map, gw_pair pair, uint64_t *expanded) {
    enum { WAY_SHIFT = 30 };
    uint8_t *const open = map->open, *const ways = map->marks;
    const int32_t pitch = map->pitch;
    const gw_point goal = pair.goal;
    uint32_t *now = map->lists, *later = map->lists + WAYS * padded_cells(map);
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

static bool contains(const small_map *map, gw_point cell) {
    return (uint32_t)cell.x < (uint32_t)map->width && (uint32_t)cell.y < (uint32_t)map->height;
}

static gw_status uniform_path(small_map *map, gw_pair pair, gwi_answer *answer) {
    uint64_t expanded = 0;
    answer->outcome = !contains(map, pair.start) || !contains(map, pair.goal) ? GW_OUTSIDE_MAP
                      : !map->open[index_of(map, pair.start)]                 ? GW_START_BLOCKED
                      : !map->open[index_of(map, pair.goal)]                  ? GW_GOAL_BLOCKED
                      : search_uniform(map, pair, &expanded)                  ? GW_FOUND
                                                                              : GW_NO_PATH;
    answer->report->expanded += expanded;
    answer->report->steps += expanded;
    if (answer->outcome != GW_FOUND)
        return GW_OK;
    gwi_position *turns = map->lists;
    size_t steps = 0, count = 0;
    gw_point cell = pair.goal;
    for (int heading = WAYS; !gwi_same_point(cell, pair.start); steps++) {
        const int way = map->marks[index_of(map, cell)];
        turns[count] = gwi_position_of(cell);
        count += way != heading;
        heading = way;
        cell = gwi_step(cell, 2 * (way ^ 2));
    }
    turns[count++] = gwi_position_of(cell);
    answer->cost = (double)steps * map->lightest;
    if (!answer->waypoints)
        return GW_OK;
    gw_point *waypoints = gwi_points_extend(answer->waypoints, count);
    if (!waypoints)
        return GW_OUT_OF_MEMORY;
    for (size_t i = 0; i < count; i++)
        waypoints[i] = gwi_point_of(turns[count - 1 - i]);
    return GW_OK;
}

static inline void reach(uint8_t *open, uint32_t *queue, size_t cell, size_t *tail) {
    if (open[cell]) {
        open[cell] = 0;
        queue[(*tail)++] = (uint32_t)cell;
    }
}

// The sources are on the map, and may be walls.
static void uniform_field(small_map *map, const gw_point *sources, size_t count, float *costs,
                          gw_report *report) {
    uint8_t *restrict const open = map->open;
    uint32_t *restrict const queue = map->lists;
    float *restrict const padded = map->floats;
    const size_t pitch = (size_t)map->pitch;
    for (size_t i = 0; i < padded_cells(map); i++)
        padded[i] = INFINITY;
    size_t head = 0, tail = 0;
    for (size_t i = 0; i < count; i++)
        reach(open, queue, (size_t)index_of(map, sources[i]), &tail);
    for (uint32_t steps = 0; head < tail; steps++) {
        const float cost = (float)((double)steps * map->lightest);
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

// ---- Stacks

typedef struct stack_work {
    const gwi_stack_task *task;
    small_map **maps; // For each worker, once it needs one.
} stack_work;

// These searches break ties in their own way, so they do not stand in for a named `sequential`.
bool gwi_suits_small_maps(const gwi_stack_task *task, bool named) {
    const bool costs_alone = task->costs && !task->directions && !task->fields_on_device;
    if (named || !(task->batch || costs_alone) || task->weights_on_device ||
        (task->setup->needs & (GWI_LINKS | GWI_CANONICAL)) || isfinite(task->max_cost) ||
        gwi_stack_cells(task) > MOST_UNIFORM_CELLS)
        return false;
    return task->weights ? task->rules->moves == GW_MOVES_FOUR && !task->rules->table
                         : is_uniform(task->setup->layer);
}

static bool has_nan(const float *weights, size_t count) {
    int found = 0;
    for (size_t i = 0; i < count; i++)
        found |= !(weights[i] <= INFINITY);
    return found;
}

static gw_status try_short_path(const gwi_stack_task *task, const void *weights, gwi_answer *answer,
                                bool *done) {
    const gw_pair pair = task->batch->pairs[answer->index];
    gwi_plain_map map = {weights, task->real ? sizeof(float) : 1, task->width, task->height, 0, 0};
    // That search takes NaN for a wall, but a stack must refuse it.
    if (!gwi_may_be_short(&map, task->rules, pair) || !gwi_survey_plain_map(&map) ||
        (task->real && has_nan(weights, gwi_stack_cells(task))))
        return GW_OK;
    return gwi_find_short_path(task->setup->engine, &map, task->rules, pair, answer, done);
}

static gw_status answer_item(void *context, gwi_answer *answer) {
    const stack_work *work = context;
    const gwi_stack_task *task = work->task;
    small_map **own = &work->maps[answer->worker];
    const size_t index = answer->index, cells = gwi_stack_cells(task);
    const void *weights = task->weights ? gwi_stack_weights_of(task, index) : NULL;
    if (!*own)
        GWI_TRY(take_map(task, own));
    if (!weights)
        load_layer(*own, task->setup->layer);
    if (!weights || (task->real ? load_floats(*own, weights) : load_bytes(*own, weights))) {
        if (task->batch)
            return uniform_path(*own, task->batch->pairs[index], answer);
        uniform_field(*own, task->sources + index * task->sources_each, task->sources_each,
                      task->costs + index * cells, answer->report);
        return GW_OK;
    }
    bool done = false;
    if (task->batch)
        GWI_TRY(try_short_path(task, weights, answer, &done));
    return done ? GW_OK : task->answer_alone(task->context, answer);
}

gw_status gwi_solve_small_maps(const gwi_stack_task *task) {
    gw_engine *engine = task->setup->engine;
    const size_t count = task->parallel ? engine->options.threads : 1;
    stack_work work = {task, gwi_alloc_zeroed(engine->allocator, count, sizeof(small_map *))};
    if (!work.maps)
        return GW_OUT_OF_MEMORY;
    const gw_status status = gwi_fill_stack(task, answer_item, &work);
    for (size_t i = 0; i < count; i++)
        if (work.maps[i])
            gwi_workspace_keep(engine, &work.maps[i]->workspace);
    gwi_free(work.maps);
    return status;
}
