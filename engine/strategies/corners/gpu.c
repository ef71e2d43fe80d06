// The strategy that searches the corner graph on the GPU. A single search is a batch of one query.
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/map/regions.h"
#include "engine/strategies/built_in.h"
#include "gpu_slot.h"
#include "index.h"
#include "prices.h"

#include <math.h>

typedef struct single {
    const gwi_task *task;
    const gwi_corner_index *index;
    gwi_batch_slot slot; // Opened by the first advance, which tells whether the search is stepped.
} single;

static gw_status begin(const gwi_task *task, void **state) {
    const gwi_setup *setup = task->setup;
    if (task->target_count >= UINT32_MAX)
        return gwi_fail(GW_UNSUPPORTED, "%s does not support %zu goals", setup->strategy->info.name,
                        task->target_count);
    const gwi_corner_index *index = NULL;
    GWI_TRY(gwi_corners_best(setup, &index));
    single *search = gwi_alloc(setup->engine->allocator, 1, sizeof *search);
    if (!search)
        return GW_OUT_OF_MEMORY;
    *search = (single){.task = task, .index = index};
    *state = search;
    return GW_OK;
}

static gw_status start(single *search, gwi_corner_mode mode) {
    const gwi_task *task = search->task;
    gwi_batch_slot *slot = &search->slot;
    gwi_slot_close(slot);
    const gw_status status =
        gwi_slot_open(slot, (gwi_slot_options){.setup = task->setup,
                                               .index = search->index,
                                               .mode = mode,
                                               .queries = 1,
                                               .targets_per_query = (uint32_t)task->target_count,
                                               .slots = 1,
                                               .waypoints = true});
    if (status != GW_OK) {
        gwi_slot_close(slot);
        return status;
    }
    slot->host.ends[0] = gwi_position_of(*task->sources);
    for (size_t i = 0; i < task->target_count; i++)
        slot->host.ends[1 + i] = gwi_position_of(task->targets[i]);
    if (mode == GWI_SEARCH) // inspect() copies the lists whole.
        gwi_stream_fill(slot->stream, slot->work.visits, 0,
                        2 * sizeof(gwi_visit) * slot->work.capacities[GWI_VISIT_LIST]);
    gwi_slot_send(slot, 1);
    task->report->device_bytes =
        gwi_corner_resident_bytes(task->setup, search->index) + slot->device_bytes;
    return GW_OK;
}

static gw_status advance(void *state, gwi_budget budget, bool *done) {
    single *search = state;
    gwi_batch_slot *slot = &search->slot;
    if (!slot->stream) {
        const gwi_corner_mode quickest = gwi_quickest_mode(&search->index->table);
        GWI_TRY(start(search, gwi_corners_unstepped(budget) ? quickest : GWI_SEARCH));
    }
    gwi_slot_launch(slot, budget);
    GWI_TRY(gwi_slot_wait(slot, search->task->report));
    *done = gwi_slot_finished(slot) && !gwi_slot_lists_overflowed(slot);
    return gwi_slot_finished(slot) && !*done ? start(search, slot->work.mode) : GW_OK;
}

// The device's state of a search, in host memory.
typedef struct state_copy {
    gwi_corner_warp *warp;
    gwi_position *positions;
    uint32_t *costs;
    gwi_visit *visits;
    uint32_t corners, visit_capacity; // Both 0 after a look-up.
} state_copy;

static size_t lay_out_copy(state_copy *copy, void *block) {
    gwi_layout layout = {.base = block};
    copy->warp = gwi_layout_add(&layout, 1, sizeof(gwi_corner_warp));
    copy->positions = gwi_layout_add(&layout, copy->corners, sizeof(gwi_position));
    copy->costs = gwi_layout_add(&layout, copy->corners, sizeof(uint32_t));
    copy->visits = gwi_layout_add(&layout, 2 * (size_t)copy->visit_capacity, sizeof(gwi_visit));
    return layout.bytes;
}

