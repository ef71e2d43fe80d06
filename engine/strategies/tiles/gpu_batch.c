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
    FEW_PER_MULTIPROCESSOR =
        16, // Queries.
            // A warp surveys all of a goal's tiles before it next looks at the clock.
    LARGEST_RADIUS = 64
};

// What a thread keeps for the paths that it receives.
typedef struct receiver {
    gwi_points in_hand;
    gwi_points kept; // Smoothed waypoints, or else runs, which take far less memory.
    char padding[GWI_CACHE_LINE];
} receiver;

// A path that the warps have found, once the host has added up its cost and pulled it taut.
typedef struct received {
    const receiver *by; // Null until then.
    size_t first;       // In its `kept`, if the path has changed.
    uint32_t waypoints, runs;
    double cost;
} received;

// Part of a batch. Its waypoints are appended to those of the parts before.
typedef struct chunk {
    gwi_batch_task task;
    gwi_warp_run run;
    uint32_t *tickets; // For each pair that needs a search, its index in the run or among the rest.
    received *paths;   // For each query of the run, if it has a `receive`.
    receiver *receivers;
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
    return answer->outcome == GWI_WARP_UNFINISHED;
}

static gw_status solve_rest(chunk *own) {
    const gwi_batch_task *task = &own->task;
    size_t count = 0;
    for (uint32_t i = 0; i < own->run.count; i++) {
        if (own->run.answers[i].outcome == GWI_WARP_TOO_DEAR)
            return gwi_fail_too_dear();
        count += gave_up(&own->run.answers[i]);
    }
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
    return solve(&own->rest, own->run.growth * (own->run.cramped ? 1 : GROWTH), own->run.wide);
}

// ---- Receiving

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

// The reverse. It writes at most five bytes for each waypoint, and one more for each full run.
static uint32_t write_runs(const gwi_points *waypoints, uint8_t *runs) {
    uint8_t *run = runs;
    for (const gw_point *at = waypoints->items + waypoints->count - 1; at > waypoints->items;
         at--) {
        const gw_point before = gwi_waypoint_cell(at[-1]), step = gwi_run_step(*at, before);
        if (gwi_is_jump(*at)) {
            *run++ = GWI_LINK_RUN;
            for (int shift = 0; shift < 32; shift += 8)
                *run++ = (uint8_t)(gwi_position_of(before) >> shift);
            continue;
        }
        for (int left = (int)gwi_run_length(*at, before); left > 0; left -= GWI_LONGEST_RUN)
            *run++ = (uint8_t)((GWI_MIN(left, GWI_LONGEST_RUN) - 1) << 3 |
                               gwi_direction(step.x, step.y));
    }
    return (uint32_t)(run - runs);
}

static const uint8_t *runs_of(const chunk *own, const gwi_warp_answer *answer) {
    return (const uint8_t *)(own->run.runs + answer->first_word);
}

// Where every step is a byte times 408 or 577, the warp has already added the bytes up.
static bool has_sums(const chunk *own) {
    const gwi_layer *layer = own->task.setup->layer;
    return !layer->steps.weights && !layer->link_set;
}

static double cost_from_sums(const gwi_layer *layer, const gwi_warp_answer *answer) {
    const uint64_t straight_weight =
        (answer->cost - (uint64_t)answer->diagonal_weight * GWI_DIAGONAL) / GWI_STRAIGHT;
    return gwi_total_cost(layer, &(gwi_path_cost){{straight_weight, answer->diagonal_weight}, 0});
}

// The path has as many steps as it had in the answer.
static gw_status keep_as_runs(receiver *self, const gwi_warp_answer *answer, received *path) {
    const gwi_points *waypoints = &self->in_hand;
    const size_t most = 5 * waypoints->count + answer->runs;
    gw_point *space = gwi_points_extend(&self->kept, most / sizeof *space + 1);
    if (!space)
        return GW_OUT_OF_MEMORY;
    path->runs = write_runs(waypoints, (uint8_t *)space);
    self->kept.count = path->first + path->runs / sizeof *space + 1;
    return GW_OK;
}

