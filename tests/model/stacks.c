// Stacks: many maps or fields in one call, from and to host or device memory.
#include "engine/core/engine_state.h"
#include "engine/device/stream.h"
#include "oracle.h"
#include "suites.h"
#include "worlds.h"

#include <math.h>
#include <stdlib.h>

enum { MOST_ITEMS = 18, MOST_GOALS = 3 };

// A stack, the reference's copy of each of its maps, and the memory and stream that it uses.
typedef struct stack_trial {
    world *own;
    gw_stack stack;
    gw_query query;
    size_t count, cells;
    plain_map maps[MOST_ITEMS];
    gwi_stream *stream;
    void *on_host[3], *on_device[3]; // The weights, the costs and the directions.
} stack_trial;

// What is copied to the device is left queued, so a call that ignores the stream reads rubbish.
static void *new_array(stack_trial *trial, int slot, const void *items, size_t bytes,
                       bool on_device) {
    void *host = trial->on_host[slot] = memset(malloc(bytes), 0x55, bytes);
    if (items)
        memcpy(host, items, bytes);
    if (!on_device)
        return host;
    expect_ok(
        gwi_device_alloc(test_engine()->device, GWI_ON_DEVICE, bytes, &trial->on_device[slot]));
    gwi_stream_copy(trial->stream, trial->on_device[slot], host, bytes);
    return trial->on_device[slot];
}

static const void *fetch(stack_trial *trial, int slot, size_t bytes) {
    if (trial->on_device[slot]) {
        gwi_stream_copy(trial->stream, trial->on_host[slot], trial->on_device[slot], bytes);
        expect_ok(gwi_stream_wait(trial->stream));
    }
    return trial->on_host[slot];
}

// Each map is the world's, shifted along. Some are given one weight throughout.
static void stack_weights(stack_trial *trial) {
    world *own = trial->own;
    const plain_map *plain = &own->plain;
    const size_t total = trial->count * trial->cells;
    float *floats = malloc(total * sizeof *floats);
    uint8_t *bytes = malloc(total);
    for (size_t item = 0; item < trial->count; item++) {
        const size_t shift = (size_t)below(own, (int)trial->cells);
        const float flat = one_in(own, 2) ? 0 : plain->real ? own->unit_weight : 3;
        for (size_t i = item * trial->cells; i < (item + 1) * trial->cells; i++) {
            const float weight = plain->weights[(i + shift) % trial->cells];
            floats[i] = flat > 0 && weight > 0 && isfinite(weight) ? flat : weight;
            bytes[i] = plain->real ? 0 : (uint8_t)floats[i];
        }
        trial->maps[item] = (plain_map){plain->width, plain->height, plain->real,
                                        .weights = floats + item * trial->cells};
    }
    gw_stack *stack = &trial->stack;
    stack->engine = test_engine();
    stack->width = plain->width;
    stack->height = plain->height;
    stack->flags |= plain->real ? GW_STACK_REAL : 0;
    stack->weights =
        new_array(trial, 0, plain->real ? (void *)floats : bytes,
                  total * (plain->real ? sizeof *floats : 1), stack->flags & GW_STACK_ON_DEVICE);
    free(bytes);
}

static stack_trial begin_trial(world *own, bool shares_map) {
    stack_trial trial = {own, gw_default_stack(), own->rules,
                         one_in(own, 4) ? MOST_ITEMS : 1 + (size_t)below(own, 4),
                         .cells = (size_t)own->plain.width * (size_t)own->plain.height};
    gw_query *query = &trial.query;
    if (one_in(own, 3))
        query->moves = GW_MOVES_FOUR;
    if (!one_in(own, 4)) {
        query->wrap = GW_WRAP_NONE;
        query->agent_size = shares_map ? query->agent_size : 1;
    }
    query->flags |= one_in(own, 4) ? GW_LIMIT_COST : 0;
    query->max_cost = 40 * (own->plain.real ? own->unit_weight : 1) * fraction(own);
    own->occupied[0] = random_cell(own);
    query->occupied = own->occupied;
    query->occupied_count = one_in(own, 6);
    if (testing_gpu()) {
        expect_ok(gwi_stream_acquire(test_engine()->device, &trial.stream));
        trial.stack.stream = trial.stream->queue.stream;
        trial.stack.flags = (one_in(own, 2) ? GW_STACK_ON_DEVICE : 0) |
                            (one_in(own, 2) ? GW_STACK_FIELDS_ON_DEVICE : 0);
    }
    for (size_t item = 0; item < trial.count; item++)
        trial.maps[item] = own->plain;
    if (shares_map)
        trial.stack.map = own->map;
    else
        stack_weights(&trial);
    return trial;
}