static gw_status show(const single *search, const state_copy *copy, float *costs, uint8_t *marks) {
    const gwi_corner_work *work = &search->slot.work;
    gwi_stream *stream = search->slot.stream;
    gwi_stream_copy(stream, copy->warp, work->warp_states, sizeof(gwi_corner_warp));
    gwi_stream_copy(stream, copy->positions, work->graph.positions,
                    copy->corners * sizeof(gwi_position));
    gwi_stream_copy(stream, copy->costs, work->costs, copy->corners * sizeof(uint32_t));
    gwi_stream_copy(stream, copy->visits, work->visits,
                    2 * (size_t)copy->visit_capacity * sizeof(gwi_visit));
    GWI_TRY(gwi_stream_wait(stream));

    const gwi_corner_state shown = {copy->warp->arrival, copy->corners, copy->positions,
                                    copy->costs};
    gwi_corners_show_costs(search->task, shown, costs, marks);
    if (copy->warp->phase != GWI_SEARCHING)
        return GW_OK;
    const gwi_corner_frontier *frontier = &copy->warp->frontier;
    for (uint32_t i = frontier->due_head; i != frontier->due_tail; i++)
        gwi_corners_show_visit(search->task, shown, copy->visits[i & (copy->visit_capacity - 1)],
                               marks);
    for (uint32_t i = 0; i < frontier->deferred_count; i++)
        gwi_corners_show_visit(search->task, shown, copy->visits[copy->visit_capacity + i], marks);
    return GW_OK;
}

static gw_status inspect(void *state, float *costs, uint8_t *marks) {
    const single *search = state;
    const gwi_batch_slot *slot = &search->slot;
    if (slot->reported.tickets == 0) {
        const gwi_corner_state blank = {.arrival = gwi_direct_arrival(GWI_FAR, 0)};
        gwi_corners_show_costs(search->task, blank, costs, marks);
        return GW_OK;
    }
    const bool searched = slot->work.mode == GWI_SEARCH;
    state_copy copy = {.corners = searched ? slot->work.graph.count : 0,
                       .visit_capacity = searched ? slot->work.capacities[GWI_VISIT_LIST] : 0};
    void *block = NULL;
    GWI_TRY(gwi_device_alloc(slot->stream->device, GWI_PINNED, lay_out_copy(&copy, NULL), &block));
    lay_out_copy(&copy, block);
    const gw_status status = show(search, &copy, costs, marks);
    gwi_device_free(slot->stream->device, block);
    return status;
}

static gw_status route(void *state, bool waypoints, gwi_route *found) {
    const gwi_batch_slot *slot = &((const single *)state)->slot;
    found->cost = GWI_NO_COST;
    if (*slot->host.answers >= GWI_FAR)
        return GW_OK;
    const gwi_corner_path path = *slot->host.paths;
    found->cost = *slot->host.answers;
    found->target = path.target;
    if (!waypoints)
        return GW_OK;
    gw_point *points = gwi_points_extend(&found->waypoints, path.count);
    if (!points)
        return GW_OUT_OF_MEMORY;
    gwi_corners_unwind(slot->work.pool + path.first, path.count, points);
    return GW_OK;
}

static void end(void *state) {
    single *search = state;
    gwi_slot_close(&search->slot);
    gwi_free(search);
}

// ---- Batches

// Sends a batch through the corner kernels in chunks. Slots take the chunks in turn, so that while
// the device works on some, the host packs the next and unpacks the last. A chunk's copies and
// launch are queued together, depth first, which is quicker than queueing each stage for all the
// slots.

enum {
    MOST_SLOTS = 3,
    // A chunk must outlast the calls that queue it, and give each warp enough queries to even out.
    LOOK_UP_QUERIES = 8192,
    SEARCH_QUERIES = 32768,
    // One thread unpacks this many waypoints in the time that the others take to wake.
    LEAST_SHARED_WAYPOINTS = 1 << 17,
    WAYPOINTS_PER_SHARE = 1 << 13
};

typedef struct pipeline {
    const gwi_batch_task *task;
    gwi_slot_options options;
    gwi_batch_slot slots[MOST_SLOTS];
    size_t slot_count;
    size_t sent, collected; // Queries.
} pipeline;

// A look-up is quicker than a look at the host's cells, so the device screens those pairs. Region
// labels can save a search from flooding a whole region.
static gw_outcome screen(const pipeline *pipe, gw_pair pair) {
    gwi_layer *layer = pipe->task->setup->layer;
    if (pipe->options.mode == GWI_SEARCH)
        return gwi_layer_screen(layer, pair);
    const bool inside =
        gwi_layer_contains(layer, pair.start) && gwi_layer_contains(layer, pair.goal);
    return inside ? GW_FOUND : GW_OUTSIDE_MAP;
}

