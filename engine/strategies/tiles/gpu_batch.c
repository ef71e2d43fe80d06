#include "gpu_batch.h"

#include "engine/core/status.h"
#include "engine/map/regions.h"
#include "engine/search/batch.h"
#include "engine/search/plane_search.h"
#include "engine/search/smooth.h"
#include "engine/search/waypoints.h"
#include "engine/search/workload.h"
#include "gpu_warps.h"
#include "landmark_choice.h"
#include "landmarks.h"

#include <math.h>

enum {
    MOST_PAIRS = 1 << 17, // In one chunk, which bounds the pinned memory.
    PAIRS_PER_SHARE = 256,
    ANSWERS_PER_SHARE = 16,
    LENGTH_CLASSES = 256,
    GROWTH = 8, // Of the lists, each time that queries are tried again.
    MOST_GROWTH = GROWTH * GROWTH * GROWTH,
    PLANES_PER_MULTIPROCESSOR = 4,
    // A warp surveys all of a goal's tiles before it next looks at the clock.
    LARGEST_RADIUS = 64
};

// A path that the warps have found, in the list of the thread that received it.
typedef struct received {
    const gwi_points *list; // Null until then.
    size_t first, count;
    double cost;
} received;

typedef struct worker_list {
    gwi_points points;
    char padding[GWI_CACHE_LINE];
} worker_list;

// Part of a batch. Its waypoints are appended to those of the parts before.
typedef struct chunk {
    gwi_batch_task task;
    gwi_warp_run run;
    uint32_t *tickets; // For each pair that needs a search, its index in the run or among the rest.
    received *paths;   // For each query of the run.
    worker_list *lists;
    // The pairs that the warps gave up.
    gwi_batch_task rest;
    gwi_points rest_waypoints;
} chunk;

static gw_status solve(const gwi_batch_task *task, uint32_t growth, bool wide);

static size_t end_of_share(const chunk *own, size_t share) {
    return GWI_MIN((share + 1) * PAIRS_PER_SHARE, own->task.count);
}

static gw_status for_each_share(chunk *own, gwi_work work) {
    const size_t shares = (own->task.count + PAIRS_PER_SHARE - 1) / PAIRS_PER_SHARE;
    return gwi_parallel_if(own->task.setup->engine, shares > 4, shares, work, own);
}

// ---- Sending

// With a reach the goal itself may be a wall. If it is cut off, the cells round it most likely are
// too, and a warp would search its whole region to learn that.
static uint8_t screen_with_reach(const gwi_batch_task *task, gw_pair pair) {
    gwi_layer *layer = task->setup->layer;
    const gw_outcome outcome = gwi_layer_screen(layer, pair);
    if (outcome == GW_OUTSIDE_MAP || outcome == GW_START_BLOCKED)
        return (uint8_t)outcome;
    const int32_t radius = gwi_radius_of_reach(task->reach);
    const gw_rect box =
        gwi_rect_grow(gwi_rect_at(pair.goal), radius, radius, gwi_layer_rect(layer));
    const bool wraps = layer->kind.wrap && GWI_MIN(box.width, box.height) <= 2 * radius;
    return outcome == GW_NO_PATH || wraps ? GWI_UNANSWERED : GW_FOUND;
}

static gw_status screen_share(void *context, size_t share, size_t worker) {
    (void)worker;
    const gwi_batch_task *task = &((const chunk *)context)->task;
    for (size_t i = share * PAIRS_PER_SHARE; i < end_of_share(context, share); i++) {
        task->outcomes[i] = task->reach
                                ? screen_with_reach(task, task->pairs[i])
                                : (uint8_t)gwi_layer_screen(task->setup->layer, task->pairs[i]);
        task->costs[i] = INFINITY;
    }
    return GW_OK;
}