static void end_trial(stack_trial *trial) {
    gwi_stream_release(trial->stream);
    for (size_t slot = 0; slot < COUNT_OF(trial->on_host); slot++) {
        free(trial->on_host[slot]);
        if (trial->on_device[slot])
            gwi_device_free(test_engine()->device, trial->on_device[slot]);
    }
    if (!trial->stack.map)
        free(trial->maps[0].weights);
}

// A cost within rounding of the limit may fall on either side of it.
static bool agrees_within_limit(const stack_trial *trial, double found, double right) {
    const double limit = trial->query.flags & GW_LIMIT_COST ? trial->query.max_cost : INFINITY;
    if (isfinite(right) && isfinite(limit) && costs_agree(trial->own, limit, right))
        return isinf(found) || costs_agree(trial->own, found, right);
    return costs_agree(trial->own, found, right <= limit ? right : INFINITY);
}

// The reference's costs from some cells, or to them.
static double *spread_from(const graph *arcs, const gw_point *cells, size_t count, bool backward) {
    double *costs = no_costs(arcs);
    for (size_t i = 0; i < count; i++)
        if (arcs->weights[index_of(arcs, cells[i])] > 0)
            costs[index_of(arcs, cells[i])] = 0;
    spread_costs(arcs, backward, costs);
    return costs;
}

static graph graph_for(const stack_trial *trial, size_t item, const gw_point *exempt,
                       size_t count) {
    gw_rect rects[MOST_GOALS];
    for (size_t i = 0; i < count; i++)
        rects[i] = (gw_rect){exempt[i].x, exempt[i].y, 1, 1};
    return make_graph(&trial->maps[item], &trial->query, rects, count);
}

// ---- Fields

static void check_direction(const stack_trial *trial, const graph *arcs, const double *right,
                            int at, int direction) {
    static const int dx[] = {0, 1, 1, 1, 0, -1, -1, -1}, dy[] = {-1, -1, 0, 1, 1, 1, 0, -1};
    const gw_point cell = cell_at(arcs, at);
    gw_point next = cell;
    if (direction == GW_NO_DIRECTION) {
        expect(trial->own, right[at] == 0 || agrees_within_limit(trial, INFINITY, right[at]));
    } else if (direction != GW_LINK_DIRECTION) {
        expect(trial->own,
               direction < 8 && shifted(arcs, cell, dx[direction], dy[direction], &next));
        const double step = trial->query.flags & GW_OUTWARD ? arc_cost(arcs, next, cell)
                                                            : arc_cost(arcs, cell, next);
        expect(trial->own,
               agrees_within_limit(trial, right[index_of(arcs, next)] + step, right[at]));
    }
}

static void try_fields(world *own) {
    stack_trial trial = begin_trial(own, one_in(own, 2));
    const size_t each = 1 + (size_t)below(own, MOST_GOALS), total = trial.count * trial.cells;
    const bool outward = one_in(own, 3), on_device = trial.stack.flags & GW_STACK_FIELDS_ON_DEVICE;
    trial.query.flags |= outward ? GW_OUTWARD : 0;
    gw_point goals[MOST_ITEMS * MOST_GOALS];
    for (size_t i = 0; i < COUNT_OF(goals); i++)
        goals[i] = random_cell(own);
    const int wanted = 1 + below(own, 3);
    expect_ok(gw_stack_fields(
        &trial.stack, &trial.query, goals, each, trial.count,
        wanted & 1 ? new_array(&trial, 1, NULL, total * sizeof(float), on_device) : NULL,
        wanted & 2 ? new_array(&trial, 2, NULL, total, on_device) : NULL, NULL));
    const float *costs = fetch(&trial, 1, total * sizeof(float));
    const uint8_t *directions = fetch(&trial, 2, total);
    for (size_t item = 0; item < trial.count; item++) {
        graph arcs = graph_for(&trial, item, goals + item * each, outward ? each : 0);
        double *right = spread_from(&arcs, goals + item * each, each, !outward);
        for (int at = 0; at < arcs.cells; at++) {
            const size_t index = item * trial.cells + (size_t)at;
            expect(own, !costs || agrees_within_limit(&trial, costs[index], right[at]));
            if (directions)
                check_direction(&trial, &arcs, right, at, directions[index]);
        }
        free(right);
        free_graph(&arcs);
    }
    end_trial(&trial);
}

// ---- Paths and distances

