#include "gpu_batch.h"

#include "engine/core/status.h"
#include "engine/map/regions.h"
#include "engine/search/waypoints.h"
#include "gpu_warps.h"
#include "landmarks.h"

#include <math.h>

enum {
    MOST_PAIRS = 1 << 17, // In one chunk, which bounds the pinned memory.
    PAIRS_PER_SHARE = 256,
    LENGTH_CLASSES = 256,
    GROWTH = 8, // Of the lists, each time that queries are tried again.
    MOST_GROWTH = GROWTH * GROWTH * GROWTH
};

typedef gw_status (*batch_solver)(const gwi_batch_task *task);

// Part of a batch. Its waypoints are appended to those of the parts before.
typedef struct chunk {
    gwi_batch_task task;
    gwi_warp_run run;
    uint32_t *tickets; // For each pair that needs a search, its index in the run or among the rest.
    // The pairs that the warps gave up.
    gwi_batch_task rest;
    gwi_points rest_waypoints;
} chunk;

static gw_status solve(const gwi_batch_task *task, uint32_t growth, batch_solver otherwise);

static size_t end_of_share(const chunk *own, size_t share) {
    return GWI_MIN((share + 1) * PAIRS_PER_SHARE, own->task.count);
}

static gw_status for_each_share(chunk *own, gwi_work work) {
    const size_t shares = (own->task.count + PAIRS_PER_SHARE - 1) / PAIRS_PER_SHARE;
    return gwi_parallel_if(own->task.setup->engine, shares > 4, shares, work, own);
}

// ---- Sending

static gw_status screen_share(void *context, size_t share, size_t worker) {
    (void)worker;
    const gwi_batch_task *task = &((const chunk *)context)->task;
    for (size_t i = share * PAIRS_PER_SHARE; i < end_of_share(context, share); i++) {
        task->outcomes[i] = (uint8_t)gwi_layer_screen(task->setup->layer, task->pairs[i]);
        task->costs[i] = INFINITY;
    }
    return GW_OK;
}

// The longest are in class 0.
static size_t class_of(gw_pair pair, uint32_t class_width) {
    return LENGTH_CLASSES - 1 -
           gwi_octile(pair.goal.x - pair.start.x, pair.goal.y - pair.start.y) / class_width;
}

// The longest go first, so that the batch does not end with a few warps on long queries.
static void order_queries(chunk *own, gwi_warp_query *queries) {
    const gwi_batch_task *task = &own->task;
    const gwi_layer *layer = task->setup->layer;
    const uint32_t class_width = gwi_octile(layer->width, layer->height) / LENGTH_CLASSES + 1;
    uint32_t next[LENGTH_CLASSES + 1] = {0};
    for (size_t i = 0; i < task->count; i++)
        if (task->outcomes[i] == GW_FOUND)
            next[class_of(task->pairs[i], class_width) + 1]++;
    for (size_t i = 0; i < LENGTH_CLASSES; i++)
        next[i + 1] += next[i];
    own->run.queries = queries;
    own->run.count = next[LENGTH_CLASSES];
    for (size_t i = 0; i < task->count; i++)
        if (task->outcomes[i] == GW_FOUND) {
            const gw_pair pair = task->pairs[i];
            own->tickets[i] = next[class_of(pair, class_width)]++;
            queries[own->tickets[i]] =
                (gwi_warp_query){gwi_position_of(pair.start), gwi_position_of(pair.goal)};
        }
}

// ---- Queries that were given up

static const uint32_t AMONG_THE_REST = 1U << 31;

static gw_status solve_rest(chunk *own, batch_solver otherwise) {
    const gwi_batch_task *task = &own->task;
    size_t count = 0;
    for (uint32_t i = 0; i < own->run.count; i++)
        count += own->run.answers[i].cost == GWI_WARP_GAVE_UP;
    if (count == 0)
        return GW_OK;
    double *costs = gwi_alloc(task->waypoints->allocator, count + 1,
                              sizeof(double) + sizeof(gw_pair) + sizeof(size_t) + 1);
    if (!costs)
        return GW_OUT_OF_MEMORY;
    gw_pair *pairs = (gw_pair *)(costs + count);
    size_t *offsets = (size_t *)(pairs + count);
    own->rest_waypoints.allocator = task->waypoints->allocator;
    own->rest = (gwi_batch_task){task->setup,
                                 pairs,
                                 0,
                                 (uint8_t *)(offsets + count + 1),
                                 costs,
                                 task->offsets ? offsets : NULL,
                                 &own->rest_waypoints,
                                 task->report};
    for (size_t i = 0; i < task->count; i++)
        if (task->outcomes[i] == GW_FOUND &&
            own->run.answers[own->tickets[i]].cost == GWI_WARP_GAVE_UP) {
            own->tickets[i] = AMONG_THE_REST | (uint32_t)own->rest.count;
            pairs[own->rest.count++] = task->pairs[i];
        }
    return solve(&own->rest, own->run.growth * GROWTH, otherwise);
}

// ---- Receiving