// The longest are in class 0.
static size_t class_of(const gwi_layer *layer, gw_pair pair, uint32_t class_width) {
    return LENGTH_CLASSES - 1 - gwi_cells_apart(layer, pair.start, pair.goal) / class_width;
}

// The longest go first, so that the batch does not end with a few warps on long queries.
static void order_queries(chunk *own, gwi_warp_query *queries) {
    const gwi_batch_task *task = &own->task;
    const gwi_layer *layer = task->setup->layer;
    const uint32_t class_width =
        gwi_octile(layer->width, layer->height) / GWI_STRAIGHT / LENGTH_CLASSES + 1;
    uint32_t next[LENGTH_CLASSES + 1] = {0};
    for (size_t i = 0; i < task->count; i++)
        if (task->outcomes[i] == GW_FOUND)
            next[class_of(layer, task->pairs[i], class_width) + 1]++;
    for (size_t i = 0; i < LENGTH_CLASSES; i++)
        next[i + 1] += next[i];
    own->run.queries = queries;
    own->run.count = next[LENGTH_CLASSES];
    for (size_t i = 0; i < task->count; i++)
        if (task->outcomes[i] == GW_FOUND) {
            const gw_pair pair = task->pairs[i];
            own->tickets[i] = next[class_of(layer, pair, class_width)]++;
            queries[own->tickets[i]] = (gwi_warp_query){gwi_position_of(pair.start),
                                                        gwi_position_of(pair.goal), UINT32_MAX, 0};
        }
}

// ---- Queries that were given up

static const uint32_t AMONG_THE_REST = 1U << 31;

static bool gave_up(const gwi_warp_answer *answer) {
    return answer->outcome == GWI_WARP_UNFINISHED || answer->outcome == GWI_WARP_TOO_DEAR;
}

static gw_status solve_rest(chunk *own) {
    const gwi_batch_task *task = &own->task;
    size_t count = 0, too_dear = 0;
    for (uint32_t i = 0; i < own->run.count; i++) {
        count += gave_up(&own->run.answers[i]);
        too_dear += own->run.answers[i].outcome == GWI_WARP_TOO_DEAR;
    }
    if (too_dear && own->run.wide)
        return gwi_fail_too_dear();
    if (count == 0)
        return GW_OK;
    double *costs = gwi_alloc(task->waypoints->allocator, count + 1,
                              sizeof(double) + sizeof(gw_pair) + sizeof(size_t) + 1);
    if (!costs)
        return GW_OUT_OF_MEMORY;
    gw_pair *pairs = (gw_pair *)(costs + count);
    size_t *offsets = (size_t *)(pairs + count);
    own->rest_waypoints.allocator = task->waypoints->allocator;
    own->rest = *task;
    own->rest.pairs = pairs;
    own->rest.count = 0;
    own->rest.outcomes = (uint8_t *)(offsets + count + 1);
    own->rest.costs = costs;
    own->rest.offsets = task->offsets ? offsets : NULL;
    own->rest.waypoints = &own->rest_waypoints;
    for (size_t i = 0; i < task->count; i++)
        if (task->outcomes[i] == GW_FOUND && gave_up(&own->run.answers[own->tickets[i]])) {
            own->tickets[i] = AMONG_THE_REST | (uint32_t)own->rest.count;
            pairs[own->rest.count++] = task->pairs[i];
        }
    return solve(&own->rest, own->run.growth * (too_dear < count ? GROWTH : 1),
                 own->run.wide || too_dear);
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
    if (answer->outcome != GWI_WARP_FOUND) {
        task->outcomes[index] = answer->outcome == GWI_WARP_NO_PATH ? GW_NO_PATH : GW_GOAL_BLOCKED;
        return 0;
    }
    task->costs[index] = task->offsets ? own->paths[ticket].cost
                                       : (double)answer->cost / task->setup->layer->scale.unit;
    return task->offsets ? own->paths[ticket].count : 0;
}