// Where every step is a whole number, the search's sum is the same as a walk's would be.
static double cost_of_path(const chunk *own, const gwi_warp_answer *answer,
                           const gwi_points *waypoints) {
    const gwi_layer *layer = own->task.setup->layer;
    if (has_sums(own))
        return cost_from_sums(layer, answer);
    return layer->kind.equal_diagonals && layer->kind.denominator == 1 && !layer->link_set &&
                   layer->scale.range.heaviest <= UINT8_MAX
               ? (double)answer->cost / layer->scale.unit
               : gwi_waypoints_cost(layer, waypoints->items, waypoints->count);
}

static gw_status receive_path(const chunk *own, receiver *self, const gwi_warp_answer *answer,
                              received *path) {
    const gwi_batch_task *task = &own->task;
    gwi_points *list = &self->in_hand;
    list->allocator = self->kept.allocator = task->waypoints->allocator;
    list->count = 0;
    if (!gwi_points_extend(list, answer->waypoints))
        return GW_OUT_OF_MEMORY;
    expand_runs(runs_of(own, answer), answer->runs, gwi_point_of(answer->end),
                list->items + list->count - 1);
    *path = (received){self, self->kept.count, answer->waypoints,
                       .cost = cost_of_path(own, answer, list)};
    if (!task->pulls_taut)
        return GW_OK;
    GWI_TRY(gwi_pull_taut(task->setup, task->smooths, list, 0, &path->cost));
    path->waypoints = (uint32_t)list->count;
    return task->smooths ? gwi_append_points(&self->kept, list->items, list->count)
                         : keep_as_runs(self, answer, path);
}

static gw_status receive_share(void *context, size_t share, size_t worker) {
    const chunk *own = context;
    const size_t end = GWI_MIN((share + 1) * ANSWERS_PER_SHARE, own->run.count);
    for (size_t i = share * ANSWERS_PER_SHARE; i < end; i++)
        if (!own->paths[i].by && own->run.answers[i].outcome == GWI_WARP_FOUND)
            GWI_TRY(
                receive_path(own, &own->receivers[worker], &own->run.answers[i], &own->paths[i]));
    return GW_OK;
}

static gw_status receive(void *context) {
    const chunk *own = context;
    return gwi_parallel_if(own->task.setup->engine,
                           own->task.pulls_taut || own->run.count > 4 * PAIRS_PER_SHARE,
                           (own->run.count - 1) / ANSWERS_PER_SHARE + 1, receive_share, context);
}

// ---- Gathering, in the pairs' order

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
    task->costs[index] = own->paths ? own->paths[ticket].cost
                                    : (double)answer->cost / task->setup->layer->scale.unit;
    return own->paths ? own->paths[ticket].waypoints : answer->waypoints;
}

static void gather_path(const chunk *own, size_t index) {
    const gwi_batch_task *task = &own->task;
    gw_point *waypoints = task->waypoints->items + task->offsets[index];
    const size_t count = task->offsets[index + 1] - task->offsets[index];
    const uint32_t ticket = own->tickets[index] & ~AMONG_THE_REST;
    if (own->tickets[index] & AMONG_THE_REST) {
        memcpy(waypoints, own->rest_waypoints.items + own->rest.offsets[ticket],
               count * sizeof *waypoints);
        return;
    }
    const gwi_warp_answer *answer = &own->run.answers[ticket];
    const gw_point end = gwi_point_of(answer->end);
    const received *taut = task->pulls_taut ? &own->paths[ticket] : NULL;
    if (!taut)
        expand_runs(runs_of(own, answer), answer->runs, end, waypoints + count - 1);
    else if (task->smooths)
        memcpy(waypoints, taut->by->kept.items + taut->first, count * sizeof *waypoints);
    else
        expand_runs((const uint8_t *)(taut->by->kept.items + taut->first), taut->runs, end,
                    waypoints + count - 1);
    if (!own->paths)
        task->costs[index] = cost_from_sums(task->setup->layer, answer);
    GWI_ASSERT(gwi_same_point(*waypoints, task->pairs[index].start));
}