static uint32_t pack(pipeline *pipe, gwi_batch_slot *slot) {
    const uint32_t queries =
        (uint32_t)GWI_MIN(slot->options.queries, pipe->task->count - pipe->sent);
    const gw_pair *pairs = pipe->task->pairs + pipe->sent;
    gwi_position *ends = slot->host.ends;
    for (size_t i = 0; i < queries; i++) {
        const gw_pair pair = pairs[i];
        const gw_outcome outcome = screen(pipe, pair);
        ends[2 * i] = outcome == GW_FOUND ? gwi_position_of(pair.start) : GWI_NOWHERE;
        ends[2 * i + 1] = outcome == GW_FOUND ? gwi_position_of(pair.goal) : outcome;
    }
    pipe->sent += queries;
    return queries;
}

static void issue(pipeline *pipe, gwi_batch_slot *slot) {
    gwi_slot_send(slot, pack(pipe, slot));
    gwi_slot_launch(slot, gwi_full_budget(pipe->task->setup));
}

// Waits for one slot's chunk. If that takes several launches, the others are kept going too.
static gw_status await(pipeline *pipe, size_t first) {
    const gwi_batch_task *task = pipe->task;
    for (size_t turn = first; !gwi_slot_finished(&pipe->slots[first]); turn++) {
        gwi_batch_slot *slot = &pipe->slots[turn % pipe->slot_count];
        if (!slot->running)
            continue;
        GWI_TRY(gwi_slot_wait(slot, task->report));
        GWI_TRY(gwi_check_cancelled(task->setup));
        if (!gwi_slot_finished(slot))
            gwi_slot_launch(slot, gwi_full_budget(task->setup));
    }
    return GW_OK;
}

typedef struct unpacking {
    const gwi_batch_task *task;
    const gwi_batch_slot *slot;
    size_t first_query, shares;
} unpacking;

static gw_status unpack_paths(void *context, size_t share, size_t worker) {
    (void)worker;
    const unpacking *chunk = context;
    const gwi_batch_task *task = chunk->task;
    const gwi_exchange *host = &chunk->slot->host;
    const size_t queries = chunk->slot->work.queries;
    for (size_t i = queries * share / chunk->shares; i < queries * (share + 1) / chunk->shares;
         i++) {
        if (host->answers[i] >= GWI_FAR)
            continue;
        const size_t query = chunk->first_query + i;
        const gwi_corner_path path = host->paths[i];
        task->costs[query] = gwi_corners_exact_cost(host->answers[i], path.diagonal_steps);
        gwi_corners_unwind(chunk->slot->work.pool + path.first, path.count,
                           task->waypoints->items + task->offsets[query]);
    }
    return GW_OK;
}

static gw_status unpack(pipeline *pipe, const gwi_batch_slot *slot) {
    const gwi_batch_task *task = pipe->task;
    const size_t first = pipe->collected;
    const size_t queries = slot->work.queries;
    const uint32_t *answers = slot->host.answers;
    uint8_t *outcomes = task->outcomes + first;
    double *costs = task->costs + first;
    for (size_t i = 0; i < queries; i++) {
        const bool found = answers[i] < GWI_FAR;
        outcomes[i] = (uint8_t)(found ? GW_FOUND : answers[i] - GWI_FAR);
        costs[i] = found ? (double)answers[i] / GWI_STRAIGHT : INFINITY;
    }
    pipe->collected += queries;
    if (!task->offsets)
        return GW_OK;

    size_t *offsets = task->offsets + first;
    offsets[0] = task->waypoints->count;
    for (size_t i = 0; i < queries; i++)
        offsets[i + 1] = offsets[i] + (answers[i] < GWI_FAR ? slot->host.paths[i].count : 0);
    const size_t added = offsets[queries] - offsets[0];
    if (added == 0)
        return GW_OK;
    if (!gwi_points_extend(task->waypoints, added))
        return GW_OUT_OF_MEMORY;
    unpacking chunk = {task, slot, first,
                       added < LEAST_SHARED_WAYPOINTS ? 1 : added / WAYPOINTS_PER_SHARE};
    return gwi_parallel(task->setup->engine, chunk.shares, unpack_paths, &chunk);
}