static void check_row(const stack_trial *trial, const gw_batch *batch, size_t item, gw_pair pair) {
    graph arcs = graph_for(trial, item, &pair.start, 1);
    double *right = spread_from(&arcs, &pair.start, 1, false);
    const double cost = batch->costs[item];
    const gw_outcome outcome = arcs.weights[index_of(&arcs, pair.start)] == 0  ? GW_START_BLOCKED
                               : arcs.weights[index_of(&arcs, pair.goal)] == 0 ? GW_GOAL_BLOCKED
                               : isfinite(cost)                                ? GW_FOUND
                                                                               : GW_NO_PATH;
    expect(trial->own, batch->outcomes[item] == outcome);
    expect(trial->own, agrees_within_limit(trial, cost, right[index_of(&arcs, pair.goal)]));
    if (batch->offsets && outcome == GW_FOUND) {
        gw_path *path = NULL;
        expect_ok(gw_batch_path(batch, item, &path));
        expect(trial->own, same_point(path->cells[0], pair.start) &&
                               same_point(path->cells[path->cell_count - 1], pair.goal));
        expect(trial->own,
               costs_agree(trial->own, cost, walk_cells(trial->own, &arcs, path, false)));
        gw_path_free(path);
    }
    free(right);
    free_graph(&arcs);
}

// The canonical paths are the same whoever finds them.
static void check_as_sequential(stack_trial *trial, const gw_pair *pairs, const gw_batch *batch) {
    gw_batch *other = NULL;
    trial->query.strategy = "sequential";
    expect_ok(gw_stack_paths(&trial->stack, &trial->query, pairs, trial->count, &other));
    expect(trial->own, same_points(batch->waypoints, batch->offsets[trial->count], other->waypoints,
                                   other->offsets[trial->count]));
    gw_batch_free(other);
}

static void try_paths(world *own) {
    stack_trial trial = begin_trial(own, one_in(own, 6));
    const uint64_t canonical = GW_WAYPOINTS | GW_REPRODUCIBLE;
    trial.query.flags |= one_in(own, 3) ? canonical : one_in(own, 4) ? 0 : GW_WAYPOINTS;
    gw_pair pairs[MOST_ITEMS];
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        pairs[i].start = random_cell(own);
        pairs[i].goal = one_in(own, 20) ? pairs[i].start : random_cell(own);
    }
    const size_t outside = (size_t)below(own, 2 * MOST_ITEMS);
    if (outside < trial.count)
        pairs[outside].goal.x = one_in(own, 2) ? -1 : own->plain.width;
    gw_batch *batch = NULL;
    expect_ok(gw_stack_paths(&trial.stack, &trial.query, pairs, trial.count, &batch));
    for (size_t item = 0; item < trial.count; item++)
        if (item == outside)
            expect(own, batch->outcomes[item] == GW_OUTSIDE_MAP && isinf(batch->costs[item]));
        else
            check_row(&trial, batch, item, pairs[item]);
    if (trial.query.flags & GW_REPRODUCIBLE)
        check_as_sequential(&trial, pairs, batch);
    gw_batch_free(batch);
    end_trial(&trial);
}

static void try_distances(world *own) {
    stack_trial trial = begin_trial(own, true);
    const size_t starts = trial.count, goals = one_in(own, 2) ? MOST_ITEMS + 1 : 2;
    gw_point points[2 * MOST_ITEMS + 1];
    double costs[MOST_ITEMS * (MOST_ITEMS + 1)];
    for (size_t i = 0; i < COUNT_OF(points); i++)
        points[i] = random_cell(own);
    const gw_point *ends = points + starts;
    expect_ok(gw_stack_distances(&trial.stack, &trial.query, points, starts, ends, goals, costs));
    for (size_t start = 0; start < starts; start++) {
        graph arcs = graph_for(&trial, 0, &points[start], 1);
        double *right = spread_from(&arcs, &points[start], 1, false);
        for (size_t goal = 0; goal < goals; goal++)
            expect(own, agrees_within_limit(&trial, costs[start * goals + goal],
                                            right[index_of(&arcs, ends[goal])]));
        free(right);
        free_graph(&arcs);
    }
    end_trial(&trial);
}

static bool serves_every_world(int strategy) {
    return strategy_at(strategy)->builds_fields && !strategy_at(strategy)->uses_waves;
}

START_TEST(fields_of_stacks_match_the_reference) {
    if (serves_every_world(_i))
        try_worlds(_i, 600000, try_fields);
}

START_TEST(paths_of_stacks_match_the_reference) {
    if (serves_every_world(_i))
        try_worlds(_i, 700000, try_paths);
}

START_TEST(distances_match_the_reference) {
    if (serves_every_world(_i))
        try_worlds(_i, 800000, try_distances);
}

Suite *model_stacks_suite(void) {
    return make_suite("stacks", NULL,
                      TESTS(fields_of_stacks_match_the_reference,
                            paths_of_stacks_match_the_reference, distances_match_the_reference));
}