static gw_status gather_share(void *context, size_t share, size_t worker) {
    (void)worker;
    const chunk *own = context;
    for (size_t i = share * PAIRS_PER_SHARE; i < end_of_share(own, share); i++)
        if (own->task.outcomes[i] == GW_FOUND)
            gather_path(own, i);
    return GW_OK;
}

// ---- Chunks

// What the host must do with each path, it does while the device finds the others.
static gw_status prepare_to_receive(chunk *own) {
    const gw_engine *engine = own->task.setup->engine;
    if (!own->task.offsets || (has_sums(own) && !own->task.pulls_taut))
        return GW_OK;
    own->run.receive = receive;
    own->run.context = own;
    own->paths = gwi_alloc_zeroed(engine->allocator, own->task.count, sizeof(received));
    own->receivers = gwi_alloc_zeroed(engine->allocator, engine->options.threads, sizeof(receiver));
    return own->paths && own->receivers ? GW_OK : GW_OUT_OF_MEMORY;
}

static void free_chunk(chunk *own) {
    const gw_engine *engine = own->task.setup->engine;
    for (size_t i = 0; own->receivers && i < engine->options.threads; i++) {
        gwi_free(own->receivers[i].in_hand.items);
        gwi_free(own->receivers[i].kept.items);
    }
    gwi_free(own->receivers);
    gwi_free(own->paths);
    gwi_device_free(engine->device, own->run.pinned);
    gwi_free(own->rest.costs);
    gwi_free(own->rest_waypoints.items);
}

static gw_status solve_chunk(chunk *own) {
    const gwi_batch_task *task = &own->task;
    GWI_TRY(for_each_share(own, screen_share));
    order_queries(own, (gwi_warp_query *)(own->tickets + task->count));
    GWI_TRY(prepare_to_receive(own));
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
    uint32_t *tickets =
        gwi_alloc(setup->engine->allocator, each, sizeof *tickets + sizeof(gwi_warp_query));
    gw_status status = tickets ? GW_OK : GW_OUT_OF_MEMORY;
    for (size_t first = 0; first < task->count && status == GW_OK; first += each) {
        chunk own = {.task = *task,
                     .run = {setup, task->report, task->offsets != NULL, task->reach, wide,
                             .growth = growth},
                     .tickets = tickets};
        own.task.pairs += first;
        own.task.count = GWI_MIN(each, task->count - first);
        own.task.outcomes += first;
        own.task.costs += first;
        own.task.offsets = task->offsets ? task->offsets + first : NULL;
        status = solve_chunk(&own);
        free_chunk(&own);
    }
    gwi_free(tickets);
    return status;
}

// Widening takes some time and twice the memory, so it pays to guess from the paths' likely
// lengths. But landmarks tell a narrow search at once that its goal is too dear, which is better
// unless the batch is so small that it would mostly wait for its longest queries of each width.
static bool starts_wide(const gwi_setup *setup, const gwi_workload *workload) {
    const uint32_t horizon = gwi_narrow_horizon(setup->layer->dearest_step);
    const size_t few =
        FEW_PER_MULTIPROCESSOR * (size_t)gwi_device_gpu(setup->engine->device)->multiprocessors;
    return setup->limit >= horizon &&
           (!gwi_landmarks_built(setup->layer) || workload->count <= few) &&
           gwi_guess_extent(workload).length * setup->layer->average_step > horizon / 2.0;
}

// A path that is too long for its list is found to be so only after the whole search. So where
// paths wind, the lists start as long as they would have grown.
gw_status gwi_tiles_batch(const gwi_batch_task *task) {
    const gwi_workload workload = gwi_batch_workload(task);
    const double detour = gwi_landmark_detour(workload.layer, workload.distance);
    const uint32_t growth = detour < 2 ? 1 : (uint32_t)fmin(2 * detour, GROWTH * GROWTH);
    return solve(task, growth, starts_wide(task->setup, &workload));
}