// Opens slots as the queries need them, and makes do with fewer if memory runs out.
static gw_status start_slots(pipeline *pipe) {
    while (pipe->slot_count < pipe->options.slots && pipe->sent < pipe->task->count) {
        gwi_batch_slot *slot = &pipe->slots[pipe->slot_count];
        const gw_status status = gwi_slot_open(slot, pipe->options);
        if (status != GW_OK)
            return status == GW_OUT_OF_MEMORY && pipe->slot_count > 0 ? GW_OK : status;
        pipe->slot_count++;
        pipe->task->report->device_bytes += slot->device_bytes;
        issue(pipe, slot);
    }
    return GW_OK;
}

// Even chunks, since a short last one would be copied whole.
static gw_status plan_chunks(pipeline *pipe, const gwi_corner_index *index) {
    const gwi_batch_task *task = pipe->task;
    const bool table = index->table.costs != NULL;
    uint32_t most = UINT32_MAX;
    if (task->offsets)
        GWI_TRY(gwi_slot_queries_with_paths(task->setup->layer, &most));
    const size_t queries = task->count - pipe->sent;
    // Larger chunks save calls, once there are enough of them to overlap.
    const uint32_t look_ups =
        queries > (size_t)2 * MOST_SLOTS * LOOK_UP_QUERIES ? 2 * LOOK_UP_QUERIES : LOOK_UP_QUERIES;
    most = GWI_MIN(most, table ? look_ups : SEARCH_QUERIES);
    const size_t chunks = (queries + most - 1) / most;
    pipe->options = (gwi_slot_options){.setup = task->setup,
                                       .index = index,
                                       .mode = gwi_quickest_mode(&index->table),
                                       .queries = (uint32_t)((queries + chunks - 1) / chunks),
                                       .targets_per_query = 1,
                                       .slots = (uint32_t)GWI_MIN(chunks, MOST_SLOTS),
                                       .waypoints = task->offsets != NULL};
    return GW_OK;
}

// Stops early, with no failure, at a chunk that needs longer lists.
static gw_status run_chunks(pipeline *pipe, const gwi_corner_index *index) {
    GWI_TRY(plan_chunks(pipe, index));
    GWI_TRY(start_slots(pipe));
    for (size_t turn = 0; pipe->collected < pipe->task->count; turn++) {
        gwi_batch_slot *slot = &pipe->slots[turn % pipe->slot_count];
        GWI_TRY(await(pipe, turn % pipe->slot_count));
        if (gwi_slot_lists_overflowed(slot))
            break;
        GWI_TRY(unpack(pipe, slot));
        if (pipe->sent < pipe->task->count)
            issue(pipe, slot);
    }
    return GW_OK;
}

static gw_status run_batch(const gwi_batch_task *task) {
    const gwi_corner_index *index = NULL;
    GWI_TRY(gwi_corners_best(task->setup, &index));
    gw_status status = GW_OK;
    for (size_t done = 0; done < task->count && status == GW_OK;) {
        pipeline pipe = {.task = task, .sent = done, .collected = done};
        task->report->device_bytes = gwi_corner_resident_bytes(task->setup, index);
        status = run_chunks(&pipe, index);
        for (size_t i = 0; i < MOST_SLOTS; i++)
            gwi_slot_close(&pipe.slots[i]);
        done = pipe.collected;
    }
    return status;
}

static gw_status batch(const gwi_batch_task *task) {
    GWI_TRY(gwi_plan_corners(task, &(bool){false}));
    return run_batch(task);
}

const gwi_strategy gwi_corners = {
    .info = {"corners", "the graph of obstacle corners, a warp to a query: unweighted maps",
             .needs_gpu = true, .uses_index = true},
    .serves = 0,
    .price = gwi_price_corners,
    .variant = &gwi_device_corners,
    .check = gwi_corners_check,
    .confirm = gwi_corners_confirm,
    .begin = begin,
    .advance = advance,
    .inspect = inspect,
    .route = route,
    .end = end,
    .batch = batch,
    .improve = gwi_corners_improve,
    .prepare = gwi_corners_prepare,
};
