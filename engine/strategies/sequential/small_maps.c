#include "small_maps.h"

#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/rules/position.h"
#include "engine/search/batch.h"

#include <math.h>

enum {
    // A larger map would not stay in the cache, and is better swept by tiles.
    MOST_UNIFORM_CELLS = 1 << 18,
    MOST_WEIGHTED_CELLS = 1 << 14,
    WAYS = 4 // North, east, south and west.
};

// One thread's memory, for maps of one size. The arrays have a wall between rows, and a row of
// walls above and below. Each search uses up the map that has been loaded.
typedef struct small_map {
    gwi_workspace workspace;
    int32_t width, height, pitch;
    float lightest;
    uint8_t *open;   // On a map of one weight: 1 for an open cell that has not been reached.
    uint8_t *marks;  // How a cell was entered; or, among weights, if it was expanded at its cost.
    float *floats;   // A field's costs; or the weights, with 0 for a wall.
    double *costs;   // Among weights. A wall's is 0, so that no step lowers it.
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
    const bool weighted = map->width * map->height <= MOST_WEIGHTED_CELLS;
    gwi_layout layout = {block, 0};
    gwi_layout_add(&layout, 1, sizeof *map);
    map->open = gwi_layout_add(&layout, cells, 1);
    map->marks = gwi_layout_add(&layout, cells, 1);
    map->floats = gwi_layout_add(&layout, cells, sizeof(float));
    map->costs = gwi_layout_add(&layout, weighted ? cells : 0, sizeof(double));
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

// ---- Weighted maps

// A*, with a ring of buckets for its queue (Dial, 1969). Each is as wide as the lightest weight.
// Within one, cells come in any order, and a cell that gains again is expanded again.

// A step raises f by at most its weight and the lightest, which must be less than the whole ring.
enum { BUCKETS = 512, WIDEST_RATIO = BUCKETS - 4 };

typedef struct entry {
    gwi_position position;
    uint32_t next; // In the same bucket. Entry 0 ends every list.
} entry;

static bool load_weights(small_map *map, const void *weights, bool real) {
    const int32_t width = map->width;
    memset(map->floats, 0, padded_cells(map) * sizeof(float));
    for (int32_t y = 0; y < map->height; y++) {
        float *restrict row = map->floats + index_of(map, (gw_point){0, y});
        const float *restrict floats = (const float *)weights + (real ? y * width : 0);
        const uint8_t *restrict bytes = (const uint8_t *)weights + y * width;
        for (int32_t x = 0; real && x < width; x++)
            row[x] = floats[x] == INFINITY ? 0 : floats[x];
        for (int32_t x = 0; !real && x < width; x++)
            row[x] = bytes[x];
    }
    // Floats that are not negative are in the same order as their bits.
    const size_t cells = padded_cells(map);
    const float *restrict const padded = map->floats;
    double *restrict const costs = map->costs;
    int32_t lowest = INT32_MAX, highest = 0, signs = 0;
    for (size_t i = 0; i < cells; i++) {
        int32_t bits = 0;
        memcpy(&bits, padded + i, sizeof bits);
        lowest = GWI_MIN(lowest, (int32_t)(((uint32_t)bits - 1) & INT32_MAX));
        highest = GWI_MAX(highest, bits);
        signs |= bits;
        costs[i] = bits ? INFINITY : 0;
    }
    if (signs <= 0)
        return false;
    const int32_t bits[3] = {lowest + 1, highest, lowest + 1};
    gwi_weight_range range;
    memcpy(&range, bits, sizeof range);
    map->lightest = range.lightest;
    return range.lightest >= GWI_LIGHTEST_WEIGHT && gwi_is_valid_weight(range.heaviest) &&
           range.heaviest <= range.lightest * WIDEST_RATIO;
}

// Returns false if it runs out of entries.
static bool settle(small_map *map, gw_pair pair, uint64_t *expansions) {
    const float *restrict const weights = map->floats;
    double *restrict const costs = map->costs;
    uint8_t *restrict const expanded = map->marks;
    entry *restrict const entries = (entry *)map->lists;
    const size_t capacity = WAYS * padded_cells(map);
    const double lightest = map->lightest, per_bucket = 1 / lightest;
    const int32_t pitch = map->pitch, goal = index_of(map, pair.goal);
    // The upper half is never read. It takes the entries of neighbours that do not gain.
    uint32_t heads[2 * BUCKETS] = {0}, used = 2, taken = 1;
    int32_t bucket = abs(pair.goal.x - pair.start.x) + abs(pair.goal.y - pair.start.y);
    entries[1] = (entry){gwi_position_of(pair.start), 0};
    heads[bucket % BUCKETS] = 1;
    costs[index_of(map, pair.start)] = 0;
    while (taken < used && bucket * lightest < costs[goal]) {
        uint32_t *const head = &heads[(uint32_t)bucket % BUCKETS];
        if (!*head) {
            bucket++;
            continue;
        }
        const entry first = entries[*head];
        *head = first.next;
        taken++;
        const gw_point cell = gwi_point_of(first.position);
        const int32_t at = index_of(map, cell);
        if (expanded[at])
            continue;
        if (used >= capacity)
            return false;
        expanded[at] = true;
        ++*expansions;
        const double own = costs[at];
        // Which neighbours gain is hard to predict, so each is written, and counted in if it does.
        GWI_UNROLL(4)
        for (int d = 0; d < GWI_DIRECTIONS; d += 2) {
            const gw_point to = gwi_step(cell, d);
            const int32_t next = at + gwi_dy(d) * pitch + gwi_dx(d);
            const double cost = own + weights[next], known = costs[next];
            const bool gains = cost < known;
            const int32_t f =
                (int32_t)(cost * per_bucket) + abs(pair.goal.x - to.x) + abs(pair.goal.y - to.y);
            // Rounding must not put it in a bucket that has been passed.
            uint32_t *const list =
                &heads[((uint32_t)GWI_MAX(f, bucket) % BUCKETS) | (uint32_t)!gains * BUCKETS];
            costs[next] = cost < known ? cost : known;
            expanded[next] &= (uint8_t)!gains;
            entries[used] = (entry){gwi_position_of(to), *list};
            *list = used;
            used += gains;
        }
    }
    return true;
}

// A step pays for the cell that it enters, so the cheapest neighbour is the best way in.
static gw_status trace(const small_map *map, gw_pair pair, gwi_points *waypoints) {
    const size_t first = waypoints->count;
    gw_point cell = pair.goal;
    for (int heading = -1; !gwi_same_point(cell, pair.start);) {
        double lowest = INFINITY;
        int best = 0;
        for (int direction = 0; direction < GWI_DIRECTIONS; direction += 2) {
            const int32_t at = index_of(map, gwi_step(cell, direction));
            const double cost = map->floats[at] > 0 ? map->costs[at] : INFINITY;
            best = cost < lowest || (cost == lowest && direction == heading) ? direction : best;
            lowest = GWI_MIN(lowest, cost);
        }
        if (best != heading)
            GWI_TRY(gwi_points_add(waypoints, cell));
        heading = best;
        cell = gwi_step(cell, best);
    }
    GWI_TRY(gwi_points_add(waypoints, cell));
    gwi_reverse_points(waypoints, first);
    return GW_OK;
}

static bool is_open(const small_map *map, gw_point cell) {
    return contains(map, cell) && map->floats[index_of(map, cell)] > 0;
}

// It leaves *done false if the weights are not allowed or have too wide a range, or if an end is
// not an open cell.
static gw_status weighted_path(small_map *map, const void *weights, bool real, bool mean_step,
                               gw_pair pair, gwi_answer *answer, bool *done) {
    uint64_t expansions = 0;
    memset(map->marks, 0, padded_cells(map));
    *done = load_weights(map, weights, real) && is_open(map, pair.start) &&
            is_open(map, pair.goal) && settle(map, pair, &expansions);
    answer->report->expanded += expansions;
    answer->report->steps += expansions;
    if (!*done)
        return GW_OK;
    answer->cost = map->costs[index_of(map, pair.goal)];
    // The mean step pays for half of each end, and so changes every path's cost alike.
    if (mean_step)
        answer->cost += ((double)map->floats[index_of(map, pair.start)] -
                         map->floats[index_of(map, pair.goal)]) /
                        2;
    answer->outcome = isfinite(answer->cost) ? GW_FOUND : GW_NO_PATH;
    return answer->outcome == GW_FOUND && answer->waypoints ? trace(map, pair, answer->waypoints)
                                                            : GW_OK;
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
    if (task->batch && cells <= MOST_WEIGHTED_CELLS)
        GWI_TRY(weighted_path(*own, weights, task->real, task->rules->mean_step,
                              task->batch->pairs[index], answer, &done));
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