// The runs go from the path's end, and the waypoints from its source. A run overwrites the last
// one's end unless it turns.
static void expand_runs(const uint8_t *runs, uint32_t count, gw_point at, gw_point *last) {
    *last = at;
    int heading = GWI_DIRECTIONS;
    for (const uint8_t *run = runs; run < runs + count; run++) {
        if (*run == GWI_LINK_RUN) {
            last->x |= GWI_JUMP;
            *--last = at = (gw_point){run[1] | run[2] << 8, run[3] | run[4] << 8};
            heading = GWI_DIRECTIONS;
            run += sizeof(gwi_position);
            continue;
        }
        const int direction = *run & 7, steps = (*run >> 3) + 1;
        at.x += steps * gwi_dx(direction);
        at.y += steps * gwi_dy(direction);
        last -= direction != heading;
        *last = at;
        heading = direction;
    }
}

// Where every step is a byte times 408 or 577, the warp has already added the bytes up.
static double cost_of_path(const chunk *own, const gwi_warp_answer *answer,
                           const gw_point *waypoints) {
    const gwi_layer *layer = own->task.setup->layer;
    if (layer->steps.weights || layer->link_set || own->run.wide)
        return gwi_waypoints_cost(layer, waypoints, answer->waypoints);
    const uint64_t straight_weight =
        (answer->cost - (uint64_t)answer->diagonal_weight * GWI_DIAGONAL) / GWI_STRAIGHT;
    return gwi_total_cost(layer, &(gwi_path_cost){{straight_weight, answer->diagonal_weight}, 0});
}

static gw_status receive_share(void *context, size_t share, size_t worker) {
    const chunk *own = context;
    const gwi_batch_task *task = &own->task;
    gwi_points *list = &own->lists[worker].points;
    const size_t end = GWI_MIN((share + 1) * ANSWERS_PER_SHARE, own->run.count);
    for (size_t ticket = share * ANSWERS_PER_SHARE; ticket < end; ticket++) {
        const gwi_warp_answer *answer = &own->run.answers[ticket];
        received *path = &own->paths[ticket];
        if (path->list || answer->outcome != GWI_WARP_FOUND)
            continue;
        *path = (received){list, .first = list->count};
        list->allocator = task->waypoints->allocator;
        gw_point *waypoints = gwi_points_extend(list, answer->waypoints);
        if (!waypoints)
            return GW_OUT_OF_MEMORY;
        expand_runs((const uint8_t *)(own->run.runs + answer->first_word), answer->runs,
                    gwi_point_of(answer->end), waypoints + answer->waypoints - 1);
        GWI_ASSERT(gwi_position_of(*waypoints) == own->run.queries[ticket].source);
        path->cost = cost_of_path(own, answer, waypoints);
        if (task->pulls_taut)
            GWI_TRY(gwi_pull_taut(task->setup, task->smooths, list, path->first, &path->cost));
        path->count = list->count - path->first;
    }
    return GW_OK;
}

static gw_status receive(void *context) {
    const chunk *own = context;
    return gwi_parallel_if(own->task.setup->engine,
                           own->task.pulls_taut || own->run.count > 4 * PAIRS_PER_SHARE,
                           (own->run.count - 1) / ANSWERS_PER_SHARE + 1, receive_share, context);
}

static gw_status gather_share(void *context, size_t share, size_t worker) {
    (void)worker;
    const chunk *own = context;
    const gwi_batch_task *task = &own->task;
    for (size_t i = share * PAIRS_PER_SHARE; i < end_of_share(own, share); i++) {
        if (task->outcomes[i] != GW_FOUND)
            continue;
        const uint32_t ticket = own->tickets[i] & ~AMONG_THE_REST;
        const gw_point *from = own->tickets[i] & AMONG_THE_REST
                                   ? own->rest_waypoints.items + own->rest.offsets[ticket]
                                   : own->paths[ticket].list->items + own->paths[ticket].first;
        memcpy(task->waypoints->items + task->offsets[i], from,
               (task->offsets[i + 1] - task->offsets[i]) * sizeof *from);
    }
    return GW_OK;
}