// Sets a pair's outcome and cost, and returns how many waypoints it has.
static size_t settle_pair(const chunk *own, size_t index) {
    const gwi_batch_task *task = &own->task;
    if (task->outcomes[index] != GW_FOUND)
        return 0;
    const uint32_t ticket = own->tickets[index] & ~AMONG_THE_REST;
    if (own->tickets[index] & AMONG_THE_REST) {
        task->outcomes[index] = own->rest.outcomes[ticket];
        task->costs[index] = own->rest.costs[ticket];
        return task->offsets ? own->rest.offsets[ticket + 1] - own->rest.offsets[ticket] : 0;
    }
    const gwi_warp_answer *answer = &own->run.answers[ticket];
    if (answer->cost == GWI_WARP_NO_PATH) {
        task->outcomes[index] = GW_NO_PATH;
        return 0;
    }
    const uint32_t straight_weight =
        (answer->cost - answer->diagonal_weight * GWI_DIAGONAL) / GWI_STRAIGHT;
    const gwi_layer *layer = task->setup->layer;
    const gwi_path_cost cost = {{straight_weight, answer->diagonal_weight}, 0};
    task->costs[index] =
        task->offsets ? gwi_total_cost(layer, &cost) : answer->cost / layer->scale.unit;
    return answer->waypoints;
}

// The runs go from the target, and the waypoints from the source. A run overwrites the last one's
// end unless it turns.
static void expand_runs(const uint8_t *runs, uint32_t count, gw_point target, gw_point *last) {
    *last = target;
    for (uint32_t i = 0, heading = GWI_DIRECTIONS; i < count; heading = runs[i++] & 7U) {
        const int direction = runs[i] & 7, steps = (runs[i] >> 3) + 1;
        target.x += steps * gwi_dx(direction);
        target.y += steps * gwi_dy(direction);
        last -= (uint32_t)direction != heading;
        *last = target;
    }
}

static gw_status expand_share(void *context, size_t share, size_t worker) {
    (void)worker;
    const chunk *own = context;
    const gwi_batch_task *task = &own->task;
    for (size_t i = share * PAIRS_PER_SHARE; i < end_of_share(own, share); i++) {
        if (task->outcomes[i] != GW_FOUND)
            continue;
        gw_point *waypoints = task->waypoints->items + task->offsets[i];
        const size_t count = task->offsets[i + 1] - task->offsets[i];
        const uint32_t ticket = own->tickets[i] & ~AMONG_THE_REST;
        if (own->tickets[i] & AMONG_THE_REST) {
            memcpy(waypoints, own->rest_waypoints.items + own->rest.offsets[ticket],
                   count * sizeof *waypoints);
            continue;
        }
        const gwi_warp_answer *answer = &own->run.answers[ticket];
        expand_runs((const uint8_t *)(own->run.runs + answer->first_word), answer->runs,
                    task->pairs[i].goal, waypoints + count - 1);
        GWI_ASSERT(gwi_same_point(*waypoints, task->pairs[i].start));
    }
    return GW_OK;
}

static gw_status solve_chunk(chunk *own, batch_solver otherwise) {
    const gwi_batch_task *task = &own->task;
    GWI_TRY(for_each_share(own, screen_share));
    order_queries(own, (gwi_warp_query *)(own->tickets + task->count));
    if (own->run.count > 0)
        GWI_TRY(gwi_run_warps(&own->run));
    GWI_TRY(solve_rest(own, otherwise));
    size_t total = task->waypoints->count;
    for (size_t i = 0; i < task->count; i++) {
        if (task->offsets)
            task->offsets[i] = total;
        total += settle_pair(own, i);
    }
    if (!task->offsets)
        return GW_OK;
    task->offsets[task->count] = total;
    if (!gwi_points_extend(task->waypoints, total - task->waypoints->count))
        return GW_OUT_OF_MEMORY;
    return for_each_share(own, expand_share);
}

static gw_status solve(const gwi_batch_task *task, uint32_t growth, batch_solver otherwise) {
    const gwi_setup *setup = task->setup;
    if (task->count < gwi_fewest_for_warps(setup->layer, gwi_landmarks_built(setup->layer) > 0) ||
        growth > MOST_GROWTH)
        return otherwise(task);
    const size_t chunks = (task->count - 1) / MOST_PAIRS + 1;
    const size_t each = (task->count + chunks - 1) / chunks;
    uint32_t *tickets =
        gwi_alloc(setup->engine->allocator, each, sizeof *tickets + sizeof(gwi_warp_query));
    gw_status status = tickets ? GW_OK : GW_OUT_OF_MEMORY;
    for (size_t first = 0; first < task->count && status == GW_OK; first += each) {
        chunk own = {
            .task = {setup, task->pairs + first, GWI_MIN(each, task->count - first),
                     task->outcomes + first, task->costs + first,
                     task->offsets ? task->offsets + first : NULL, task->waypoints, task->report},
            .run = {setup, task->report, task->offsets != NULL, .growth = growth},
            .tickets = tickets,
        };
        status = solve_chunk(&own, otherwise);
        gwi_device_free(setup->engine->device, own.run.pinned);
        gwi_free(own.rest.costs);
        gwi_free(own.rest_waypoints.items);
    }
    gwi_free(tickets);
    return status;
}

gw_status gwi_warp_batch(const gwi_batch_task *task, batch_solver otherwise) {
    return solve(task, 1, otherwise);
}
