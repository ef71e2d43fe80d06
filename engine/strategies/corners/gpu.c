// The strategy that searches the corner graph on the GPU. A single search is a batch of one query.
#include "answer.h"
#include "engine/core/engine_state.h"
#include "engine/core/status.h"
#include "engine/strategies/built_in.h"
#include "gpu_backend.h"
#include "gpu_batch.h"
#include "gpu_slot.h"
#include "prices.h"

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
    slot->host.ends[0] = gwi_position_at(task->sources->x, task->sources->y);
    for (size_t i = 0; i < task->target_count; i++)
        slot->host.ends[1 + i] = gwi_position_at(task->targets[i].x, task->targets[i].y);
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

static gw_status batch(const gwi_batch_task *task) {
    GWI_TRY(gwi_plan_corners(task, &(bool){false}));
    return gwi_corner_batch(task);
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