static gw_status solve_chunk(chunk *own) {
    const gwi_batch_task *task = &own->task;
    GWI_TRY(for_each_share(own, screen_share));
    order_queries(own, (gwi_warp_query *)(own->tickets + task->count));
    own->run.receive = task->offsets ? receive : NULL;
    own->run.context = own;
    if (own->run.count > 0)
        GWI_TRY(gwi_run_warps(&own->run));
    GWI_TRY(solve_rest(own));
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
    return for_each_share(own, gather_share);
}

// Teams serve no reach, so they leave such pairs to the caller.
static gw_status solve_by_teams(const gwi_batch_task *task, bool wide) {
    const size_t multiprocessors =
        (size_t)gwi_device_gpu(task->setup->engine->device)->multiprocessors;
    if (!task->reach)
        return gwi_plane_batch(task, PLANES_PER_MULTIPROCESSOR * multiprocessors, wide);
    return gwi_leave_batch(task);
}

static gw_status solve(const gwi_batch_task *task, uint32_t growth, bool wide) {
    const gwi_setup *setup = task->setup;
    const bool serves_reach =
        gwi_radius_of_reach(task->reach) <= LARGEST_RADIUS && !gwi_is_hex(setup->layer->kind.moves);
    if (task->count < gwi_fewest_for_warps(setup->layer, gwi_landmarks_built(setup->layer) > 0) ||
        growth > MOST_GROWTH || (task->reach && !serves_reach))
        return solve_by_teams(task, wide);
    const size_t chunks = (task->count - 1) / MOST_PAIRS + 1;
    const size_t each = (task->count + chunks - 1) / chunks;
    gwi_allocator *allocator = setup->engine->allocator;
    const size_t threads = setup->engine->options.threads;
    uint32_t *tickets = gwi_alloc(allocator, each, sizeof *tickets + sizeof(gwi_warp_query));
    gw_status status = tickets ? GW_OK : GW_OUT_OF_MEMORY;
    for (size_t first = 0; first < task->count && status == GW_OK; first += each) {
        chunk own = {.task = *task,
                     .run = {setup, task->report, task->offsets != NULL, task->reach, wide,
                             .growth = growth},
                     .tickets = tickets,
                     .paths = gwi_alloc_zeroed(allocator, each, sizeof(received)),
                     .lists = gwi_alloc_zeroed(allocator, threads, sizeof(worker_list))};
        own.task.pairs += first;
        own.task.count = GWI_MIN(each, task->count - first);
        own.task.outcomes += first;
        own.task.costs += first;
        own.task.offsets = task->offsets ? task->offsets + first : NULL;
        status = own.paths && own.lists ? solve_chunk(&own) : GW_OUT_OF_MEMORY;
        for (size_t i = 0; own.lists && i < threads; i++)
            gwi_free(own.lists[i].points.items);
        gwi_free(own.lists);
        gwi_free(own.paths);
        gwi_device_free(setup->engine->device, own.run.pinned);
        gwi_free(own.rest.costs);
        gwi_free(own.rest_waypoints.items);
    }
    gwi_free(tickets);
    return status;
}

// Landmarks tell a narrow search at once that its goal is too dear. Without them, the distances
// must say beforehand whether many would be.
static bool starts_wide(const gwi_batch_task *task) {
    const gwi_setup *setup = task->setup;
    const uint32_t horizon = gwi_narrow_horizon(setup->layer->dearest_step);
    return setup->limit >= horizon && !gwi_landmarks_built(setup->layer) &&
           gwi_batch_workload(task).distance * setup->layer->average_step > horizon / 2.0;
}

gw_status gwi_tiles_batch(const gwi_batch_task *task) {
    return solve(task, 1, starts_wide(task));
}
